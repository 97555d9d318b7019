"""What is an error, a warning and a note, and what the terminal shows of each."""

import json
import os

import pytest
from repositories import ENTRY, GO, GUIDE, Executable, Link, body, check_case, described, marketplace, skill_text

CLAUDE = {".claude-plugin/plugin.json": '{"name": "rows"}'}
CODEX = {".codex-plugin/plugin.json": '{"name": "rows", "skills": "./skills/"}'}
COLON = described("Orders rows. Ways: up or down.")
MARK = {ENTRY: "\ufeff" + skill_text()}
NOTE = body("See [it](references/guide.md#elsewhere).")
SHELL = "skills/alpha/scripts/go.sh"
DEAD = skill_text(body="Read [this](references/gone.md).")
APART = {"trials/alpha2/SKILL.md": DEAD.replace("alpha", "alpha2")}
COPY = {"src/skills/alpha/SKILL.md": DEAD}
GROUPED = {".claude/skills/kit/gamma/SKILL.md": skill_text("gamma")}
SEEKING = "import sys\nsys.path.insert(0, '../../beta/scripts')\nimport count\n"


def readme(text):
    return {"README.md": f"# Rows\n\n{text}\n"}


LEVELS = {
    "a colon, for nobody": (COLON, "L-01 warning"),
    "a colon, for Claude Code": (COLON | CLAUDE, "L-01 note"),
    "a colon, by the installer": (COLON | CLAUDE | readme("`npx skills add us/rows`"), "L-01 error"),
    "a colon, by another runner": (COLON | readme("pnpm dlx skills@latest add us/rows"), "L-01 error"),
    "a colon, by Copilot's command": (COLON | readme("copilot plugin install rows@us"), "L-01 error"),
    "a colon, by Claude Code's command": (COLON | readme("/plugin install rows@us"), "L-01 note"),
    "the configuration decides alone": (
        COLON | readme("npx skills add us/rows") | {"auditor.toml": 'hosts = ["claude"]\n'},
        "L-01 note",
    ),
    "no frontmatter, for nobody": ({ENTRY: "# Alpha\n"}, "L-01 error"),
    "a mark, copied to Codex": (MARK | readme("cp -r skills/* ~/.codex/skills/"), "L-02 error"),
    "a mark, copied to Gemini": (MARK | readme("cp -r skills/* ~/.gemini/skills/"), "L-02 note"),
    "a list in Claude Code's folder": (
        {".claude/skills/gamma/SKILL.md": skill_text("gamma", extra="argument-hint: [file]\n")},
        "L-04 note",
    ),
    "a list in the shared folder": (
        {".agents/skills/gamma/SKILL.md": skill_text("gamma", extra="argument-hint: [file]\n")},
        "L-04 error",
    ),
    "long, for Claude Code": (described("a" * 1100) | CLAUDE, "C-05 note"),
    "long, for every host": (described("a" * 1025) | readme("npx skills add us/rows"), "C-05 error"),
    "just short enough": (described("a" * 1024) | readme("npx skills add us/rows"), ""),
    "past the house's own limit": (described("a" * 900) | {"auditor.toml": "rules.C-05.limit = 800\n"}, "C-05 error"),
    "a hash in a word": (described("Watches #help for questions."), "L-07 error"),
    "a real comment": (described("Orders rows.  # keep it brief"), "L-07 note"),
    "another name": ({ENTRY: skill_text("gamma")}, "L-05 note"),
    "a fragment": (NOTE, "I-06 note"),
    "under the skill's variable": (body("For example:\n\n```sh\nnode ${CLAUDE_SKILL_DIR}/run.js\n```"), "L-11 error"),
    "copied from the plugin's variable": (CLAUDE | body("`cp ${CLAUDE_PLUGIN_ROOT}/base.toml .`"), "L-11 error"),
    "written under the variable": (body("`sort -o ${CLAUDE_SKILL_DIR}/scripts/out.txt`"), ""),
    "built under the variable": (body("`node ${CLAUDE_SKILL_DIR}/dist/run.js`"), "L-11 note"),
    "everyday words": (body("Don't forget to run `python scripts/fill.py`."), "L-11 warning"),
    "another language": (body("Lies `references/drei.md`."), "L-11 warning"),
    "a folder that the skill lacks": (body("```sh\npython scripts/a.py\n```") | {GO: None}, "L-11 note"),
    "its old name": (body("Run `python ~/.claude/skills/first/scripts/go.py`."), "L-11 warning"),
    "in passing, in another page": ({GUIDE: "We once had `references/old.md`.\n"}, "L-11 note"),
    "a planned page": (body("- [Upkeep](references/upkeep.md): planned downtime"), "L-09 error"),
    "between tags": (body("<steps>\nFirst [this](references/first.md).\n</steps>"), "L-09 error"),
    "a link to what a command writes": (body("`a`\n\n```sh\nsort -o all.csv\n```\n\n[All](all.csv)"), ""),
    "a template called .py": ({GO: "from {{PACKAGE}} import run\n"}, "L-14 note"),
    "a module on the path": ({GO: SEEKING, "skills/beta/scripts/count.py": ""}, "L-15 note"),
    "a path that is only shown": (body("```\n{baseDir}/scripts/go.sh\n```") | {SHELL: "#!/bin/sh\n"}, ""),
    "run directly": (body("Run `./scripts/go.sh`.") | {SHELL: "#!/bin/sh\n"}, "L-17 error"),
    "run both ways": (body("Run `./scripts/go.sh` or `sh scripts/go.sh`.") | {SHELL: "#!/bin/sh\n"}, "L-17 warning"),
    "a mark before the shebang": (body("Run `./scripts/go.py`.") | {GO: "\ufeff#!/bin/python\r\n"}, "L-17 error"),
    "a shell script in UTF-16": (
        body("Run `sh scripts/go.sh`.") | {SHELL: "#!/bin/sh\n".encode("utf-16")},
        "L-17 error",
    ),
    "the same, where nothing names it": ({SHELL: "#!/bin/sh\n".encode("utf-16")}, "L-17 note"),
    "Python in UTF-16": (body("Run `./scripts/go.py`.") | {GO: "#!/bin/python\n".encode("utf-16")}, "L-14 error"),
    "a sound script": (body("Run `./scripts/go.sh`.") | {SHELL: Executable("#!/bin/sh\n")}, ""),
    "a prompt in UTF-16": ({"AGENTS.md": "# Rules\n".encode("utf-16")}, "R-05 error"),
    "a prompt's lost script": ({"AGENTS.md": "Ship with `./bin/ship.sh`.\n", "bin/lint.sh": ""}, "R-04 warning"),
    "a Codex plugin of links": (
        {f"one/{path}": text for path, text in CODEX.items()} | {"one/skills": Link("../skills")},
        "H-06 error",
    ),
    "a group called backup": ({"skills/backup/restore/SKILL.md": "# Restore\n"}, "L-01 error"),
    "a group that is marked as an archive": ({"skills/_archive/restore/SKILL.md": "# Restore\n"}, ""),
    "SKILLS.md": ({"skills/gamma/SKILLS.md": skill_text("gamma")}, "L-08 error"),
    "an index called SKILLS.md": ({"skills/gamma/SKILLS.md": "# All\n"}, ""),
    "an entry that is linked in for Gemini alone": (
        readme("cp -r skills/* ~/.codex/skills/")
        | {".gemini/skills/gamma/SKILL.md": Link("../../../gamma.md"), "gamma.md": skill_text("gamma")},
        "",
    ),
    "too deep in a host's folder": ({".claude/skills/kit/gamma/SKILL.md": skill_text("gamma")}, "H-01 error"),
    "a spare copy that is too deep": (
        {f".claude/skills/{place}/SKILL.md": skill_text("gamma") for place in ("gamma", "kit/skills/gamma")},
        "H-01 note",
    ),
    "another skill's install command": (COLON | CLAUDE | readme("Theirs: `npx skills add maps`."), "L-01 note"),
    "a copy beside the plugin's own": (CLAUDE | COPY, "L-09 warning"),
    "a copy, and no plugin": (COPY, "L-09 error"),
    "a copy in a host's folder": (CLAUDE | {".claude/skills/alpha/SKILL.md": DEAD}, "L-09 error"),
    "apart from the plugin's skills": (CLAUDE | APART, "L-09 warning"),
    "apart, and no plugin": (APART, "L-09 error"),
    "apart, and the README names a host's folder": (
        CLAUDE | APART | readme("Copy it to `~/.claude/skills`."),
        "L-09 error",
    ),
    "apart, and linked in": (CLAUDE | APART | {"skills/alpha2": Link("../trials/alpha2")}, "L-09 error"),
    "apart, and named by the README": (CLAUDE | APART | readme("Try alpha2."), "L-09 warning"),
    "apart, in a folder that is linked in": (CLAUDE | APART | {".agents/skills": Link("../trials")}, "L-09 error"),
    "a copy that the README installs": (CLAUDE | COPY | readme("`cp -r src/skills/* ~/.claude/skills`"), "L-09 error"),
    "a copy whose name is in the README": (CLAUDE | COPY | readme("Try alpha."), "L-09 warning"),
    "a copy in a folder that is linked in": (CLAUDE | COPY | {".agents/skills": Link("../src/skills")}, "L-09 error"),
    "OpenCode's folder in the singular": ({".opencode/skill/alpha/SKILL.md": DEAD}, "L-09 error"),
    "a note stays one in a skill that is not delivered": (
        CLAUDE | {"trials/alpha2/SKILL.md": skill_text("alpha2", body="See [it](#elsewhere).")},
        "I-06 note",
    ),
    "a hidden folder of no host": (
        {".system/alpha2/SKILL.md": DEAD.replace("alpha", "alpha2")},
        "L-09 warning",
    ),
    "a dead link in a skill inside another": ({"skills/beta/alpha/SKILL.md": DEAD}, "L-09 note"),
    "a link to the user's own file": (body("It is set in [here](../../vite.config.ts)."), "L-09 note"),
    "a link to a lost sibling": (body("See [gamma](../gamma/SKILL.md)."), "L-09 error"),
    "a group to install from": (GROUPED | readme("`npx skills add ./.claude/skills/kit`"), "H-01 note"),
    "a group that the README lists": (GROUPED | readme("They are in `.claude/skills/kit/`."), "H-01 error"),
    "a link to a group": (GROUPED | readme("[Kit](https://a.example/r/.claude/skills/kit)"), "H-01 error"),
    "a skill that the README gives": (GROUPED | readme("See `.claude/skills/kit/gamma`."), "H-01 error"),
    "a group that a link leads to": (GROUPED | {".agents/skills/kit": Link("../../.claude/skills/kit")}, "H-01 note"),
    "a hash late in a long description": (described("Orders rows, " * 40 + "as in #13 and more"), "L-07 note"),
    "a stale link to a skill that moved": ({".gemini/skills/alpha": Link("../../alpha")}, "L-13 note"),
    "a link to a skill that is gone": ({".gemini/skills/gamma": Link("../../gamma")}, "L-13 error"),
    "a made-up variable in another page": (
        body("See references/guide.md.") | {GUIDE: "Run `sh <SKILL_DIR>/scripts/a.sh`.\n"},
        "L-11 note",
    ),
    "the host's variable in another page": (
        body("See references/guide.md.") | {GUIDE: "Run `sh ${CLAUDE_SKILL_DIR}/scripts/a.sh`.\n"},
        "L-11 error",
    ),
    "PowerShell with CRLF": ({"skills/alpha/scripts/go.ps1": Executable("#!/usr/bin/env pwsh\r\n")}, "L-17 note"),
    "run by Deno too": (
        body("Run `./scripts/go.ts` or `deno run --allow-net=a.org scripts/go.ts`.")
        | {"skills/alpha/scripts/go.ts": "#!/usr/bin/env deno\n"},
        "L-17 warning",
    ),
    "a dead entry in the README": (readme("[a](skills/alpha) [b](skills/beta) [c](skills/gamma)"), "L-18 note"),
    "a shared script, from the checkout's root": (
        CLAUDE | body("Run `sh tools/a.sh`.") | {"tools/a.sh": ""},
        "L-12 note",
    ),
    "a folder that only the user has": (body("It writes `assets/go.py`."), "L-11 note"),
    "twins in a skill": ({"skills/alpha/a.txt": "", "skills/alpha/A.txt": ""}, "I-04 warning"),
    "twins elsewhere": ({"notes/a.txt": "", "notes/A.txt": ""}, "I-04 note"),
    "an AppleDouble file": ({"skills/alpha/scripts/._go.py": b"\0\5\26\7Mac OS X\xff"}, ""),
}


