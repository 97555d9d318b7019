import pytest
from repositories import BASELINE_FILE, LONG, body, gate

MARCH_FIRST = 1803859200  # 2027-03-01


@pytest.fixture
def answer(repo):
    """F-01 is a broken link, and F-02 a long file."""
    repo.write({**body("[a](gone.md)"), LONG: "x\n" * 1100})

    def write(text, encoding="utf-8"):
        report = repo.run("audit", "--gates", "--report", "-").stdout
        (repo.out / "r.md").write_bytes((report + text).replace("\n", "\r\n").encode(encoding))
        return "baseline", "adjudicate", repo.out / "r.md"

    return write


def statuses(repo, env=None):
    return {f["criterion"]: f["status"] for f in repo.audit(env=env)["findings"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_answers_as_people_write_them(repo, answer, encoding):
    done = repo.run(
        *answer("\nWe met.\n\n* **f-01** Dismiss: built later, café\nF-02 is odd.\n1. F-02 UPHOLD\n", encoding)
    )
    assert "1 dismissed, 1 upheld" in done.stdout
    audit = repo.audit()
    assert [(f["status"], f["dismissal"]) for f in audit["findings"]] == [
        ("dismissed", {"reason": "built later, café", "until": None}),
        ("new", None),
    ]
    assert audit["exit"] == 0


def test_renumbering_does_no_harm(repo, answer):
    command = answer("F-02 dismiss: a table\n")
    repo.write({"skills/alpha/tests": None}).run(*command)
    assert statuses(repo) == {"C-01": "new", "L-09": "new", "C-06": "dismissed"}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("F-01 dismiss", "needs a reason"),
        ("F-01 dismiss:  ", "needs a reason"),
        ("F-09 uphold", "no finding F-09"),
        ("F-01 dismis: x", "write one"),
        ("F-01 dismiss until soon: x", "not a date"),
        ("F-02 uphold", "earlier line"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_recorded(repo, answer, line, named):
    command = answer(f"F-02 dismiss: fine\n{line}\n")
    number = command[2].read_bytes().count(b"\n")
    error = repo.refuses(*command)
    assert f"r.md:{number}:" in error and named in error and not (repo / BASELINE_FILE).exists()


def test_a_blocker_cannot_be_dismissed(repo, answer):
    repo.write({"auditor.toml": gate("exit(1)")})
    assert "BLOCKER cannot be dismissed" in repo.refuses(*answer("F-01 dismiss: flaky\n"))


def test_an_unanswered_report_records_nothing(repo, answer):
    assert repo.run(*answer("")).returncode == 0 and not (repo / BASELINE_FILE).exists()


def test_a_dismissal_lapses_after_its_day(repo, answer):
    repo.run(*answer("F-01 dismiss until 2027-03-01: soon\n"))
    assert [statuses(repo, {"SOURCE_DATE_EPOCH": str(MARCH_FIRST + s)})["L-09"] for s in (86399, 86400)] == [
        "dismissed",
        "new",
    ]


def test_a_dismissal_lapses_when_it_gets_worse_and_update_does_not_revive_it(repo, answer):
    repo.run(*answer("F-01 dismiss: a\nF-02 dismiss: b\n"))
    assert statuses(repo.write({LONG: "x\n" * 1101}))["C-06"] == "worse"
    repo.run("baseline", "update")
    assert statuses(repo) == {"L-09": "dismissed", "C-06": "known"}


def test_upholding_takes_a_dismissal_back(repo, answer):
    repo.run(*answer("F-01 dismiss: a\n"))
    repo.run(*answer("F-01 uphold\n"))
    assert statuses(repo)["L-09"] == "new"


@pytest.mark.parametrize("command", ["update --skills beta", "prune --skills beta", "update --select C-01"])
def test_a_dismissal_survives_a_rename_that_was_not_looked_at(repo, answer, command):
    repo.run(*answer("[F-01] (L-09) dismiss (until 2999-01-01): a\n"))
    repo.run("baseline", "update")
    (repo / "skills/alpha").rename(repo / "skills/omega")
    assert "fixed" not in {change["change"] for change in repo.json("diff", *command.split()[1:])["changes"]}
    repo.run("baseline", *command.split())
    repo.run("baseline", "update")
    assert statuses(repo)["L-09"] == "dismissed"


def test_a_dismissal_does_not_hold_for_what_is_now_a_blocker(repo, answer):
    repo.run(*answer("F-01 dismiss: a\n"))
    stored = repo.read(BASELINE_FILE).replace('"HIGH"', '"BLOCKER"')
    repo.write({BASELINE_FILE: stored, "auditor.toml": '[rules.L-09]\nseverity = "BLOCKER"\n'})
    assert statuses(repo)["L-09"] == "new"


def test_only_an_upheld_finding_is_marked_so(repo, answer):
    repo.run(*answer("F-01 dismiss: a\nF-02 uphold\n"))
    assert [finding.get("upheld", False) for finding in repo.audit()["findings"]] == [False, True]
