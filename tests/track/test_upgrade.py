"""An earlier release's baseline keeps what it accepted, and excuses nothing else."""

import json

import pytest
from repositories import BASELINE_FILE, ENTRY, MARKET, body, described, marketplace

from auditor.version import __version__

PLUGIN = {
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/agents/a.md": "---\nname: a\ndescription: A.\n---\nRun `python ${CLAUDE_PLUGIN_ROOT}/gone.py`.\n",
    "auditor.toml": '[rules.L-21]\nseverity = "HIGH"',
}
DEAD_LINK = body("[a](gone.md)")
UNREADABLE = {ENTRY: "---\nname: [\n---\n"}


def as_first_release(repo, **changed):
    """The baseline as the first release wrote it."""
    stored = json.loads(repo.read(BASELINE_FILE))
    stored = {key: value for key, value in stored.items() if key not in ("written_by", "always", "releases", "powers")}
    for entry in (*stored["known_findings"], *stored["adjudications"]):
        entry.update(changed)
    for folder, profile in stored["audited_skills"].items():
        stored["audited_skills"][folder] = {key: profile[key] for key in ("description_chars", "sketch")}
    return repo.write({BASELINE_FILE: json.dumps(stored | {"schema_version": 1})})


def answer(repo, text):
    (repo.out / "r.md").write_text(repo.run("check", "--report", "-").stdout + text, "utf-8")
    repo.run("baseline", "adjudicate", repo.out / "r.md", "--repo-root", ".")
    (repo.out / "r.md").unlink()


def exits(repo):
    return [repo.run(*command).returncode for command in (["check", "--new-only"], ["diff"], ["check"])]


@pytest.fixture
def old(repo):
    repo.run("baseline", "update")
    return as_first_release(repo)


@pytest.mark.parametrize("edits", [PLUGIN, body("See [a](../beta/gone.md)")], ids=["new rule", "new way to fire"])
def test_what_an_earlier_baseline_does_not_list_is_new(old, edits):
    assert exits(old.write(edits)) == [1, 1, 1]


def test_the_minimal_baseline_excuses_no_broken_hooks_file(repo):
    minimal = '{"root_prompt": {"path": "AGENTS.md", "lines": 5, "bytes": 60}}'
    assert exits(repo.write({BASELINE_FILE: minimal, **PLUGIN, "kit/hooks/hooks.json": '{"hooks":'})) == [1, 1, 1]


@pytest.mark.parametrize("command", ["check --new-only", "diff", "diff --report -", "check --report -"])
def test_new_errors_may_be_the_upgrade_s_doing(old, command):
    assert "the upgrade may have found" in " ".join(old.write(DEAD_LINK).run(*command.split()).stdout.split())


def test_the_upgrade_is_not_mentioned_without_new_errors(old):
    assert "upgrade" not in old.run("check", "--new-only").stdout


def test_the_upgrade_is_not_blamed_for_what_a_change_broke(old):
    assert "upgrade" not in old.commit().write(DEAD_LINK).run("check", "--since", "main", "--new-only").stdout


def test_the_upgrade_is_not_mentioned_after_a_whole_update(old):
    old.run("baseline", "update")
    assert "upgrade" not in old.write(DEAD_LINK).run("check", "--new-only").stdout


@pytest.mark.parametrize("command", ["prune", "update --skills beta", "update --select C"])
def test_only_a_whole_update_makes_the_baseline_this_release_s(old, command):
    old.run("baseline", *command.split())
    assert old.check()["baseline_written_by"] == "0.1.0"


@pytest.mark.parametrize("level", [None, "note", "warning"])
def test_a_level_is_not_compared_with_another_release_s(repo, level):
    repo.write(DEAD_LINK).run("baseline", "update")
    assert exits(as_first_release(repo, severity="MID", level=level)) == [0, 0, 1]


def test_a_measure_is_compared_with_another_release_s(repo):
    repo.write(described("a" * 600)).run("baseline", "update")
    audit = as_first_release(repo).write(described("a" * 700)).audit("--select", "C-04")
    assert [finding["status"] for finding in audit["findings"]] == ["worse"]


def test_within_a_release_a_higher_level_is_worse(repo):
    repo.write({**DEAD_LINK, "auditor.toml": '[rules.L-09]\nseverity = "MID"'}).run("baseline", "update")
    assert exits(repo.write({"auditor.toml": None})) == [1, 1, 1]


