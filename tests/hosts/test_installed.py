"""`auditor installed`."""

import json
import os
import shutil
import sys

import pytest
from hosts.layouts import LAYOUTS, Layout, command, plugin, skill, skills
from hosts.machines import RECORD, environment, lay_out, predicted
from repositories import PROJECT, Link

from auditor.collect.machine.plugins import covers
from auditor.collect.machine.survey import survey
from auditor.model.installed import SurveyRequest

ANSWERS = json.loads(RECORD.read_text("utf-8"))
MINE, THEIRS = "home/.claude/skills/rows", "work/.claude/skills/rows"


@pytest.fixture
def run(tmp_path):
    def on_a_machine(files, *arguments, start="work", **variables):
        layout = Layout(files, start=start)
        machine = lay_out(layout, tmp_path / "top")
        before = machine.snapshot()
        done = machine.run("installed", start, *arguments, env=environment(layout, machine.root) | variables)
        assert machine.snapshot() == before
        separator = json.dumps(os.sep)[1:-1] if "--json" in arguments else os.sep
        done.stdout = done.stdout.replace(separator, "/").replace(f"{machine.root.as_posix()}/", "")
        done.stderr = done.stderr.replace(os.sep, "/")
        return done

    return on_a_machine


def rows(done, host):
    found = json.loads(done.stdout)["hosts"][host]["skills"]
    return {each["path"].removesuffix("/SKILL.md"): (each["state"], each["reason"]) for each in found if each["path"]}


@pytest.mark.parametrize("name", [name for name, layout in LAYOUTS.items() if not layout.installs])
def test_we_list_what_the_hosts_did(name, tmp_path):
    listings = predicted(LAYOUTS[name], lay_out(LAYOUTS[name], tmp_path / "top"))
    assert listings == {id: listing.split() for id, listing in ANSWERS[name].items()}


def test_a_reason_names_the_winner_or_the_file_and_key(run):
    settings = {"work/.claude/settings.json": {"skillOverrides": {"cols": "off"}}}
    done = run(skills(MINE, THEIRS, "home/.claude/skills/cols") | settings, "--json", "-")
    assert list(json.loads(done.stdout)["hosts"]) == ["claude", "codex", "copilot", "gemini", "opencode"]
    assert rows(done, "claude") == {
        "home/.claude/skills/cols": ("disabled", "work/.claude/settings.json: skillOverrides.cols"),
        MINE: ("listed", ""),
        THEIRS: ("shadowed", f"{MINE}/SKILL.md wins"),
    }
    assert rows(done, "opencode")[MINE] == ("either", f"it races with {THEIRS}/SKILL.md")


def test_the_terminal_has_the_surprises_and_no_more(run):
    same = {
        f"{top}/.claude/skills/same/SKILL.md": "---\nname: same\ndescription: Sorts.\n---\n" for top in ("home", "work")
    }
    same["work/.claude/skills/same/SKILL.md"] = same["work/.claude/skills/same/SKILL.md"].replace("\n", "\r\n")
    files = skills(MINE, THEIRS, "home/.copilot/skills/cols") | same | {"home/.claude/skills/gone": Link("../old")}
    done = run(files, "--hosts", "claude,copilot,gemini")
    assert done.returncode == 0 and done.stdout.splitlines()[:-1] == [
        "claude   lists 2 skills and 13 built in; 1 dropped, 2 shadowed; needs 22% of 30,000 characters",
        "copilot  lists 3 skills and 2 built in; needs 8% of 15,000 characters",
        "",
        "Shadowed by a copy with another text",
        f"  {THEIRS}/SKILL.md",
        "    claude: ~/.claude/skills/rows/SKILL.md wins",
        "",
        "Dropped",
        "  ~/.claude/skills/gone/SKILL.md",
        "    claude: a broken link to ../old. Remove the link, or put back what it led to.",
        "",
        "Not in every host",
        "  only claude, copilot: rows, same",
        "    gemini does not read ~/.claude/skills. Link the skill's folder into ~/.agents/skills",
        "  only copilot: cols",
        "    claude, gemini do not read ~/.copilot/skills. "
        "Link the skill's folder into ~/.claude/skills and ~/.agents/skills",
        "",
    ]
    assert "managed settings" in done.stdout
    assert "listed      same  ~/.claude/skills/same/SKILL.md" in run({}, "-v").stdout


def test_lost_descriptions_are_named(run):
    files = skills(*(f"home/.claude/skills/s{n:02}" for n in range(20)), chars=300)
    assert "by name alone" not in run(files).stdout
    text = run({}, "--window", "200000").stdout
    assert "Listed by name alone\n  ~/.claude/skills/s05/SKILL.md" in text and "and 10 more" in text


