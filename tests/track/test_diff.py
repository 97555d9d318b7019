import pytest
from hypothesis import given
from hypothesis import strategies as st
from repositories import ENTRY, LONG, body, complete_skill, described, gate

from auditor.model.baseline import Baseline, Entry
from auditor.model.findings import fingerprint
from auditor.track.diff import compare
from auditor.track.sides import baseline_side


def changes(diff):
    return [(change["change"], change["criterion"], change["path"]) for change in diff["changes"]]


@pytest.fixture
def repo(repo):
    return repo.commit({**body("[a](gone.md)"), LONG: "x\n" * 1100, "skills/beta/old.md": "y\n" * 1100}, "first")


def test_every_kind_of_side_gives_the_same_changes(repo):
    repo.run("baseline", "update")
    repo.run("audit", "--json", repo.out / "old.json")
    edits = {**described("a" * 600), LONG: "x\n" * 1050, "skills/beta/old.md": None, "skills/beta/new.md": "y\n" * 1100}
    repo.commit({**edits, **complete_skill("skills/gamma")}).run("audit", "--json", repo.out / "new.json")
    expected = [
        ("new", "C-07", "README.md"),
        ("new", "C-04", ENTRY),
        ("moved", "C-06", "skills/beta/new.md"),
        ("better", "C-06", LONG),
        ("fixed", "L-09", ENTRY),
    ]
    for sides in (
        [],
        ["HEAD~1"],
        ["HEAD~1", "HEAD"],
        [repo.out / "old.json", repo.out / "new.json"],
        ["baseline/baseline.json", "main"],
    ):
        diff = repo.json("diff", *sides)
        assert (changes(diff), diff["exit"], diff["skills_added"]) == (expected, 1, ["skills/gamma"])


def test_the_report_and_terminal_show_the_sizes(repo):
    done = repo.write({"AGENTS.md": repo.read("AGENTS.md") + "More.\n", "skills/beta": None, "README.md": None}).run(
        "diff", "HEAD", "--report", "-"
    )
    assert done.returncode == 0 and done.stdout.endswith("\n## Human Adjudication\n")
    assert "Skills removed: skills/beta" in done.stdout
    assert done.stderr.startswith("removed skill beta: deleted\n")
    for text in (done.stdout, done.stderr):
        assert "51 → 57 bytes (+6)" in text
        assert "41 → 19 characters (-22)" in text


@pytest.mark.parametrize(
    ("edits", "flags"),
    [
        ({}, ["--skills", "beta"]),
        ({}, ["--ignore", "L-09,C-06"]),
        ({"auditor.toml": 'exclude = ["skills/alpha"]'}, []),
        ({ENTRY: "x" * (17 << 20), LONG: "x" * (17 << 20)}, []),
    ],
)
def test_what_was_not_looked_at_is_unchecked(repo, edits, flags):
    repo.run("baseline", "update")
    found = changes(repo.write(edits).json("diff", *flags))
    assert [(kind, path) for kind, _, path in found if "alpha" in path] == [("unchecked", ENTRY), ("unchecked", LONG)]


def test_an_index_that_is_no_longer_detected_fixes_nothing(repo):
    repo.commit({"README.md": "skills/alpha\n"}).write({"README.md": "Nothing.\n"})
    assert changes(repo.json("diff", "HEAD")) == [("unchecked", "C-07", "README.md")]


def test_both_revisions_are_judged_by_todays_rules_and_no_gate_runs(repo):
    repo.commit({"auditor.toml": gate("open('ran', 'w')") + "[rules.C-06]\nlimit = 5000\n"})
    before = repo.snapshot()
    assert changes(repo.json("diff", "HEAD~1", "HEAD")) == changes(repo.json("diff", "HEAD~1")) == []
    assert repo.snapshot() == before


def test_a_repository_below_the_git_root(project):
    project.commit({f"sub/{path}": text for path, text in complete_skill("skills/alpha").items()}).write(
        {"sub/skills/alpha/tests": None}
    )
    assert changes(project.json("diff", "HEAD", "--repo-root", "sub")) == [("new", "C-01", ENTRY)]
    assert project.audit("sub", "--since", "HEAD")["skills"] == ["skills/alpha"]


@pytest.mark.parametrize(
    ("sides", "named"),
    [
        ([], "baseline update"),
        (["nope"], "not a revision"),
        (["gone.json"], "no such file"),
        (["README.md"], "malformed JSON"),
    ],
)
def test_a_bad_side(repo, sides, named):
    assert named in repo.refuses("diff", *sides)


def side(entries):
    found = [
        Entry(
            path=path,
            criterion=rule,
            severity="HIGH",
            measure=measure,
            sketch=sketch,
            fingerprint=fingerprint(rule, path, "", 1),
        )
        for (path, rule), (measure, sketch) in entries.items()
    ]
    return baseline_side(Baseline(known_findings=found, audited_rules=["A", "B"]))


SIDES = st.dictionaries(
    st.tuples(st.sampled_from("abcd"), st.sampled_from("AB")), st.tuples(st.integers(1, 2), st.just(""))
).map(side)


@given(SIDES, SIDES)
def test_a_side_equals_itself_and_swapping_mirrors(one, other):
    mirror = {"new": "fixed", "fixed": "new", "worse": "better", "better": "worse"}
    assert compare(one, one).changes == []
    there, back = compare(one, other).changes, compare(other, one).changes
    assert {(mirror[c.change], c.fingerprint) for c in there} == {(c.change, c.fingerprint) for c in back}


def test_an_incomplete_side_does_not_read_as_clean(repo):
    done = repo.write({"skills/beta/SKILL.md": "x" * (17 << 20)}).run("diff", "HEAD", "--report", "-")
    assert "**INCOMPLETE**" in done.stdout and "Not checked: gates; skills/beta/SKILL.md" in done.stdout
    assert "19 → 19 characters" in done.stdout
