"""`auditor installed`: what is out of date, and what to turn off."""

import json
import os
import shlex
import time

import pytest
from hosts.layouts import Layout, plugin, skill, skills
from hosts.machines import environment, lay_out

PLUGINS = "home/.claude/plugins"
COPY, CLONE = f"{PLUGINS}/cache/shop/rows/1.9.0", f"{PLUGINS}/marketplaces/shop"
PAGE = "---\nname: sort\ndescription: Sorts.\n---\n"
DAY = 86_400


class Machine:
    def __init__(self, top, files):
        self.repository, self.top = lay_out(Layout(files), top), top

    def run(self, *arguments, **variables):
        env = environment(Layout({}), self.top) | variables
        return self.repository.run("installed", "work", *arguments, env=env)

    def host(self, id, *arguments, **variables):
        return json.loads(self.run("--json", "-", *arguments, **variables).stdout)["hosts"][id]


@pytest.fixture
def machine(tmp_path):
    return lambda files: Machine(tmp_path / "top", files)


def copy_of_rows(folder, version, files=()):
    manifest = {"name": "rows"} | ({"version": version} if version else {})
    own = {".claude-plugin/plugin.json": manifest, "skills/sort/SKILL.md": PAGE, "scripts/a.sh": "true\n"}
    return {f"{folder}/{path}": content for path, content in (own | dict(files)).items()}


def installed_by_claude(recorded="1.9.0", **entry):
    record = {"scope": "user", "installPath": f"$TOP/{COPY}", "version": recorded, "gitCommitSha": "c0ffee"}
    market = {"installLocation": f"$TOP/{CLONE}", "lastUpdated": "2026-03-04T05:06:07.000Z"}
    listed = {"name": "rows", "source": "./rows"} | entry
    return {
        "home/.claude/settings.json": {"enabledPlugins": {"rows@shop": True}},
        f"{PLUGINS}/installed_plugins.json": {"version": 2, "plugins": {"rows@shop": [record]}},
        f"{PLUGINS}/known_marketplaces.json": {"shop": market},
        f"{CLONE}/.claude-plugin/marketplace.json": {"name": "shop", "plugins": [listed]},
    }


CHANGED = {"scripts/a.sh": "false\n"}
LEFT_AT_WORK = dict.fromkeys([".in_use/7", "scripts/__pycache__/a.pyc", "node_modules/a/a.md", "logs/a", "state"], "")


@pytest.mark.parametrize(
    ("offered", "in_clone", "in_copy", "update"),
    [
        ("1.9.0", {}, {}, "current"),
        ("1.9.0", {}, LEFT_AT_WORK, "current"),
        ("1.9.0", {"scripts/a.sh": "true\r\n"}, {}, "current"),
        ("1.10.0", {}, {}, "available"),
        ("1.9.0", CHANGED, {}, "stuck"),
        ("1.9.0", {"commands/new.md": "Work."}, {}, "stuck"),
        ("1.9.0", {}, {"scripts/removed.sh": ""}, "stuck"),
        ("1.9.0", {}, {"commands/removed.md": "Work."}, "stuck"),
        ("1.9.0-beta.1", CHANGED, {}, "unknown"),
    ],
)
def test_a_plugin_is_held_against_its_marketplaces_clone(machine, offered, in_clone, in_copy, update):
    files = copy_of_rows(COPY, "1.9.0", in_copy) | copy_of_rows(f"{CLONE}/rows", offered, in_clone)
    assert machine(installed_by_claude() | files).host("claude")["plugins"][0]["update"] == update


@pytest.mark.parametrize(
    ("manifest", "state"),
    [
        ('{"name": "rows",}', "dropped"),
        ('{"name": "rows", "version": 1}', "dropped"),
        ('{"name": "rows", "agents": "agents"}', "dropped"),
        ("{}", "dropped"),
        ('{"name": "rows", "author": "us"}', "listed"),
    ],
)
def test_a_plugin_whose_manifest_is_refused_gives_nothing(machine, manifest, state):
    files = installed_by_claude() | copy_of_rows(COPY, "1.9.0", {".claude-plugin/plugin.json": manifest})
    assert [each["state"] for each in machine(files).host("claude")["skills"] if each["plugin"]] == [state]


@pytest.mark.parametrize(
    ("own", "recorded", "entry", "update"),
    [
        ("1.9.0", "1.9.0", {"version": "2.0.0"}, "stuck"),
        (None, "1.9.0", {"version": "2.0.0"}, "available"),
        (None, "1.9.0", {"version": "1.9.0"}, "stuck"),
        (None, "d84ab02cb4ea", {}, "available"),
        (None, "d84ab02cb4ea", {"version": "0.1.0"}, "available"),
        ("1.9.0", "1.9.0", {"source": {"source": "github", "repo": "us/rows"}}, "unknown"),
        ("1.9.0", "1.9.0", {"source": {"source": "github", "repo": "us/rows"}, "version": "2.0.0"}, "available"),
        ("1.9.0", "1.9.0", {"source": {"source": "github", "repo": "us/rows", "sha": "c0ffee"}}, "current"),
        ("1.9.0", "1.9.0", {"name": "cols"}, "unknown"),
    ],
)
def test_the_manifests_version_counts_over_the_entrys(machine, own, recorded, entry, update):
    files = copy_of_rows(COPY, own) | copy_of_rows(f"{CLONE}/rows", own, CHANGED)
    assert machine(installed_by_claude(recorded, **entry) | files).host("claude")["plugins"][0]["update"] == update


