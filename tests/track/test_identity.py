"""An entry covers the defect that it was made for, wherever that moves, and no other."""

import json

import pytest
from repositories import BASELINE_FILE, ENTRY, GO, Executable, body, marketplace, skill_text

RUN = "skills/alpha/scripts/run.sh"


def statuses(repo, *flags):
    return [(finding["criterion"], finding["status"]) for finding in repo.check(*flags)["findings"]]


def accept(repo, how):
    if how == "update":
        return repo.run("baseline", "update")
    (repo.out / "r.md").write_text(repo.run("check", "--report", "-").stdout + "F-01 dismiss: fine\n", "utf-8")
    return repo.run("baseline", "adjudicate", repo.out / "r.md")


@pytest.mark.parametrize("how", ["update", "adjudicate"])
@pytest.mark.parametrize(
    ("rule", "first", "second"),
    [
        ("L-17", {**body("Run `./scripts/run.sh`."), RUN: "#!/bin/sh\n"}, {RUN: Executable("#!/bin/sh\r\n")}),
        ("L-05", {ENTRY: skill_text("other")}, {ENTRY: skill_text("Totally Invalid!!")}),
        ("L-14", {GO: "print 'a'\n"}, {GO: "print('a')\ndef f(:\n"}),
        (
            "L-18",
            marketplace({"source": "./"}, {"source": 1}),
            marketplace({"source": "./"}, {"name": "b", "source": 1}),
        ),
    ],
)
def test_another_defect_at_the_same_place_is_new(repo, how, rule, first, second):
    accept(repo.write(first), how)
    assert statuses(repo, "--select", rule) == [(rule, "known" if how == "update" else "dismissed")]
    assert statuses(repo.write(second), "--select", rule) == [(rule, "new")]


def test_diff_and_update_tell_the_two_defects_apart(repo):
    repo.write({GO: "print 'a'\n"}).run("baseline", "update")
    assert [each["change"] for each in repo.write({GO: "def f(:\n"}).json("diff")["changes"]] == ["new", "fixed"]
    assert "1 known finding (1 added, 1 dropped)" in repo.run("baseline", "update").stdout


@pytest.mark.parametrize("action", ["update", "prune"])
def test_an_entry_that_does_not_say_what_it_was_about_matches_and_then_learns(repo, action):
    accept(repo.write({GO: "print 'a'\n"}), "adjudicate")
    repo.run("baseline", "update")
    stored = json.loads(repo.read(BASELINE_FILE))
    del stored["known_findings"][0]["about"], stored["adjudications"][0]["about"]
    assert statuses(repo.write({BASELINE_FILE: json.dumps(stored)})) == [("L-14", "dismissed")]
    assert "(0 added, 0 dropped)" in repo.run("baseline", action).stdout
    assert statuses(repo.write({GO: "def f(:\n"})) == [("L-14", "new")]


def steps(numbers):
    """A skill with a dead link. Its description and link are two of its lines."""
    return skill_text("setup", body="\n".join(["[a](gone.md)", *(f"step {number}" for number in numbers)]))


@pytest.mark.parametrize("folder", ["p2/skills/setup", "p1/skills/install"])
@pytest.mark.parametrize(("shared", "status"), [(6, "known"), (3, "known"), (2, "new"), (0, "new")])
def test_a_move_keeps_more_than_half_of_the_text(project, folder, shared, status):
    project.write({"p1/skills/setup/SKILL.md": steps(range(6))}).run("baseline", "update")
    project.write({"p1": None, f"{folder}/SKILL.md": steps(range(6 - shared, 12 - shared))})
    assert statuses(project, "--select", "L-09") == [("L-09", status)]
    assert project.json("diff")["skills_moved"] == ({"p1/skills/setup": folder} if status == "known" else {})


def test_the_likest_skill_inherits_and_then_the_namesake(project):
    project.write({"p1/skills/setup/SKILL.md": steps(range(6))}).run("baseline", "update")
    project.write({"p1": None, "a/skills/setup/SKILL.md": steps(range(2, 8))})
    project.write({f"{folder}/SKILL.md": steps(range(1, 7)) for folder in ("b/skills/other", "c/skills/setup")})
    assert project.json("diff")["skills_moved"] == {"p1/skills/setup": "c/skills/setup"}


def test_a_skill_that_drifts_and_then_moves_is_still_known(project):
    for start in (0, 4):
        project.write({"p1/skills/setup/SKILL.md": steps(range(start, start + 6))}).run("baseline", "update")
    (project / "p1").rename(project / "p2")
    assert statuses(project, "--select", "L-09") == [("L-09", "known")]
