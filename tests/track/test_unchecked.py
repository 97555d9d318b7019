"""What a side could not see is never fixed, removed, shrunk or pruned."""

import json

import pytest
from repositories import BASELINE_FILE, ENTRY, Repository, body, marketplace, skill_text

VENDORED = "vendor/skills/gamma/SKILL.md"


def changes(repo, *arguments):
    return [(each["change"], each["criterion"], each["path"]) for each in repo.json("diff", *arguments)["changes"]]


def is_kept(repo):
    before = json.loads(repo.read(BASELINE_FILE))
    for action in ("prune", "update"):
        repo.run("baseline", action)
        assert json.loads(repo.read(BASELINE_FILE)) == before
    return True


@pytest.fixture
def parent(repo, tmp_path):
    """Its baseline knows a dead link inside a submodule, and one into it."""
    inner = Repository(tmp_path / "inner").commit({"skills/gamma/SKILL.md": skill_text("gamma", body="[a](gone.md)")})
    config = 'select = ["L-09", "L-18"]\n'
    repo.commit(
        {**body("See [a](../../vendor/gone.md)"), **marketplace({"source": "./vendor/lost"}), "auditor.toml": config}
    )
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.root), "vendor")
    repo.run("baseline", "update")
    return repo.commit()


UNSEEN = [
    ("unchecked", "L-18", ".claude-plugin/marketplace.json"),
    ("unchecked", "L-09", ENTRY),
    ("unchecked", "L-09", VENDORED),
]


def test_a_submodule_that_is_not_initialised(parent):
    parent.git("submodule", "deinit", "-f", "vendor")
    diff = parent.json("diff")
    assert changes(parent) == UNSEEN and (diff["skills_removed"], diff["skills_changed"], diff["exit"]) == ([], [], 2)
    assert "vendor (not checked out)" in parent.run("diff").stdout and is_kept(parent)


@pytest.mark.parametrize("sides", [["HEAD"], [BASELINE_FILE, "HEAD"]])
def test_a_submodule_of_a_revision(parent, sides):
    diff = parent.json("diff", *sides)
    assert changes(parent, *sides) == UNSEEN and (diff["skills_added"], diff["skills_removed"]) == ([], [])
    assert diff["description_chars"]["old"] == diff["description_chars"]["new"]


def test_a_new_defect_beside_a_link_into_a_submodule_is_new(parent):
    assert ("new", "L-09", ENTRY) in changes(parent.write(body("[a](../../vendor/gone.md) [b](lost.md)")), "HEAD")


def test_history_names_the_submodule(parent):
    assert "vendor: not checked out" in parent.run("history").stdout


@pytest.mark.parametrize("left_out", ["skills/alpha/", "skills/alpha/references/"])
def test_a_sparse_checkout(repo, left_out):
    repo.write({"skills/alpha/references/guide.md": "[a](gone.md)\n"}).run("baseline", "update")
    repo.commit().git("sparse-checkout", "set", "--no-cone", "/*", f"!/{left_out}")
    diff = repo.json("diff")
    assert changes(repo) == [("unchecked", "L-10", "skills/alpha/references/guide.md")]
    assert (diff["skills_removed"], diff["skills_changed"]) == ([], []) and is_kept(repo)


def test_a_skill_that_no_longer_ships_is_not_fixed(repo):
    repo.write({"tests/fixtures/gamma/SKILL.md": skill_text("gamma", body="[a](gone.md)"), "README.md": None})
    repo.run("baseline", "update", "--skills", "tests/fixtures/gamma")
    assert {kind for kind, _, _ in changes(repo)} == {"unchecked"} and repo.json("diff")["skills_removed"] == []
    assert "0 dropped" in repo.run("baseline", "prune").stdout


def test_a_narrowed_audit_leaves_a_plugins_findings_alone(repo):
    agent = "---\nname: a\ndescription: A.\n---\nRun `python ${CLAUDE_PLUGIN_ROOT}/gone.py`.\n"
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/agents/a.md": agent}).run(
        "baseline", "update"
    )
    assert changes(repo, "--skills", "beta") == [("unchecked", "L-21", "kit/agents/a.md")]
    assert "0 dropped" in repo.run("baseline", "prune", "--skills", "beta").stdout


def test_an_allowed_finding_is_not_fixed(repo):
    repo.write(body("[a](gone.md) [b](lost.md)")).run("baseline", "update")
    repo.write({**body("[a](gone.md)"), "auditor.toml": '[rules.L-09]\nallow = ["gone.*"]'})
    assert [kind for kind, _, _ in changes(repo)] == ["fixed", "unchecked"]
    assert "1 known finding (0 added, 1 dropped)" in repo.run("baseline", "prune").stdout


def test_require_complete(parent):
    done = parent.run("diff", "HEAD", "--require-complete", "--json", parent.out / "d.json")
    assert done.returncode == 2 and "INCOMPLETE" in done.stdout and (parent.out / "d.json").exists()
    assert parent.run("diff", "--require-complete").returncode == 0
    parent.write({"skills/beta/SKILL.md": "x" * (17 << 20)})
    assert parent.run("diff").returncode == 2
    assert parent.write(body("[b](lost.md)")).run("diff", "--require-complete").returncode == 1


def test_a_finding_that_its_rule_now_excludes_is_not_fixed(repo):
    repo.write(body("[a](gone.md)")).run("baseline", "update")
    repo.write({"auditor.toml": '[rules.L-09]\nexclude = ["skills/alpha/"]'})
    assert changes(repo) == [("unchecked", "L-09", ENTRY)] and "0 dropped" in repo.run("baseline", "prune").stdout


def test_a_narrowed_check_sees_what_was_fixed_in_its_plugin(repo):
    manifest = "kit/.claude-plugin/plugin.json"
    repo.write({manifest: '{"name": "kit", "agents": 1}', "kit/skills/gamma/SKILL.md": skill_text("gamma")})
    repo.run("baseline", "update")
    assert ("fixed", "P-01", manifest) in changes(repo.write({manifest: '{"name": "kit"}'}), "--skills", "gamma")


def test_a_prompt_that_cannot_be_read_keeps_its_sizes(repo):
    repo.write({"CLAUDE.md": "Be brief.\n"}).run("baseline", "update")
    before = json.loads(repo.read(BASELINE_FILE))["always"]
    for action in ("prune", "update"):
        repo.write({"CLAUDE.md": "x" * (17 << 20)}).run("baseline", action)
        assert json.loads(repo.read(BASELINE_FILE))["always"]["CLAUDE.md"] == before["CLAUDE.md"]
