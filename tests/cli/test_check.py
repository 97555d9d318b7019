"""`auditor check`: what it runs, what it leaves out, and how it finds the repository from paths."""

import json

import pytest
from repositories import ENTRY, GO, GUIDE, Link, body, check_case, complete_skill, described, gate, places, skill_text

import auditor

DEAD = "Open [the list](lost.md)."
PLUGIN = {".claude-plugin/plugin.json": '{"name": "rows"}'}
GAMMA = "plugins/one/skills/gamma/SKILL.md"


def plugin(name, skill, text="Order the rows."):
    return {
        f"plugins/{name}/.claude-plugin/plugin.json": json.dumps({"name": name}),
        f"plugins/{name}/skills/{skill}/SKILL.md": skill_text(skill, body=text),
        f"plugins/{name}/skills/{skill}/scripts/go.py": "pass\n",
    }


BROKEN = {
    "past the hard limit": (described("a" * 1025), f"C-05 {ENTRY}:3", "1025"),
    "dead link into a sibling": (body("Follow [it](../beta/references/lost.md)."), f"L-09 {ENTRY}:5", "not exist"),
    "a sibling's lost script": (PLUGIN | body("Run `python ../beta/scripts/lost.py`."), f"L-11 {ENTRY}:5", "not exist"),
    "another plugin's script": (
        plugin("one", "gamma", "Run `python ../../../two/skills/delta/scripts/go.py`.") | plugin("two", "delta"),
        f"L-12 {GAMMA}:5",
        "belongs to the skill delta",
    ),
    "its plugin's script, from the checkout's root": (
        plugin("one", "gamma", "Run `python plugins/one/tools/go.py`.") | {"plugins/one/tools/go.py": "pass\n"},
        f"L-12 {GAMMA}:5",
        "Write ${CLAUDE_PLUGIN_ROOT}/tools/go.py",
    ),
    "copied from an install folder": (
        body("```sh\ncp ~/.claude/skills/alpha/references/guide.md out/\n```"),
        f"L-12 {ENTRY}:6",
        "Write references/guide.md",
    ),
    "one ../ too few": (
        body("Read [it](beta/references/guide.md)."),
        f"L-09 {ENTRY}:5",
        "skills/beta/references/guide.md",
    ),
    "a stray checkout": (body("At checkout, run `python scripts/lost.py`."), f"L-11 {ENTRY}:5", "not exist"),
    "a page on writing": (body("Read the writing guide at `references/tone.md`."), f"L-11 {ENTRY}:5", "not exist"),
    "a stray chmod": (
        {**body("Run `chmod 400 key.pem`.\n\nRun `./scripts/go.sh`."), "skills/alpha/scripts/go.sh": "#!/bin/sh\n"},
        "L-17 skills/alpha/scripts/go.sh",
        "not executable",
    ),
    "a home folder": (body("See [it](/home/ada/rows.md)."), f"L-09 {ENTRY}:5", "one person's machine"),
    "a drive": (body("See [it](C:\\rows\\list.md)."), f"L-09 {ENTRY}:5", "one person's machine"),
    "a file address": (body("See [it](file:///srv/list.md)."), f"L-09 {ENTRY}:5", "one person's machine"),
    "a space in the target": (body("See [it](references/long list.md)."), f"L-09 {ENTRY}:5", "not exist"),
    "no placeholder": (body("See [it](references/path-to-release.md)."), f"L-09 {ENTRY}:5", "not exist"),
    "a skill is a dead link": ({"skills/gamma": Link("../lost")}, "L-13 skills/gamma", "does not exist"),
    "a link to an ignored file": (
        {".gitignore": "own.md\n", "own.md": "", "skills/alpha/notes.md": Link("../../own.md")},
        "L-13 skills/alpha/notes.md",
        "git ignores",
    ),
    "a plugin is not where the README puts skills": (
        {**PLUGIN, **body("Run `python ~/.claude/skills/alpha/scripts/go.py`."), "README.md": "~/.claude/skills/\n"},
        f"L-12 {ENTRY}:5",
        "assumes where the skill is installed",
    ),
}

HARMLESS = {
    "house rules": {"docs": None, "skills/alpha/tests": None, **described("a" * 700)},
    "a gate": {"auditor.toml": gate("open('ran', 'w'); exit(1)")},
    "siblings in a plugin": PLUGIN | body("See [beta](../beta/SKILL.md), and run `python ../beta/scripts/go.py`."),
    "a sibling by its name": PLUGIN | body("Run `python beta/scripts/go.py`, then read `beta/references/guide.md`."),
    "a fixture": {"tests/fixtures/bad/SKILL.md": DEAD},
    "an archive": {"archive/old/SKILL.md": DEAD},
    "a translation": {"docs/ja/skills/alpha/SKILL.md": skill_text(body=DEAD)},
    "a translation that outlived its skill": {
        f"docs/ja/skills/{name}/SKILL.md": skill_text(name, body=DEAD) for name in ("alpha", "beta", "gone")
    },
    "a maintainer's note": {"skills/alpha/TODO.md": DEAD, "skills/alpha/.notes/a.md": DEAD},
    "after a cd elsewhere": body("```sh\ncd $UPLOADER && node scripts/send.mjs\n```"),
    "a secret that the user adds": {**body("Read `scripts/.env`."), "skills/alpha/scripts/.env.example": ""},
    "a page called SKILL.md": {**body("Then read deploy/SKILL.md."), "skills/alpha/deploy/SKILL.md": "# Deploy\n"},
    "a page from a web site": {GUIDE: "[Next](Builder.html) [Up](../../index.html)\n"},
    "a page by its name": body("| Sorting | `references/guide` |"),
    "a script that may be there": body("Check whether `scripts/own.py` exists."),
    "a hand-over to a sibling": body("For tables, see `../beta/SKILL.md`."),
    "an example skill": {"examples/bad/SKILL.md": skill_text("other", body=DEAD)},
    "another group's skill": {
        "skills/web/seo/SKILL.md": skill_text("seo", body="See [it](../speed/SKILL.md)."),
        "skills/tuning/speed/SKILL.md": skill_text("speed"),
    },
    "a variant of the whole set": {
        f"skills/{group}{name}/SKILL.md": skill_text(name) for group in ("", "for-codex/") for name in "abc"
    },
    "a site's route with a dot": {"skills/alpha/references/guide.md": "[Next](release-2.1-in-short)\n"},
    "where the README installs": {
        **body("Run `python $HOME/.claude/skills/alpha/scripts/go.py`."),
        "README.md": "Copy them to ~/.claude/skills/.\n",
    },
    "a declared encoding": {GO: b"# coding: shift_jis\nprint('\x83\x5c')\n"},
    "only a root prompt": {"skills": None, "README.md": None},
}


