"""`auditor hosts`."""

import json
import shutil

import pytest
from repositories import ENTRY, PROJECT, described, marketplace, skill_text


def table(repo, *arguments, env=None):
    skills = repo.json("hosts", *arguments, env=env)["skills"]
    return {skill["folder"]: {id: each["state"] for id, each in skill["hosts"].items()} for skill in skills}


def test_skills_that_load_everywhere_share_a_line(repo):
    done = repo.write(described("Sorts --- up. Modes: two")).run("hosts")
    assert done.returncode == 0 and "skills/beta" not in done.stdout
    assert done.stdout.splitlines()[:9] == [
        "works    each skill, copied by hand",
        "         gives 2 skills (alpha, beta)",
        "",
        "skills/alpha",
        "  dropped  copilot, skills: an unquoted `: `",
        "  altered  claude: `---` ends the frontmatter early",
        "  loads    codex, gemini, opencode",
        "",
        "1 of 2 skills loads as written in every host",
    ]


def test_json_gives_each_host_a_state_and_a_reason(repo):
    [skill] = repo.write({ENTRY: "\ufeff" + skill_text()}).json("hosts", ENTRY, "--hosts", "codex,gemini")["skills"]
    assert skill == {
        "folder": "skills/alpha",
        "hosts": {
            "codex": {"state": "dropped", "reason": "the file starts with a byte order mark"},
            "gemini": {"state": "loads", "reason": ""},
        },
    }


def test_a_plugin_is_shown_without_the_routes_of_the_others(project):
    commands = ["/plugin marketplace add ./", "/plugin install p0@shop", "/plugin install p1@wrong"]
    project.write(marketplace({"source": "./a"}, {"source": "./b"}))
    project.write({f"{plugin}/skills/alpha/SKILL.md": skill_text() for plugin in "ab"})
    project.write({"README.md": "\n".join(["```", *commands, "```"])})
    routes = project.json("hosts", "a")["routes"]
    assert [route["command"] for route in routes if route["kind"] == "command"] == commands[:2]


def test_a_folder_after_json_is_a_path_to_show(repo):
    shown = json.loads(repo.run("hosts", "--json", "skills/beta").stdout)
    assert [skill["folder"] for skill in shown["skills"]] == ["skills/beta"]


def test_hidden_on_purpose(repo):
    repo.write(described("Sorts.", "disable-model-invocation: true\n"))
    repo.write({"skills/beta/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"})
    hidden = {folder: [id for id in row if row[id] == "hidden"] for folder, row in table(repo).items()}
    assert hidden == {"skills/alpha": ["claude", "copilot"], "skills/beta": ["codex"]}


def test_each_host_keeps_its_own_namesake(repo):
    rows = table(repo.write({"skills/alpha-old/SKILL.md": skill_text()}), "--hosts", "codex,copilot,gemini")
    assert rows["skills/alpha"] == {"codex": "loads", "copilot": "dropped", "gemini": "loads"}
    assert rows["skills/alpha-old"] == {"codex": "loads", "copilot": "loads", "gemini": "dropped"}


def test_a_skill_that_cannot_be_read_is_no_pass(repo):
    done = repo.write({ENTRY: skill_text(extra="a: " + "[" * 900 + "\n")}).run("hosts")
    assert done.returncode == 2 and "unknown" in done.stdout and "skills/alpha: YAML nested deeper" in done.stderr


def test_a_host_is_added_with_one_file(repo, tmp_path):
    for folder in ("auditor", "rules"):
        shutil.copytree(PROJECT / folder, tmp_path / "copy" / folder)
    (tmp_path / "copy/rules/hosts/terse.toml").write_text(
        'title = "Terse"\npackage = "terse"\nversion = "1"\nsearch.folders = [".terse/skills"]\n'
        "file.fences = '---\\n(?P<yaml>(?s:.*?))\\n---'\ndescription.max_chars = 25\n"
    )
    env = {"PYTHONPATH": str(tmp_path / "copy")}
    rows = table(repo.write(described("a" * 26)), "--hosts", "terse", env=env)
    assert rows == {"skills/alpha": {"terse": "dropped"}, "skills/beta": {"terse": "loads"}}
    [finding] = repo.json("check", "--hosts", "terse", env=env)["findings"]
    assert (finding["criterion"], finding["severity"], finding["hosts"]) == ("H-04", "HIGH", ["terse"])


def test_one_name_in_two_folders_that_a_host_reads(project):
    rows = table(
        project.write({f".{own}/skills/alpha/SKILL.md": skill_text() for own in ("agents", "claude", "gemini")})
    )
    dropped = {folder: [id for id in row if row[id] == "dropped"] for folder, row in rows.items()}
    assert dropped == {
        ".agents/skills/alpha": ["opencode"],
        ".claude/skills/alpha": ["copilot"],
        ".gemini/skills/alpha": ["gemini"],
    }


def test_a_built_in_skill_displaces_a_projects_but_no_plugins(project):
    files = {f"{top}/skills/claude-api/SKILL.md": skill_text("claude-api") for top in (".claude", "kit")}
    rows = table(project.write(files | {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}), "--hosts", "claude")
    assert rows == {".claude/skills/claude-api": {"claude": "dropped"}, "kit/skills/claude-api": {"claude": "loads"}}


def test_a_host_loads_the_skills_that_it_unpacks_itself(project):
    rows = table(project.write({".codex/skills/.system/alpha/SKILL.md": skill_text()}), "--hosts", "codex")
    assert rows == {".codex/skills/.system/alpha": {"codex": "loads"}}


@pytest.mark.parametrize(
    ("files", "folder", "host", "reason"),
    [
        ({"SKILL.md": skill_text("whole")}, "skills/alpha", "skills", "a SKILL.md at the root hides"),
        (
            {"kit/a/SKILL.md": skill_text("a"), "kit/a/b/SKILL.md": skill_text("b")},
            "kit/a/b",
            "claude",
            "inside",
        ),
    ],
)
def test_a_skill_that_another_hides(repo, files, folder, host, reason):
    [skill] = [each for each in repo.write(files).json("hosts")["skills"] if each["folder"] == folder]
    assert skill["hosts"][host]["state"] == "dropped" and reason in skill["hosts"][host]["reason"]
