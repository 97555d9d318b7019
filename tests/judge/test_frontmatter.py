"""Frontmatter, names and the entry file, each case with its evidence run before and after the mend."""

import pytest
from repositories import (
    ENTRY,
    Link,
    check_case,
    complete_skill,
    described,
    skill_text,
)


def keys(extra):
    return described("Sorts.", extra + "\n")


def named(name):
    return {ENTRY: skill_text(name)}


FIRING = {
    "colon": (described("Sorts. Modes: two"), f"L-01 {ENTRY}:3", "Quote the description"),
    "no-break space": ({ENTRY: skill_text().replace("name: ", "name:\u00a0")}, f"L-01 {ENTRY}:2", "U+00A0"),
    "open quote": (described('"Sorts.', "x: 1\n"), f"L-01 {ENTRY}:3", "invalid YAML"),
    "not first": ({ENTRY: "<!-- a -->\n" + skill_text()}, f"L-01 {ENTRY}:1", "comes before"),
    "blank line first": ({ENTRY: "\n" + skill_text()}, f"L-01 {ENTRY}:1", "comes before"),
    "absent": ({ENTRY: "# Alpha\n"}, f"L-01 {ENTRY}:1", "no frontmatter"),
    "empty file": ({ENTRY: ""}, f"L-01 {ENTRY}", "no frontmatter"),
    "unclosed": ({ENTRY: "---\nname: alpha\n--- x\n"}, f"L-01 {ENTRY}:1", "never closed"),
    "a list": ({ENTRY: "---\n- a\n---\n"}, f"L-01 {ENTRY}:1", "not a mapping"),
    "duplicate": (keys("description: Again."), f"L-01 {ENTRY}:4", "twice"),
    "Latin-1": ({ENTRY: skill_text(description="Café").encode("latin-1")}, f"L-01 {ENTRY}", "UTF-8"),
    "UTF-16": ({ENTRY: skill_text().encode("utf-16")}, f"L-01 {ENTRY}", "UTF-16"),
    "link as text": ({ENTRY: "../beta/SKILL.md"}, f"L-01 {ENTRY}:1", "symbolic link checked out as text"),
    "mark": ({ENTRY: "\ufeff" + skill_text()}, f"L-02 {ENTRY}", "byte order mark"),
    "no description": ({ENTRY: "---\nname: alpha\n---\n"}, f"L-03 {ENTRY}", "no description"),
    "misspelt description": ({ENTRY: "---\nname: alpha\ndescripton: x\n---\n"}, f"L-03 {ENTRY}:3", "Rename descripton"),
    "blank description": (described('" "'), f"L-03 {ENTRY}:3", "empty"),
    "name is a list": (named("[alpha]"), f"L-03 {ENTRY}:2", "list"),
    "hint": (keys("argument-hint: [file]"), f"L-04 {ENTRY}:4", "quoted"),
    "underscore": (keys("allowed_tools: Read"), f"L-04 {ENTRY}:4", "allowed-tools"),
    "one slip": (keys("compatability: any"), f"L-04 {ENTRY}:4", "compatibility"),
    "long compatibility": (keys("compatibility: " + "a" * 501), f"L-04 {ENTRY}:4", "501"),
    "metadata": (keys("metadata: none"), f"L-04 {ENTRY}:4", "metadata is text; dropped by codex"),
    "nested colon": (keys("metadata:\n  note: Modes: two"), f"L-01 {ENTRY}:5", "an unquoted `: ` in note;"),
    "colon in a listed mapping": (keys("hooks:\n  Stop:\n    - run: echo a: b"), f"L-01 {ENTRY}:6", "`: ` in run;"),
    "colon under a key of two words": (keys("metadata:\n  my note: a: b"), f"L-01 {ENTRY}:5", "`: ` in my note;"),
    "one cause in metadata": (keys("metadata: {a: b"), f"L-01 {ENTRY}:4", "invalid YAML"),
    "space after a fence": ({ENTRY: skill_text().replace("---\n", "--- \n")}, f"L-01 {ENTRY}:1", "skills installer"),
    "a merge key": (
        {ENTRY: "---\nb: &b {description: Sorts.}\nname: alpha\n<<: *b\n---\n"},
        f"L-01 {ENTRY}:2",
        "codex",
    ),
    "description is true": (described("true"), f"L-03 {ENTRY}:3", "description is a boolean"),
    "description is a date": (described("2025-01-02"), f"L-03 {ENTRY}:3", "a date; dropped by opencode"),
    "license": (keys("license: [MIT]"), f"L-04 {ENTRY}:4", "license is a list"),
    "other name": (named("gamma"), f"L-05 {ENTRY}:2", "folder"),
    "capitals": (named("Alpha"), f"L-05 {ENTRY}:2", "capitals"),
    "hyphens": (named("al--pha"), f"L-05 {ENTRY}:2", "hyphen"),
    "comment": (described("Closes ticket #7 at once."), f"L-07 {ENTRY}:3", "#7 at once"),
    "entry case": ({ENTRY: None, "skills/alpha/skill.md": skill_text()}, "L-08 skills/alpha/skill.md", "SKILL.md"),
    "a tag": (described("!important rows"), f"L-01 {ENTRY}:3", "tag"),
    "a mark and nothing else": ({ENTRY: "\ufeff# Alpha\n"}, f"L-01 {ENTRY}:1", "no frontmatter"),
    "large prompt": ({"AGENTS.md": "a" * 32769, "CLAUDE.md": Link("AGENTS.md")}, "L-20 AGENTS.md", "32769"),
}

QUIET = {
    "legal keys": described(
        '"Closes #7: C# rows"', "user-invocable: false\nmetadata: {a: b}\ncategory: x\nmodels: y\n"
    ),
    "space after the closing fence": {ENTRY: skill_text().replace("\n---\n", "\n--- \n")},
    "a name that old YAML takes for false": {**complete_skill("skills/no"), "README.md": None},
    "a slip that asks for the default": keys("user-invokable: true"),
    "nested name": {**complete_skill("skills/alpha/inner"), "skills/alpha/inner/SKILL.md": skill_text("beta")},
    "prompt at the limit": {"AGENTS.md": "a" * 32768},
}


@pytest.mark.parametrize("name", FIRING)
def test_fires(tmp_path, name):
    edits, place, says = FIRING[name]
    check_case(tmp_path, edits, [place], says=says)


@pytest.mark.parametrize("name", QUIET)
def test_is_quiet(tmp_path, name):
    check_case(tmp_path, QUIET[name], [])


def test_a_mark_hides_nothing_else(tmp_path):
    check_case(tmp_path, {ENTRY: "\ufeff" + skill_text(description="a" * 501)}, [f"L-02 {ENTRY}", f"C-04 {ENTRY}:3"])


@pytest.mark.parametrize("scope", [[], ["--skills", "skills/two/gamma"]])
def test_one_name_twice(tmp_path, scope):
    edits = complete_skill("skills/one/gamma") | complete_skill("skills/two/gamma") | {"README.md": None}
    audit = check_case(tmp_path, edits, ["L-06 skills/two/gamma/SKILL.md:2"], *scope, mend={"skills/one": None})
    assert audit["findings"][0]["anchor"] == "[REPO:skills/two/gamma/SKILL.md:2]"


@pytest.mark.parametrize("id", ["L-03", "L-04", "L-05", "L-06", "L-07"])
def test_a_rule_about_values_is_incomplete_where_there_is_no_frontmatter(repo, id):
    [rule] = repo.write({ENTRY: "# Alpha\n"}).check("--select", id)["rules"]
    assert rule["state"] == "incomplete"
