"""`diff` between two folders or archives, and its exit code where a side could not be read."""

import shutil

import pytest
from branches import FILES, PLUGIN, SERVERS, SORT, branched, moved, parts, servers
from repositories import TOO_DEEP, Repository, gate, skill_text

UPDATE = {SERVERS: servers(tables={"command": "other", "args": ["--read-only"]}), f"{PLUGIN}/skills/join": None}
GUIDE = f"{SORT}/references/guide.md"


def copies(tmp_path, change):
    Repository(tmp_path / "home/old").write(FILES)
    Repository(tmp_path / "home/new").write(FILES).write(change)
    return Repository(tmp_path / "home")


@pytest.mark.parametrize("names", [("old", "new"), ("old.zip", "new.zip"), ("old.zip", "new")])
def test_two_copies_show_what_an_update_changed(tmp_path, names):
    home = copies(tmp_path, UPDATE)
    for name in ("old", "new"):
        shutil.make_archive(home / name, "zip", home.root, name)
    diff = home.json("diff", *names)
    assert parts(diff) == ["removed skill join: deleted", "changed server tables: command changed"]
    assert [power["kind"] for power in diff["powers_added"]] == ["server"]


def test_a_copy_cannot_hide_behind_its_configuration_or_ignore_file(tmp_path):
    hiding = {"auditor.toml": 'exclude = ["plugins"]', ".gitignore": "plugins\n"}
    assert "changed server tables: command changed" in parts(
        copies(tmp_path, UPDATE | hiding).json("diff", "old", "new")
    )


def test_a_file_that_an_update_removes_and_still_needs_is_an_error(tmp_path):
    diff = copies(tmp_path, {f"{SORT}/SKILL.md": None}).json("diff", "old", "new", "--ignore", "C")
    [change] = [change for change in diff["changes"] if change["level"] == "error"]
    assert Repository(tmp_path / "home/new").shell(change["evidence_cmd"]) == 0


def test_a_lone_skill_is_the_same_skill_in_a_folder_of_another_name(tmp_path):
    home = Repository(tmp_path / "home").write(
        {"v1/SKILL.md": skill_text(), "v2/SKILL.md": skill_text(description="New.")}
    )
    assert parts(home.json("diff", "v1", "v2")) == ["changed skill alpha: description: Puts rows in order. → New."]


def test_a_branch_comes_before_a_folder_of_its_name(tmp_path):
    repo = branched(tmp_path, {"main/notes.md": "# Notes\n"}).commit(UPDATE)
    assert "removed skill join: deleted" in parts(repo.json("diff", "main"))


@pytest.mark.parametrize(
    ("names", "says"),
    [
        (("old", "HEAD"), "HEAD: not a folder or an archive"),
        (("old", "gone.zip"), "gone.zip: not a folder or an archive"),
    ],
)
def test_a_copy_is_compared_only_with_a_copy(tmp_path, names, says):
    assert says in copies(tmp_path, {}).refuses("diff", *names)


def test_a_gap_that_only_the_new_side_has_exits_2(tmp_path):
    done = branched(tmp_path).commit({GUIDE: TOO_DEEP}).run("diff", "main")
    assert f"a gap that the old one lacks: {GUIDE}" in done.stderr
    assert done.returncode == 2


def test_a_gap_on_both_sides_is_only_named(tmp_path):
    repo = moved(branched(tmp_path, {GUIDE: TOO_DEEP}), PLUGIN + "/skills/sort", ".claude/skills/sort")
    done = repo.run("diff", "main", "--ignore", "C")
    assert "Not checked: .claude/skills/sort/references/guide.md" in done.stdout
    assert done.returncode == 0
    assert repo.run("diff", "main", "--ignore", "C", "--require-complete").returncode == 2


def test_a_baseline_remembers_its_gaps(tmp_path):
    repo = branched(tmp_path, {GUIDE: TOO_DEEP})
    repo.run("baseline", "update")
    assert repo.run("diff").returncode == 0
    assert repo.write({f"{SORT}/references/other.md": TOO_DEEP}).run("diff").returncode == 2


def test_a_gate_that_no_longer_starts_exits_2(repo):
    repo.write({"auditor.toml": gate("pass")}).run("audit", "--gates", "--json", repo.out / "old.json")
    repo.write({"auditor.toml": '[[gates]]\nname = "check"\nrun = ["no-such-program"]\n'})
    assert repo.run("diff", repo.out / "old.json", "--gates").returncode == 2
