"""A change is its own proof, and the one command for a pull request."""

import json

import pytest
from repositories import BASELINE_FILE, ENTRY, GO, GUIDE, body, skill_text

PLUGIN = {".claude-plugin/plugin.json": '{"name": "rows"}'}
HOOK = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \\"${CLAUDE_PLUGIN_ROOT}/stop.sh\\""}]}]}}'
OLD = {"skills/beta/SKILL.md": skill_text("beta", body="[a](lost.md)")}
REMOVALS = {
    "the last script": (body("```sh\npython scripts/go.py\n```"), "skills/alpha/scripts", ENTRY),
    "an example's words": (body("Zum Beispiel `scripts/go.py`, if it exists."), GO, ENTRY),
    "a bare name": (
        body("The terms are in terms.txt.") | {"skills/alpha/terms.txt": "a"},
        "skills/alpha/terms.txt",
        ENTRY,
    ),
    "a folder of its own": (body("Use `lib/a.rb`.") | {"skills/alpha/lib/a.rb": "a"}, "skills/alpha/lib", ENTRY),
    "in other code": (body("```python\nopen('references/guide.md')\n```"), GUIDE, ENTRY),
    "a picture": (body("![a](a.png)") | {"skills/alpha/a.png": "a"}, "skills/alpha/a.png", ENTRY),
    "from another page": (body("Read references/guide.md.") | {GUIDE: "[a](../scripts/go.py)\n"}, GO, GUIDE),
    "another skill's": (PLUGIN | body("Or `../beta/scripts/go.py`."), "skills/beta/scripts/go.py", ENTRY),
    "the plugin's": (PLUGIN | body("Or `tools/a.py`.") | {"tools/a.py": ""}, "tools", ENTRY),
    "from a command": (
        PLUGIN | {"commands/a.md": "Or `scripts/a.py`.\n", "scripts/a.py": ""},
        "scripts",
        "commands/a.md",
    ),
    "with no spaces": (body("请阅读references/guide.md文件。"), GUIDE, ENTRY),
    "with backslashes": (body("Read `references\\guide.md`."), GUIDE, ENTRY),
    "with a space": (
        body("Read `my terms.txt`.") | {"skills/alpha/my terms.txt": "a"},
        "skills/alpha/my terms.txt",
        ENTRY,
    ),
    "with a space, unquoted": (
        body("Read **my terms.txt** first.") | {"skills/alpha/my terms.txt": "a"},
        "skills/alpha/my terms.txt",
        ENTRY,
    ),
    "as a module": (body("```sh\npython -m scripts.go rows.csv\n```"), GO, ENTRY),
    "a module": (
        body("Run `scripts/go.py`.") | {GO: "import rows\n", "skills/alpha/scripts/rows.py": "a = 1\n"},
        "skills/alpha/scripts/rows.py",
        GO,
    ),
    "an import": ({"AGENTS.md": "@docs/style.md\n", "docs/style.md": "a"}, "docs/style.md", "AGENTS.md"),
    "from a prompt": ({"AGENTS.md": "Style: `docs/style.md`\n", "docs/style.md": "a"}, "docs/style.md", "AGENTS.md"),
}


def errors(audit):
    return [finding["path"] for finding in audit["findings"] if finding["level"] == "error"]


@pytest.mark.parametrize("name", REMOVALS)
def test_what_a_change_removes_is_an_error_in_any_words(repo, name):
    edits, removed, page = REMOVALS[name]
    assert repo.commit(edits).check()["exit"] == 0
    audit = repo.write({removed: None}).check("--since", "HEAD")
    assert (errors(audit), audit["exit"], repo.shell(audit["findings"][0]["evidence_cmd"])) == ([page], 1, 0)
    assert repo.run("diff", "HEAD", "--select", "L,R").returncode == 1
    assert repo.commit().run("diff", "HEAD~1", "HEAD", "--select", "L,R").returncode == 1


def test_a_renamed_file_is_named(repo):
    repo.commit(body("Or `scripts/go.py`.")).write({GO: None, "skills/alpha/bin/start.py": "print('going')\n"})
    assert [f["remedy"] for f in repo.check("--since", "HEAD")["findings"]] == ["It is now bin/start.py."]
    assert "remedy: It is now bin/start.py." in repo.run("diff", "HEAD").stdout


def test_a_pull_request_needs_no_baseline(repo):
    repo.commit(OLD).write({"skills/beta/notes.md": "More.\n"})
    done = repo.run("check", "--since", "HEAD", "--new-only")
    assert done.returncode == 0 and "1 known from the merge base" in done.stdout
    assert repo.run("check", "--since", "HEAD").returncode == 1
    assert repo.write(body("[a](gone.md)")).run("check", "--since", "HEAD", "--new-only").returncode == 1


def test_an_old_finding_stays_known_in_a_renamed_skill(repo):
    repo.commit(OLD).git("mv", "skills/beta", "skills/delta")
    assert repo.write({"README.md": ""}).run("check", "--since", "HEAD", "--new-only").returncode == 0


