"""An upgrade turns nobody red, and a known defect does not keep other rules incomplete for ever."""

import json

import pytest
from repositories import BASELINE_FILE, ENTRY, MARKET, body, marketplace, skill_text

PLUGIN = {
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/agents/a.md": "---\nname: a\ndescription: A.\n---\nRun `python ${CLAUDE_PLUGIN_ROOT}/gone.py`.\n",
    "auditor.toml": '[rules.L-21]\nseverity = "HIGH"',
}
DEAD_LINK = body("[a](gone.md)")
UNREADABLE = {ENTRY: "---\nname: [\n---\n"}


def as_first_edition(repo, **changed):
    """The baseline as the first release wrote it."""
    stored = json.loads(repo.read(BASELINE_FILE))
    stored = {key: value for key, value in stored.items() if key not in ("edition", "always", "releases")}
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
    return as_first_edition(repo)


@pytest.mark.parametrize("edits", [PLUGIN, body("See [a](../beta/gone.md)")], ids=["new rule", "new way to fire"])
def test_what_a_later_edition_finds_is_listed_and_counts_after_an_update(old, edits):
    assert exits(old.write(edits)) == [0, 0, 1]
    assert all(change["pending"] for change in old.json("diff")["changes"])
    for command in (["check", "--new-only"], ["diff"], ["diff", "--report", "-"], ["check", "--report", "-"]):
        done = old.run(*command).stdout
        assert "baseline update" in done and "gone." in done
    old.write(dict.fromkeys(edits) | body("Fine.")).run("baseline", "update")
    assert exits(old.write(edits)) == [1, 1, 1]


def test_all_that_is_found_in_a_skill_that_was_passed_over_is_pending(old):
    old.write({"skills/backup/rows/SKILL.md": skill_text("rows", body="[a](gone.md)"), "skills/c/SKILLS.md": "C.\n"})
    assert exits(old) == [0, 0, 1] and old.run("audit", "--new-only").returncode == 0


def test_what_cp_copies_is_pending(old):
    assert exits(old.write(body("Run `cp ${CLAUDE_SKILL_DIR}/templates/gone.md out.md`."))) == [0, 0, 1]


def test_a_path_that_the_first_edition_passed_over_is_pending(old):
    assert exits(old.write(body("Run `python ${SKILL_ROOT}/scripts/gone.py`."))) == [0, 0, 1]


def test_a_dead_link_that_the_first_edition_saw_is_not_pending(old):
    assert exits(old.write(body("Read [a](references/skill-paths.md)."))) == [1, 1, 1]


def test_a_known_finding_that_a_later_one_has_renumbered_is_not_new(repo):
    link = "Read [a](gone.md).\n"
    repo.write(body(link)).run("baseline", "update")
    as_first_edition(repo).write(body(f"<instructions>\n{link}</instructions>\n\n{link}"))
    assert [(f["occurrence"], f["edition"]) for f in repo.check()["findings"]] == [(1, 3), (2, 1)]
    assert exits(repo) == [0, 0, 1]


@pytest.mark.parametrize("command", ["prune", "update --skills beta", "update --select C"])
def test_only_a_whole_update_ends_the_grace(old, command):
    old.write(PLUGIN).run("baseline", *command.split())
    assert exits(old) == [0, 0, 1]


def test_what_the_first_edition_finds_still_counts(old):
    assert exits(old.write(DEAD_LINK)) == [1, 1, 1]


def test_a_severity_that_the_release_raised_is_not_worse(repo):
    repo.write(DEAD_LINK).run("baseline", "update")
    as_first_edition(repo, severity="MID")
    assert [f["status"] for f in repo.check()["findings"]] == ["known"] and repo.json("diff")["changes"] == []
    repo.write({"auditor.toml": '[rules.L-09]\nseverity = "HIGH"'})
    assert [f["status"] for f in repo.check()["findings"]] == ["worse"]


def test_within_an_edition_a_higher_severity_is_worse(repo):
    repo.write({**DEAD_LINK, "auditor.toml": '[rules.L-09]\nseverity = "MID"'}).run("baseline", "update")
    assert exits(repo.write({"auditor.toml": None})) == [1, 1, 1]


def test_a_dismissal_outlasts_a_raised_severity_and_the_update(repo):
    answer(repo.write(DEAD_LINK), "F-01 dismiss: a\n")
    assert as_first_edition(repo, severity="MID").check()["exit"] == 0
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


def test_a_file_that_only_later_checks_read_does_not_turn_an_old_baseline_red(old):
    old.write({**PLUGIN, "kit/agents/a.md": "x" * (17 << 20)})
    assert old.check("--new-only")["exit"] == 0
    old.run("baseline", "update")
    assert old.check("--new-only")["exit"] == 2


def test_an_owners_key_in_an_earlier_baseline_is_not_taken_for_ours(old):
    old.write({BASELINE_FILE: json.dumps(json.loads(old.read(BASELINE_FILE)) | {"edition": "spring"})})
    old.run("baseline", "update")
    stored = json.loads(old.read(BASELINE_FILE))
    assert (stored["previous_edition"], stored["edition"]) == ("spring", 3)


def test_a_row_that_an_old_table_gained_is_pending_for_a_users_rule_too(repo):
    rule = 'id = "X-01"\ntitle = "Dead"\nseverity = "HIGH"\neach = "references"\nwhen = "not target_exists"\n'
    repo.write({"auditor.toml": 'rule_dirs = ["own"]', "own/x.toml": rule + 'observed = "it"\nexpected = "not"'})
    repo.run("baseline", "update")
    assert exits(as_first_edition(repo).write(body("[a](long list.md)"))) == [0, 0, 1]


def test_entries_that_cannot_tell_defects_apart_are_pointed_out(repo):
    repo.write({"skills/alpha/scripts/go.py": "(\n"}).run("baseline", "update")
    assert "1 finding matched by place alone" in as_first_edition(repo, about="").run("check").stdout
    repo.run("baseline", "prune")
    assert "place alone" not in repo.run("check").stdout


def test_what_a_later_edition_counts_has_not_grown(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "rows", "version": "1"}'}).run("baseline", "update")
    stored = json.loads(repo.read(BASELINE_FILE)) | {"edition": 2}
    repo.write(
        {BASELINE_FILE: json.dumps(stored), "GEMINI.md": "Rules.\n", "gemini-extension.json": '{"name": "rows"}'}
    )
    said = repo.run("diff").stdout
    assert "G-03" not in said and "always loaded" not in said.lower()


def test_a_later_edition_s_finding_that_is_known_is_not_pending(repo):
    repo.write(PLUGIN).run("baseline", "update")
    [finding] = as_first_edition(repo).check()["findings"]
    assert (finding["status"], finding.get("pending", False)) == ("known", False)


def test_a_gap_that_the_baseline_s_edition_had_too_is_not_excused(old):
    assert old.write({"skills/alpha/big.md": "x" * (17 << 20)}).check("--select", "L-10", "--new-only")["exit"] == 2


def test_a_later_rule_s_gap_is_excused(old):
    old.write({"skills/alpha/big.md": "x" * (17 << 20)})
    assert old.check("--select", "I-07", "--new-only")["exit"] == 0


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
