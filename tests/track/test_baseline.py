import json

import pytest
from repositories import BASELINE_FILE, ENTRY, LONG, body, complete_skill, gate, places, skill_text


def long_file(lines):
    return "".join(f"Line {number}\n" for number in range(lines))


def statuses(repo, *flags):
    return sorted((f["criterion"], f["status"]) for f in repo.audit(*flags)["findings"])


def known(repo):
    return [
        (entry["criterion"], entry.get("measure")) for entry in json.loads(repo.read(BASELINE_FILE))["known_findings"]
    ]


@pytest.fixture
def repo(repo):
    repo.commit({**body("[a](gone.md)"), LONG: long_file(1100), "README.md": None})
    assert repo.run("baseline", "update").returncode == 0
    return repo.commit()


def test_known_findings_count_unless_new_only(repo):
    assert statuses(repo) == [("C-06", "known"), ("L-09", "known")]
    assert (repo.audit()["exit"], repo.audit("--new-only")["exit"]) == (1, 0)


def test_moving_lines_changes_no_entry(repo):
    before = json.loads(repo.read(BASELINE_FILE))["known_findings"]
    for edits in ({BASELINE_FILE: None, **body("\n\n\n[a](gone.md)")}, body("Two new\nlines above.\n[a](gone.md)")):
        repo.write(edits).run("baseline", "update")
        assert json.loads(repo.read(BASELINE_FILE))["known_findings"] == before


def test_a_second_equal_link_is_one_new_finding(repo):
    repo.write(body("[a](gone.md)\n[a](gone.md)"))
    assert statuses(repo, "--select", "L") == [("L-09", "known"), ("L-09", "new")]
    assert repo.audit("--new-only")["exit"] == 1


def test_a_long_file_that_grows_is_worse(repo):
    assert ("C-06", "worse") in statuses(repo.write({LONG: long_file(1101)}))


def test_a_moved_file_stays_known_and_a_copy_is_new(repo):
    repo.write({"skills/beta/copy.md": long_file(1100)})
    assert statuses(repo, "--select", "C-06") == [("C-06", "known"), ("C-06", "new")]
    assert statuses(repo.write({LONG: None}), "--select", "C-06") == [("C-06", "known")]


def test_another_long_file_is_not_a_move(repo):
    repo.write({LONG: None, "skills/alpha/other.md": long_file(1100).replace("Line", "Row")})
    assert ("C-06", "new") in statuses(repo)


def test_a_renamed_skill_stays_known(repo):
    repo.git("mv", "skills/alpha", "skills/omega")
    repo.write({"skills/omega/SKILL.md": skill_text("omega", body="[a](gone.md)")})
    expected = [("C-02", "new"), ("C-06", "known"), ("L-09", "known")]
    assert statuses(repo) == statuses(repo, "--skills", "omega") == expected
    repo.run("baseline", "prune")
    assert statuses(repo) == expected


def test_another_skill_with_the_same_fault_is_not_a_move(repo):
    repo.write(
        {
            "skills/alpha": None,
            **complete_skill("skills/omega"),
            "skills/omega/SKILL.md": skill_text("omega", "Other.", "[b](gone.md)"),
        }
    )
    assert statuses(repo) == [("L-09", "new")]


def test_prune_only_tightens(repo):
    repo.write({**body("[b](other.md)"), LONG: long_file(1050), "AGENTS.md": "a" * 500}).run("baseline", "prune")
    assert known(repo) == [("C-06", 1050)]
    assert json.loads(repo.read(BASELINE_FILE))["root_prompt"] == {"path": "AGENTS.md", "lines": 1, "bytes": 51}
    repo.write({LONG: long_file(1200)}).run("baseline", "prune")
    assert known(repo) == [("C-06", 1050)]


@pytest.mark.parametrize("action", ["update", "prune"])
@pytest.mark.parametrize("scope", [["--skills", "beta"], ["--select", "C-01"]])
def test_what_was_not_looked_at_is_left_alone(repo, action, scope):
    before = repo.read(BASELINE_FILE)
    assert (
        repo.write({LONG: None, "AGENTS.md": "a\n" * 99, **body("Fine.")}).run("baseline", action, *scope).returncode
        == 0
    )
    assert all(
        json.loads(repo.read(BASELINE_FILE))[key] == json.loads(before)[key]
        for key in ("root_prompt", "known_findings")
    )


def test_the_minimal_form_is_upgraded_with_its_other_keys(repo):
    minimal = {
        "root_prompt": {"path": "AGENTS.md", "lines": 1, "bytes": 1, "note": "é"},
        "skills": [1],
        "findings": 3,
        "schema_version": "a",
    }
    assert "C-10 AGENTS.md" in places(repo.write({BASELINE_FILE: json.dumps(minimal)}).audit())
    repo.run("baseline", "update")
    repo.run("baseline", "update")
    stored = json.loads(repo.read(BASELINE_FILE))
    assert stored["root_prompt"] == {"path": "AGENTS.md", "lines": 5, "bytes": 51, "note": "é"}
    assert [stored[key] for key in ("skills", "findings", "previous_schema_version", "schema_version")] == [
        [1],
        3,
        "a",
        4,
    ]
    assert known(repo) == [("L-09", None), ("C-06", 1100)]


def test_a_known_blocker_still_counts(repo):
    repo.write({"auditor.toml": gate("exit(1)")}).run("baseline", "update")
    assert repo.audit("--gates", "--new-only")["exit"] == 1


def test_updates_at_once_take_turns(repo):
    repo.write({BASELINE_FILE: None, "skills/beta/tests": None})
    runs = [repo.start("baseline", "update", "--skills", name) for name in ("alpha", "beta")]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 2
    assert [entry["path"] for entry in json.loads(repo.read(BASELINE_FILE))["known_findings"]] == [
        ENTRY,
        LONG,
        "skills/beta/SKILL.md",
    ]
