"""A page's commands bind variables and make files, and a remedy names only what is installed."""

import pytest
from repositories import ENTRY, GUIDE, body

PLUGIN = {".claude-plugin/plugin.json": '{"name": "rows"}'}


def block(*lines):
    return "\n".join(["```sh", *lines, "```"])


def found(repo, edits):
    return [f"{each['criterion']} {each['level']}" for each in repo.write(PLUGIN | edits).check()["findings"]]


BETA = 'SKILL_DIR="${CLAUDE_SKILL_DIR}/../beta"'
VARIABLES = {
    "to another skill": (block(BETA, 'python "$SKILL_DIR/scripts/rank.py"'), []),
    "exported, with braces": (block(f"export {BETA}", "python ${SKILL_DIR}/scripts/rank.py"), []),
    "through a second one": (
        block("R=${CLAUDE_PLUGIN_ROOT}", "SKILL_DIR=$R/skills/beta", "sh $SKILL_DIR/scripts/rank.py"),
        [],
    ),
    "in an earlier block": (block(BETA) + "\n\n" + block("python $SKILL_DIR/scripts/rank.py"), []),
    "to a missing file": (block("R=${CLAUDE_PLUGIN_ROOT}", "python $R/scripts/gone.py"), ["L-11 error"]),
    "anew in each block": (
        block(BETA, "python $SKILL_DIR/scripts/rank.py")
        + "\n\n"
        + block("SKILL_DIR=${CLAUDE_SKILL_DIR}", "python $SKILL_DIR/scripts/rank.py"),
        ["L-11 error"],
    ),
    "by a command": (block("SKILL_DIR=$(find . -name beta)", "python $SKILL_DIR/scripts/rank.py"), ["L-11 note"]),
    "to the user's folder": (block("SKILL_DIR=/opt/new-skill", "python $SKILL_DIR/scripts/rank.py"), []),
    "to itself": (block("SKILL_DIR=$SKILL_DIR/a", "python $SKILL_DIR/scripts/rank.py"), ["L-11 note"]),
}


@pytest.mark.parametrize("name", VARIABLES)
def test_a_variable_is_followed(repo, name):
    text, expected = VARIABLES[name]
    assert found(repo, body(text) | {"skills/beta/scripts/rank.py": ""}) == expected


MAKING = [
    "cat > scripts/new.py <<'END'",
    "curl -sS -o scripts/new.py https://example.com/a",
    "tool --output=./scripts/new.py",
    "cp ${CLAUDE_SKILL_DIR}/scripts/go.py scripts/new.py",
    "cp /opt/tools/new.py scripts/",
    "echo 1 | tee scripts/new.py",
]
NOT_MAKING = ["mkdir -p scripts", "cp scripts/new.py ./scripts/", "cp -r /opt/scripts .", "sort < scripts/new.py"]


@pytest.mark.parametrize("command", MAKING + NOT_MAKING)
def test_a_file_that_a_command_makes_is_not_missing(repo, command):
    edits = body(block(command) + "\n\nThen run `python scripts/new.py`.")
    assert found(repo, edits) == (["L-11 warning"] if command in NOT_MAKING else [])


def test_a_link_that_a_command_makes_needs_no_extension(repo):
    assert found(repo, body(block("ln -sfn /opt/a.sh scripts/go", "scripts/go --all"))) == []


def test_skill_md_makes_a_folder_for_another_page(repo):
    edits = body(block("mkdir -p resources") + "\n\nSee references/guide.md.") | {GUIDE: "Read `resources/a.md`.\n"}
    assert found(repo, edits) == []


def test_no_remedy_leads_to_a_file_that_is_not_installed(repo):
    edits = body("Follow [the rule](../../../.claude/rules/style.md).") | {".claude/rules/style.md": ""}
    [finding] = repo.write(edits).check()["findings"]
    assert finding["remedy"].startswith("If you mean .claude/rules/style.md, copy it into the skill")


@pytest.mark.parametrize(
    "text",
    [
        "Read [it](../style/style.md).",
        "Run `cat ${CLAUDE_PLUGIN_ROOT}/style.md`.",
        "Run `cat ${CLAUDE_SKILL_DIR}/style.md`.",
    ],
)
def test_a_suggested_path_keeps_its_start_and_mends_the_finding(repo, text):
    [finding] = repo.write(PLUGIN | body(text) | {"style/style.md": ""}).check()["findings"]
    meant = finding["remedy"].partition("it is enough to write ")[2].removesuffix(".")
    assert meant.partition("/")[0] == finding["subject"].partition("/")[0]
    assert found(repo, {ENTRY: repo.read(ENTRY).replace(finding["subject"], meant)}) == []