@pytest.mark.parametrize("name", LEVELS)
def test_level(repo, name):
    edits, expected = LEVELS[name]
    audit = repo.write(edits).check()
    assert " ".join(f"{f['criterion']} {f['level']}" for f in audit["findings"]) == expected
    assert audit["exit"] == ("error" in expected)
    assert [repo.shell(finding["evidence_cmd"]) for finding in audit["findings"]] == [0] * bool(expected)


@pytest.mark.parametrize("narrowing", [["trials/alpha2"], ["--skills", "alpha2"], ["--since", "HEAD"]])
def test_an_undelivered_skill_fails_when_it_is_named_or_a_change_breaks_it(repo, narrowing):
    repo.commit(CLAUDE | APART | {"trials/alpha2/references/gone.md": "# Here\n"})
    [finding] = repo.write({"trials/alpha2/references/gone.md": None}).check()["findings"]
    assert finding["observed"].endswith("in a skill that no install delivers")
    assert repo.check(*narrowing)["exit"] == 1


def test_naming_an_undelivered_skill_does_not_make_a_known_finding_worse(repo):
    assert repo.write(CLAUDE | APART).run("baseline", "update").returncode == 0
    audit = repo.check("trials/alpha2", "--new-only")
    assert [(f["level"], f["status"]) for f in audit["findings"]] == [("error", "known")]
    assert audit["exit"] == 0


