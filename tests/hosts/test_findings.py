"""Findings that name hosts: which, how severe, and for whom a skill is meant."""

import json

import pytest
from repositories import ENTRY, Link, check_case, described, marketplace, places, skill_text, states

CLAUDE = {".claude-plugin/plugin.json": '{"name": "rows"}'}
CODEX = {".codex-plugin/plugin.json": '{"name": "rows"}'}
CURSOR = {".cursor-plugin/plugin.json": '{"name": "rows"}'}
ANY = {"README.md": "Install with `npx skills add us/rows`.\n"}
COLON = described("Sorts. Modes: two")
MARK = {ENTRY: "\ufeff" + skill_text()}
HINT = described("Sorts.", "argument-hint: [file]\n")
ONLY = ("--select", "H,L-01,L-02,L-03,L-04,L-05,L-06,L-07,L-08,L-20,C-05")
GAMMA = "skills/data/gamma/SKILL.md"
EVERY_HOST = "claude codex copilot gemini opencode skills"


def gamma(folder, **parts):
    return {f"{folder}/gamma/SKILL.md": skill_text("gamma", **parts)}


def configured(*hosts):
    return {"auditor.toml": f"hosts = {json.dumps(hosts)}\n"}


def many(folder, count, extra=""):
    return {f"{folder}/s{n}/SKILL.md": skill_text(f"s{n}", "a" * 300, extra=extra) for n in range(count)}


