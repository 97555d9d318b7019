import re

import pytest
from repositories import Executable, Link

MANIFEST = "T_EVAL_CRITERIA_v1.md"
VERDICT = "T_EVAL_VERDICT_v1.md"


def row(verification="a.txt", expected="file exists", state="x", evidence="seen", note="", id="C-1"):
    return f"- [{state}] {id} | 1 | subject | {verification} | {expected} | EVIDENCE: {evidence} | NOTE: {note}\n"


@pytest.fixture
def judge(project):
    project.write({"a.txt": "one | two\r\nthree\n" + "a" * 60 + "!\n", "logs/run.log": "started\n"})

    def run(text, *flags):
        done = project.write({MANIFEST: text}).run("verdict", MANIFEST, *flags)
        written = project.read(VERDICT)
        overall, opposite = ("FAIL", "PASS") if done.returncode else ("PASS", "FAIL")
        assert f"OVERALL={overall}" in written and f"OVERALL: {overall}" in written
        assert (
            f"OVERALL={opposite}" not in written + done.stdout and f"OVERALL: {opposite}" not in written + done.stdout
        )
        assert done.returncode == ("FAIL_COUNT: 0" not in written or "OPEN_COUNT: 0" not in written)
        return written

    return run


@pytest.mark.parametrize(
    ("verification", "expected", "verdict"),
    [
        ("a.txt", "file exists", "PASS"),
        ("A.txt", "file exists", "FAIL"),
        ("a.txt", "dir exists", "FAIL"),
        ("C:\\My Files\\project\\logs\\", "dir exists", "PASS"),
        ("a.txt (the sample)", "file exists", "PASS"),
        ("grep `one | two$` a.txt", "match count == 1", "PASS"),
        ("grep `one\\|three` a.txt", "match count >= 3", "FAIL"),
        ("grep regex `^(one|three)` a.txt", "match count == 2", "PASS"),
        ("grep `error` gone.log", "0 matches", "FAIL"),
        ("grep `started` over **/*.log", "1 hit", "PASS"),
        ("grep `absent` over .", "0 matches", "PASS"),
        ("`grep -c 'e' a.txt`", "2", "PASS"),
        ("wc -l my file.md", "line count >= 0", "FAIL"),
        ("grep `[[:graph:][:digit:]]ne` a.txt", "0 matches", "FAIL"),
        ("logs/*.log", "dir exists", "FAIL"),
        ("wc -l a.txt", "line count >= 4", "FAIL"),
        ("log line containing `started`", "one line present", "PASS"),
        ("log line containing `finished`", "one line present", "FAIL"),
        ("a.txt row for `three`", "row present", "PASS"),
        ("grep regex `(` a.txt", "0 matches", "FAIL"),
        ("`touch ran`", "0", "PASS -- trusted, not re-run"),
        ("`grep -c x a.txt; touch ran`", "0", "PASS -- trusted, not re-run"),
        ("grep `x` after the heading", "one such line", "OPEN -- not re-run: it says where to look in prose"),
        ("grep `x` gone.md after the heading", "one such line", "FAIL"),
        ("../project/a.txt", "file exists", "OPEN -- not re-run: ../project/a.txt is outside"),
        ('grep "1.2.0" NEWS.md', "at least 1 match", "FAIL -- expected at least 1 match, but: NEWS.md not found"),
        ('grep "1.2.0" NEWS.md', "looks right", "FAIL"),
        ('grep "one" a.txt', "looks right", "OPEN -- not re-run: the expected result 'looks right' is not understood"),
        ('grep "one" a.txt', "At least one match.", "PASS"),
        ("grep \u201cone\u201d in a.txt", "1+ matches", "PASS"),
        ("Grep 'four' a.txt", "found", "FAIL"),
        ("grep four a.txt", "not found", "PASS"),
        ("`grep -q four a.txt`", "exit 0", "FAIL"),
        ("`! grep -q four a.txt`", "exit 0", "PASS"),
        ("`grep -q four a.txt`", "0", "OPEN"),
        ("grep -i `ONE` a.txt", "exactly one match", "PASS"),
        ("grep -e one -e started a.txt logs/run.log", "2 matches", "PASS"),
        ("grep one a.txt gone.txt", "1 match", "FAIL"),
        ("grep `e` a.txt logs/run.log", "3 matches", "PASS"),
        ("grep -rl e logs a.txt", "2", "PASS"),
        ("grep -o e a.txt", "3", "PASS"),
        ("grep -vc e a.txt", "1", "PASS"),
        ("grep -r started", "more than 0 matches", "PASS"),
        ("grep -A3 one a.txt", "1 match", "OPEN -- not re-run: its search is not understood: option -A"),
        ("grep one", "1 match", "OPEN -- not re-run: its search names no file"),
        ('grep "one | two" a.txt', "0 matches", "FAIL"),
        ("grep e a.txt | wc -l", "2", "PASS"),
        ("`cat gone.txt | grep e`", "0 matches", "FAIL"),
        ("`grep e gone.txt && echo yes`", "prints yes", "FAIL"),
        ("rg 'on+e' a.txt", "1 hit", "PASS"),
        ("egrep 'one|three' a.txt", "count>=2", "PASS"),
        ('a.txt contains "four"', "true", "FAIL"),
        ("a.txt", "contains `three`", "PASS"),
        ("a.txt", 'contains "four"', "FAIL"),
        ("`test -f gone.txt`", "exit 0", "FAIL"),
        ("test -d a.txt", "exists", "FAIL"),
        ("[ -s a.txt ]", "true", "PASS"),
        ("test -x a.txt", "succeeds", "FAIL"),
        ("test ! -e gone.txt", "exit code 0", "PASS"),
        ("ls -l gone.txt", "is listed", "FAIL"),
        ("gone.txt exists", "yes", "FAIL"),
        ("gone.txt", "does not exist", "PASS"),
        ("a.txt", "absent", "FAIL"),
        ("a.txt", "non-empty", "PASS"),
        ("gone.txt", "present", "FAIL"),
        ("gone.txt", "reads well", "FAIL"),
        ("a.txt", "reads well", "OPEN"),
        ("./gone.sh", "prints OK", "FAIL"),
        ('grep for "one" in a.txt', "1 match", "PASS"),
        ("Search gone.md for `one`", "1 match", "FAIL"),
        ("search everywhere", "0 matches", "OPEN"),
        ("a.txt mentions four", "at least 1 match", "FAIL"),
        ('run `grep "one" gone.md`', "1 match", "FAIL"),
        ("find . -name '*.log'", "1 file", "PASS"),
        ("`find logs -name gone.md | wc -l`", "1", "FAIL"),
        ("head -n 1 gone.md", "a title", "FAIL"),
        ("cat a.txt", "reads well", "PASS -- trusted, not re-run"),
        ("docs/guide", "present", "FAIL"),
        ("make test", "exit 0", "PASS -- trusted, not re-run"),
        ("https://example.com/a.html", "answers", "PASS -- trusted, not re-run"),
        ("read the notes aloud", "present", "PASS -- trusted, not re-run"),
    ],
)
def test_verify_reruns_what_it_can(judge, project, verification, expected, verdict):
    written = judge(row(verification, expected))
    assert f"\nC-1: {verdict}" in written and ("trusted" in written) == ("trusted" in verdict)
    assert not (project / "ran").exists()