def test_a_skill_whose_entry_is_linked_in_is_delivered(repo):
    repo.write({".ai/alpha/SKILL.md": DEAD, ".claude/skills/alpha/SKILL.md": Link("../../../.ai/alpha/SKILL.md")})
    assert {f["level"] for f in repo.check("--select", "L-09")["findings"]} == {"error"}


@pytest.mark.parametrize(("listed", "level"), [(["alpha"], "note"), (["alpha", "beta"], "warning")])
def test_a_marketplace_of_a_few_skills_leaves_the_rest_out_on_purpose(repo, listed, level):
    entries = [{"name": name, "source": f"./skills/{name}"} for name in listed]
    market = json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": entries})
    audit = repo.write(
        {".claude-plugin/marketplace.json": market, "skills/gamma/SKILL.md": skill_text("gamma")}
    ).check()
    assert {f["level"] for f in audit["findings"] if f["criterion"] == "P-20"} == {level}


@pytest.mark.parametrize(
    ("manifest", "hosts", "level"),
    [
        (".codex-plugin", "claude", "note"),
        (".codex-plugin", "claude,codex", "error"),
        (".claude-plugin", "codex", "error"),
        (".claude-plugin", "gemini", "note"),
        (".claude-plugin", "skills", "error"),
    ],
)
def test_a_manifest_fails_for_the_hosts_that_read_it(repo, manifest, hosts, level):
    audit = repo.write({f"{manifest}/plugin.json": "{,}"}).check("--hosts", hosts)
    assert ([finding["level"] for finding in audit["findings"]], audit["exit"] == 1) == ([level], level == "error")


