import json

import pytest
from repositories import BASELINE_FILE, ENTRY, GUIDE, body, complete_skill, described, skill_text

PROMPT = "Be brief.\n" * 50


@pytest.fixture(params=["baseline", "revision", "revisions"])
def diff(request, repo):
    """Makes an edit, and gives the arguments that compare it with the state before."""
    repo.write({"CLAUDE.md": PROMPT, "README.md": None}).run("baseline", "update")
    repo.commit()

    def after(edits):
        repo.commit(edits)
        return "diff", *{"baseline": [], "revision": ["HEAD~1"], "revisions": ["HEAD~1", "HEAD"]}[request.param]

    return after


def test_a_grown_skill_and_new_rules_are_shown(repo, diff):
    before, beta = len(repo.read(ENTRY)), "skills/beta/references/guide.md"
    edits = {ENTRY: repo.read(ENTRY) + "é" * 5000, beta: "", ".claude/rules/new.md": "A rule.\n" * 1500}
    command = diff(edits)
    found = repo.json(*command)
    assert found["always_chars"] == {"old": 551, "new": 12551}
    assert found["always_changed"] == {".claude/rules/new.md": {"old": 0, "new": 12000}}
    grown, shrunk = found["skills_changed"]
    assert (grown["folder"], grown["entry_chars"]) == ("skills/alpha", {"old": before, "new": before + 5000})
    assert (grown["description_chars"], grown["description_changed"]) == ({"old": 23, "new": 23}, False)
    assert shrunk["other_chars"]["new"] - shrunk["other_chars"]["old"] == -8
    done = repo.run(*command, "--report", "-")
    assert "Always loaded: 551 → 12,551 characters (+12,000)\n" in done.stderr
    assert "always loaded +12,000 characters; 1 skill grew by 5,000 characters" in done.stderr.splitlines()[-1]
    assert done.stdout.index("| skills/alpha | +5,000 |") < done.stdout.index("| skills/beta | -8 |")


def test_a_prompt_moved_behind_an_import_has_not_shrunk(repo, diff):
    found = repo.json(*diff({"CLAUDE.md": "@docs/rules.md\n", "docs/rules.md": PROMPT}))
    assert found["always_chars"] == {"old": 551, "new": 566}
    assert list(found["always_changed"]) == ["docs/rules.md", "CLAUDE.md"]


def test_a_description_changes_at_the_same_length(repo, diff):
    command = diff({ENTRY: repo.read(ENTRY).replace("work", "jobs")})
    [change] = repo.json(*command)["skills_changed"]
    assert (change["description_changed"], change["description"]) == (True, "Does the jobs of alpha.")
    assert change["old_description"] == (None if command == ("diff",) else "Does the work of alpha.")
    assert "Does the jobs of alpha." in repo.run(*command).stdout


def test_skills_that_come_go_and_move(repo, diff):
    (repo / "skills/alpha").rename(repo / "skills/omega")
    gamma = skill_text("gamma", "Other.", "Other.")
    found = repo.json(*diff({"skills/beta": None, "skills/gamma/SKILL.md": gamma, "skills/omega/more.md": "More.\n"}))
    assert (found["added_chars"], list(found["removed_chars"])) == ({"skills/gamma": len(gamma)}, ["skills/beta"])
    assert [change["folder"] for change in found["skills_changed"]] == ["skills/omega"]


def test_a_plugin_that_changed_under_the_same_version(repo, diff):
    manifest = {".claude-plugin/plugin.json": '{"name": "kit", "version": "1.0.0"}'}
    repo.write(manifest).run("baseline", "update")
    repo.commit()
    assert [(c["change"], c["criterion"]) for c in repo.json(*diff(body("Other.")))["changes"]] == [("new", "G-03")]
    released = diff({**body("Again."), **{path: text.replace("1.0", "1.1") for path, text in manifest.items()}})
    assert repo.json(*released)["changes"] == []


def test_the_baseline_has_a_line_for_each_skill_and_prune_only_lowers_it(repo):
    def sizes():
        [line] = [line for line in repo.read(BASELINE_FILE).splitlines() if '"skills/alpha":' in line]
        profile = json.loads(line.partition(":")[2].rstrip(","))
        return profile["entry_chars"], profile["other_chars"], json.loads(repo.read(BASELINE_FILE))["always"]

    repo.run("baseline", "update")
    entry, other, _ = sizes()
    repo.write({**described("a" * 200), GUIDE: "", "AGENTS.md": "Short.\n"}).run("baseline", "prune")
    assert sizes() == (entry, other - 8, {"AGENTS.md": 7})
    repo.write({"AGENTS.md": PROMPT, **complete_skill("skills/gamma")})
    for command in ("prune", "update --select L", "update --skills beta"):
        repo.run("baseline", *command.split())
        assert sizes() == (entry, other - 8, {"AGENTS.md": 7})
    repo.run("baseline", "update")
    assert sizes() == (len(repo.read(ENTRY)), other - 8, {"AGENTS.md": 500})
    repo.write({**described("Short."), GUIDE: PROMPT}).run("baseline", "prune")
    assert sizes()[:2] == (len(repo.read(ENTRY)), other - 8)