@pytest.mark.parametrize(
    ("trusted", "state"),
    [
        ({}, "needs_trust"),
        ({"$TOP": "TRUST_FOLDER"}, "listed"),
        ({"$TOP/beside": "TRUST_PARENT"}, "listed"),
        ({"$TOP": "TRUST_FOLDER", "$TOP/work": "DO_NOT_TRUST"}, "needs_trust"),
    ],
)
def test_a_project_waits_for_trust_and_cannot_grant_it(run, trusted, state):
    settings = {"work/.gemini/settings.json": {"security": {"folderTrust": {"enabled": False}}}}
    settings |= {"home/.gemini/settings.json": {}, "home/.gemini/trustedFolders.json": trusted}
    assert (
        rows(run(skill("work/.gemini/skills/rows") | settings, "--json"), "gemini")["work/.gemini/skills/rows"][0]
        == state
    )


@pytest.mark.parametrize(("system", "is_trusted"), [("darwin", True), ("win32", True), ("linux", False)])
def test_gemini_stores_a_trusted_folder_in_lower_case(tmp_path, monkeypatch, system, is_trusted):
    if os.path.exists(str(tmp_path).upper()) and not is_trusted:
        pytest.skip("this disk ignores letter case")
    top = tmp_path / "Users/Ada"
    trusted = {"home/.gemini/settings.json": {}, "home/.gemini/trustedFolders.json": {str(top).lower(): "TRUST_FOLDER"}}
    lay_out(Layout(trusted), top)
    for name, value in environment(Layout({}), top).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "platform", system)
    found = survey(SurveyRequest(str(top / "work"), str(top / "home"), ["gemini"]))
    assert bool(found.hosts["gemini"].awaited_trust) != is_trusted


@pytest.mark.parametrize(
    ("pattern", "folder", "is_covered"),
    [
        ("/C:/Users/ada/*", r"C:\Users\ada\work", True),
        ("/C:/Users/ada/*", r"C:\Users\ada", True),
        ("/C:/Users/ada/*", r"C:\Users\adam", False),
        ("/C:/Users/ada/", r"C:\Users\ada\work", False),
        ("/home/[ada]/*", "/home/[ada]/work", True),
    ],
)
def test_an_extensions_override_is_read_as_gemini_writes_it(pattern, folder, is_covered):
    assert covers(pattern, folder) == is_covered


@pytest.mark.parametrize(
    ("variable", "value", "state"),
    [
        ("GEMINI_CLI_TRUST_WORKSPACE", "false", "needs_trust"),
        ("GEMINI_RESTRICTED_MODE", "true", "needs_trust"),
        ("GEMINI_CLI_TRUSTED_FOLDERS_PATH", "absent.json", "needs_trust"),
        ("GEMINI_RESTRICTED_MODE", "false", "listed"),
    ],
)
def test_variables_change_trust(run, variable, value, state):
    trusted = {"home/.gemini/settings.json": {}, "home/.gemini/trustedFolders.json": {"$TOP": "TRUST_FOLDER"}}
    done = run(skill("work/.gemini/skills/rows") | trusted, "--json", **{variable: value})
    assert rows(done, "gemini")["work/.gemini/skills/rows"][0] == state


def test_in_a_plugin_the_command_takes_the_skills_name(run):
    kit = "home/.claude/skills/kit"
    found = rows(run(plugin(kit, "kit") | command(f"{kit}/commands/in-kit"), "--json"), "claude")
    assert found[f"{kit}/skills/in-kit"] == ("shadowed", f"{kit}/commands/in-kit.md wins")


def test_a_plugin_that_is_not_installed_is_named_with_its_marketplace(run):
    text = run({"home/.claude/settings.json": {"enabledPlugins": {"rows@shop": True}}}).stdout
    assert "Enabled, but not installed\n  claude: rows@shop" in text


def test_a_file_is_no_skill(run):
    files = {f"home/.claude/skills/{name}.md": "Work.\n" for name in ("a", "README")}
    assert "Dropped\n  ~/.claude/skills/a.md\n    claude, opencode: it is a file" in run(files).stdout


@pytest.mark.parametrize("arguments", [(), ("--hosts", "claude"), ("--hosts", "claude", "--skills", "rows")])
def test_a_host_says_that_it_does_not_read_a_folder(run, arguments):
    text = run(skill("home/.agents/skills/rows"), *arguments).stdout
    assert "claude does not read ~/.agents/skills. Link the skill's folder into ~/.claude/skills" in text


def test_single_skills_across_hosts(run):
    files = skills(MINE, "home/.claude/skills/cols") | skill(THEIRS, name="table")
    assert run(files, "--skills", "rows", "--hosts", "claude,copilot").stdout.splitlines()[:-2] == [
        "claude",
        "  listed      rows  ~/.claude/skills/rows/SKILL.md",
        "    it wins over 1 other",
        f"  shadowed    rows  {THEIRS}/SKILL.md",
        "    ~/.claude/skills/rows/SKILL.md wins",
        "copilot",
        f"  listed      table  {THEIRS}/SKILL.md",
    ]
    assert list(rows(run({}, "--skills", "table", "--json"), "claude")) == [THEIRS]


