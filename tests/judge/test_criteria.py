"""C-01 to C-10, each case with its evidence run before and after the mend."""

import json

import pytest
from repositories import (
    ENTRY,
    LONG,
    MARKET,
    Link,
    body,
    check_case,
    complete_skill,
    described,
    gate,
    marketplace,
    places,
    skill_text,
    states,
)

ODD = "skills/alpha/references/-it's $(touch x) `id` [1]\n*.md"
BASELINE = {"baseline/baseline.json": '{"root_prompt": {"path": "AGENTS.md", "lines": 5, "bytes": 50}, "owner": "us"}'}
NAMES = "skills/_shared/tests/test_cross_skill_links.py"
COLLECTION = "tools/skills-manager/collections/a.json"


def surface(path, kind, at="", match="path"):
    return {"auditor.toml": f'[[surfaces]]\npath = "{path}"\nkind = "{kind}"\nat = "{at}"\nmatch = "{match}"\n'}


CASES = {
    "clean": ({}, []),
    "no tests": ({"skills/alpha/tests": None}, [f"C-01 {ENTRY}"]),
    "only a conftest": ({"skills/alpha/tests": None, "skills/alpha/tests/conftest.py": ""}, [f"C-01 {ENTRY}"]),
    "a deep test": ({"skills/alpha/tests": None, "skills/alpha/tests/unit/test_a.py": ""}, []),
    "an ignored test": (
        {"skills/alpha/tests": None, "skills/alpha/tests/test_x.py": "", ".gitignore": "test_x.py"},
        [f"C-01 {ENTRY}"],
    ),
    "no design": ({"docs/explanation/architecture/alpha-design.md": None}, [f"C-02 {ENTRY}"]),
    "two empty folders": (
        {"skills/alpha/scripts": None, "skills/alpha/templates": None, "skills/alpha/templates/.keep": ""},
        [f"C-03 {ENTRY}"],
    ),
    "a linked folder": ({"skills/alpha/templates": Link("../beta/templates")}, []),
    "500": (described("a" * 500), []),
    "501": (described("a" * 501), [f"C-04 {ENTRY}:3"]),
    "1023": (described("a" * 1023), [f"C-04 {ENTRY}:3"]),
    "1024": (described("a" * 1024), [f"C-05 {ENTRY}:3"]),
    "code points": (described("é" * 513), [f"C-04 {ENTRY}:3"]),
    "trimmed": (described(f'"  {"a" * 500} "'), []),
    "folded": (described(f">-\n  {'a' * 512}\n  {'b' * 512}"), [f"C-05 {ENTRY}:3"]),
    "dashes and CRLF": (
        {ENTRY: skill_text(description="Cuts at --- " + "a" * 600).replace("\n", "\r\n")},
        [f"C-04 {ENTRY}:3"],
    ),
    "1000 lines": ({LONG: "x\n" * 1000}, []),
    "an open last line": ({LONG: "x\n" * 1000 + "x"}, [f"C-06 {LONG}"]),
    "form feeds end no line": ({LONG: "x\f\u2028\n" * 600}, []),
    "UTF-16": ({LONG: ("x\n" * 1001).encode("utf-16")}, [f"C-06 {LONG}"]),
    "data": (
        {f"skills/alpha/{name}": "1\n" * 2000 for name in ("a.csv", "a.json", "a.xsd", "pnpm-lock.yaml", "a.png")},
        [],
    ),
    "an awkward name": ({ODD: "x\n" * 1001}, [f"C-06 {ODD}"]),
    "a configured limit": ({"auditor.toml": "[rules.C-06]\nlimit = 10\n", LONG: "x\n" * 11}, [f"C-06 {LONG}"]),
    "a rule's exclude": ({"auditor.toml": '[rules.C-06]\nexclude = ["skills/alpha/"]\n', LONG: "x\n" * 1001}, []),
    "pyproject": ({"pyproject.toml": '[tool.auditor]\nignore = ["C-01"]\n', "skills/alpha/tests": None}, []),
    "a longer name": (
        {**complete_skill("skills/beta-two"), "README.md": "[a](skills/alpha/SKILL.md) `skills/beta-two`\n"},
        ["C-07 README.md"],
    ),
    "a comment lists nothing": ({"README.md": "skills/alpha/\n<!-- [b](skills/beta/) -->\n"}, ["C-07 README.md"]),
    "a forge address": ({"README.md": "skills/alpha and https://example.com/o/r/tree/main/skills/beta.\n"}, []),
    "curly quotes": ({"README.md": "“skills/alpha” skills/beta。\n"}, []),
    "a range in a glob": ({"auditor.toml": 'tests = ["tests/test_[a-k]*.py"]\n'}, []),
    "two left out": (complete_skill("skills/gamma") | complete_skill("skills/delta"), ["C-07 README.md"] * 2),
    "not an index": ({**complete_skill("skills/gamma"), "README.md": "[a](skills/alpha/)\n"}, []),
    "not asked for": (
        complete_skill(".claude/skills/own") | complete_skill("template") | complete_skill("skills/alpha/inner"),
        [],
    ),
    "a mirror": (complete_skill("plugins/p/skills/alpha"), []),
    "by name": ({**surface("README.md", "markdown", match="name"), "README.md": "Use alpha, or beta.\n"}, []),
    "default scan": (marketplace({"source": "./"}), []),
    "a folder of skills": (marketplace({"source": "./", "skills": "./skills"}), []),
    "one-skill plugins": (
        marketplace({"source": "alpha"}, {"source": "./skills/beta"}, metadata={"pluginRoot": "./skills"}),
        [],
    ),
    "only remote plugins": (marketplace({"source": {"source": "github", "repo": "a/b"}}), []),
    "another host's plugin": (
        {
            **marketplace({"source": "./"}),
            **complete_skill("x/skills/gamma"),
            "x/.codex-plugin/plugin.json": "{}",
            "README.md": None,
        },
        [],
    ),
    "a link after code": (
        body("```\n[a](../beta/SKILL.md)\n```\n\n<!-- [b](../beta/) -->\n[c](../beta/references/guide.md#top)"),
        [f"C-08 {ENTRY}:10"],
    ),
    "reference style": (body("See [it][b].\n\n[b]: ../beta/SKILL.md"), [f"C-08 {ENTRY}:5"]),
    "HTML": (body('<p>\n<img src="../beta/references/guide.md">\n</p>'), [f"C-08 {ENTRY}:6"]),
    "by a variable": (body("[b](${CLAUDE_SKILL_DIR}/../beta/SKILL.md?x=1)"), [f"C-08 {ENTRY}:5"]),
    "its own parent": ({"skills/alpha/references/guide.md": "[up](../SKILL.md) [round](../../alpha/SKILL.md)\n"}, []),
    "a nested skill": ({**complete_skill("skills/alpha/inner"), **body("[in](inner/SKILL.md)")}, []),
    "not skills": (
        {
            "skills/alpha/tests/x/SKILL.md": "x",
            ".gitignore": "old/\n",
            "old/y/SKILL.md": "y",
            "node_modules/z/SKILL.md": "z",
            ".github/skills": Link("../skills"),
        },
        [],
    ),
    "excluded": ({"auditor.toml": 'exclude = ["vendor/"]\n', "vendor/x/SKILL.md": "x"}, []),
    "an excluded skill need not be in the index": (
        {"auditor.toml": '[rules.C-07]\nexclude = ["skills/beta/"]\n', "README.md": "[alpha](skills/alpha/)\n"},
        [],
    ),
    "a prompt saved on Windows": ({**BASELINE, "AGENTS.md": "\ufeff" + "123456789\r\n" * 5}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_case(tmp_path, name):
    check_case(tmp_path, *CASES[name], "--select", "C")


def test_the_four_detected_surfaces(tmp_path):
    def listing(*names):
        return {
            "README.md": " ".join(f"[x](skills/{name}/SKILL.md)" for name in names),
            "docs/index.md": " ".join(f"[x](../skills/{name}/)" for name in names),
            COLLECTION: json.dumps({"skills": [{"names": names}]}),
            NAMES: f"import os\nos.mkdir('ran')\nSKILL_NAMES: list = {list(names)}  # 'beta'\n",
        }

    check_case(tmp_path, listing("alpha"), [f"C-07 {path}" for path in listing()], mend=listing("alpha", "beta"))


def test_collections_count_together(repo):
    repo.write(
        {
            COLLECTION.replace("a.json", f"{name}.json"): json.dumps({"skills": [{"names": [name]}]})
            for name in ("alpha", "beta")
        }
    )
    assert repo.audit()["findings"] == []


@pytest.mark.parametrize(
    ("kind", "at", "text"),
    [
        ("json", "all.*.id", '{"all": [{"id": "alpha"}, {"id": "%s"}]}'),
        ("toml", "tool.skills", '[tool]\nskills = ["skills/alpha", "%s"]\n'),
        ("yaml", "skills", "skills:\n  - alpha\n  - %s\n"),
        ("python", "ALL", "BASE = ('alpha',)\nALL = [*BASE]\nALL += ['%s']\n"),
    ],
)
def test_configured_lists(tmp_path, kind, at, text):
    edits = {**surface("list", kind, at), "list": text % "alpha"}
    check_case(tmp_path, edits, ["C-07 list"], mend={"list": text % "beta"})


def test_a_marketplace_that_lists_particular_skills(tmp_path):
    one, both = (
        {"source": "./", "skills": skills} for skills in (["./skills/alpha"], ["./skills/alpha", "./skills/beta"])
    )
    check_case(tmp_path, marketplace(one), [f"C-07 {MARKET}"], mend=marketplace(both))


def test_an_unreadable_surface_is_no_pass(repo):
    audit = repo.write({**surface("list", "json"), "list": "{"}).audit()
    assert (audit["exit"], states(audit)["C-07"], audit["findings"]) == (2, "incomplete", [])


def test_a_narrowed_audit_sees_its_siblings(tmp_path):
    edits = {**body("[b](../beta/SKILL.md)"), "skills/beta/tests": None}
    assert check_case(tmp_path, edits, [f"C-08 {ENTRY}:5"], "--skills", "alpha")["skills"] == ["skills/alpha"]


def test_a_failing_gate(tmp_path):
    audit = check_case(
        tmp_path, {"auditor.toml": gate("open('ready')")}, ["C-09 auditor.toml"], "--gates", mend={"ready": ""}
    )
    assert audit["findings"][0]["severity"] == "BLOCKER"


@pytest.mark.parametrize("grown", ["a\n" * 6, "a" * 51])
def test_a_root_prompt_that_grew(tmp_path, grown):
    check_case(tmp_path, {**BASELINE, "AGENTS.md": grown}, ["C-10 AGENTS.md"], mend={"AGENTS.md": "a\n" * 5})


def test_what_had_nothing_to_look_at_is_not_clean(repo):
    found = states(repo.audit())
    assert [found[id] for id in ("C-01", "C-07", "C-09", "C-10")] == ["clean", "clean", "not_executed", "not_executed"]


def test_unreadable_frontmatter_is_no_pass(repo):
    audit = repo.write({ENTRY: "---\nname: alpha\n"}).audit("--select", "C")
    assert (audit["exit"], states(audit)["C-05"], places(audit)) == (2, "incomplete", [])


def test_frontmatter_that_hosts_repair_is_read(repo):
    audit = repo.write(described("Modes: " + "a" * 1100)).audit("--select", "C")
    assert (states(audit)["C-05"], places(audit)) == ("fired", [f"C-05 {ENTRY}:3"])


def test_the_long_description_rule_follows_the_hard_limit(repo):
    repo.write({**described("a" * 900), "auditor.toml": "[rules.C-05]\nlimit = 800\n"})
    assert places(repo.audit()) == [f"C-05 {ENTRY}:3"]