@pytest.mark.parametrize("name", BROKEN)
def test_what_is_broken_is_found(tmp_path, name):
    edits, place, says = BROKEN[name]
    check_case(tmp_path, edits, [place], says=says, command="check")


@pytest.mark.parametrize("name", HARMLESS)
def test_what_harms_nobody_is_not(tmp_path, name):
    check_case(tmp_path, HARMLESS[name], [], command="check", notes=False)


def test_skills_that_ship_one_by_one_may_not_link_to_each_other(repo):
    repo.write(PLUGIN | body("See [beta](../beta/SKILL.md)."))
    assert places(repo.audit()) == []
    assert places(repo.write({"auditor.toml": 'install = "skill"\n'}).audit()) == [f"C-08 {ENTRY}:5"]


def test_what_is_left_out_is_said_and_can_be_asked_for(repo):
    repo.commit({"archive/old/SKILL.md": skill_text("old", body=DEAD), "skills/tests/SKILL.md": skill_text("tests")})
    assert "left out, as archived: archive/old" in repo.run("check").stdout
    assert repo.check()["skills"] == ["skills/alpha", "skills/beta", "skills/tests"]
    assert "archive/old is left out" in repo.refuses("audit", "--skills", "old")
    assert places(repo.check("archive/old")) == ["L-09 archive/old/SKILL.md:5"]


@pytest.mark.parametrize(
    ("paths", "skills"),
    [
        ([ENTRY], ["alpha"]),
        (["skills/alpha/scripts", "skills/gamma"], ["alpha", "gamma"]),
        (["skills/alpha/../beta/"], ["beta"]),
        (["skills"], ["alpha", "beta", "gamma"]),
    ],
)
def test_paths_choose_their_owners_and_the_configuration_is_found_upwards(repo, paths, skills):
    repo.write({f"skills/{name}/SKILL.md": skill_text(name, body=DEAD) for name in ("alpha", "beta", "gamma")})
    audit = repo.write({"auditor.toml": '[rules.L-09]\nseverity = "MID"\n'}).check(*paths)
    assert (places(audit), audit["exit"]) == ([f"L-09 skills/{name}/SKILL.md:5" for name in skills], 0)


def test_bad_paths(repo, project):
    assert "lost: no such file" in repo.refuses("check", "lost")
    assert "nothing to check" in project.write({"notes.txt": ""}).refuses("check")
    project.commit(complete_skill("skills/gamma"))
    assert "another repository" in repo.commit().refuses("check", ENTRY, project / "skills/gamma")


def test_audit_inside_a_configured_repository_names_the_command_that_was_meant(repo):
    assert "`auditor check skills/alpha`" in repo.write({"auditor.toml": ""}).run("audit", "skills/alpha").stderr


def test_allow_goes_by_subject(repo):
    repo.write({"auditor.toml": '[rules.L-09]\nallow = ["built-*"]\n', **body("[a](./built-a.md)\n[b](b.md)")})
    assert places(repo.check()) == [f"L-09 {ENTRY}:6"]


def test_the_function_gives_what_the_command_does(repo):
    found = auditor.check(repo.commit(body(DEAD)) / ENTRY)
    assert [each.fingerprint for each in found.findings] == [repo.check()["findings"][0]["fingerprint"]]
    assert (found.exit_code, found.skills) == (1, ["skills/alpha"])


def test_a_dead_link_that_the_work_does_not_need_is_only_mid(repo):
    audit = repo.write(body("![map](map.png) [MIT](../../LICENSE)")).check()
    assert ([each["severity"] for each in audit["findings"]], audit["exit"]) == (["MID", "MID"], 0)


@pytest.mark.parametrize("words", ["Related: ", "Follow ", "Coming soon: "])
def test_a_dead_link_out_of_the_skill_is_an_error_in_any_words(repo, words):
    audit = repo.write(body(f"{words}[gone](../gone/SKILL.md)")).check()
    assert [each["level"] for each in audit["findings"]] == ["error"]


@pytest.mark.parametrize("path", ["kit", "kit/skills/rows"])
def test_a_path_finds_the_marketplace_that_cannot_be_read(project, path):
    project.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/rows/SKILL.md": skill_text("rows")})
    project.write({".claude-plugin/marketplace.json": '{"plugins": [{"name": "kit", "source": "./kit"},]}'})
    assert [finding["criterion"] for finding in project.check(path)["findings"]] == ["L-18"]