# The edits; the place; the severity and the hosts; a part of the message.
CASES = {
    "colon": (
        COLON | ANY,
        f"L-01 {ENTRY}:3",
        "HIGH copilot skills",
        "is served: README.md installs with `npx skills add",
    ),
    "colon, for nobody": (COLON, f"L-01 {ENTRY}:3", "MID copilot skills", "`hosts = [...]`"),
    "colon in a plugin": (COLON | CLAUDE, f"L-01 {ENTRY}:3", "MID copilot skills", "but meant for claude"),
    "colon, configured": (COLON | CLAUDE | configured("copilot"), f"L-01 {ENTRY}:3", "HIGH copilot skills", "copilot"),
    "colon, for Cursor": (COLON | CURSOR, f"L-01 {ENTRY}:3", "MID copilot skills", "but meant for cursor"),
    "nothing, for Cursor": ({ENTRY: "# Alpha\n"} | CURSOR, f"L-01 {ENTRY}:1", f"HIGH {EVERY_HOST}", "no frontmatter"),
    "colon where only Gemini reads": (
        gamma(".gemini/skills", description="Modes: two") | CODEX,
        "L-01 .gemini/skills/gamma/SKILL.md:3",
        "MID copilot skills",
        "but meant for gemini",
    ),
    "colon where Copilot reads too": (
        gamma(".agents/skills", description="Modes: two") | CLAUDE,
        "L-01 .agents/skills/gamma/SKILL.md:3",
        "HIGH copilot skills",
        "copilot",
    ),
    "quotes in column 0": (
        described('"Sorts\nrows."'),
        f"L-01 {ENTRY}:4",
        "HIGH claude skills",
        "left without its description in claude",
    ),
    "mark": (MARK | ANY, f"L-02 {ENTRY}", "HIGH codex", "dropped by codex"),
    "mark, not for Codex": (MARK | CLAUDE, f"L-02 {ENTRY}", "MID codex", "dropped by codex"),
    "mark, for two": (MARK | CLAUDE | CODEX, f"L-02 {ENTRY}", "HIGH codex", "dropped by codex"),
    "no name": (
        {ENTRY: "---\ndescription: Sorts.\n---\n"} | ANY,
        f"L-03 {ENTRY}",
        "HIGH gemini opencode skills",
        "no name",
    ),
    "no name in a plugin": (
        {ENTRY: "---\ndescription: Sorts.\n---\n"} | CLAUDE,
        f"L-03 {ENTRY}",
        "MID gemini opencode skills",
        "no name",
    ),
    "hint": (HINT | ANY, f"L-04 {ENTRY}:4", "HIGH copilot", "Write it as one quoted string"),
    "yes": (described("Sorts.", "user-invocable: yes\n") | ANY, f"L-04 {ENTRY}:4", "HIGH copilot", "`true` or `false`"),
    "misspelt key": (described("Sorts.", "allowed_tools: Read\n"), f"L-04 {ENTRY}:4", "MID", "allowed-tools"),
    "another name": ({ENTRY: skill_text("gamma")}, f"L-05 {ENTRY}:2", "MID", "the folder is 'alpha'"),
    "underscore": ({ENTRY: skill_text("al_pha")}, f"L-05 {ENTRY}:2", "MID", "other characters"),
    "accent": (
        {"skills/é/SKILL.md": skill_text("é")} | ANY,
        "L-05 skills/é/SKILL.md:2",
        "HIGH copilot",
        "may not be 'é'",
    ),
    "long name": ({ENTRY: skill_text("a" * 65)} | ANY, f"L-05 {ENTRY}:2", "HIGH codex copilot", "longer than 64"),
    "one name twice": (
        gamma("skills/a") | gamma("skills/b") | ANY,
        "L-06 skills/b/gamma/SKILL.md:2",
        "HIGH copilot gemini opencode skills",
        "one is dropped",
    ),
    "one name twice for Codex": (
        gamma("skills/a") | gamma("skills/b") | CODEX,
        "L-06 skills/b/gamma/SKILL.md:2",
        "MID copilot gemini opencode skills",
        "but meant for codex",
    ),
    "comment": (described("Closes #7."), f"L-07 {ENTRY}:3", f"HIGH {EVERY_HOST}", "another description"),
    "past the limit": (
        described("a" * 1025) | ANY,
        f"C-05 {ENTRY}:3",
        "HIGH codex copilot",
        "1025 characters; dropped by copilot",
    ),
    "group in a host's folder": (gamma(".gemini/skills/data"), f"H-01 .gemini/{GAMMA}", "HIGH gemini", "2 folders"),
    "group in a plugin": (gamma("skills/data") | CLAUDE, f"H-01 {GAMMA}", "HIGH claude", "2 folders deep in skills"),
    "a group that the manifest forgets": (
        gamma("skills/data") | {".claude-plugin/plugin.json": '{"name": "rows", "skills": ["./skills/other"]}'},
        f"H-01 {GAMMA}",
        "HIGH claude",
        "2 folders deep in skills",
    ),
    "too deep to install": (
        gamma("skills/a/b/c") | ANY,
        "H-01 skills/a/b/c/gamma/SKILL.md",
        "HIGH skills",
        "4 folders",
    ),
    "no folder of its own": (
        {".claude/skills/SKILL.md": skill_text("skills")},
        "H-01 .claude/skills/SKILL.md",
        "HIGH claude",
        "lies directly in .claude/skills",
    ),
    "dashes": (described("Sorts --- up."), f"H-02 {ENTRY}:3", "MID claude", "another description in claude"),
    "dashes in quotes": (described('"Sorts --- up."') | CLAUDE, f"H-02 {ENTRY}:3", "HIGH claude", "dropped by claude"),
    "linked entry": (
        {ENTRY: Link("text.md"), "skills/alpha/text.md": skill_text()} | ANY,
        f"H-03 {ENTRY}",
        "HIGH codex",
        "dropped by codex",
    ),
    "link to another entry": (
        {".codex/skills/alpha/SKILL.md": Link(f"../../../{ENTRY}")},
        "H-03 .codex/skills/alpha/SKILL.md",
        "HIGH codex",
        "does not follow it",
    ),
    "large": ({ENTRY: skill_text(body="a" * 1_100_000)}, f"H-04 {ENTRY}", "HIGH claude copilot", "larger than"),
    "emoji": (described("🙂" * 600) | ANY, f"H-04 {ENTRY}:3", "HIGH copilot", "an emoji counted as two"),
    "full folder": (many(".github/skills", 40), "H-05 .github/skills", "MID copilot", "room for about 37"),
    "full plugin": (
        many("skills", 90) | CLAUDE,
        "H-05 .claude-plugin/plugin.json",
        "MID claude copilot",
        "the 92 skills of rows",
    ),
    "link in a Codex plugin": (
        {"skills/alpha/guide.md": Link("../beta/references/guide.md")} | CODEX,
        "H-06 skills/alpha/guide.md",
        "MID codex",
        "missing once codex has installed",
    ),
    "nested prompts": (
        {"AGENTS.md": "a" * 20000, "web/AGENTS.md": "a" * 20000, "web/ui/AGENTS.md": "a"},
        "L-20 web/AGENTS.md",
        "MID codex",
        "40000 bytes together with AGENTS.md",
    ),
    "lowered limit": (
        {"AGENTS.md": "a" * 101, ".codex/config.toml": "project_doc_max_bytes = 100\n"},
        "L-20 AGENTS.md",
        "MID codex",
        "reads 100",
    ),
}

