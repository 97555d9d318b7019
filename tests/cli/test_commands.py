import re

import pytest
from repositories import ENTRY, body, described, marketplace, places

import auditor
from auditor.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(project, command):
    done = project.run(command, "--help")
    assert done.returncode == 0 and f"examples:\n  auditor {command}" in done.stdout
    assert re.search(f"\n  {command} ", project.run("--help").stdout)


def test_help_leads_with_the_three_jobs_and_ends_with_the_companions(project):
    shown = project.run("--help").stdout
    marks = ["mend my repository:", "review a change", "see what I have installed:", "  collect ", "  compose "]
    assert sorted(marks, key=shown.index) == marks


@pytest.mark.parametrize(
    ("command", "flag", "is_rare"),
    [
        ("check", "--no-gates", True),
        ("check", "--phase", True),
        ("check", "--since", False),
        ("audit", "--no-gates", False),
        ("compose", "--phase", False),
    ],
)
def test_rare_flags_come_last(project, command, flag, is_rare):
    usual, rare = project.run(command, "--help").stdout.split("\nrarely needed:")
    assert f"\n  {flag} " in (rare if is_rare else usual)


def test_explain_gives_the_levels_that_a_rule_can_have(project):
    assert "Level\n  error, warning or note\n" in project.run("explain", "L-09").stdout
    project.write({"auditor.toml": '[rules.L-09]\nlevel = "warning"\n'})
    assert "Level\n  warning or note\n" in project.run("explain", "L-09").stdout


def test_version(project):
    assert project.run("--version").stdout == f"auditor {auditor.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("audti", "did you mean 'audit'"),
        ("audit --nope", "--nope"),
        ("audit gone", "not a folder"),
        ("audit docs", "no skills found"),
        ("audit --skills alpah", "'alpah'; did you mean 'alpha'"),
        ("audit --skills ,", "at least one"),
        ("audit --skills alpha --since HEAD", "not allowed"),
        ("audit --since HEAD", "not a git repository"),
        ("audit --select Q", "'Q'"),
        ("audit --jobs 0", "--jobs"),
        ("audit --phase after_plan", "go together"),
        ("audit --config gone.toml", "gone.toml"),
        ("check --hosts codx", "--hosts: no host 'codx'; did you mean 'codex'"),
        ("hosts --hosts vim", "use claude, codex"),
        ("hosts gone", "gone"),
        ("judge --facts gone.json", "gone.json"),
        ("explain L-99", "L-99"),
        ("baseline prune", "baseline update"),
        ("baseline adjudicate README.md", "Human Adjudication"),
        ("compose --phase plan", "after_plan"),
    ],
)
def test_bad_input_is_one_line(repo, arguments, named):
    error = repo.refuses(*arguments.split())
    assert named in error and error.count("\n") == 1


def test_explain_gives_the_rules_file(repo):
    shown = repo.write({"auditor.toml": "[rules.C-06]\nlimit = 7\n"}).run("explain", "c-06").stdout
    assert all(part in shown for part in ("Why", "Split it by topic", "Source", "limit = 7", "Does not fire: data"))


def test_reproduce_cannot_call_an_unread_file_mended(repo):
    assert repo.write(described("a" * 600)).run("reproduce", "C-04", ENTRY).returncode == 0
    assert "cannot tell" in repo.write({ENTRY: "---\nname: alpha\n"}).refuses("reproduce", "C-04", ENTRY)


def test_init_turns_off_only_unfollowed_house_rules(repo):
    broken = {"skills/alpha/tests": None, "skills/beta/tests": None, "skills/beta/scripts": None, "Makefile": "test:\n"}
    assert repo.write({**broken, **marketplace({"source": "./"})}).run("init").returncode == 0
    written = repo.read("auditor.toml")
    assert places(repo.audit()) == ["C-03 skills/beta/SKILL.md"] and '# run = ["make", "test"]' in written
    assert "never overwritten" in repo.refuses("init") and repo.read("auditor.toml") == written
    pinned = repo.write({"auditor.toml": re.sub(r"# (?=\[\[|\w+ = )", "", written)}).audit("--no-gates")
    assert [(each["kind"], each["detected"]) for each in pinned["surfaces"]] == [
        ("markdown", False),
        ("marketplace", False),
    ]


def test_the_python_api(repo):
    result = auditor.audit(repo.write(body("[a](gone.md)")).root, skills=["alpha"], select=["L"])
    assert isinstance(result, auditor.Audit) and result.exit_code == 1
    assert [(finding.criterion, finding.line) for finding in result.findings] == [("L-09", 5)]
    with pytest.raises(auditor.InputError, match="alpah"):
        auditor.audit(repo.root, skills=["alpah"])