def test_a_finding_that_got_worse_is_shown_though_its_skill_was_not_touched(repo):
    repo.commit({ENTRY: "\ufeff" + skill_text()}).write({"README.md": "npx skills add us/rows\n"})
    assert errors(repo.check("--since", "HEAD", "--new-only")) == [ENTRY]


@pytest.mark.parametrize("path", ["own/x.toml", BASELINE_FILE])
def test_after_a_change_to_a_rule_or_the_baseline_everything_is_judged(repo, path):
    rule = 'id = "X"\ntitle = "A"\nseverity = "MID"\neach = "skills"\nwhen = "false"\nobserved = "a"\nexpected = "b"\n'
    repo.write(OLD | {"auditor.toml": 'rule_dirs = ["own"]\n', "own/x.toml": rule}).run("baseline", "update")
    repo.commit().write({path: repo.read(path) + "\n"})
    assert errors(repo.check("--since", "HEAD")) == ["skills/beta/SKILL.md"]


def test_a_quiet_diff_has_no_lines_of_nothing(repo):
    assert repo.commit().run("diff", "HEAD").stdout.count("\n") == 1
    assert "Skills added: none" in repo.run("diff", "HEAD", "-v").stdout
    repo.write(body("[a](references/guide.md#lost)"))
    assert ["I-06" in repo.run("diff", "HEAD", *more).stdout for more in ([], ["--all"])] == [False, True]


def test_gained_powers_are_shown_and_fail_nothing(repo):
    repo.commit().run("baseline", "update")
    repo.commit().write({ENTRY: skill_text(extra="allowed-tools: WebFetch\n")})
    for command in (["diff"], ["diff", "HEAD"], ["check", "--since", "HEAD"]):
        done = repo.run(*command)
        assert done.returncode == 0 and "WebFetch" in done.stdout, command
    diff = repo.json("diff")
    assert ([power["value"] for power in diff["powers_added"]], diff["powers_removed"]) == (["WebFetch"], [])
    assert repo.json("diff", "--skills", "beta")["powers_removed"] == []


def test_an_older_baseline_does_not_know_the_powers(repo):
    repo.run("baseline", "update")
    repo.write({BASELINE_FILE: json.dumps(json.loads(repo.read(BASELINE_FILE)) | {"schema_version": 2, "powers": 7})})
    assert repo.json("diff")["powers_added"] is None and "unknown" in repo.run("diff").stdout
    repo.run("baseline", "update")
    assert json.loads(repo.read(BASELINE_FILE))["previous_powers"] == 7


def test_pruning_forgets_a_power_that_was_given_up(repo):
    wide = {ENTRY: skill_text(extra="allowed-tools: WebFetch\n")}
    repo.write(wide).run("baseline", "update")
    repo.write({ENTRY: skill_text()}).run("baseline", "prune")
    assert [power["value"] for power in repo.write(wide).json("diff")["powers_added"]] == ["WebFetch"]


@pytest.mark.parametrize("folder", ["skills/gamma", "skills/group/alpha"])
def test_a_skill_that_moves_has_lost_what_did_not_come_along(repo, folder):
    repo.commit(body("Run `python scripts/go.py`.") | {GO: "print(1)\n"})
    (repo / folder).parent.mkdir(exist_ok=True)
    (repo / "skills/alpha").rename(repo / folder)
    (repo / folder / "scripts/go.py").rename(repo / folder / "scripts/start.py")
    [error] = [f for f in repo.check("--since", "HEAD", "--new-only")["findings"] if f["criterion"] == "L-11"]
    assert error["level"] == "error" and "It is now scripts/start.py" in error["message"]


@pytest.mark.parametrize("path", ["scripts/go/__main__.py", "src/scripts/go.py"])
def test_a_module_that_keeps_its_name_is_not_gone(repo, path):
    repo.commit(body("```sh\npython -m scripts.go\n```")).write({GO: None, f"skills/alpha/{path}": ""})
    assert repo.check("--since", "HEAD")["findings"] == []


def test_a_name_that_grew_by_a_word_is_not_the_old_one(repo):
    repo.commit(body("Read `Style Guide.md`.") | {"skills/alpha/Style Guide.md": "a"})
    repo.write({"skills/alpha/Style Guide.md": None, "skills/alpha/Our Style Guide.md": "a"})
    assert repo.write(body("Read `Our Style Guide.md`.")).check("--since", "HEAD")["findings"] == []


@pytest.mark.parametrize(
    ("files", "removed"),
    [
        (body("Write `config/list.json` in the project.") | {"config/list.json": "{}"}, "config"),
        (PLUGIN | {"commands/a.md": "Save it in `./prompts/`.\n", "prompts/a.md": "a"}, "prompts"),
    ],
    ids=["outside the install", "a command's folder"],
)
def test_a_path_in_the_users_project_is_not_lost_with_its_namesake(repo, files, removed):
    assert errors(repo.commit(files).write({removed: None}).check("--since", "HEAD")) == []
