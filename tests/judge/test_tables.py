"""Users' rules on the neutral tables, and what a rule says when it cannot see."""

import json

import pytest
from repositories import ENTRY, GO, GUIDE, body, described, places, states

from auditor.judge.conditions import Scope, UnknownError
from auditor.model.tables.skills import Skill

BETA = "skills/beta/SKILL.md"


def rule(each, when, more=""):
    text = f'id = "X-01"\ntitle = "Ours"\nseverity = "MID"\nobserved = "it"\nexpected = "not"\neach = "{each}"\n'
    return {"auditor.toml": 'rule_dirs = ["own"]\n', "own/X-01.toml": f"{text}when = {json.dumps(when)}\n{more}"}


@pytest.mark.parametrize(
    ("each", "when", "edits", "expected"),
    [
        ("skills", "'license' not in keys", described("Sorts.", "license: MIT\n"), [BETA]),
        ("skills", "'Use' in headings", {**body("## Use"), BETA: body("```\n## Use\n```")[ENTRY]}, [ENTRY]),
        (
            "values",
            "key == 'metadata.tags' and value == 'b'",
            described("S.", "metadata:\n  tags:\n  - a\n  - b\n"),
            [f"{ENTRY}:7"],
        ),
        (
            "links",
            "startswith(lower(written), 'http:')",
            body("[a](https://a.example)\n[b](HTTP://b.example)"),
            [f"{ENTRY}:6"],
        ),
        ("links", "exists and leads == 'own'", body("[a](references/guide.md)"), [f"{ENTRY}:5"]),
        ("lines", "matches(text, '^FIXME') and not in_code", {GUIDE: "```\nFIXME\n```\nFIXME\n"}, [f"{GUIDE}:4"]),
        (
            "files",
            "size > 999 and endswith(path, ['.png', '.gif'])",
            {"skills/alpha/a.png": b"\0" * 1000},
            ["skills/alpha/a.png"],
        ),
        ("modules", "package == 'pickle'", {GO: "import os\nimport pickle\n"}, [f"{GO}:2"]),
        (
            "references",
            "illustrative and set_aside == 'argument' and cue == ''",
            body("Run `python scripts/go.py --into references/a.md`."),
            [f"{ENTRY}:5"],
        ),
    ],
)
def test_a_rule_sees_healthy_rows_in_audit_and_in_collect_then_judge(repo, each, when, edits, expected):
    audit = repo.write(rule(each, when) | edits).audit("--select", "X")
    assert places(audit) == [f"X-01 {place}" for place in expected]
    repo.run("collect", "--out", repo.out / "facts.json")
    assert repo.json("judge", "--facts", repo.out / "facts.json", "--select", "X")["findings"] == audit["findings"]


def test_a_table_that_the_facts_lack_is_no_pass(repo):
    repo.run("collect", "--out", repo.out / "facts.json")
    assert "lines" not in json.loads((repo.out / "facts.json").read_text())
    audit = repo.write(rule("lines", "'TODO' in text")).json("judge", "--facts", repo.out / "facts.json")
    assert states(audit)["X-01"] == "not_executed"


@pytest.mark.parametrize(
    ("each", "when", "hint"),
    [
        ("keys", "key == 'license' and type == 'absent'", "not in keys"),
        ("imports", "module == 'pickle'", "use the table modules"),
        ("references", "startswith(written, 'http:')", "use the table links"),
    ],
)
def test_a_rule_that_can_never_fire_loads_and_says_so(repo, each, when, hint):
    [state] = repo.write(rule(each, when)).audit("--select", "X")["rules"]
    assert state["state"] == "not_executed" and hint in state["reason"]
    assert repo.run("rules", "test", "--select", "X").returncode == 1


def test_once_per_skill_counts_after_exclude(repo):
    repo.write({**rule("lines", "text == 'TODO'", 'once_per = "skill"\n'), **body("TODO\nTODO"), GUIDE: "TODO\n"})
    assert places(repo.audit("--select", "X")) == [f"X-01 {ENTRY}:5"]
    repo.write({"skills/alpha/a.md": "TODO\n", **body("Fine.")})
    repo.write({"auditor.toml": 'rule_dirs = ["own"]\n[rules.X-01]\nexclude = ["a.md"]\n'})
    assert places(repo.audit("--select", "X")) == [f"X-01 {GUIDE}:1"]


@pytest.mark.parametrize(
    ("when", "named"),
    [
        ("matches(name, '(')", "matches"),
        ("startswith(description_chars, 'a')", "text"),
        ("lower(name, name) == ''", "lower"),
    ],
)
def test_functions_are_checked_at_load(repo, when, named):
    assert named in repo.write(rule("skills", when)).refuses("audit")


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("description_chars > 5 and scaffold", False),
        ("scaffold and description_chars > 5", False),
        ("description_chars > 5 or not scaffold", True),
        ("not scaffold or description_chars > 5", True),
        ("description_chars > 5 and not scaffold", None),
        ("scaffold or description_chars > 5", None),
        ("description_chars > 5 or scaffold", None),
        ("not description_chars > 5", None),
    ],
)
def test_an_unknown_value_matters_only_where_it_decides(condition, value):
    required = Skill.__struct_fields__
    row = Skill(**dict.fromkeys(required) | {"scaffold": False})
    closure = Scope("skills", {}, {}).expression(condition, "boolean")
    if value is None:
        with pytest.raises(UnknownError):
            closure(row)
    else:
        assert closure(row) is value
