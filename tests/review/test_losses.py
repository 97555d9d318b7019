"""What stops loading by accident fails a review, and what is removed on purpose does not."""

import json

import pytest
from branches import (
    AGENT,
    HOOKS,
    LOCAL,
    MANIFEST,
    PLUGIN,
    SERVERS,
    SORT,
    branched,
    errors,
    market,
    moved,
    parts,
    review,
)
from repositories import MARKET, Link, Repository, skill_text

ACCIDENTS = {
    "SKILL.md renamed": (f"{SORT}/SKILL.md", f"{SORT}/README.md", "the skill sort"),
    "skills misspelt": (f"{PLUGIN}/skills", f"{PLUGIN}/skill", "the skill join, the skill sort"),
    "a skill one level too deep": (SORT, f"{PLUGIN}/skills/tables/sort", "the skill sort"),
    "a skill inside another": (SORT, f"{PLUGIN}/skills/join/sort", "the skill sort"),
    "agents misspelt": (f"{PLUGIN}/agents", f"{PLUGIN}/agent", "the agent counter"),
    "commands among the manifests": (f"{PLUGIN}/commands", f"{PLUGIN}/.claude-plugin/commands", "the command tally"),
    "hooks.json misspelt": (HOOKS, f"{PLUGIN}/hooks/hook.json", "the hook Stop"),
    ".mcp.json without its dot": (SERVERS, f"{PLUGIN}/mcp.json", "the server tables"),
    "the marketplace's folder": (
        ".claude-plugin",
        "claude-plugin",
        "the skill join, the skill sort, the agent counter and 3 other parts",
    ),
}


@pytest.mark.parametrize(("old", "new", "lost"), ACCIDENTS.values(), ids=ACCIDENTS)
def test_a_move_that_loses_parts_is_one_error(tmp_path, old, new, lost):
    repo = moved(branched(tmp_path), old, new)
    [finding] = errors(review(repo))
    assert finding["observed"] == f"{old} was moved to {new}, so users lose {lost}"
    assert repo.json("diff", "main", "--select", "G-04")["exit"] == 1
    assert repo.shell(finding["evidence_cmd"]) == 0
    assert moved(repo, new, old).shell(finding["evidence_cmd"]) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [(SERVERS, f"{PLUGIN}/mcp.json"), (HOOKS, f"{PLUGIN}/hooks/hook.json"), (AGENT, f"{PLUGIN}/agent/counter.md")],
)
def test_a_file_that_is_rewritten_under_a_misspelt_name_has_moved(tmp_path, old, new):
    repo = branched(tmp_path).write({old: None, new: '{"all": "new"}'})
    assert [(f["criterion"], f["path"]) for f in errors(review(repo))] == [("G-04", new)]


def test_a_skill_that_loses_only_its_entry_file_is_an_error(tmp_path):
    repo = branched(tmp_path).write({f"{SORT}/SKILL.md": None})
    assert [(f["criterion"], f["path"]) for f in errors(review(repo))] == [("G-04", f"{SORT}/references/guide.md")]


def test_a_plugin_that_is_one_skill_loses_it_with_its_entry_file(tmp_path):
    files = {".claude-plugin/plugin.json": '{"name": "alpha"}', "SKILL.md": skill_text(), "scripts/go.sh": "echo go\n"}
    repo = Repository(tmp_path / "repo").commit(files).write({"SKILL.md": None})
    assert [(f["criterion"], f["path"]) for f in errors(review(repo))] == [("G-04", "scripts/go.sh")]


def test_files_that_another_part_still_uses_are_not_left_behind(tmp_path):
    user = skill_text("join", body="Read [the guide](../sort/references/guide.md).")
    repo = branched(tmp_path, {f"{PLUGIN}/skills/join/SKILL.md": user}).commit({f"{SORT}/SKILL.md": None})
    assert errors(review(repo)) == []


def test_a_skill_that_becomes_a_file_which_a_hook_reads_is_in_use(tmp_path):
    repo = moved(branched(tmp_path), f"{PLUGIN}/skills/join/SKILL.md", f"{PLUGIN}/hooks/JOIN.md")
    assert errors(review(repo.commit({f"{PLUGIN}/lib/save.sh": 'cat "${CLAUDE_PLUGIN_ROOT}/hooks/JOIN.md"\n'}))) == []


def test_a_marketplace_that_is_deleted_takes_its_plugins_with_it(tmp_path):
    audit = review(branched(tmp_path).commit({MARKET: None}))
    assert (errors(audit), parts(audit)) == ([], [f"removed plugin rows: {MARKET} was deleted"])


def test_a_skill_that_moves_to_an_unlisted_plugin_is_an_error(tmp_path):
    repo = branched(tmp_path).write({"plugins/new/.claude-plugin/plugin.json": '{"name": "new"}'})
    assert [f["criterion"] for f in errors(review(moved(repo, SORT, "plugins/new/skills/sort")))] == ["G-04"]


def test_a_skill_that_leaves_a_hosts_folder_is_an_error(tmp_path):
    repo = branched(tmp_path, {".claude/skills/own/SKILL.md": skill_text("own")})
    assert [f["criterion"] for f in errors(review(moved(repo, ".claude/skills", ".claude/skill")))] == ["G-04"]


