import os

import pytest
from repositories import ENTRY, body, complete_skill, gate, marketplace, places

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
    assert places(repo.audit("--since", "HEAD")) == ["C-09 auditor.toml"]
    done = repo.run("audit", "--since", "HEAD", "--no-gates")
    assert done.returncode == 0 and "nothing was touched" in done.stdout


@pytest.mark.parametrize("revision", ["nope", "--output=x", "^HEAD"])
def test_a_bad_revision(repo, revision):
    assert "not a revision" in repo.refuses("audit", f"--since={revision}")
