"""A change cannot pass by editing the configuration, the rules or the baseline that judge it."""

import json

import pytest
from branches import MANIFEST, SORT, branched, errors, parts, review
from repositories import BASELINE_FILE, TOO_DEEP, Link, skill_text

BREAK = {f"{SORT}/SKILL.md": "---\nname: sort\n---\nOrder the rows.\n"}
SHORT = {f"{SORT}/SKILL.md": skill_text("sort", "Sorts.")}
RULE = """id = "X-01"
title = "Description is short"
each = "skills"
when = "description_chars < 12"
observed = "short"
expected = "longer"
level = "error"
"""
EDITS = {
    "ignore": ({"auditor.toml": 'ignore = ["L-03"]', **BREAK}, 'ignore gains "L-03"'),
    "select": ({"auditor.toml": 'select = ["P"]', **BREAK}, 'select gains "P"'),
    "exclude": ({"auditor.toml": f'exclude = ["{SORT}"]', **BREAK}, f'exclude gains "{SORT}"'),
    "level": ({"auditor.toml": '[rules.L-03]\nlevel = "note"', **BREAK}, 'rules.L-03.level: unset → "note"'),
    "allow": (
        {"pyproject.toml": '[tool.auditor.rules.L-03]\nallow = ["*"]', **BREAK},
        'rules.L-03.allow: unset → ["*"]',
    ),
    "hosts": ({"auditor.toml": 'hosts = ["opencode"]', MANIFEST: '{"name": "rows",}'}, 'hosts: unset → ["opencode"]'),
}
DIFF = ("diff", "main", "--ignore", "C")


@pytest.mark.parametrize(("change", "named"), EDITS.values(), ids=EDITS)
def test_an_edit_to_the_configuration_is_named_and_excuses_nothing(tmp_path, change, named):
    repo = branched(tmp_path).commit(change)
    audit = review(repo)
    assert [edit["what"] for edit in audit["rule_edits"]] == [named]
    assert audit["exit"] == 1
    assert repo.shell(errors(audit)[0]["evidence_cmd"]) == 0
    assert repo.json(*DIFF)["exit"] == 1
    assert named in repo.run(*DIFF).stdout


def test_a_baseline_update_is_named_and_excuses_nothing(tmp_path):
    repo = branched(tmp_path).commit(BREAK)
    repo.run("baseline", "update", "--select", "L-03")
    done = repo.commit().run("check", "--since", "main", "--new-only")
    assert f"{BASELINE_FILE}: records 1 finding as known (L-03)" in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize(
    "edit", [{"house/X-01.toml": RULE.replace("12", "2")}, {"house": None, "auditor.toml": None}], ids=["eased", "gone"]
)
def test_a_rule_of_the_base_holds(tmp_path, edit):
    repo = branched(tmp_path, {"auditor.toml": 'rule_dirs = ["house"]', "house/X-01.toml": RULE}).commit(SHORT | edit)
    [finding] = errors(review(repo))
    assert finding["criterion"] == "X-01"
    assert repo.shell(finding["evidence_cmd"]) == 0
    assert '"ruleId": "X-01"' in repo.run("check", "--since", "main", "--sarif", "-").stdout


def test_a_configuration_behind_a_link_is_held_to_the_base_too(tmp_path):
    repo = branched(tmp_path, {"auditor.toml": Link("config/own.toml"), "config/own.toml": ""})
    assert review(repo.commit({"config/own.toml": 'ignore = ["L-03"]', **BREAK}))["exit"] == 1


def test_a_rule_that_the_change_adds_counts_too(tmp_path):
    repo = branched(tmp_path).commit({"auditor.toml": 'rule_dirs = ["house"]', "house/X-01.toml": RULE, **SHORT})
    assert [f["criterion"] for f in errors(review(repo, "--select", "X-01"))] == ["X-01"]


def test_what_the_base_had_may_be_excused(tmp_path):
    assert review(branched(tmp_path, BREAK).commit({"auditor.toml": 'ignore = ["L-03"]'}))["exit"] == 0


def test_an_excluded_folder_hides_no_part_and_no_gap(tmp_path):
    added = {"plugins/rows/skills/new/SKILL.md": skill_text("new", body=TOO_DEEP)}
    audit = review(branched(tmp_path).commit({"auditor.toml": 'exclude = ["plugins/rows/skills/new"]', **added}))
    assert parts(audit) == ["added skill new: in the plugin rows"]
    assert audit["exit"] == 2


def dismissed(tmp_path):
    repo = branched(tmp_path).commit(BREAK)
    report = repo.out / "report.md"
    repo.run("check", "--report", report)
    report.write_text(report.read_text("utf-8") + "L-03 dismiss: only people start it\n", "utf-8")
    repo.run("baseline", "adjudicate", report)
    return repo.commit()


@pytest.mark.parametrize("command", [("check", "--since", "main", "--new-only"), DIFF], ids=["check", "diff"])
def test_a_dismissal_with_a_reason_passes_and_is_printed(tmp_path, command):
    done = dismissed(tmp_path).run(*command)
    assert f"dismisses L-03 at {SORT}/SKILL.md: only people start it" in done.stdout
    assert done.returncode == 0


def test_a_dismissal_without_a_reason_does_not_pass(tmp_path):
    repo = dismissed(tmp_path)
    baseline = json.loads(repo.read(BASELINE_FILE))
    baseline["adjudications"][0]["reason"] = " "
    assert review(repo.commit({BASELINE_FILE: json.dumps(baseline)}))["exit"] == 1


def test_the_caller_may_choose_the_configuration(tmp_path):
    repo = branched(tmp_path).commit({"auditor.toml": 'ignore = ["L-03"]', **BREAK})
    assert review(repo, "--config", "auditor.toml")["exit"] == 0
    assert repo.json(*DIFF, "--config", "auditor.toml")["exit"] == 0


def test_a_change_may_mend_the_configuration(tmp_path):
    repo = branched(tmp_path, {"auditor.toml": "ignore = ["}).commit({"auditor.toml": 'ignore = ["L-03"]'})
    assert review(repo)["exit"] == 0
    assert review(repo.commit(BREAK))["exit"] == 1


def test_collect_and_judge_hold_a_change_to_the_base_too(tmp_path):
    repo = branched(tmp_path).commit({"auditor.toml": 'ignore = ["L-03"]', **BREAK})
    repo.run("collect", "--since", "main", "--out", repo.out / "facts.json")
    audit = repo.json("judge", "--facts", repo.out / "facts.json", "--new-only", "--ignore", "C")
    assert [f["criterion"] for f in errors(audit)] == ["L-03"]


@pytest.mark.parametrize(
    ("change", "place"),
    [({"auditor.toml": 'ignore = ["L-03"]', **BREAK}, f"{SORT}/SKILL.md"), ({f"{SORT}/SKILL.md": None}, SORT)],
    ids=["by the base's rules", "a lost part"],
)
def test_an_error_that_only_a_review_shows_can_be_dismissed(tmp_path, change, place):
    repo = branched(tmp_path).commit(change)
    repo.run("baseline", "dismiss", "--since", "main", place, "--reason", "it comes back next week")
    assert review(repo.commit())["exit"] == 0