def test_a_folder_of_which_the_marketplace_loads_nothing_is_installed_in_another_way(repo):
    audit = repo.write(marketplace({"source": "./"}) | {"extras/skills/gamma/SKILL.md": skill_text("gamma")}).check()
    assert [(f["criterion"], f["level"]) for f in audit["findings"]] == [("P-20", "note")]


def test_the_criterion_keeps_its_limit_and_severity_in_an_audit(tmp_path):
    audit = check_case(tmp_path, described("a" * 1024) | CLAUDE, [f"C-05 {ENTRY}:3"])
    assert audit["findings"][0]["level"] == "error"


def test_notes_are_counted_and_listed_on_request(repo):
    assert repo.write(NOTE).run("check").stdout == "PASS: no errors or warnings in 2 skills; 1 note (--all)\n"
    for flags in (["--all"], ["--select", "i-06"]):
        assert repo.run("check", *flags).stdout.startswith("note I-06")
    assert "I-06 Link" not in repo.run("check", "--select", "I").stdout
    assert "I-06" in repo.run("check", "--report", "-").stdout.partition("## What was checked")[0]
    assert json.loads(repo.run("check", "--sarif", "-").stdout)["runs"][0]["results"][0]["level"] == "note"


def test_what_had_nothing_to_look_at_is_said_only_when_asked(repo):
    assert repo.run("check").stdout == "PASS: no errors or warnings in 2 skills\n"
    assert "no plugin was audited" in repo.run("check", "-v").stdout
    assert repo.run("audit").stdout.count("\n") <= 2