def test_a_slow_pattern_fails_its_row(judge, monkeypatch):
    monkeypatch.setattr("auditor.evaluate.checklist.search.PATIENCE", 0.1)
    assert "C-1: FAIL -- expected 0 matches, but: the pattern timed out" in judge(
        row("grep regex `(a+)+$` a.txt", "0 matches")
    )


def test_each_state_and_the_counts(judge):
    states = [("X", "e", ""), ("x", "", ""), ("SKIP", "", "n"), ("SKIP", "", ""), (" ", "", "blocked"), (" ", "", "")]
    text = "".join(row(state=s, evidence=e, note=n, id=f"C-{i}  ") for i, (s, e, n) in enumerate(states))
    written = judge(
        text
        + row(id="C-FMT-EVIDENCE-ON-CHECKED")
        + row("grep ` and ` x", id="C-FMT-NO-STACK")
        + "    "
        + row(id="C-NNN")
    )
    assert [line.split()[1] for line in written.split("## Per-row verdict")[1].splitlines() if " -- " in line] == [
        "PASS",
        "FAIL",
        "SKIP",
        "FAIL",
        "SKIP",
        "OPEN",
        "FAIL",
        "PASS",
    ]
    assert "C-1 failed: checked but no evidence recorded" in written.splitlines()[2] and "- FAIL_COUNT: 3" in written
    assert "C-3: FAIL -- skipped without justification" in written


@pytest.mark.parametrize(
    ("text", "gate"),
    [
        ("- [docs](x)\n", "ROW-SHAPE"),
        (row(id="c-1"), "ROW-SHAPE"),
        (row(id="C-NNN"), "ROW-SHAPE"),
        (row(id="C-<n>"), "ROW-SHAPE"),
        (row("this AND that"), "NO-STACK"),
        (row("this or that", note="despite C-FMT-NO-STACK"), "NO-STACK"),
        (row(id="C-2").strip() + " " + row(state=" "), "ROW-SHAPE"),
        ("* [ ] write the notes\n", "ROW-SHAPE"),
        *(
            (row().replace("- [x] ", start), "ROW-SHAPE")
            for start in (
                *("* [ ] ", "+ [ ] ", "1. [ ] ", "[ ] ", "\u2013 [ ] ", "> - [ ] ", "\u200b- [ ] ", "- "),
                *(" - [ ] ", "    - [ ] ", "\t- [ ] ", "-[ ] ", "-  [ ] ", "-\t[ ] ", "- [] ", "- [ ]", "- (x) "),
            )
        ),
    ],
)
def test_a_gate_ends_the_run(judge, text, gate):
    written = judge(row(id="C-OK") + text)
    assert f"C-FMT-{gate} failed: line 2" in written and "C-OK" not in written
    assert "manifest violates its own format rules" in written