def test_an_entry_that_the_update_did_not_look_at_stays_known(repo):
    repo.write(DEAD_LINK).run("baseline", "update")
    as_first_release(repo, severity="MID", level="warning").write({"auditor.toml": 'ignore = ["L-09"]'})
    repo.run("baseline", "update")
    assert exits(repo.write({"auditor.toml": None})) == [0, 0, 1]


def test_a_dismissal_outlasts_a_raised_severity_and_the_update(repo):
    answer(repo.write(DEAD_LINK), "F-01 dismiss: a\n")
    assert as_first_release(repo, severity="MID").check()["exit"] == 0
    repo.run("baseline", "update")
    assert [finding["status"] for finding in repo.check()["findings"]] == ["dismissed"]


def test_an_earlier_baseline_says_that_it_has_no_sizes(old):
    diff = old.write({ENTRY: old.read(ENTRY) + "More.\n"}).json("diff")
    assert (diff["always_chars"], diff["skills_changed"]) == ({"old": None, "new": 51}, [])
    assert "The old side has no sizes" in old.run("diff").stdout


@pytest.mark.parametrize("edits", [UNREADABLE, {MARKET: marketplace({"source": "./"})[MARKET][:-9]}])
@pytest.mark.parametrize("how", ["known", "dismissed"])
def test_a_known_finding_excuses_the_rules_that_it_leaves_incomplete(repo, edits, how):
    repo.write(edits)
    repo.run("baseline", "update") if how == "known" else answer(repo, "F-01 dismiss: a\n")
    audit = repo.audit("--new-only")
    assert audit["exit"] == 0 and any(rule["state"] == "incomplete" for rule in audit["rules"])
    assert repo.audit()["exit"] == (1 if how == "known" else 2)


def test_it_excuses_no_other_file(repo):
    repo.write(UNREADABLE).run("baseline", "update")
    assert repo.write({"skills/beta/big.md": "x" * (17 << 20)}).audit("--new-only")["exit"] == 2


def test_a_known_finding_about_something_else_excuses_nothing(repo):
    repo.write(DEAD_LINK).run("baseline", "update")
    repo.write({ENTRY: UNREADABLE[ENTRY] + "[a](gone.md)\n"})
    assert repo.audit("--new-only", "--ignore", "L-01")["exit"] == 2


def test_an_earlier_baseline_excuses_no_gap(old):
    assert old.write({**PLUGIN, "kit/agents/a.md": "x" * (17 << 20)}).check("--new-only")["exit"] == 2


def test_an_owners_key_in_an_earlier_baseline_is_not_taken_for_ours(old):
    old.write(
        {BASELINE_FILE: json.dumps(json.loads(old.read(BASELINE_FILE)) | {"edition": "spring", "written_by": "Ann"})}
    )
    old.run("baseline", "update")
    stored = json.loads(old.read(BASELINE_FILE))
    assert (stored["edition"], stored["previous_written_by"], stored["written_by"]) == ("spring", "Ann", __version__)


def test_entries_that_cannot_tell_defects_apart_are_pointed_out(repo):
    repo.write({"skills/alpha/scripts/go.py": "(\n"}).run("baseline", "update")
    assert "1 finding matched by place alone" in as_first_release(repo, about="").run("check").stdout
    repo.run("baseline", "prune")
    assert "place alone" not in repo.run("check").stdout


def test_a_baseline_of_a_later_version_is_refused(repo):
    repo.run("baseline", "update")
    repo.write({BASELINE_FILE: json.dumps(json.loads(repo.read(BASELINE_FILE)) | {"schema_version": 99})})
    assert "upgrade" in repo.refuses("baseline", "update")


def test_a_user_s_rule_keeps_an_id_that_a_later_release_took(repo):
    rule = (
        'id = "P-02"\ntitle = "Mine"\nseverity = "HIGH"\neach = "skills"\nwhen = "true"\nobserved = "a"\nexpected = "b"'
    )
    audit = repo.write({"auditor.toml": 'rule_dirs = ["own"]', "own/p.toml": rule}).check("--select", "P-02")
    assert [(each["title"], each["state"]) for each in audit["rules"]] == [("Mine", "fired")]


def test_a_known_finding_follows_its_skill_in_a_file_that_is_rewritten(repo):
    repo.write({"skills/alpha/data.json": "{,}", **body("Read `data.json`.")}).run("baseline", "update")
    repo.write({"skills/alpha/data.json": '{"a": 1,}'})
    (repo / "skills/alpha").rename(repo / "skills/omega")
    found = [each for each in repo.check()["findings"] if each["path"].endswith("data.json")]
    assert [finding["status"] for finding in found] == ["known"]
