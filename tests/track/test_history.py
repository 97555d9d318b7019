import json
from xml.etree import ElementTree

from repositories import GUIDE, LONG, Link, body, complete_skill, marketplace, skill_text


def test_figures_and_each_rules_record(repo):
    repo.commit({**body("[a](gone.md)"), LONG: "x\n" * 1100}).commit(body("Mended."), "<script> & more")
    repo.commit(complete_skill("skills/gamma")).commit({"README.md": None})
    history = repo.json("history", "--svg", repo.out / "h.svg")
    assert [(each["skills"], each["findings"]["HIGH"]) for each in history["points"]] == [
        (2, 1),
        (2, 0),
        (3, 1),
        (3, 0),
    ]
    records = {rule["id"]: (rule["fired"], rule["fixed"], rule["standing"]) for rule in history["rules"]}
    assert (records["L-09"], records["C-06"], records["C-01"]) == ((1, 1, 0), (1, 0, 1), (0, 0, 0))
    chart = ElementTree.parse(repo.out / "h.svg")
    assert len(chart.findall(".//{*}polyline")) == 8 and not chart.findall(".//{*}script")
    sampled = json.loads(repo.run("history", "--points", "2", "--json", "-").stdout)["points"]
    assert sampled == [history["points"][0], history["points"][-1]]
    assert "Never fired: C-01" in repo.run("history", "HEAD~2..HEAD").stdout


def test_a_step_is_traced_to_a_commit_between_the_points(repo):
    repo.commit().commit({GUIDE: "# Guide\n" + "x" * 5000}, "Paste the manual")
    manual = repo.git("rev-parse", "HEAD")
    repo.commit({"AGENTS.md": ""}, "Empty the prompt").commit(
        {"skills/beta/a.png": b"\0" * 9000, "skills/beta/a.md": "a"}
    )
    history = repo.json("history", "--points", "2")
    assert [(each["measure"], each["change"], each["subject"], each["path"]) for each in history["steps"]] == [
        ("always_chars", -51, "Empty the prompt", "AGENTS.md"),
        ("skill_chars", 5001, "Paste the manual", "skills/alpha"),
    ]
    assert [point["always_chars"] for point in history["points"]] == [51, 0]
    assert f"skills +5,001 over 3 commits, led by {manual[:8]}" in repo.run("history", "--points", "2").stdout


def test_a_file_that_cannot_be_read_is_named(repo):
    repo.commit().commit({LONG: "x" * (17 << 20)})
    assert [list(point["unread"]) for point in repo.json("history")["points"]] == [[], [LONG]]
    assert f"  {LONG}: " in repo.run("history").stdout


# None of these edits is in alpha, and each changes what is said of it.
ELSEWHERE = [
    {"shared/notes.md": "Notes.\n"},
    {"shared/notes.md": "version https://git-lfs.github.com/spec/v1\n", **marketplace({"source": "./"})},
    {"shared/notes.md": None, "shared/Notes.md": "Notes.\n"},
    {"skills/beta/SKILL.md": None},
    {"skills/beta/SKILL.md": skill_text("alpha")},
    {"skills/beta/scripts/helper.py": ""},
    {".claude/skills/alpha": Link("../../skills/alpha")},
    {".claude-plugin": None},
    {"shared": None},
]


def test_what_is_remembered_from_one_commit_does_not_go_stale(repo):
    page = "Read [a](../../shared/notes.md), [b](../beta/SKILL.md) and run `python ../beta/scripts/helper.py`.\n"
    expected = []
    for edits in ({"skills/alpha/references/a.md": "A.\n", **body(page)}, *ELSEWHERE):
        severities = [each["severity"] for each in repo.commit(edits).audit()["findings"]]
        expected.append({name: severities.count(name) for name in ("BLOCKER", "HIGH", "MID")})
    assert [point["findings"] for point in repo.json("history", "--jobs", "1")["points"]] == expected
    assert len(set(map(str, expected))) > 3


def test_the_history_of_one_skill(repo):
    repo.commit().commit({"skills/gamma/SKILL.md": skill_text("gamma"), LONG: "x" * 900})
    repo.commit({"skills/gamma/notes.md": "x" * 500})
    points = repo.json("history", "--skills", "gamma")["points"]
    assert [(point["skills"], point["other_chars"]) for point in points] == [(0, 0), (1, 0), (1, 500)]
    assert "a skill called 'delta'" in repo.refuses("history", "--skills", "delta")


def test_several_collectors_give_what_one_does(repo):
    for number in range(17):
        repo.commit({f"skills/beta/{number % 3}.md": f"[a](gone{number}.md)\n" * number})
    several, one = (repo.json("history", "--jobs", jobs, env={}) for jobs in (2, 1))
    assert several == one and [point["findings"]["MID"] for point in one["points"]][-2:] == [42, 45]


def test_a_points_totals(project):
    entry = skill_text("one", "Seven c")
    project.commit(
        {"AGENTS.md": "é\n", "skills/one/SKILL.md": entry, "skills/two/SKILL.md": "", "skills/one/a.md": "abc"}
    )
    [point] = project.json("history")["points"]
    names = (
        "root_prompt_lines",
        "root_prompt_bytes",
        "always_chars",
        "description_chars",
        "entry_chars",
        "other_chars",
    )
    assert [point[name] for name in names] == [1, 3, 2, 7, len(entry), 3]