QUIET = {
    "a group that an installer flattens": gamma("skills/data"),
    "a group that the manifest names": gamma("skills/data")
    | {".claude-plugin/plugin.json": '{"name": "rows", "skills": ["./skills", "./skills/data"]}'},
    "a manifest that names its root": {".claude-plugin/plugin.json": '{"name": "rows", "skills": ["./"]}'},
    "an archive": gamma(".claude/skills/_archive"),
    "a group that Codex searches": gamma(".codex/skills/data"),
    "a skill inside a skill": gamma(".claude/skills") | {".claude/skills/gamma/in/SKILL.md": skill_text("in")},
    "hidden on purpose": described("Sorts.", "disable-model-invocation: true\n"),
    "a link where Codex does not look": {
        ".gemini/skills/g/SKILL.md": Link("t.md"),
        ".gemini/skills/g/t.md": skill_text("g"),
    },
    "a link that Claude Code keeps": {"skills/alpha/guide.md": Link("../beta/references/guide.md")} | CLAUDE,
    "a linked prompt in a Codex plugin": {"CLAUDE.md": Link("AGENTS.md")} | CODEX,
    "many skills that are installed one by one": many("skills", 90),
    "many skills that are not listed": many(".github/skills", 40, "disable-model-invocation: true\n"),
    "many skills in several plugins": many("skills", 90)
    | marketplace(*({"source": "./", "skills": [f"./skills/s{n}" for n in range(half, 90, 2)]} for half in (0, 1))),
    "a raised limit": {"AGENTS.md": "a" * 40000, ".codex/config.toml": "project_doc_max_bytes = 65536\n"},
    "a prompt that Codex does not read": {"CLAUDE.md": "a" * 40000},
    "prompts side by side": {"web/AGENTS.md": "a" * 20000, "api/AGENTS.md": "a" * 20000},
}


@pytest.mark.parametrize("name", CASES)
def test_a_finding_names_its_hosts(tmp_path, name):
    edits, place, harm, says = CASES[name]
    [finding] = check_case(tmp_path, edits, [place], *ONLY, says=says, command="check")["findings"]
    assert " ".join([finding["severity"], *finding["hosts"]]) == harm
    assert all(host in finding["message"] for host in finding["hosts"])


@pytest.mark.parametrize("name", QUIET)
def test_is_quiet(tmp_path, name):
    check_case(tmp_path, QUIET[name], [], *ONLY, command="check")


def test_the_flag_outranks_the_configuration(repo):
    repo.write(COLON | configured("copilot"))
    assert [repo.check(*ONLY, *flag)["exit"] for flag in ([], ["--hosts", "claude,gemini"])] == [1, 0]


def test_a_misspelt_host_in_the_configuration(repo):
    assert "auditor.toml: hosts: no host 'Codex'; did you mean 'codex'" in repo.write(configured("Codex")).refuses(
        "check"
    )


def test_repaired_frontmatter_leaves_no_rule_incomplete(repo):
    audit = repo.write({ENTRY: skill_text("gamma", "Modes: two", extra="argument-hint: [a]\n")}).check(*ONLY)
    assert places(audit) == [f"L-01 {ENTRY}:3", f"L-04 {ENTRY}:4", f"L-05 {ENTRY}:2"]
    assert "incomplete" not in states(audit).values()


def test_a_listing_is_not_judged_by_some_of_its_skills(repo):
    assert states(repo.write(many(".github/skills", 40)).check("--skills", "s1"))["H-05"] == "not_executed"


def test_raising_the_limit_ends_the_evidence(tmp_path):
    mend = {".codex/config.toml": "project_doc_max_bytes = 65536\n"}
    check_case(tmp_path, {"AGENTS.md": "a" * 40000}, ["L-20 AGENTS.md"], *ONLY, mend=mend, command="check")


@pytest.mark.parametrize(
    ("before", "after"),
    [({ENTRY: skill_text("gamma")}, {ENTRY: skill_text("Not Valid")}), (COLON, {ENTRY: "# Alpha\n"})],
)
def test_a_known_fault_does_not_cover_another(repo, before, after):
    repo.write(before).run("baseline", "update")
    assert [[f["status"] for f in repo.write(e).check(*ONLY)["findings"]] for e in (before, after)] == [
        ["known"],
        ["new"],
    ]
