"""What is an error, a warning and a note, and what the terminal shows of each."""

import json
import os

import pytest
from repositories import ENTRY, GO, Link, body, check_case, described, skill_text

CLAUDE = {".claude-plugin/plugin.json": '{"name": "rows"}'}
COLON = described("Orders rows. Ways: up or down.")
NOTE = body("See [it](references/guide.md#elsewhere).")
DEAD = skill_text(body="Read [this](references/gone.md).")
APART = {"trials/alpha2/SKILL.md": DEAD.replace("alpha", "alpha2")}
COPY = {"src/skills/alpha/SKILL.md": DEAD}


def readme(text):
    return {"README.md": f"# Rows\n\n{text}\n"}


# What the grader makes of one fault in skills that are delivered in different ways.
# Each rule's own levels are in its examples.
DELIVERIES = {
    "a copy beside the plugin's own": (CLAUDE | COPY, "L-09 warning"),
    "a copy, and no plugin": (COPY, "L-09 error"),
    "a copy in a host's folder": (CLAUDE | {".claude/skills/alpha/SKILL.md": DEAD}, "L-09 error"),
    "apart from the plugin's skills": (CLAUDE | APART, "L-09 warning"),
    "apart, and no plugin": (APART, "L-09 error"),
    "apart, and the README names a host's folder": (
        CLAUDE | APART | readme("Copy it to `~/.claude/skills`."),
        "L-09 warning",
    ),
    "apart, and linked in": (CLAUDE | APART | {"skills/alpha2": Link("../trials/alpha2")}, "L-09 error"),
    "apart, and named by the README": (CLAUDE | APART | readme("Try alpha2."), "L-09 warning"),
    "apart, in a folder that is linked in": (CLAUDE | APART | {".agents/skills": Link("../trials")}, "L-09 error"),
    "a copy that the README installs": (CLAUDE | COPY | readme("`cp -r src/skills/* ~/.claude/skills`"), "L-09 error"),
    "a copy whose name is in the README": (CLAUDE | COPY | readme("Try alpha."), "L-09 warning"),
    "a copy in a folder that is linked in": (CLAUDE | COPY | {".agents/skills": Link("../src/skills")}, "L-09 error"),
    "OpenCode's folder in the singular": ({".opencode/skill/alpha/SKILL.md": DEAD}, "L-09 error"),
    "a note stays one in a skill that is not delivered": (
        CLAUDE | {"trials/alpha2/SKILL.md": skill_text("alpha2", body="See [it](#elsewhere).")},
        "I-06 note",
    ),
    "a hidden folder of no host": (
        {".system/alpha2/SKILL.md": DEAD.replace("alpha", "alpha2")},
        "L-09 warning",
    ),
}


@pytest.mark.parametrize("name", DELIVERIES)
def test_the_level_by_delivery(repo, name):
    edits, expected = DELIVERIES[name]
    audit = repo.write(edits).check()
    assert " ".join(f"{f['criterion']} {f['level']}" for f in audit["findings"]) == expected
    assert audit["exit"] == ("error" in expected)
    assert [repo.shell(finding["evidence_cmd"]) for finding in audit["findings"]] == [0] * bool(expected)


@pytest.mark.parametrize("narrowing", [["trials/alpha2"], ["--skills", "alpha2"], ["--since", "HEAD"]])
def test_an_undelivered_skill_fails_when_it_is_named_or_a_change_breaks_it(repo, narrowing):
    repo.commit(CLAUDE | APART | {"trials/alpha2/references/gone.md": "# Here\n"})
    [finding] = repo.write({"trials/alpha2/references/gone.md": None}).check()["findings"]
    assert finding["observed"].endswith("in a skill that no install delivers")
    assert repo.check(*narrowing)["exit"] == 1


def test_naming_an_undelivered_skill_does_not_make_a_known_finding_worse(repo):
    assert repo.write(CLAUDE | APART).run("baseline", "update").returncode == 0
    audit = repo.check("trials/alpha2", "--new-only")
    assert [(f["level"], f["status"]) for f in audit["findings"]] == [("error", "known")]
    assert audit["exit"] == 0


def test_a_skill_whose_entry_is_linked_in_is_delivered(repo):
    repo.write({".ai/alpha/SKILL.md": DEAD, ".claude/skills/alpha/SKILL.md": Link("../../../.ai/alpha/SKILL.md")})
    assert {f["level"] for f in repo.check("--select", "L-09")["findings"]} == {"error"}


@pytest.mark.parametrize(
    ("manifest", "hosts", "level"),
    [
        (".codex-plugin", "claude", "note"),
        (".codex-plugin", "claude,codex", "error"),
        (".claude-plugin", "codex", "error"),
        (".claude-plugin", "gemini", "note"),
        (".claude-plugin", "skills", "error"),
    ],
)
def test_a_manifest_fails_for_the_hosts_that_read_it(repo, manifest, hosts, level):
    audit = repo.write({f"{manifest}/plugin.json": "{,}"}).check("--hosts", hosts)
    assert ([finding["level"] for finding in audit["findings"]], audit["exit"] == 1) == ([level], level == "error")


def test_the_criterion_keeps_its_limit_and_severity_in_an_audit(tmp_path):
    audit = check_case(tmp_path, described("a" * 1024) | CLAUDE, [f"C-05 {ENTRY}:3"])
    assert audit["findings"][0]["level"] == "error"