@pytest.mark.parametrize(
    ("edits", "setting", "expected"),
    [
        (NOTE, 'I-06.level = "error"', "HIGH error"),
        (NOTE, 'I-06.severity = "MID"', "MID warning"),
        (body("[a](gone.md)"), 'L-09.level = "note"', "MID note"),
        (COLON, 'L-01.severity = "HIGH"', "HIGH error"),
        (COLON | CLAUDE, 'L-01.severity = "HIGH"', "HIGH error"),
        (body("`sort references/a.md`"), 'L-11.severity = "HIGH"', "MID note"),
    ],
)
def test_the_configuration_sets_the_level_of_all_but_a_guess(repo, edits, setting, expected):
    [finding] = repo.write(edits | {"auditor.toml": f"rules.{setting}\n"}).check()["findings"]
    assert f"{finding['severity']} {finding['level']}" == expected


def test_an_unknown_level_is_refused(repo):
    assert "is not one of error" in repo.write({"auditor.toml": 'rules.I-06.level = "loud"\n'}).refuses("check")


@pytest.mark.parametrize(
    ("line", "level"), [("", "warning"), ('level = "note"', "note"), ('error_when = "true"', "error")]
)
def test_a_users_rule_has_a_level(repo, line, level):
    rule = 'id = "X"\ntitle = "A"\nseverity = "MID"\neach = "skills"\nwhen = "true"\n'
    rule += f'observed = "a"\nexpected = "b"\n{line}'
    audit = repo.write({"auditor.toml": 'rule_dirs = ["own"]\n', "own/x.toml": rule}).check()
    assert {finding["level"] for finding in audit["findings"]} == {level}


def test_one_cause_in_many_skills_is_shown_once(repo):
    repo.write({f"skills/s{n}/SKILL.md": skill_text(f"s{n}", body="[a](resources/plan.md)") for n in range(3)})
    shown = repo.run("check").stdout
    assert shown.count("error L-09") == 1 and "3 places in all" in shown


def test_a_finding_has_columns_and_a_line_format(repo):
    done = repo.write(body("é [`references/a.md`](references/a.md)")).run("check", "--format", "line")
    assert (
        done.stdout.startswith(f"{os.path.normpath(ENTRY)}:5:23: error L-09 Link in SKILL.md")
        and done.stdout.count("\n") == 1
    )
    assert [(f["column"], f["end_column"]) for f in repo.check()["findings"]] == [(23, 38)]


def test_facts_that_lack_tables_give_a_partial_verdict(repo):
    facts = json.loads(repo.run("collect").stdout)
    (repo.out / "facts.json").write_text(json.dumps({key: facts[key] for key in facts if key != "fences"}))
    assert (
        "partial: the facts lack the tables of 1 rule"
        in repo.run("judge", "--facts", repo.out / "facts.json", "-q").stdout
    )


def test_only_the_tables_of_the_selected_rules_are_gathered_unless_facts_are_kept(repo, monkeypatch):
    repo.write({GO: "import lxml\n"}).run("check", "--select", "L-01", "--out", repo.out / "facts.json")
    assert [row["module"] for row in json.loads((repo.out / "facts.json").read_text())["imports"]] == ["lxml"]
    parsed = []
    monkeypatch.setattr("auditor.collect.scripts.imports.read_imports", lambda source: parsed.append(source) or [])
    assert (repo.check("--select", "L-01")["exit"], parsed) == (0, [])
    assert repo.check("--select", "L-14")["exit"] == 0 and b"import lxml\n" in parsed


def test_what_the_house_asks_for_counts_in_a_spare_skill_too(repo):
    audit = repo.write(CLAUDE | {"trials/alpha2/SKILL.md": skill_text("alpha2", "a" * 1024)}).audit("--select", "C-05")
    assert [finding["severity"] for finding in audit["findings"]] == ["HIGH"]


@pytest.mark.parametrize(
    ("edits", "verdict"),
    [
        ({}, "FAIL: house rules: 1 HIGH in 2 skills"),
        (COLON, "FAIL: house rules: 1 HIGH in 2 skills; 1 warning"),
        ({ENTRY: DEAD}, "FAIL: 1 error in 2 skills; house rules: 1 HIGH"),
    ],
)
def test_the_verdict_starts_with_what_fails_the_run(repo, edits, verdict):
    done = repo.write(edits | {"skills/beta/tests": None}).run("audit", "--select", "C-01,L", "--quiet")
    assert done.stdout.startswith(verdict)
