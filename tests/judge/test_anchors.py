import json

import pytest
from repositories import ENTRY, LONG, Link, body, complete_skill, skill_text


@pytest.fixture
def judge(repo):
    """Collects now; judges, after the test has made the facts stale, and expects no output at all."""
    repo.write({**body("\n\n[a](gone.md)"), LONG: "x\n" * 1001})
    facts = repo.out / "facts.json"
    assert repo.run("collect", "--out", facts).returncode == 0

    def refuses(change=str):
        facts.write_text(change(facts.read_text("utf-8")), "utf-8")
        error = repo.refuses("judge", "--facts", facts, "--json", repo.out / "f.json", "--report", repo.out / "r.md")
        assert list(repo.out.iterdir()) == [facts]
        return error

    return refuses


def test_every_bad_anchor_is_named(repo, judge):
    repo.write({LONG: None, ENTRY: skill_text()})
    error = judge()
    assert "[SKILL:alpha/references/long.md] does not resolve" in error
    assert "[SKILL:alpha/SKILL.md:7] does not resolve" in error and "has 5 lines" in error


@pytest.mark.parametrize(
    "path",
    [
        "skills/beta/../alpha/references/long.md",
        "../repo/" + LONG,
        LONG.replace("long", "LONG"),
        "/etc/passwd",
        "",
        "up/repo/" + LONG,
    ],
)
def test_an_invented_path(repo, judge, path):
    repo.write({"up": Link("..")})
    assert "does not resolve" in judge(lambda text: text.replace(LONG, path))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda text: text[:-200], "truncated"),
        (lambda text: text.replace('"lines": 1001', '"lines": "many"'), ".lines"),
        (lambda text: text.replace('"lines": 1001', '"lins": 1001'), "lins"),
        (lambda text: json.dumps({key: value for key, value in json.loads(text).items() if key != "skills"}), "skills"),
        (lambda text: json.dumps(json.loads(text) | {"schema_version": 7, "x": 1}), "schema_version 7"),
        (lambda text: "[]", "object"),
    ],
)
def test_damaged_facts(judge, change, named):
    assert named in judge(change)


@pytest.mark.parametrize(
    ("clause", "resolves"), [("§3-Code hygiene", True), ("§4-Code hygiene", False), ("§3-Hidden", False), ("3", False)]
)
def test_a_clause(repo, clause, resolves):
    prompt = repo.read("AGENTS.md") + "\n```\n### Hidden\n```\n\n## 4. Other\n"
    repo.write({"auditor.toml": f'[rules.C-06]\nclause = "{clause}"\n', LONG: "x\n" * 1001, "AGENTS.md": prompt})
    if resolves:
        assert repo.audit()["findings"][0]["rule"] == f"[RULE:{clause}]"
    else:
        assert f"[RULE:{clause}] does not resolve" in repo.refuses("audit")


def test_a_root_skill_goes_by_its_frontmatter_name(project):
    project.write({"SKILL.md": skill_text("whole"), **complete_skill("skills/part"), "tests/x/SKILL.md": ""})
    audit = project.audit("--select", "C-02,L-05")
    assert audit["skills"] == [".", "skills/part"]
    assert [(f["skill"], f["anchor"]) for f in audit["findings"]] == [("whole", "[REPO:SKILL.md]")]


def test_the_judge_can_be_pointed_at_a_moved_repository(repo, project):
    facts = repo.write({LONG: "x\n" * 1001}).run("collect").stdout
    repo.root.rename(project / "moved")
    done = project.run("judge", "--facts", "-", "--repo-root", "moved", input=facts)
    assert done.returncode == 0 and f"moved/{LONG}" in done.stdout.replace("\\", "/")
