import pytest
from repositories import ENTRY, GUIDE, TOO_DEEP, Executable, Repository, body, gate, marketplace, places, skill_text


def test_since_leaves_out_what_the_merge_base_had_in_a_skill_that_was_not_touched(repo):
    repo.commit(body("[a](gone.md)")).write({"skills/beta/SKILL.md": skill_text("beta", body="[b](lost.md)")})
    audit = repo.audit("--since", "HEAD")
    assert (audit["skills"], places(audit)) == (["skills/beta"], ["L-09 skills/beta/SKILL.md:5"])


def test_since_shows_another_defect_that_a_change_brings_to_the_same_place_of_an_untouched_file(repo):
    repo.commit(marketplace({"source": "./"}, {"source": "./extra"})).write({"extra": "A file.\n"})
    findings = repo.check("--since", "HEAD", "--select", "L-18")["findings"]
    assert [finding["observed"] for finding in findings] == ["the source ./extra is a file"]


@pytest.mark.parametrize(("sources", "excused"), [([1], True), ([1, 2], False)])
def test_a_known_finding_excuses_a_gap_unless_its_file_has_a_new_one(repo, sources, excused):
    repo.write(marketplace({"source": 1})).run("baseline", "update")
    audit = repo.write(marketplace(*({"source": each} for each in sources))).audit("--select", "C-07,L-18")
    assert [rule.get("excused", False) for rule in audit["rules"] if rule["state"] == "incomplete"] == [excused]


def test_an_incomplete_rule_says_why_the_file_could_not_be_read(repo):
    [rule] = repo.write({ENTRY: "No frontmatter.\n"}).audit("--select", "C-04")["rules"]
    assert (rule["state"], rule["reason"]) == ("incomplete", f"{ENTRY}: its frontmatter cannot be read")


def test_since_is_incomplete_for_a_gap_in_a_touched_skill_alone(repo):
    repo.commit({GUIDE: TOO_DEEP})
    assert repo.write({"skills/beta/notes.md": "B.\n"}).check("--since", "HEAD")["exit"] == 0
    audit = repo.write({"skills/alpha/notes.md": "A.\n"}).check("--since", "HEAD")
    assert (list(audit["unread"]), audit["exit"]) == ([GUIDE], 2)


def test_since_is_incomplete_for_a_gap_that_a_change_elsewhere_brings(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n", "docs/terms.md": TOO_DEEP}).write({"CLAUDE.md": "@docs/terms.md\n"})
    audit = repo.check("--since", "HEAD")
    assert (list(audit["unread"]), audit["exit"]) == (["docs/terms.md"], 2)


def test_since_quotes_the_line_and_keeps_the_plugin_and_the_gates(repo):
    repo.commit(marketplace({"source": "./"}) | {"auditor.toml": gate("exit(0)")}).write(body("[a](gone.md)"))
    audit = repo.audit("--gates", "--since", "HEAD")
    assert [finding["excerpt"] for finding in audit["findings"]] == ["[a](gone.md)"]
    assert (audit["plugins"], [each["passed"] for each in audit["gates"]]) == (["."], [True])


def test_an_untouched_repository_has_no_clean_rule(repo):
    audit = repo.commit().check("--since", "HEAD")
    assert {(rule["state"], rule["reason"]) for rule in audit["rules"]} == {("not_executed", "nothing was touched")}


def test_a_change_of_mode_touches_a_skill(repo):
    script = "skills/alpha/scripts/go.sh"
    repo.commit({script: Executable("true\n")}).git("update-index", "--chmod=-x", script)
    (repo / script).chmod(0o644)
    assert repo.check("--since", "HEAD")["skills"] == ["skills/alpha"]


def test_a_staged_change_that_the_work_tree_takes_back_is_none(repo):
    before = repo.commit().read(ENTRY)
    repo.write(body("Other.")).git("add", "-A")
    assert repo.write({ENTRY: before}).check("--since", "HEAD")["skills"] == []


@pytest.mark.parametrize(("moves", "skills"), [(True, ["vendor/skills/gamma"]), (False, [])])
def test_a_submodule_that_moves_touches_its_skills(repo, tmp_path, moves, skills):
    inner = Repository(tmp_path / "inner").commit({"skills/gamma/SKILL.md": skill_text("gamma")})
    repo.commit().git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.root), "vendor")
    repo.commit()
    if moves:
        Repository(repo / "vendor").commit({"notes.txt": "A.\n"})
    assert repo.check("--since", "HEAD")["skills"] == skills
