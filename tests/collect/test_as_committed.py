"""Users get the commit, so git's index and settings count where the disk misleads."""

import json
import os
import unicodedata
from unittest import mock

import pytest
from repositories import (
    ENTRY,
    GO,
    GUIDE,
    MARKET,
    TOO_DEEP,
    Executable,
    Link,
    body,
    marketplace,
    places,
    run_here,
    skill_text,
)

SHELL = "skills/alpha/scripts/go.sh"
RUN = body("Run `./scripts/go.sh`.")
PLUGIN = ".claude-plugin/plugin.json"


def test_what_git_lacks_is_named_and_fails_nothing(repo):
    repo.commit({".gitignore": "build/\n", "skills/build/SKILL.md": skill_text("build")})
    done = repo.write(body("[a](new.md)") | {"skills/alpha/new.md": "", "skills/alpha/spare.md": ""}).run("check")
    assert done.returncode == 0
    assert "will not get it: skills/alpha/new.md (never added), skills/build (ignored)\n" in done.stdout
    assert "new.md" not in repo.commit().run("check").stdout


HOOKS = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \\"${CLAUDE_PLUGIN_ROOT}/stop.sh\\""}]}]}}'
RUN_GO = body("Run `python scripts/go.py`, `sh scripts/go.sh` and `node scripts/go.js`.")
NEW_PAGE = {"skills/alpha/new/a.md": "A.\n"}
# What is committed, what is only on the disk, and the file that needs it.
FORGOTTEN = {
    "a link": (body("[a](new/a.md)"), NEW_PAGE, ENTRY),
    "a link to a folder": (body("[a](new/)"), NEW_PAGE, ENTRY),
    "a named file": (body("Read `references/new.md`."), {"skills/alpha/references/new.md": "A.\n"}, ENTRY),
    "a module": (RUN_GO | {GO: "import rows\n"}, {"skills/alpha/scripts/rows.py": "A = 1\n"}, GO),
    "a sourced script": (
        RUN_GO | {SHELL: 'source "$(dirname "$0")/lib.sh"\n'},
        {"skills/alpha/scripts/lib.sh": "A=1\n"},
        SHELL,
    ),
    "a required script": (
        RUN_GO | {"skills/alpha/scripts/go.js": "require('./lib')\n"},
        {"skills/alpha/scripts/lib.js": "\n"},
        "skills/alpha/scripts/go.js",
    ),
    "a symbolic link": (body("[a](a.md)") | {"skills/alpha/a.md": Link("new/a.md")}, NEW_PAGE, "skills/alpha/a.md"),
    "a hook's script": ({PLUGIN: '{"name": "kit"}', "hooks/hooks.json": HOOKS}, {"stop.sh": "\n"}, "hooks/hooks.json"),
    "a manifest's path": ({PLUGIN: '{"name": "kit", "commands": ["./x/a.md"]}'}, {"x/a.md": "A.\n"}, PLUGIN),
    "a plugin": (
        marketplace({"source": "./kit"}),
        {f"kit/{PLUGIN}": '{"name": "p0"}', "kit/commands/a.md": "A."},
        MARKET,
    ),
    "an import of a prompt": ({"AGENTS.md": "@docs/terms.md\n"}, {"docs/terms.md": "A.\n"}, "AGENTS.md"),
}


@pytest.mark.parametrize("name", FORGOTTEN)
def test_a_committed_file_that_needs_one_that_was_never_added(repo, name):
    committed, forgotten, needing = FORGOTTEN[name]
    repo.commit().commit(committed).write(forgotten)
    for words in (["audit"], ["check", "--since", "HEAD~1", "--new-only"]):
        [finding] = repo.json(*words, "--select", "L-19")["findings"]
        assert (finding["path"], finding["level"]) == (needing, "error")
    plain = repo.check("--select", "L-19")
    assert (plain["findings"], list(plain["uncommitted"].values())) == ([], ["never added"])
    assert repo.shell(finding["evidence_cmd"]) == 0
    assert repo.commit().shell(finding["evidence_cmd"]) == 1


@pytest.mark.parametrize(
    ("committed", "on_disk"),
    [
        ({}, body("[a](new/a.md)") | NEW_PAGE),
        (body("The script writes its results to `out/rows.json`."), {"skills/alpha/out/rows.json": "A.\n"}),
        (
            RUN_GO | {GO: "try:\n    import mine\nexcept ImportError:\n    pass\n"},
            {"skills/alpha/scripts/mine.py": "A = 1\n"},
        ),
        (RUN_GO | {GO: "# as in draft.py\n"}, {"skills/alpha/scripts/draft.py": "A = 1\n"}),
    ],
    ids=["an edit in progress", "an output", "an optional module", "a comment"],
)
def test_a_file_that_the_commit_does_not_need(repo, committed, on_disk):
    assert places(repo.commit(committed).write(on_disk).audit("--select", "L-19")) == []


def test_a_mode_that_git_disregards(repo):
    repo.commit(RUN | {SHELL: "#!/bin/sh\n"}).write({SHELL: Executable("#!/bin/sh\n")})
    assert os.name == "nt" or places(repo.check()) == []
    repo.git("config", "core.filemode", "no")
    assert places(repo.check()) == [f"L-17 {SHELL}"]


