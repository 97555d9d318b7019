import json
import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repositories import ENTRY, Link, Repository, body, complete_skill, gate, marketplace, places

BOTH = ["./skills/alpha", "./skills/beta"]


@pytest.fixture
def repo(repo):
    """On a branch, while main has moved on in beta."""
    repo.commit({**body("[s](../../shared.md)"), "shared.md": "", **marketplace({"source": "./", "skills": BOTH})}).git(
        "branch", "work"
    )
    repo.commit({"skills/beta/later.md": ""}).git("checkout", "-q", "work")
    return repo


@pytest.mark.parametrize("commit", [True, False])
@pytest.mark.parametrize(
    ("edits", "skills"),
    [
        ({"skills/alpha/scripts/go.py": "pass\n"}, ["alpha"]),
        ({"skills/beta/new.md": ""}, ["beta"]),
        ({"skills/beta/tests": None}, ["beta"]),
        (complete_skill("skills/gamma"), ["gamma"]),
        ({"docs/explanation/architecture/beta-design.md": None}, ["beta"]),
        ({"shared.md": None}, ["alpha"]),
        ({"shared.md": "changed"}, []),
        ({"README.md": "[alpha](skills/alpha/)\n"}, ["beta"]),
        (marketplace({"source": "./", "skills": BOTH[1:]}), ["alpha"]),
        ({"README.md": "# Ours\n[alpha](skills/alpha/) [beta](skills/beta/)\n"}, []),
        ({"auditor.toml": ""}, ["alpha", "beta"]),
    ],
)
def test_since_audits_what_a_change_can_break(repo, edits, skills, commit):
    (repo.commit if commit else repo.write)(edits)
    assert repo.audit("--since", "main")["skills"] == [f"skills/{name}" for name in skills]


def test_a_deleted_skill_breaks_its_listings(repo):
    assert "L-18 README.md:2" in places(repo.write({"skills/beta": None}).audit("--since", "main"))


def test_nothing_touched(repo):
    repo.commit({"auditor.toml": gate("exit(1)")}).write({"notes.txt": ""})
    os.utime(repo / ENTRY, (5, 5))
    assert places(repo.audit("--gates", "--since", "HEAD")) == ["C-09 auditor.toml"]
    done = repo.run("audit", "--since", "HEAD", "--no-gates")
    assert done.returncode == 0 and "nothing was touched" in done.stdout


@pytest.mark.parametrize("revision", ["nope", "--output=x", "^HEAD"])
def test_a_bad_revision(repo, revision):
    assert "not a revision" in repo.refuses("audit", f"--since={revision}")


def test_deleting_a_module_breaks_the_skill_that_imports_it(repo):
    importing = "import sys\nsys.path.insert(0, '../beta/scripts')\nimport sorter\n"
    repo.commit({"skills/alpha/scripts/go.py": importing, "skills/beta/scripts/sorter.py": ""})
    audit = repo.write({"skills/beta/scripts/sorter.py": None}).audit("--since", "HEAD", "--select", "L")
    assert "skills/alpha" in audit["skills"] and audit["findings"][0]["subject"] == "sorter"


def test_a_review_of_some_skills_says_what_it_cannot_see(repo):
    assert "1 skill outside --skills" in repo.run("audit", "--skills", "beta").stdout


ENTANGLED = {
    **body("[a](../beta/references/guide.md) [b](shared/x.md) [c](end.md)\n\nRun `python ../beta/scripts/go.py`."),
    **marketplace({"source": "./", "skills": BOTH}, {"source": "./plugins/tools"}),
    "plugins/tools/commands/sort.md": "Run `sh ${CLAUDE_PLUGIN_ROOT}/sort.sh`.\n",
    "plugins/tools/sort.sh": "true\n",
    "skills/alpha/shared": Link("../../common"),
    "skills/alpha/end.md": Link("../../middle.md"),
    "middle.md": Link("common/y.md"),
    "common/x.md": "x\n",
    "common/y.md": "y\n",
    "CLAUDE.md": "See @common/x.md and [beta](skills/beta/SKILL.md).\n",
    "auditor.toml": 'ignore = ["C-03"]\n',
    "skills/beta/templates": None,
}
TARGETS = [
    *ENTANGLED,
    "common",
    "plugins",
    "skills/beta",
    "skills/beta/scripts/go.py",
    "README.md",
    "docs",
    ".gitignore",
]
TEXTS = [None, None, "", "[a](lost.md)\n", "common/\n*.py\n"]


@pytest.fixture(scope="module")
def entangled(tmp_path_factory):
    return Repository(tmp_path_factory.mktemp("since") / "repo").fill().commit(ENTANGLED)


@settings(max_examples=15)
@given(st.dictionaries(st.sampled_from(TARGETS), st.sampled_from(TEXTS), min_size=1, max_size=2))
def test_whatever_is_new_in_the_full_audit_is_in_since(entangled, edits):
    def found(*arguments):
        done = entangled.run("audit", *arguments, "--json", "-")
        return {each["fingerprint"] for each in json.loads(done.stdout)["findings"]} if done.stdout else {"refused"}

    entangled.git("reset", "-q", "--hard")
    entangled.git("clean", "-qfdx")
    before = found()
    with suppress(OSError):  # the second edit may be below a file that the first one made
        entangled.write(edits)
    assert found() - before <= found("--since", "HEAD")


def test_a_change_that_git_does_not_name_is_seen(repo):
    repo.git("update-index", "--assume-unchanged", "shared.md")
    assert places(repo.write({"shared.md": None}).check("--since", "HEAD")) == [f"L-09 {ENTRY}:5"]