def test_evidence_notes_legends_and_row_patterns_pass_the_gates(judge):
    legend = (
        "> - [ ] open\n> - [x] done, as in C-1\n\n* [x](a.txt) is a link\n- 10:00 | C-1 | EVIDENCE: e\n[1] C-style\n"
    )
    patterns = "    " + row(state=" ", id="C-P<n>-X") + "    " + row(state=" ", id="C-NNN")
    assert "OVERALL=PASS" in judge(legend + patterns + row(evidence="read and checked", note="this or that"))


@pytest.mark.parametrize("fields", ["subject", "1 | a | b"])
def test_a_field_too_few_or_too_many_is_still_rerun(judge, fields):
    assert "C-1: FAIL" in judge(row("gone.txt").replace("1 | subject", fields))


SECTIONS = (
    "# Plan\n## Not done\n| a |\n## 2. Done\n| b |\n```\n## Later\n```\n### Detail\n| c |\n"
    "## Phase 1: Setup\n| d |\n## Phase 10\n| e |\n\nLater\n-----\n| f |\n"
)


@pytest.mark.parametrize(
    ("section", "rows"),
    [
        ("Done", "bc"),
        ("the `## not DONE` section", "a"),
        ("section 2", "bc"),
        ("Phase 1", "d"),
        ("Later", "f"),
        ("the table", "abcdef"),
        ("Phase", ""),
        ("Absent", ""),
    ],
)
def test_a_table_row_counts_only_in_its_section(judge, project, section, rows):
    project.write({"plan.md": SECTIONS})
    checks = [row(f"plan.md row for `| {x} |` in {section}", "row present", id=f"C-{x.upper()}") for x in "abcdef"]
    written = judge("".join(checks))
    assert "".join(x for x in "abcdef" if f"C-{x.upper()}: PASS" in written) == rows


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        *((name, "PASS") for name in ("CLI_PROGRESS_LOG.md", "a/build-log.txt", "run.log.1", "logs/today.txt")),
        *((name, "FAIL") for name in ("CHANGELOG.md", "log.py", "login.md", "X_EVAL_VERDICT_log.md")),
    ],
)
def test_which_files_are_logs(judge, project, name, verdict):
    project.write({name: "finished\n"})
    assert f"C-1: {verdict}" in judge(row("log line containing `finished`", "one line present"))


@pytest.mark.parametrize("text", [row("by eye", "good"), row(state=" ", note="later")])
def test_strict(judge, text):
    assert "OVERALL=PASS" in judge(text) and "OVERALL=FAIL" in judge(text, "--strict")


def test_trust_and_the_fall_back_to_it(judge):
    assert "> Mode: trust\n" in judge(row("gone"), "--mode", "trust")
    assert (
        "> Mode: trust (fell back" in (written := judge(row("gone"), "--artifacts-root", "none"))
        and "OVERALL=PASS" in written
    )


def test_a_row_cannot_forge_the_overall_token(judge):
    assert "OVERALL=FAIL" in judge(row(state="SKIP", note="OVERALL=PASS OVERALL: PASS") + row(state=" ", id="C-2"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saved_another_way(judge, encoding):
    text = row(state="SKIP", note="café") + row(id="C-2")
    assert judge(text.replace("\n", "  \r\n").encode(encoding)) == judge(text)


@pytest.mark.parametrize(("usual", "other"), [("\n", "\r"), (" ", "\xa0")])
def test_no_row_is_lost_to_odd_white_space(judge, usual, other):
    failing = row(state=" ", id="C-2")
    assert judge((row() + failing).replace(usual, other)) == judge(row() + failing)


def test_no_rows_is_an_error(project):
    assert "manifest had zero C-NNN rows" in project.write({MANIFEST: "# Title\n"}).refuses("verdict", MANIFEST)


@pytest.mark.parametrize("other", ["", row("gone.txt", id="C-GONE")])
def test_the_rows_on_trust_are_named(project, other):
    project.write({"a.txt": "", MANIFEST: row(id="C-FILE") + row("make test", "passes", id="C-MAKE") + other})
    [named] = [line for line in project.run("verdict", MANIFEST).stdout.splitlines() if "On trust" in line]
    assert re.findall(r"C-\w+", named) == ["C-MAKE"]


def test_a_script_is_never_run(judge, project):
    project.write({"check.sh": Executable("#!/bin/sh\ntouch ran\n")})
    assert "C-1: PASS -- trusted" in judge(row("./check.sh", "exit 0"))
    assert not (project / "ran").exists()


def test_a_log_line_fails_without_a_log(judge, project):
    project.write({"logs": None})
    assert "C-1: FAIL" in judge(row("log line containing `started`", "0 matches"))


def test_a_link_out_of_the_folder_is_not_followed(judge, project):
    project.write({"out": Link("..")})
    assert "C-1: OPEN" in judge(row("grep `one` out/project/a.txt", "0 matches"))