@pytest.mark.parametrize(
    ("id", "settings", "copy", "clone"),
    [
        (
            "codex",
            {"home/.codex/config.toml": '[plugins."rows@shop"]\nenabled = true\n'},
            "home/.codex/plugins/cache/shop/rows/1.9.0",
            "home/.codex/.tmp/marketplaces/shop",
        ),
        (
            "copilot",
            {"home/.copilot/settings.json": {"enabledPlugins": {"rows@shop": True}}},
            "home/.copilot/installed-plugins/shop/rows",
            "home/.copilot/.cache/copilot/marketplaces/us-plugins",
        ),
    ],
)
def test_a_host_that_updates_by_content_is_never_stuck(machine, id, settings, copy, clone):
    catalogue = {"name": "shop", "plugins": [{"name": "rows", "source": "./rows"}]}
    files = copy_of_rows(copy, "1.9.0") | copy_of_rows(f"{clone}/rows", "1.9.0", CHANGED)
    host = machine(settings | files | {f"{clone}/.claude-plugin/marketplace.json": catalogue}).host(id)
    assert host["plugins"][0]["update"] == "available"


def test_the_terminal_says_how_to_see_and_get_an_update(machine):
    clone = copy_of_rows(f"{CLONE}/rows", "1.9.0", {"commands/new.md": "Work."})
    laid = machine(installed_by_claude() | copy_of_rows(COPY, "1.9.0") | clone)
    text = laid.run().stdout
    assert "Stuck: the host will never update these\n  claude: rows@shop" in text
    assert "claude plugin uninstall rows@shop --scope user --keep-data && claude plugin install rows@shop" in text
    assert "shop was last refreshed on 2026-03-04: claude plugin marketplace update shop" in text
    _, *arguments = shlex.split(laid.host("claude")["plugins"][0]["diff"])
    assert arguments == ["diff", str(laid.top / COPY), str(laid.top / CLONE / "rows")]


def test_a_name_stays_one_word_in_a_command(machine):
    files = installed_by_claude() | copy_of_rows(COPY, "1.9.0") | copy_of_rows(f"{CLONE}/rows", "2.0.0")
    files = json.loads(json.dumps(files).replace('"rows@', '"a;b@').replace('"rows", "source', '"a;b", "source'))
    assert machine(files).host("claude")["plugins"][0]["remedy"] == "claude plugin update 'a;b@shop' --scope user"


STORE, LOCK = "home/.agents/skills", "home/.agents/.skill-lock.json"
NAMES = ["a_b.md", "a-b.md", "a.md", "a/b.md", "B.md", "_x", "10.md", "2.md", "é.md", "LICENSE.txt"]
NAMES += ["references/Z.md", "a b.md", ".env.x"]
# What `skills add` recorded for the files of `added`.
HASH = "10314aca1f98a384032e33a3ea8716384ec080021f666ec7d2ecdb1377678c68"


def added(store):
    page = skill("src/skills/rows")["src/skills/rows/SKILL.md"]
    return {f"{store}/rows/SKILL.md": page} | {f"{store}/rows/{name}": name for name in NAMES}


def lock(hash=HASH, at="2020-01-01T00:00:00.000Z"):
    return {"version": 3, "skills": {"rows": {"skillFolderHash": hash, "updatedAt": at}}}


def lock_states(laid, **variables):
    return {each["name"]: each["lock"] for each in laid.host("codex", **variables)["skills"] if each["path"]}


def test_a_copy_is_held_against_the_installers_hash(machine):
    laid = machine(added(STORE) | {LOCK: lock(), f"{STORE}/rows/__pycache__/a.pyc": ""} | skill(f"{STORE}/cols"))
    assert lock_states(laid) == {"rows": "intact", "cols": "missing"}
    laid.repository.write({f"{STORE}/rows/a.md": "edited"})
    assert lock_states(laid)["rows"] == "edited"
    assert "~/.agents/skills/rows\n    It was edited" in laid.run().stdout.replace(os.sep, "/")
    assert "~/.agents/skills/cols\n    It is not in the lock file" in laid.run().stdout.replace(os.sep, "/")


def test_a_source_on_github_is_recorded_by_gits_id(machine):
    laid = machine(added(STORE) | added("work"))
    laid.repository.git("-C", "work", "add", "rows")
    tree = laid.repository.git("-C", "work", "write-tree", "--prefix=rows/").strip()
    laid.repository.write({LOCK: json.dumps(lock(tree))})
    assert lock_states(laid) == {"rows": "intact"}


