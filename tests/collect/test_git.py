"""Git decides what is ignored, its refusals are passed on, and what is not checked out is not judged."""

import pytest
from repositories import ENTRY, Repository, body, complete_skill, marketplace, places, skill_text

# Git's own switch for trying out a checkout of another owner.
ANOTHER_OWNER = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}


def test_a_checkout_that_git_refuses_is_not_audited_or_written_to(repo):
    before = repo.commit().read("README.md")
    assert "never overwritten" in repo.refuses("audit", "--report", "README.md", env=ANOTHER_OWNER)
    assert "dubious ownership" in repo.refuses("check", env=ANOTHER_OWNER)
    assert repo.read("README.md") == before


@pytest.mark.parametrize(
    ("patterns", "is_seen"),
    [("*\n!*/\n!*.md\n", True), ("gamma/\n!SKILL.md\n", False), ("skills/*\n!skills/gamma\n", True), ("gam*\n", False)],
)
def test_a_new_skill_is_seen_when_git_shows_it(repo, patterns, is_seen):
    repo.commit().write({".gitignore": patterns, "skills/gamma/SKILL.md": skill_text("gamma")})
    assert ("skills/gamma/SKILL.md" in repo.git("status", "--short", "-uall")) is is_seen
    assert ("skills/gamma" in repo.check()["skills"]) is is_seen


def test_a_parent_folders_ignore_file_counts(project):
    inner = Repository(project / "inner").fill()
    project.commit({".gitignore": "drafts/\n"})
    assert inner.write({"skills/drafts/SKILL.md": "x"}).audit()["skills"] == ["skills/alpha", "skills/beta"]


def test_a_sparse_checkout_gives_no_false_finding_and_says_what_it_lacks(repo):
    listed = marketplace({"source": "./", "skills": ["./skills/alpha", "./skills/beta"]})
    repo.commit({**listed, **body("See [it](../beta/references/guide.md).")})
    repo.git("sparse-checkout", "set", "skills/alpha", "docs", ".claude-plugin")
    audit = repo.check()
    assert places(audit) == [] and {"skills/beta", ENTRY} <= audit["unchecked"].keys()
    assert "not checked out: skills/beta" in repo.run("check").stdout


def test_a_submodule_that_is_not_initialised_is_unchecked(repo, project):
    commit = project.commit(complete_skill("gamma")).git("rev-parse", "HEAD")
    repo.commit(body("See [it](../../vendor/gamma/SKILL.md)."))
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},vendor")
    (repo / "vendor").mkdir()
    audit = repo.check("--select", "L-09")
    assert places(audit) == [] and "vendor" in audit["unchecked"]


def test_a_submodule_in_a_skill_is_no_regression_against_its_own_revision(repo, project):
    project.commit({"guide.md": ""})
    repo.commit({"skills/alpha/tests": None})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(project.root), "skills/alpha/vendor")
    diff = repo.commit().json("diff", "HEAD")
    assert ([each["change"] for each in diff["changes"]], diff["exit"]) == (["unchecked"], 0)
