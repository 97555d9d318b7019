"""Fences, fragments, variables, inline commands and conflict markers."""

import pytest
from repositories import ENTRY, GUIDE, Repository, body, check_case, places

PLUGIN = {"tool/.claude-plugin/plugin.json": '{"name": "tool"}'}
COMMAND, AGENT = "tool/commands/go.md", "tool/agents/aide.md"
CONFLICT = "<<<<<<< HEAD\nup\n=======\ndown\n>>>>>>> other\n"
NESTED = "```markdown\nRun:\n```sh\nsort\n```\nDone.\n```\n"
SH = "skills/alpha/scripts/go.sh"

FIRING = {
    "a fence to the end": (body("```sh\nsort\n\n## Limits"), f"I-07 {ENTRY}:5", "never closed"),
    "tildes": (body("~~~sh\nsort\n```"), f"I-07 {ENTRY}:5", "never closed"),
    "a fence up to the next": (body("```sh\na\n\nThen:\n```sh\nb\n```"), f"I-07 {ENTRY}:5", "never closed"),
    "a fence too many": (body("```sh\na\n```\n```\n\n## Limits"), f"I-07 {ENTRY}:8", "no partner"),
    "a block in a block": (body(NESTED), f"I-07 {ENTRY}:5", "closes at line 9, not 11"),
    "a bare block in a sample": (body("```md\nRun:\n```\na\n```\n\nDone.\n```"), f"I-07 {ENTRY}:5", "7, not 12"),
    "the same in a list": (body("- ```md\n  Run:\n  ```\n  a\n  ```\n\n  b\n  ```"), f"I-07 {ENTRY}:5", "7, not 12"),
    "a fence with CRLF": ({GUIDE: "\ufeff" + NESTED.replace("\n", "\r\n")}, f"I-07 {GUIDE}:1", "5, not 7"),
    "an agent's fence": ({**PLUGIN, AGENT: NESTED}, f"I-07 {AGENT}:1", "closes at line 5"),
    "a prompt's fence": ({"AGENTS.md": NESTED}, "I-07 AGENTS.md:1", "closes at line 5"),
    "another page's heading": (body("[a](references/guide.md#limits)"), f"I-06 {ENTRY}:5", "guide.md#limits leads"),
    "a near miss": (body("[a](#limit)\n\n## Limits"), f"I-06 {ENTRY}:5", "probably #limits"),
    "a heading in code": (body("[a](#limits)\n\n```sh\n# Limits\n```"), f"I-06 {ENTRY}:5", "#limits"),
    "a heading in a comment": (body("[a](#limits)\n\n<!--\n# Limits\n-->"), f"I-06 {ENTRY}:5", "#limits"),
    "a repeat too many": (body("[a](#rows-2)\n\n# Rows\n# Rows"), f"I-06 {ENTRY}:5", "#rows-2"),
    "a defined link": (body("[a]\n\n[a]: #limits"), f"I-06 {ENTRY}:5", "#limits"),
    "a prompt's fragment": ({"AGENTS.md": '<a href="README.md#use">a</a>\n'}, "I-06 AGENTS.md:1", "README.md#use"),
    "the skill's folder": (body("Run `ls ${CLAUDE_SKILL_ROOT}/scripts`."), f"I-02 {ENTRY}:5", "${CLAUDE_SKILL_DIR}"),
    "the plugin's folder": (
        {**PLUGIN, COMMAND: "```sh\ncd $CLAUDE_PLUGIN_DIR\n```\n"},
        f"I-02 {COMMAND}:2",
        "${CLAUDE_PLUGIN_ROOT}",
    ),
    "a variable in a script": ({SH: "# $CLAUDE_SKILL_PATH\ncd $CLAUDE_SKILL_PATH\n"}, f"I-02 {SH}:2", "never set"),
    "the syntax in a span": (body("Write `` !`date` `` for it."), f"I-08 {ENTRY}:5", "example date is run"),
    "a placeholder": (body("Insert output with !`command` here."), f"I-08 {ENTRY}:5", "example command"),
    "a warning": (body("Never use !`git push` here."), f"I-08 {ENTRY}:5", "git push"),
    "a command's sample": ({**PLUGIN, COMMAND: "```markdown\nA: !`ls`\n```\n"}, f"I-08 {COMMAND}:2", "example ls"),
    "a conflict": (body(CONFLICT + CONFLICT), f"I-05 {ENTRY}:5", "<<<<<<< HEAD"),
    "a conflict in code": (body(f"```sh\n{CONFLICT}```"), f"I-05 {ENTRY}:6", "<<<<<<< HEAD"),
    "a conflict in a script": ({SH: CONFLICT}, f"I-05 {SH}:1", "<<<<<<< HEAD"),
    "a conflict in a prompt": ({"AGENTS.md": CONFLICT}, "I-05 AGENTS.md:1", "<<<<<<< HEAD"),
    "a marker left in the README": ({"README.md": "# Us\n>>>>>>> main\n"}, "I-05 README.md:2", ">>>>>>> main"),
}

