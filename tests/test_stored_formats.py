"""What a release wrote keeps opening. Each folder of stored/ is one version's output for the sample: never edit one."""

import json
import shutil

import pytest
from repositories import PROJECT, Link, skill_text

from auditor.migrate import tables

# What a team wrote for 0.3.0, with that release's findings on the sample, and every field that it documented.
TEAM = PROJECT / "tests/stored/3/team"


def copy_the_stored_sample(project):
    """The stored files were made from the sample without its install commands."""
    shutil.copytree(PROJECT / "tests/sample", project.root, dirs_exist_ok=True)
    project.write({"README.md": (project / "README.md").read_text("utf-8").partition("\n## Install")[0]})


@pytest.mark.parametrize("stored", sorted((PROJECT / "tests/stored").iterdir()), ids=lambda folder: folder.name)
def test_stored_files_open_whole(project, stored):
    copy_the_stored_sample(project)
    assert "1 dismissed" in project.run("baseline", "adjudicate", stored / "report.md").stdout
    project.write({"baseline/baseline.json": (stored / "baseline.json").read_bytes()})
    then = json.loads((stored / "findings.json").read_text("utf-8"))["findings"]
    for now in (project.json("judge", "--facts", stored / "facts.json", "--repo-root", "."), project.audit()):
        assert [(f["fingerprint"], f["status"]) for f in now["findings"]] == [
            (f["fingerprint"], f["status"]) for f in then
        ]
    assert project.json("diff", stored / "findings.json")["changes"] == []


def with_rules(project, rules):
    files = {f"own/{number}.toml": f'id = "X-{number}"\n{text}' for number, text in enumerate(rules)}
    return project.write({"auditor.toml": 'rule_dirs = ["own"]', **files})


def old_rule(each, when, observed="it"):
    keys = {"title": "Ours", "severity": "HIGH", "each": each, "when": when, "observed": observed, "expected": "no"}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def test_a_team_s_rules_and_configuration_give_the_same_findings(project):
    copy_the_stored_sample(project)
    shutil.copytree(TEAM, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json"))
    then, now = json.loads((TEAM / "findings.json").read_text("utf-8")), project.audit("--no-gates")
    keys = ("criterion", "fingerprint", "about", "level", "severity", "house", "line", "observed")
    assert [[f[key] for key in keys] for f in now["findings"]] == [[f[key] for key in keys] for f in then["findings"]]


def test_a_stored_rule_may_name_any_field_that_was_documented(project):
    fields = json.loads((TEAM / "fields.json").read_text("utf-8"))
    rules = [
        old_rule(table, " and ".join(f"{name} == {name}" for name in some), " ".join(f"{{{name}}}" for name in some))
        for table, names in fields.items()
        for some in (names[start : start + 10] for start in range(0, len(names), 10))
    ]
    assert with_rules(project, rules).run("rules").stderr == ""


@pytest.mark.parametrize(
    ("when", "names"), [("spare", ["draft"]), ("not spare", ["alpha", "beta"]), ("group_offered", ["beta"])]
)
def test_a_stored_rule_still_knows_how_a_skill_is_installed(project, when, names):
    folders = {"alpha": "skills/alpha", "beta": "skills/more/beta", "draft": "ideas/draft"}
    project.write({f"{folder}/SKILL.md": skill_text(name) for name, folder in folders.items()})
    project.write({".claude-plugin/plugin.json": '{"name": "kit"}', ".claude/skills": Link("../skills/more")})
    found = with_rules(project, [old_rule("skills", when)]).check("--select", "X")["findings"]
    assert [finding["skill"] for finding in found] == names


def test_a_stored_rule_yields_only_on_the_same_row(project):
    project.write({"skills/alpha/SKILL.md": skill_text(body="Read [it](gone.md).")})
    rule = old_rule("skills", "true") + 'yields_to = ["L-09"]'
    found = with_rules(project, [rule]).check("--select", "X,L-09")["findings"]
    assert [finding["criterion"] for finding in found] == ["L-09", "X-0"]


def test_a_field_is_rewritten_only_for_the_table_that_lost_it(repo, monkeypatch):
    monkeypatch.setitem(tables.RENAMED_FIELDS, "prompts.size", "lines")
    monkeypatch.setitem(tables.REMOVED_FIELDS, "prompts.kind", "'prompt'")
    rule = old_rule(["prompts", "files"], "size > 0 and path != 'size' and endswith(path, ['S.md', 'e.md'])", "{kind}")
    found = with_rules(repo, [rule]).check("--select", "X", "skills/alpha", "AGENTS.md")["findings"]
    assert {finding["path"]: finding["observed"] == "prompt" for finding in found} == {
        "AGENTS.md": True,
        "skills/alpha/references/guide.md": False,
        "skills/alpha/templates/page.md": False,
    }


def test_a_stored_rule_on_a_removed_table_says_that_it_cannot_fire(repo, monkeypatch):
    monkeypatch.setattr("auditor.migrate.rule_fields.REMOVED_TABLES", {"ledgers"})
    [rule] = with_rules(repo, [old_rule("ledgers", "true")]).check("--select", "X")["rules"]
    assert (rule["state"], rule["never_fires"]) == ("not_executed", True)
