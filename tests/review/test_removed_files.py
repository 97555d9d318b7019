"""A change may not remove a file or folder that a reached script or hook still names."""

import pytest
from branches import PLUGIN, SERVERS, SORT, branched, errors, hooks, review, servers
from repositories import Repository, skill_text


def project(script, text):
    return {".claude/settings.json": hooks(f"env {script}"), script: text}


def skill(script, text):
    return {f"{SORT}/SKILL.md": skill_text("sort", body=f"Run `{script}`."), f"{SORT}/{script}": text}


PAGES = 'pages = Path(__file__).parent.parent / "pages"\n'
NEEDED = {
    "beside a project's hook": (project("tools/stop.sh", '. "$(dirname "$0")/lib.sh"\n'), "tools/lib.sh"),
    "from the project's folder": (project("tools/stop.sh", 'cat "$CLAUDE_PROJECT_DIR/docs/a.txt"\n'), "docs/a.txt"),
    "from where a project's hook starts": (project("tools/stop.sh", "sh tools/lib.sh\n"), "tools/lib.sh"),
    "a Python module of a project's hook": (project("tools/stop.py", "from saving import save\n"), "tools/saving.py"),
    "a JavaScript module of one": (project("tools/stop.js", "const s = require('./saving');\n"), "tools/saving.js"),
    "from the skill's folder": (skill("scripts/go.sh", "sh scripts/save.sh\n"), f"{SORT}/scripts/save.sh"),
    "a folder that a script reads": (skill("scripts/go.py", PAGES), f"{SORT}/pages/a.html"),
    "a folder and the file in it": (skill("scripts/go.py", PAGES + 'pages / "a.html"\n'), f"{SORT}/pages/a.html"),
    "a folder that a server is given": (
        {SERVERS: servers(tables={"command": "tables", "args": ["${CLAUDE_PLUGIN_ROOT}/queries"]})},
        f"{PLUGIN}/queries/a.sql",
    ),
}
SPARE = {
    "tested for first": (project("tools/stop.sh", "[ -f tools/lib.sh ] && sh tools/lib.sh\n"), "tools/lib.sh"),
    "an import to do without": (
        project("tools/stop.py", "try:\n    import saving\nexcept ImportError:\n    pass\n"),
        "tools/saving.py",
    ),
    "no hook runs the script": ({"tools/old.sh": "sh tools/lib.sh\n"}, "tools/lib.sh"),
    "a bare name": (skill("scripts/go.sh", "cat notes.txt\n"), f"{SORT}/notes.txt"),
    "in a folder of the user's": (skill("scripts/go.sh", 'sh "$1/scripts/save.sh"\n'), f"{SORT}/scripts/save.sh"),
    "a folder that the script makes": (skill("scripts/go.py", PAGES + "pages.mkdir()\n"), f"{SORT}/pages/a.html"),
}


def without(repo, path):
    repo.git("rm", "-q", path)
    return repo.commit()


@pytest.mark.parametrize(("files", "path"), NEEDED.values(), ids=NEEDED)
def test_removing_what_is_needed_is_one_error(tmp_path, files, path):
    repo = without(branched(tmp_path, files | {path: "one\n"}), path)
    [finding] = errors(review(repo))
    assert finding["criterion"] == "I-01"
    assert repo.shell(finding["evidence_cmd"]) == 0
    assert repo.json("diff", "main", "--select", "I-01")["exit"] == 1


@pytest.mark.parametrize(("files", "path"), SPARE.values(), ids=SPARE)
def test_removing_what_is_not_needed_passes(tmp_path, files, path):
    assert errors(review(without(branched(tmp_path, files | {path: "one\n"}), path))) == []


def test_a_project_without_skills_or_plugins_keeps_its_hooks_files_too(tmp_path):
    files = project("tools/stop.sh", "sh tools/lib.sh\n") | {"tools/lib.sh": "one\n"}
    repo = Repository(tmp_path / "repo").commit(files).write({"tools/lib.sh": None})
    assert [f["criterion"] for f in errors(review(repo))] == ["I-01"]
