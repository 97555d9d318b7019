"""A check of some paths or skills sees all that is theirs, and nothing else."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repositories import ENTRY, MARKET, TOO_DEEP, Link, Repository, body, described, marketplace, places, skill_text

DEAD = body("[a](gone.md)")
PLUGIN = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/gamma/SKILL.md": skill_text("gamma")}


@pytest.fixture
def repo(repo):
    """Git shows where its root is."""
    return repo.commit()


def test_a_readable_marketplace_is_not_the_skill_s(repo):
    repo.write(PLUGIN | marketplace({"source": "./kit"}, {"source": "./gone"}))
    assert [repo.check(*paths)["exit"] for paths in ([], ["kit/skills/gamma"])] == [1, 0]
    assert places(repo.write({MARKET: "{,}"}).check("kit/skills/gamma")) == [f"L-18 {MARKET}:1"]


def test_the_readme_still_says_which_hosts_are_served(repo):
    repo.write(described("Sorts. Modes: two") | {"README.md": "`npx skills add us/rows`\n"})
    assert [finding["level"] for finding in repo.check("skills/alpha")["findings"]] == ["error"]


def test_a_review_of_skills_sees_their_index_and_the_root_prompt(repo):
    repo.write({"README.md": "[a](skills/alpha) [b](skills/beta) [c](skills/gone)\n"})
    audit = repo.audit("--skills", "alpha")
    assert places(audit) == ["L-18 README.md:1"]
    assert [prompt["path"] for prompt in audit["root_prompts"]] == ["AGENTS.md"]


def test_a_review_of_skills_sees_their_plugin_s_manifest(repo):
    repo.write(PLUGIN | {"kit/.claude-plugin/plugin.json": '{"name": "kit", "agents": 1}'})
    assert places(repo.check("--skills", "gamma")) == ["P-01 kit/.claude-plugin/plugin.json:1"]


@pytest.mark.parametrize("path", [".claude/skills", ".claude/skills/alpha"])
def test_a_link_to_a_skill_stands_for_it(repo, path):
    repo.write(DEAD | {".claude/skills/alpha": Link("../../skills/alpha")})
    assert places(repo.check(path)) == [f"L-09 {ENTRY}:5"]


def test_a_folder_of_a_plugin_stands_for_it_only_if_it_holds_a_part(repo):
    agent = "---\nname: a\ndescription: A.\n---\nRun `python ${CLAUDE_PLUGIN_ROOT}/gone.py`.\n"
    repo.write(PLUGIN | {"kit/agents/a.md": agent, "kit/skills/idea/notes.json": "{}"})
    assert places(repo.check("kit/agents")) == ["L-21 kit/agents/a.md:5"]
    assert "nothing to check in kit/skills/idea" in repo.refuses("check", "kit/skills/idea")


@pytest.mark.parametrize("path", ["trials", "trials/gamma/SKILL.md"])
def test_a_skill_that_no_route_delivers_fails_when_it_is_named(repo, path):
    repo.write(PLUGIN | {"trials/gamma/SKILL.md": skill_text("gamma", body="[a](gone.md)")})
    levels = [[each["level"] for each in repo.check(*paths)["findings"]] for paths in ([], [path])]
    assert levels == [["warning"], ["error"]]


def test_a_file_names_a_skill_that_does_not_ship(repo):
    entry = "tests/fixtures/gamma/SKILL.md"
    assert places(repo.write({entry: skill_text("gamma", body="[a](gone.md)")}).check(entry)) == [f"L-09 {entry}:5"]


def test_a_listed_skill_ships_from_wherever_it_lies(repo):
    entry, manifest = "examples/gamma/SKILL.md", '{"name": "kit", "skills": ["./skills", "./examples/gamma"]}'
    repo.write({entry: skill_text("gamma", body="[a](gone.md)"), ".claude-plugin/plugin.json": manifest})
    assert places(repo.check()) == [f"L-09 {entry}:5"]


@pytest.mark.parametrize("folder", ["skills/alpha/assets", "templates/kit"])
def test_a_manifest_among_a_skill_s_files_or_templates_is_a_sample(repo, folder):
    assert repo.write({f"{folder}/.claude-plugin/plugin.json": "{,}"}).check()["plugins"] == []


def test_a_file_that_is_in_no_skill_or_plugin_has_its_findings(repo):
    repo.write({"README.md": "[a](skills/alpha) [b](skills/beta) [c](skills/gone)\n", ".mcp.json": "{,}"} | DEAD)
    assert places(repo.check("README.md")) == ["L-18 README.md:1"]
    assert [finding["path"] for finding in repo.check(".mcp.json")["findings"]] == [".mcp.json"]


def test_only_its_own_gap_leaves_a_path_incomplete(repo):
    repo.write({"skills/beta/references/guide.md": TOO_DEEP})
    assert [repo.check(path)["exit"] for path in ("skills/alpha", "skills/beta")] == [0, 2]


def test_stored_facts_keep_their_paths(repo):
    direct = repo.write(DEAD | PLUGIN | {"kit/hooks/hooks.json": "{"}).check("kit", "--out", repo.out / "facts.json")
    stored = repo.json("judge", "--facts", repo.out / "facts.json", "--ignore", "C")
    assert places(stored) == places(direct) == [f"{direct['findings'][0]['criterion']} kit/hooks/hooks.json:1"]


def hooks(command):
    return {"hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})}


# Each breaks the plugin in plugins/NAME: whether that concerns its first skill, its files, and its entry's keys.
BREAKS = {
    "dead source": (True, {}, {"source": "./plugin/NAME"}),
    "entry's shape": (True, {}, {"keywords": 1}),
    "entry's path": (True, {}, {"commands": "./gone"}),
    "manifest": (True, {".claude-plugin/plugin.json": "{,}"}, {}),
    "hooks": (True, {"hooks/hooks.json": '{"hooks":'}, {}),
    "hook's file": (True, hooks('"${CLAUDE_PLUGIN_ROOT}/gone.sh"'), {}),
    "hook's script": (True, hooks('python3 "${CLAUDE_PLUGIN_ROOT}/go.py"') | {"go.py": "def ("}, {}),
    "servers": (True, {".mcp.json": "{,}"}, {}),
    "agent": (False, {"agents/a.md": skill_text("a", body="Run `python ${CLAUDE_PLUGIN_ROOT}/lost.py`.")}, {}),
    "first skill": (True, {"skills/NAME-one/SKILL.md": skill_text("NAME-one", body="[a](gone.md)")}, {}),
    "second skill": (False, {"skills/NAME-two/SKILL.md": "# No frontmatter\n"}, {}),
}


def shop(repo, chosen, indent):
    entries = []
    for name, breaks in chosen.items():
        files = {".claude-plugin/plugin.json": '{"name": "NAME"}'}
        files |= {f"skills/NAME-{n}/SKILL.md": skill_text(f"NAME-{n}") for n in ("one", "two")}
        entry = {"name": "NAME", "source": "./plugins/NAME"}
        for _, edits, keys in map(BREAKS.get, breaks):
            files, entry = files | edits, entry | keys
        for path, text in files.items():
            repo.write({f"plugins/NAME/{path}".replace("NAME", name): text.replace("NAME", name)})
        entries.append(json.loads(json.dumps(entry).replace("NAME", name)))
    market = {"name": "shop", "owner": {"name": "us"}, "plugins": entries}
    return repo.write({MARKET: json.dumps(market, indent=indent)})


def found(repo, *paths):
    return {(each["fingerprint"], each["level"], each["message"]) for each in repo.check(*paths)["findings"]}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("name", BREAKS)
def test_a_fault_is_found_at_just_the_paths_that_it_concerns(project, name, indent):
    repo = shop(project, {"kit": [name], "kit2": []}, indent)
    everything = found(repo)
    assert everything
    assert found(repo, "plugins/kit") == everything
    assert found(repo, "plugins/kit2") == set()
    at_the_skill = {each[1] for each in found(repo, "plugins/kit/skills/kit-one")}
    assert at_the_skill == ({each[1] for each in everything} if BREAKS[name][0] else set())


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.fixed_dictionaries({name: st.lists(st.sampled_from(list(BREAKS)), max_size=3) for name in ("a", "b")}))
def test_the_plugins_together_have_the_findings_of_the_full_run_and_no_other(chosen):
    with tempfile.TemporaryDirectory() as scratch:
        repo = shop(Repository(Path(scratch, "shop")), chosen, None)
        assert found(repo, "plugins/a") | found(repo, "plugins/b") == found(repo)


@pytest.mark.parametrize("path", ["kit", "kit/skills/gamma"])
def test_the_install_command_of_its_plugin_is_a_path_s_too(repo, path):
    readme = "```\n/plugin marketplace add ./\n/plugin install kit@shp\n```\n"
    repo.write(PLUGIN | marketplace({"name": "kit", "source": "./kit"}) | {"README.md": readme})
    assert places(repo.check(path)) == ["H-07 README.md:3"]