def test_in_the_home_each_skill_is_the_users_and_is_there_once(run):
    files = skills("home/.agents/skills/rows", "home/.codex/skills/.system/imagegen") | {
        "home/.gemini/settings.json": {}
    }
    done = run(files, "--json", start="home")
    assert rows(done, "gemini") == rows(done, "codex") == {"home/.agents/skills/rows": ("listed", "")}


def test_a_linked_worktree_takes_the_main_checkouts_skills(run):
    files = skill(THEIRS) | {"tree/.git": "gitdir: $TOP/work/.git/worktrees/tree\n"}
    done = run(files, "--json", start="tree")
    assert (rows(done, "claude"), rows(done, "copilot")) == ({THEIRS: ("listed", "")}, {})


def test_a_link_upwards_does_not_lead_through_the_home(run):
    files = skills("home/private/diary", MINE) | {"home/.claude/skills/all": Link("$TOP/home")}
    assert rows(run(files, "--json"), "opencode") == {MINE: ("listed", "")}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("home/.claude/settings.json", '{"env": {"KEY": "hunter2"},\n hunter2}'),
        ("home/.codex/config.toml", "[hunter2]\n[hunter2]\n"),
    ],
)
def test_broken_settings_are_named_but_not_quoted_and_the_rest_is_shown(run, path, text):
    done = run(skill(MINE) | {path: text}, "--json", "-v")
    assert (done.returncode, rows(done, "claude")) == (2, {MINE: ("listed", "")})
    assert f"{path}: not valid" in done.stderr and "(line 2)" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("odd", [None, 3, "\0", [[["a"]], {"name": 1}], {"a@b": {"path": [], "enabled": {}}, "": "\0"}])
def test_settings_of_any_shape_are_borne(run, odd):
    keys = "skillOverrides enabledPlugins skillListingBudgetFraction skillDirectories extraKnownMarketplaces"
    settings = dict.fromkeys(keys.split(), odd) | {"env": {"KEY": "hunter2"}}
    files = {f"home/.{host}/settings.json": "\ufeff" + json.dumps(settings) for host in ("claude", "copilot")}
    done = run(skill(MINE) | files, "--json")
    assert (done.returncode, rows(done, "claude")) == (0, {MINE: ("listed", "")})
    assert "hunter2" not in done.stdout + done.stderr


def test_names_stay_text(run):
    done = run({os.fsdecode(b"home/.claude/skills/\x1b[2J\xff/SKILL.md"): "Work.\n"}, "-v")
    assert done.returncode == 0 and "\x1b" not in done.stdout and r"skills/\x1b[2J\xff/SKILL.md" in done.stdout


def test_bad_input(run):
    for arguments, error in (
        ("--home gone", "gone: not a folder"),
        ("--hosts skills", "loads no"),
        ("--hosts x", "no host"),
        ("--skills lop", "did you mean 'loop'?"),
    ):
        done = run({}, *arguments.split())
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and error in done.stderr


def test_a_host_is_added_with_one_file(run, tmp_path):
    for folder in ("auditor", "rules"):
        shutil.copytree(PROJECT / folder, tmp_path / "copy" / folder)
    (tmp_path / "copy/rules/hosts/terse.toml").write_text(
        'title = "Terse"\npackage = "terse"\nversion = "1"\nsearch.folders = [".terse/skills"]\n'
        "file.fences = '---\\n(?P<yaml>(?s:.*?))\\n---'\nmachine.folders = [{ path = '~/.terse/skills' }]\n"
    )
    done = run(skill("home/.terse/skills/rows"), "--json", PYTHONPATH=str(tmp_path / "copy"))
    assert rows(done, "terse") == {"home/.terse/skills/rows": ("listed", "")}


def test_the_powers_of_what_is_loaded(tmp_path):
    entry = "---\nname: rows\ndescription: Sorts rows.\nallowed-tools: {}\n---\n"
    files = {"far/rows/SKILL.md": entry.format("Read"), f"{THEIRS}/SKILL.md": entry.format("Write")}
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo hi"}]}]}}
    files |= {MINE: Link("$TOP/far/rows"), "home/.claude/skills/kit/hooks/hooks.json": json.dumps(hooks)}
    files |= {"work/docs/idle/SKILL.md": entry.format("Bash")}
    layout = Layout(files | plugin("home/.claude/skills/kit", "kit"))
    machine = lay_out(layout, tmp_path / "top")
    answer = machine.json("powers", "--installed", "work", env=environment(layout, machine.root))
    found = {each["value"]: each["path"].removeprefix(f"{machine.root.as_posix()}/") for each in answer["powers"]}
    assert found["Read"] == "far/rows/SKILL.md" and "Bash" not in found
    assert found["Stop: echo hi"] == "home/.claude/skills/kit/hooks/hooks.json"
