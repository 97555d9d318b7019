"""Marketplaces and manifests of each host, and one finding for one cause."""

import json

import pytest
from plugins.cases import PLUGIN, as_json, assert_finds, plugin
from plugins.sessions import SCHEMA
from repositories import MARKET, Link, Repository, marketplace, skill_text

CODEX, CURSOR, COPILOT = (f"{home}/plugin.json" for home in (".codex-plugin", ".cursor-plugin", ".github/plugin"))
CODEX_MARKET = ".agents/plugins/marketplace.json"
GEMINI = "gemini-extension.json"
WHOLE = {"source": "./"}
PICKED = [("skills", "gamma"), ("kit/skills", "gamma"), ("kit/skills", "alpha")]
LISTED = ["./skills/alpha", "./skills/beta"]


def listing(path, source):
    return {path: as_json({"name": "shop", "owner": {"name": "us"}, "plugins": [{"name": "rows", "source": source}]})}


CASES = {
    "Codex takes any author": (plugin(CODEX, author="us"), None),
    "Codex refuses a number": (plugin(CODEX, version=1), f"P-01 HIGH {CODEX}:3 | version is a number"),
    "Codex falls back on skills": (plugin(CODEX, skills="skills"), f"P-01 MID {CODEX}:3 | Write ./skills"),
    "Codex finds no skills": (plugin(CODEX, skills="./skill"), f"P-02 HIGH {CODEX}:3 | ./skill, which does not exist"),
    "Codex does without servers": (plugin(CODEX, mcpServers="./.mcp.json"), None),
    "Codex needs a manifest": (listing(CODEX_MARKET, "./"), f"P-05 HIGH {CODEX_MARKET}:8 | has no manifest"),
    "Codex needs the same name": (
        listing(CODEX_MARKET, {"source": "local", "path": "./"}) | plugin(name="cells"),
        f"P-04 HIGH {CODEX_MARKET}:8 | {PLUGIN} says cells",
    ),
    "Cursor's folder is gone": (plugin(CURSOR, agents="./agents/"), f"P-02 HIGH {CURSOR}:3 | ./agents/"),
    "Cursor's logo is gone": (plugin(CURSOR, logo="logo.png"), f"P-02 note {CURSOR}:3 | logo.png"),
    "Cursor cannot parse it": ({CURSOR: '{\n"name": "rows",\n}'}, f"P-01 HIGH {CURSOR}:3 | trailing comma"),
    "Copilot needs no dot": (plugin(COPILOT, skills=["skills/alpha"], version=1), None),
    "Copilot's source is gone": (
        listing(".github/plugin/marketplace.json", "plugins/rows"),
        "P-02 HIGH .github/plugin/marketplace.json:9 | plugins/rows",
    ),
    "a manifest shared by a link": (plugin(author="us") | {CURSOR: Link("../" + PLUGIN)}, f"P-01 MID {PLUGIN}:3"),
    "a list without dots is one finding": (plugin(skills=["skills/alpha", "skills/beta"]), f"P-01 HIGH {PLUGIN}:4"),
    "a file that has moved": (
        plugin(commands=["./sort.md"]) | {"commands/sort.md": "Sort.\n"},
        f"P-02 HIGH {PLUGIN}:4 | probably ./commands/sort.md",
    ),
    "a remote source has no local paths": (
        marketplace({"source": {"source": "github", "repo": "us/rows"}, "agents": ["./agents/a.md"]}),
        None,
    ),
    "a remote source without its repository": (
        marketplace({"source": {"source": "github"}}),
        f"P-01 HIGH {MARKET}:9 | plugins[p0].source.repo is absent",
    ),
    "a stale version": (
        plugin(name="p0", version="2.0.0") | marketplace({"source": "./", "version": "1.0.0"}),
        f"P-04 note {MARKET}:10 | says 1.0.0, but {PLUGIN} says 2.0.0",
    ),
    "a manifest that is never read": (
        marketplace({"source": "./"}) | plugin("plugin.json", version="1.0.0"),
        f"P-08 note plugin.json | Move it to {PLUGIN}",
    ),
    "a manifest that strayed into hooks": (
        marketplace({"source": "./"}) | plugin(f"hooks/{PLUGIN}") | {"hooks/hooks.json": '{"hooks": {}}'},
        None,
    ),
    "a marketplace that is never read": (listing("marketplace.json", "./"), f"P-08 MID marketplace.json | {MARKET}"),
    "another tool's list in a subfolder": ({f"tool/{MARKET}": '{"agents": []}'}, None),
    "an empty plugin": (marketplace({"source": "./docs"}, WHOLE), f"P-06 HIGH {MARKET}:8 | docs has nothing"),
    "a plugin that is empty on purpose": (
        marketplace({"source": "./old"}, WHOLE) | {"old/README.md": "Moved.\n"},
        f"P-06 MID {MARKET}:8",
    ),
    "a script that users put in their settings": (
        marketplace({"source": "./bar"}, WHOLE) | {"bar/show.sh": "date\n", "bar/README.md": "`sh ~/x/bar/show.sh`\n"},
        None,
    ),
    "a script whose hook was never declared": (
        marketplace({"source": "./bar"}, WHOLE) | {"bar/show.sh": "date\n", "bar/README.md": "It runs `show.sh`.\n"},
        f"P-06 HIGH {MARKET}:8",
    ),
    "a shorthand for a source": (
        marketplace({"source": "github:us/rows"}),
        f"L-18 HIGH {MARKET}:9 | is not a path that starts with ./",
    ),
    "a source above the marketplace": (marketplace({"source": "../"}), f"L-18 HIGH {MARKET}:9 | stay within it"),
    "Cursor needs no owner": ({".cursor-plugin/marketplace.json": '{"name": "shop", "plugins": []}'}, None),
    "a skill that no entry picks": (
        marketplace({"source": "./", "skills": LISTED[:1]}),
        f"P-20 MID skills/beta/SKILL.md | no entry of {MARKET}",
    ),
    "a skill that a build did not pick": (
        marketplace({"source": "./kit"}) | {f"{top}/{name}/SKILL.md": skill_text(name) for top, name in PICKED},
        "P-20 note skills/beta/SKILL.md",
    ),
    "another program's plugin.json": ({"plugin.json": "{,}", "tool/plugin.json": '{"version": 1}'}, None),
    "a plugin.json that Copilot is sent to": (
        listing(".github/plugin/marketplace.json", "./") | {"plugin.json": "{,}"},
        "P-01 HIGH plugin.json:1 | malformed JSON",
    ),
    "an extension's server is gone": (
        plugin(GEMINI, version="1", mcpServers={"s": {"command": "node", "args": ["${extensionPath}/s.js"]}}),
        f"P-10 HIGH {GEMINI}:6 | s.js does not exist",
    ),
    "an ignored skill": (
        marketplace({"source": "./", "skills": ["./skills/build"]})
        | {"skills/build/SKILL.md": skill_text("build"), ".gitignore": "build/\n"},
        f"L-18 HIGH {MARKET}:11 | git ignores the skill ./skills/build",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_finds(tmp_path, name):
    edits, expected = CASES[name]
    assert_finds(tmp_path, edits, [expected] if expected else [])


@pytest.mark.parametrize("entry", [{}, {"skills": LISTED}])
@pytest.mark.parametrize("source", ["./skills", "./.claude-plugin"])
def test_a_source_one_level_too_deep_is_one_finding(tmp_path, source, entry):
    expected = [f"L-18 HIGH {MARKET}:9 | one level too deep, so its skills are not found. Write ./:"]
    assert_finds(tmp_path, marketplace({"source": source} | entry), expected, command="audit")


def test_a_baseline_entry_does_not_cover_the_next_plugin_in_its_place(tmp_path):
    repository = Repository(tmp_path / "shop").fill().commit(marketplace({"source": "./"}, {"name": "old"}))
    repository.run("baseline", "update")
    assert repository.check("--new-only")["exit"] == 0
    repository.write(marketplace({"source": "./"}, {"name": "new"}))
    assert repository.check("--new-only")["exit"] == 1


def test_an_index_that_lists_too_few_skills_is_mentioned(tmp_path):
    more = {f"skills/{name}/SKILL.md": skill_text(name) for name in ("gamma", "delta", "omega")}
    done = Repository(tmp_path / "shop").fill().write(more).run("audit", "--select", "C-07")
    assert "README.md lists only 2 of 5 skills" in " ".join(done.stdout.split())


def test_a_collection_of_mostly_other_skills_is_no_surface(tmp_path):
    collection = as_json({"skills": [{"names": ["alpha", "maps", "charts"]}]})
    assert_finds(tmp_path, {"tools/skills-manager/collections/liked.json": collection}, [], command="audit")


def test_an_uninstalled_skill_is_one_finding_in_an_audit(tmp_path):
    edits = marketplace({"source": "./", "skills": LISTED[:1]})
    assert_finds(tmp_path, edits, [f"C-07 HIGH {MARKET} | skills/beta"], command="audit")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("{,}", "P-01"),
        ('{"name": "shop", "plugins": []}', "P-01"),
        (marketplace({"source": "./gone"})[MARKET], "P-02"),
        (marketplace({"source": "./README.md"})[MARKET], "P-02"),
    ],
)
def test_a_broken_marketplace_fails_without_l_18(tmp_path, text, rule):
    repo = Repository(tmp_path / "shop").fill().write({MARKET: text})
    for flags, found in ((["--ignore", "L-18"], rule), (["--select", rule], rule), ([], "L-18")):
        audit = repo.check(*flags)
        assert (audit["exit"], [each["criterion"] for each in audit["findings"]]) == (1, [found])