PASSING = {
    "a longer fence": body(f"````markdown\n{NESTED}````"),
    "fences in a comment of the code": body("```ts\n/**\n * ```ts\n * a()\n * ```\n */\n```"),
    "an indented block inside": body('```python\n"""\n    ```sh\n    a\n    ```\n"""\n```'),
    "fences in lists, quotes and spans": body("- ```sh\n  a\n  ```\n\n> ```sh\n> b\n> ```\n\nType ``` or ```a```."),
    "text right after a sample": body("```markdown\n# A\n\n```\nThen:\n\n```\nb\n```\n"),
    "a last fence that hides nothing": body("Done.\n```"),
    "a copied page": {GUIDE: "[Install](/install/) and [a](#gone)\n" + NESTED},
    "headings": body(
        "[a](#top) [b](#rows-1) [c](#2-a--b) [d](#%C3%BCber) [e](#under) [f](#own) [g](#Rows) [h](#l3) [i](#a-link)\n\n"
        '# Rows\n# Rows\n## 2. `A` & B\n## Über\n\nUnder\n---\n\n<a id="own"></a>\n\n## A [link](https://example.com)'
    ),
    "words that an agent finds": body(
        "[a](#sort-rows) [b](#1--count) [c](#12)\n\n## 1.2 🚀 Sort the rows\n\n**Step 1: Count**"
    ),
    "fragments of no page": body("[a](scripts/go.py#main) [b](https://example.com/a.md#b) `[c](#d)` [e](#{name})"),
    "variables that are set": body(
        "```sh\nls ${CLAUDE_SKILL_DIR}/ ${CLAUDE_SKILL_ROOT:-.}/\nCODEX_SKILL_DIR=.\nls $CODEX_SKILL_DIR/\n```"
    ),
    "commands that are to run": body("Branch type: !`git branch`\n\n```sh\n!`date`\n```"),
    "marks that run nothing": body("Done!`a` and `!` or `not !`-like `rules`."),
    "syntax in a page that is only read": {**PLUGIN, GUIDE: "Write !`command`.\n", AGENT: "Write !`command`.\n"},
    "a page about merging": body(f"A conflict:\n\n```\n{CONFLICT}```\n\nTitle\n======="),
}


@pytest.mark.parametrize(("edits", "expected", "says"), FIRING.values(), ids=FIRING)
def test_a_fault(tmp_path, edits, expected, says):
    check_case(tmp_path, edits, [expected], "--select", "I", says=says, command="check")


@pytest.mark.parametrize("edits", PASSING.values(), ids=PASSING)
def test_no_fault(tmp_path, edits):
    check_case(tmp_path, edits, [], "--select", "I", command="check")


def test_a_conflict_that_breaks_python_or_data_is_one_finding(tmp_path):
    edits = {"skills/alpha/a.py": CONFLICT, "skills/alpha/b.toml": CONFLICT, **body("Load b.toml.")}
    found = places(Repository(tmp_path / "r").fill().write(edits).check())
    assert found == ["I-03 skills/alpha/b.toml:1", "L-14 skills/alpha/a.py:1"]