@pytest.mark.parametrize(
    ("new", "readme", "expected"),
    [
        ("app/.claude/agents", "", []),
        ("agents", "Copy what you need from `agents/`.", []),
        ("agents", "They are in `.claude/agents/`.", ["G-04"]),
    ],
    ids=["to a subproject", "announced", "not announced"],
)
def test_what_leaves_a_hosts_folder_may_have_a_new_home(tmp_path, new, readme, expected):
    repo = moved(branched(tmp_path, {".claude/agents/own.md": skill_text("own")}), ".claude/agents", new)
    assert [f["criterion"] for f in errors(review(repo.commit({"README.md": readme})))] == expected


@pytest.mark.parametrize(("path", "expected"), [(".claude/agents/own.md", ["G-04"]), (f"{PLUGIN}/agents/own.md", [])])
def test_only_a_projects_agent_stops_loading_without_a_description(tmp_path, path, expected):
    repo = branched(tmp_path, {path: skill_text("own")}).commit({path: "---\nname: own\n---\nGo.\n"})
    assert [f["criterion"] for f in errors(review(repo))] == expected


def test_a_note_among_the_agents_may_move(tmp_path):
    repo = branched(tmp_path, {f"{PLUGIN}/agents/README.md": "# Our agents\n"})
    assert errors(review(moved(repo, f"{PLUGIN}/agents/README.md", f"{PLUGIN}/agents.md"))) == []


def test_a_manifest_that_names_the_new_place_loses_nothing(tmp_path):
    repo = moved(branched(tmp_path), f"{PLUGIN}/skills", f"{PLUGIN}/abilities")
    audit = review(repo.commit({MANIFEST: json.dumps({"name": "rows", "skills": "./abilities"})}))
    assert (errors(audit), parts(audit)) == ([], [])


ON_PURPOSE = {
    "an archive folder": (SORT, "archive/sort", "removed skill sort: moved to archive/sort/SKILL.md"),
    "a folder that is called old": (
        f"{PLUGIN}/agents",
        f"{PLUGIN}/old-agents",
        f"removed agent counter: moved to {PLUGIN}/old-agents/counter.md",
    ),
    "one inside the plugin": (
        AGENT,
        f"{PLUGIN}/deprecated/counter.md",
        f"removed agent counter: moved to {PLUGIN}/deprecated/counter.md",
    ),
    "a page of another skill": (
        f"{PLUGIN}/skills/join/SKILL.md",
        f"{SORT}/references/join.md",
        f"removed skill join: moved to {SORT}/references/join.md",
    ),
}


@pytest.mark.parametrize(("old", "new", "listed"), ON_PURPOSE.values(), ids=ON_PURPOSE)
def test_a_part_that_is_put_away_is_only_listed(tmp_path, old, new, listed):
    audit = review(moved(branched(tmp_path), old, new))
    assert (errors(audit), parts(audit)) == ([], [listed])


def test_a_part_that_is_taken_out_of_a_manifest_is_only_listed(tmp_path):
    def listing(*names):
        return {MARKET: market({"name": "rows", "source": "./", "skills": [f"./{PLUGIN}/skills/{n}" for n in names]})}

    audit = review(branched(tmp_path, listing("sort", "join")).commit(listing("sort")))
    assert (errors(audit), parts(audit)) == ([], ["removed skill join: no longer installed"])


def test_a_link_that_is_removed_drops_its_skill_on_purpose(tmp_path):
    files = {"shared/own/SKILL.md": skill_text("own"), f"{PLUGIN}/skills/own": Link("../../../shared/own")}
    audit = review(branched(tmp_path, files).commit({f"{PLUGIN}/skills/own": None}))
    assert (errors(audit), parts(audit)) == ([], ["removed skill own: no longer installed"])


def test_a_route_that_fails_has_only_its_own_error(tmp_path):
    audit = review(branched(tmp_path).commit({MARKET: market(LOCAL) + ","}))
    assert [f["path"] for f in errors(audit)] == [MARKET]


def test_a_change_may_delete_the_last_skill(tmp_path):
    repo = Repository(tmp_path / "repo").commit({"skills/only/SKILL.md": skill_text("only")})
    audit = review(repo.write({"skills": None}))
    assert (audit["exit"], parts(audit)) == (0, ["removed skill only: deleted"])


def test_a_project_with_only_its_own_commands_is_reviewed(tmp_path):
    repo = Repository(tmp_path / "repo").commit({".claude/commands/tally.md": "Add it up.\n"})
    repo.git("checkout", "-qb", "change")
    assert [f["criterion"] for f in errors(review(moved(repo, ".claude/commands", ".claude/command")))] == ["G-04"]


def test_a_review_of_two_empty_sides_is_refused(tmp_path):
    repo = Repository(tmp_path / "repo").commit({"notes.txt": "a"})
    assert "nothing to check" in repo.refuses("check", "--since", "main")


BROKEN = "---\nname: pdf\n---\nRead it.\n"


@pytest.mark.parametrize(("folder", "code"), [("tools/pdf", 1), ("tests/fixtures/pdf", 0), ("examples/pdf", 0)])
def test_an_error_that_a_change_brings_counts_wherever_the_skill_lies(tmp_path, folder, code):
    repo = branched(tmp_path, {f"{folder}/SKILL.md": skill_text("pdf")}).commit({f"{folder}/SKILL.md": BROKEN})
    assert review(repo)["exit"] == code
    assert repo.json("diff", "main", "--select", "L")["exit"] == code


def test_an_undelivered_skill_that_moves_brings_no_error(tmp_path):
    repo = moved(branched(tmp_path, {"tools/pdf/SKILL.md": BROKEN}), "tools", "extras")
    assert review(repo)["exit"] == 0