@pytest.mark.parametrize("text", ["{,}", marketplace({"source": "./gone"})[MARKET]])
def test_a_subfolder_s_marketplace_is_a_note_without_l_18_too(repo, text):
    audit = repo.write({f"sub/{MARKET}": text}).check("--ignore", "L-18")
    assert (audit["exit"], [each["level"] for each in audit["findings"]]) == (0, ["note"])


def test_one_fault_of_a_manifest_hides_no_other(tmp_path):
    expected = [f"L-18 HIGH {PLUGIN}:3", f"P-01 HIGH {PLUGIN}:4"]
    assert_finds(tmp_path, plugin(skills="./gone", version=1), expected)


@pytest.mark.parametrize(
    ("edits", "hosts"),
    [
        (plugin(GEMINI, version="1"), [["gemini"]]),
        (plugin("plugin.json", **SCHEMA), [["codex", "copilot"]]),
        (plugin("plugin.json"), []),
    ],
)
def test_a_manifest_at_the_root_shows_its_hosts(tmp_path, edits, hosts):
    facts = Repository(tmp_path / "shop").fill().write(edits).run("collect", "--out", "-").stdout
    assert [row["hosts"] for row in json.loads(facts)["plugins"]] == hosts


def test_a_marketplace_that_is_a_broken_link_is_called_so(tmp_path):
    (finding,) = Repository(tmp_path / "shop").fill().write({MARKET: Link("gone.json")}).check()["findings"]
    assert "symbolic link" in finding["observed"]