def test_a_name_that_was_mended_only_on_disk(repo):
    repo.commit(body("[a](Notes/a.md)") | {"skills/alpha/notes/a.md": "[b](gone.md)\n"})
    repo.git("config", "core.ignorecase", "true")
    (repo / "skills/alpha/notes").rename(repo / "skills/alpha/Notes")
    audit = repo.check()
    assert places(audit) == [f"L-09 {ENTRY}:5", "L-10 skills/alpha/notes/a.md:1"]
    assert [repo.shell(finding["evidence_cmd"]) for finding in audit["findings"]] == [0, 0]


def test_a_name_that_the_disk_decomposes(repo):
    repo.commit(body("[a](é.md)") | {"skills/alpha/é.md": "A.\n"})
    (repo / "skills/alpha/é.md").rename(repo / unicodedata.normalize("NFD", "skills/alpha/é.md"))
    assert places(repo.check()) == []


def test_links_that_were_checked_out_as_text(repo):
    links = {"skills/alpha/more": "references", "skills/beta/SKILL.md": "real.md"}
    real = body("[a](more/guide.md)") | {"skills/beta/real.md": skill_text("beta", body="[a](gone.md)")}
    expected = places(repo.commit(real | {path: Link(text) for path, text in links.items()}).check())
    repo.git("config", "core.symlinks", "false")
    assert places(repo.write(links).check()) == expected and "L-09 skills/beta/SKILL.md:5" in expected


def test_any_spelling_of_a_setting(repo):
    repo.commit().git("config", "core.autocrlf", "yes")
    assert places(repo.write({SHELL: "#!/bin/sh\r\n"}).check()) == []
    repo.git("config", "i18n.logOutputEncoding", "UTF-16")
    assert len(repo.json("history")["points"]) == 1
    assert "GIT_CONFIG_COUNT" in repo.refuses("check", env={"GIT_CONFIG_COUNT": "many"})


def test_the_file_that_ignores_is_named(repo):
    (repo.out / "ignores").write_text("notes.md\n")
    repo.commit(body("[a](notes.md)")).git("config", "core.excludesFile", str(repo.out / "ignores"))
    assert "your core.excludesFile" in repo.write({"skills/alpha/notes.md": ""}).check()["findings"][0]["remedy"]
    assert "skills/.gitignore" in repo.write({"skills/.gitignore": "notes.md\n"}).check()["findings"][0]["remedy"]


def test_another_work_tree_is_no_part_of_this_one(repo):
    repo.commit().git("worktree", "add", "-q", ".claude/worktrees/one")
    assert repo.check()["skills"] == ["skills/alpha", "skills/beta"]


@pytest.mark.parametrize("narrowing", [["skills/alpha"], ["--skills", "skills/alpha"]])
def test_a_narrowed_run_finds_what_the_full_run_does(repo, narrowing):
    repo.write({"skills/beta/SKILL.md": skill_text("alpha")})
    assert places(repo.check(*narrowing)) == [f"L-06 {ENTRY}:2"]
    assert f"L-18 {PLUGIN}:1" in places(repo.write({PLUGIN: "{"}).check(*narrowing))


def test_a_folder_of_a_plugin_that_holds_no_part(repo):
    repo.write({PLUGIN: '{"name": "rows"}', "skills/gamma/notes.txt": "", "agents/a.md": skill_text("a")})
    assert "nothing to check in skills/gamma" in repo.refuses("check", "skills/gamma")
    assert "nothing to check in docs" in repo.refuses("check", "docs")
    assert repo.run("check", "agents").returncode == 0


def test_a_download_that_is_called_skills_is_its_own_root(project):
    project.write({f"skills/{ENTRY}": skill_text(), f"other/{ENTRY}": "# Broken\n"})
    assert project.check("skills")["skills"] == ["skills/alpha"]


def test_an_isolated_baseline_runs_no_gate_and_keeps_the_verdicts(repo):
    report = repo.write(body("[a](gone.md)")).run("audit", "--report", "-").stdout
    (repo.out / "r.md").write_text(report + "F-01 dismiss: later\n", "utf-8")
    repo.run("baseline", "adjudicate", repo.out / "r.md")
    done = repo.write({"auditor.toml": '[[gates]]\nname = "a"\nrun = ["touch", "ran"]\n'}).run(
        "baseline", "update", "--isolated"
    )
    assert done.returncode == 0 and not (repo / "ran").exists()
    assert len(json.loads(repo.read("baseline/baseline.json"))["adjudications"]) == 1


def test_workers_keep_what_they_could_not_read(repo):
    repo.write({f"skills/s{n}/SKILL.md": skill_text(f"s{n}") for n in range(40)} | {GUIDE: TOO_DEEP})
    audit = repo.json("check", "--jobs", "2", env={})
    assert (list(audit["unread"]), audit["exit"]) == ([GUIDE], 2)


def test_workers_keep_what_was_never_added(repo):
    repo.commit({f"skills/s{n}/SKILL.md": skill_text(f"s{n}") for n in range(40)} | body("[a](new.md)"))
    repo.write({"skills/alpha/new.md": ""})
    assert repo.json("check", "--jobs", "2", env={})["uncommitted"] == {"skills/alpha/new.md": "never added"}


def test_a_crash_in_a_reader_is_a_gap_and_no_pass(repo):
    with mock.patch("auditor.collect.documents.references.link_candidates", side_effect=KeyError("slip")):
        done = run_here(["check", "--json", "-"], repo.root, repo.environment({"AUDITOR_DEBUG": ""}))
    assert done.returncode == 2 and "internal error: KeyError('slip')" in json.loads(done.stdout)["unread"][ENTRY]
