"""Which files a skill, agent, command, hook or server leads to."""

import json

import pytest
from repositories import ENTRY, Link, Repository, body, skill_text

OLD = "skills/alpha/scripts/old.sh"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "rows"}'}


def hook(command):
    return {"hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})}


def facts_of(tmp_path, files, *arguments):
    repository = Repository(tmp_path / "r").fill().write({OLD: "echo old\n"} | files)
    repository.run("collect", "--out", repository.out / "facts.json", *arguments)
    return json.loads((repository.out / "facts.json").read_text())


def is_reached(facts, path):
    (row,) = (row for row in facts["files"] + facts["plugin_files"] if row["path"] == path)
    return row.get("reached", True)


REACHING = {
    "a command": body("Run `sh scripts/old.sh`."),
    "its name at the end of a sentence": body("Then use old.sh."),
    "another letter case": body("Use OLD.sh."),
    "in bold": body("Use **scripts/old.sh**."),
    "text without spaces": body("请运行old.sh脚本"),
    "backslashes": body(r"Run `.\scripts\old.sh`."),
    "an install folder": body("Run `~/.claude/skills/alpha/scripts/old.sh`."),
    "its folder": body("The tools are in `scripts/`."),
    "a pattern": body("Run each of `scripts/*.sh`."),
    "a reached page": body("See references/guide.md.") | {"skills/alpha/references/guide.md": "Run old.sh\n"},
    "a reached script": body("Run scripts/go.py") | {"skills/alpha/scripts/go.py": "run(HERE / 'old.sh')\n"},
    "an imported module": body("Run scripts/go.py")
    | {"skills/alpha/scripts/go.py": "from lib import steps\n", "skills/alpha/scripts/lib/steps.py": "X = 'old.sh'\n"},
    "another skill": {"skills/beta/SKILL.md": skill_text("beta", body="Run ../alpha/scripts/old.sh")},
    "an agent": PLUGIN | {"agents/a.md": "Run ${CLAUDE_PLUGIN_ROOT}/skills/alpha/scripts/old.sh\n"},
    "a hook's script": PLUGIN | hook("sh ${CLAUDE_PLUGIN_ROOT}/h.sh") | {"h.sh": f'sh "$ROOT/{OLD}"\n'},
    "a hook's argument": PLUGIN | hook("sh ${CLAUDE_PLUGIN_ROOT}/h.sh start") | {"h.sh": "", "start": f"sh {OLD}\n"},
    "a symbolic link": body("Run tools/old.sh") | {"skills/alpha/tools": Link("scripts")},
}
NOT_REACHING = {
    "nothing": {},
    "a longer name": body("Run `sh scripts/very-old.sh`."),
    "another file of its folder": body("Run `python scripts/go.py`."),
    "a page that nothing names": {"skills/alpha/references/guide.md": "Run old.sh\n"},
    "the README": PLUGIN | {"README.md": f"Run {OLD}\n"} | body("Update README.md."),
    "a plugin's tests": PLUGIN | {"tests/all.sh": f"sh {OLD}\n"} | body("Run ${CLAUDE_PLUGIN_ROOT}/tests/all.sh"),
    "a contributor's skill": {".claude/skills/dev/SKILL.md": skill_text("dev", body=f"Lint {OLD}")},
    "an address": body("See https://example.com/scripts/old.sh"),
    "a namesake in another skill": {
        "skills/beta/SKILL.md": skill_text("beta", body="Run scripts/old.sh"),
        "skills/beta/scripts/old.sh": "",
    },
    "the skill's own folder": body("It lies in `skills/alpha/`."),
}


@pytest.mark.parametrize("way", REACHING)
def test_a_script_is_reached_through(tmp_path, way):
    assert is_reached(facts_of(tmp_path, REACHING[way]), OLD)


@pytest.mark.parametrize("way", NOT_REACHING)
def test_a_script_is_not_reached_through(tmp_path, way):
    assert not is_reached(facts_of(tmp_path, NOT_REACHING[way]), OLD)


def test_a_narrowed_audit_knows_what_the_rest_of_the_plugin_names(tmp_path):
    assert is_reached(facts_of(tmp_path, PLUGIN | REACHING["another skill"], "--skills", "alpha"), OLD)


def test_the_facts_say_who_names_whom(tmp_path):
    facts = facts_of(tmp_path, REACHING["a reached page"])
    guide = "skills/alpha/references/guide.md"
    assert {row["path"]: row["names"] for row in facts["mentions"]} == {ENTRY: [guide], guide: [OLD]}


GO, VIEWER = "skills/alpha/scripts/go.py", "skills/alpha/scripts/viewer.html"
RUNS_GO = body("Run `python scripts/go.py`.")
HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"
STILL_NEEDED = {
    "beside the script": (VIEWER, {GO: HERE + 'print((HERE / "viewer.html").read_text())\n'}),
    "joined": ("skills/alpha/assets/a.json", {GO: HERE + 'open(join(HERE, "..", "assets", "a.json"))\n'}),
    "a folder from another line": (
        "skills/alpha/assets/web/a.css",
        {GO: HERE + 'WEB = HERE.parent / "assets" / "web"\nprint((WEB / "a.css").read_text())\n'},
    ),
    "by a hook's script": (
        "lib/m.js",
        PLUGIN | hook('sh "${CLAUDE_PLUGIN_ROOT}/h.sh"') | {"h.sh": 'node "${CLAUDE_PLUGIN_ROOT}/lib/m.js"\n'},
    ),
    "a hook's argument": ("hooks/start", PLUGIN | hook('sh "${CLAUDE_PLUGIN_ROOT}/h.sh" start') | {"h.sh": ""}),
    "sourced": (
        "skills/alpha/lib.sh",
        body("Run `sh scripts/a.sh`.") | {"skills/alpha/scripts/a.sh": '. "$(dirname "$0")/../lib.sh"\n'},
    ),
}
NOT_NEEDED = {
    "in a comment": {GO: HERE + "# It was viewer.html\n"},
    "in a docstring": {GO: '"""\nWrites\nviewer.html\n"""\n' + HERE},
    "the script's output": {GO: HERE + '(HERE / "viewer.html").write_text("")\n'},
    "tested for": {GO: HERE + 'if (HERE / "viewer.html").exists():\n    pass\n'},
    "the user's file": {GO: 'open("viewer.html")\n'},
    "in the user's folder": {GO: HERE + 'open("site/viewer.html")\n'},
    "by a script that nothing reaches": body("Sort.") | STILL_NEEDED["beside the script"][1],
}


def errors_on_removing(tmp_path, path, files):
    repository = Repository(tmp_path / "r").fill().commit(RUNS_GO | files | {path: "1\n"}).write({path: None})
    return [each["criterion"] for each in repository.check("--since", "HEAD")["findings"] if each["level"] == "error"]


@pytest.mark.parametrize("way", STILL_NEEDED)
def test_removing_a_file_that_is_still_named_is_one_error(tmp_path, way):
    assert errors_on_removing(tmp_path, *STILL_NEEDED[way]) == ["I-01"]


@pytest.mark.parametrize("way", NOT_NEEDED)
def test_removing_a_file_is_no_error_where_it_is_named(tmp_path, way):
    assert errors_on_removing(tmp_path, VIEWER, NOT_NEEDED[way]) == []