def test_a_copy_that_is_as_old_as_its_install_was_not_edited(machine):
    """The installer hashes a metadata.json that it does not copy."""
    laid = machine(skill(f"{STORE}/rows") | {LOCK: lock()})
    for path in (f"{STORE}/rows/SKILL.md", f"{STORE}/rows"):
        os.utime(laid.top / path, (DAY, DAY))
    assert lock_states(laid) == {"rows": "intact"}


def test_a_projects_lock_has_no_time_to_prove_an_edit(machine):
    entries = {name: {"computedHash": HASH} for name in ("rows", "Cols")}
    files = added("work/.agents/skills") | skills("work/.agents/skills/cols", f"{STORE}/mine")
    laid = machine(files | {"work/skills-lock.json": {"version": 1, "skills": entries}})
    assert lock_states(laid) == {"rows": "intact", "cols": "differs", "mine": None}


def test_the_lock_moves_with_its_variable(machine):
    laid = machine(added(STORE) | {LOCK: lock(), "state/skills/.skill-lock.json": lock() | {"version": 2}})
    assert lock_states(laid, XDG_STATE_HOME=str(laid.top / "state")) == {"rows": "missing"}


def used(**uses):
    now = time.time()
    record = {name: {"usageCount": n, "lastUsedAt": int(now - days * DAY) * 1000} for name, (n, days) in uses.items()}
    return {"home/.claude.json": {"skillUsage": record}}


def test_recent_use_keeps_a_description(machine):
    """In this order Claude Code gave them room."""
    usage = used(a=(1, 0), b=(9, 400), c=(12, 400), d=(3, 7), e=(3, 14), f=(30, 21))
    files = skills(*(f"home/.claude/skills/{name}" for name in "abcdefg"), chars=300)
    laid = machine(files | usage | {"home/.claude/settings.json": {"disableBundledSkills": True}})
    for count in (2, 4, 5):
        found = laid.host("claude", SLASH_COMMAND_TOOL_CHAR_BUDGET=str(400 + 302 * count))["skills"]
        assert {each["name"] for each in found if each["path"] and each["state"] == "listed"} == set("fdcabe"[:count])


def crowded():
    files = skills("home/.claude/skills/busy", "home/.claude/skills/rare", chars=900)
    files |= skill("home/.claude/skills/idle", chars=300) | skill("work/.claude/skills/large", chars=600)
    files |= plugin("home/.claude/skills/kit", "kit") | skill("home/.claude/skills/kit/skills/in-kit", chars=700)
    return files | used(busy=(9, 0), rare=(1, 0))


def test_what_is_never_used_goes_first_and_no_more_than_is_needed(machine):
    laid = machine(crowded() | {"work/.claude/settings.json": {"skillOverrides": {"large": "on"}}})
    host = laid.host("claude", SLASH_COMMAND_TOOL_CHAR_BUDGET="7500")
    assert [(each["name"], each["uses"], each["how"]) for each in host["turn_off"]] == [
        ("kit@skills-dir", 0, "claude plugin disable kit@skills-dir"),
        ("large", 0, f'in {laid.top / "work/.claude/settings.json"}, set "large": "off" under skillOverrides'),
        ("idle", 0, f'in {laid.top / "home/.claude/settings.json"}, set "idle": "off" under skillOverrides'),
        ("rare", 1, f'in {laid.top / "home/.claude/settings.json"}, set "rare": "off" under skillOverrides'),
    ]
    text = laid.run(SLASH_COMMAND_TOOL_CHAR_BUDGET="7500").stdout
    assert "idle (skill, 309 characters, never used): in ~/.claude/settings.json, set" in text.replace(os.sep, "/")
    off = {
        "skillOverrides": dict.fromkeys(["large", "idle", "rare"], "off"),
        "enabledPlugins": {"kit@skills-dir": False},
    }
    laid.repository.write({"work/.claude/settings.json": json.dumps(off)})
    after = laid.host("claude", SLASH_COMMAND_TOOL_CHAR_BUDGET="7500")
    assert after["chars"] == host["chars"] - sum(each["chars"] for each in host["turn_off"])
    assert after["turn_off"] == []


def test_the_shares_add_up_to_the_listing(machine):
    host = machine(crowded() | skill("work/.claude/skills/idle")).host("claude")
    chars = {(each["name"], each["state"]): each["chars"] for each in host["skills"]}
    assert (chars["idle", "listed"], chars["idle", "shadowed"]) == (len("idle") + 300 + 5, 0)
    assert host["plugins"][0]["chars"] == chars["kit:in-kit", "listed"] + chars["kit:do-kit", "listed"]


def test_a_host_that_records_no_use_has_the_largest_go_first(machine):
    files = skill("home/.agents/skills/a", chars=100) | skill("home/.agents/skills/b", chars=900)
    (saving,) = machine(files).host("copilot", SKILL_CHAR_BUDGET="1500")["turn_off"]
    assert (saving["uses"], saving["how"].rpartition(", ")[2]) == (None, 'add "b" to disabledSkills')