def test_notes_are_counted_and_listed_on_request(repo):
    assert repo.write(NOTE).run("check").stdout == "PASS: no errors or warnings in 2 skills; 1 note (--all)\n"
    for flags in (["--all"], ["--select", "i-06"]):
        assert repo.run("check", *flags).stdout.startswith("note I-06")
    assert "I-06 Link" not in repo.run("check", "--select", "I").stdout
    assert "I-06" in repo.run("check", "--report", "-").stdout.partition("## What was checked")[0]
    assert json.loads(repo.run("check", "--sarif", "-").stdout)["runs"][0]["results"][0]["level"] == "note"


def test_what_had_nothing_to_look_at_is_said_only_when_asked(repo):
    assert repo.run("check").stdout == "PASS: no errors or warnings in 2 skills\n"
    assert "no plugin was audited" in repo.run("check", "-v").stdout
    assert repo.run("audit").stdout.count("\n") <= 2


@pytest.mark.parametrize(
    ("edits", "setting", "expected"),
    [
        (NOTE, 'I-06.level = "error"', "HIGH error"),
        (NOTE, 'I-06.severity = "MID"', "MID warning"),
        (body("[a](gone.md)"), 'L-09.level = "note"', "MID note"),
        (COLON, 'L-01.severity = "HIGH"', "HIGH error"),
        (COLON | CLAUDE, 'L-01.severity = "HIGH"', "HIGH error"),
        (body("`sort references/a.md`"), 'L-11.severity = "HIGH"', "MID note"),
    ],
)
def test_the_configuration_sets_the_level_of_all_but_a_guess(repo, edits, setting, expected):
    [finding] = repo.write(edits | {"auditor.toml": f"rules.{setting}\n"}).check()["findings"]
    assert f"{finding['severity']} {finding['level']}" == expected


def test_an_unknown_level_is_refused(repo):
    assert "is not one of error" in repo.write({"auditor.toml": 'rules.I-06.level = "loud"\n'}).refuses("check")


@pytest.mark.parametrize(
    ("line", "level"), [("", "warning"), ('level = "note"', "note"), ('error_when = "true"', "error")]
)
def test_a_users_rule_has_a_level(repo, line, level):
    rule = 'id = "X"\ntitle = "A"\nseverity = "MID"\neach = "skills"\nwhen = "true"\n'
    rule += f'observed = "a"\nexpected = "b"\n{line}'
    audit = repo.write({"auditor.toml": 'rule_dirs = ["own"]\n', "own/x.toml": rule}).check()
    assert {finding["level"] for finding in audit["findings"]} == {level}


def test_one_cause_in_many_skills_is_shown_once(repo):
    repo.write({f"skills/s{n}/SKILL.md": skill_text(f"s{n}", body="[a](resources/plan.md)") for n in range(3)})
    shown = repo.run("check").stdout
    assert shown.count("error L-09") == 1 and "3 places in all" in shown


def test_a_finding_has_columns_and_a_line_format(repo):
    done = repo.write(body("é [`references/a.md`](references/a.md)")).run("check", "--format", "line")
    assert (
        done.stdout.startswith(f"{os.path.normpath(ENTRY)}:5:23: error L-09 Link in SKILL.md")
        and done.stdout.count("\n") == 1
    )
    assert [(f["column"], f["end_column"]) for f in repo.check()["findings"]] == [(23, 38)]


def test_facts_that_lack_tables_give_a_partial_verdict(repo):
    facts = json.loads(repo.run("collect").stdout)
    (repo.out / "facts.json").write_text(json.dumps({key: facts[key] for key in facts if key != "fences"}))
    assert (
        "partial: the facts lack the tables of 1 rule"
        in repo.run("judge", "--facts", repo.out / "facts.json", "-q").stdout
    )


def test_only_the_tables_of_the_selected_rules_are_gathered_unless_facts_are_kept(repo, monkeypatch):
    repo.write({GO: "import lxml\n"}).run("check", "--select", "L-01", "--out", repo.out / "facts.json")
    assert [row["module"] for row in json.loads((repo.out / "facts.json").read_text())["imports"]] == ["lxml"]
    parsed = []
    monkeypatch.setattr("auditor.collect.scripts.imports.read_imports", lambda source: parsed.append(source) or [])
    assert (repo.check("--select", "L-01")["exit"], parsed) == (0, [])
    assert repo.check("--select", "L-14")["exit"] == 0 and b"import lxml\n" in parsed


def test_what_the_house_asks_for_counts_in_a_spare_skill_too(repo):
    audit = repo.write(CLAUDE | {"trials/alpha2/SKILL.md": skill_text("alpha2", "a" * 1024)}).audit("--select", "C-05")
    assert [finding["severity"] for finding in audit["findings"]] == ["HIGH"]


@pytest.mark.parametrize(
    ("edits", "verdict"),
    [
        ({}, "FAIL: house rules: 1 HIGH in 2 skills"),
        (COLON, "FAIL: house rules: 1 HIGH in 2 skills; 1 warning"),
        ({ENTRY: DEAD}, "FAIL: 1 error in 2 skills; house rules: 1 HIGH"),
    ],
)
def test_the_verdict_starts_with_what_fails_the_run(repo, edits, verdict):
    done = repo.write(edits | {"skills/beta/tests": None}).run("audit", "--select", "C-01,L", "--quiet")
    assert done.stdout.startswith(verdict)
