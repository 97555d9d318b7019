"""A check of some paths or skills sees all that is theirs, and nothing else."""

import pytest
from repositories import ENTRY, MARKET, Link, body, described, marketplace, places, skill_text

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
def test_a_path_around_or_in_a_spare_skill_names_it(repo, path):
    repo.write(PLUGIN | {"trials/gamma/SKILL.md": skill_text("gamma", body="[a](gone.md)")})
    assert [repo.check(*paths)["exit"] for paths in ([], [path])] == [0, 1]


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
