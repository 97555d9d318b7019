"""What `auditor cost` shows could be weeded: files that nothing refers to, repeated passages and drifted copies."""

import pytest
from repositories import ENTRY, Link, Repository, body, skill_text


def unreferenced(tmp_path, text, files):
    repo = Repository(tmp_path / "one").write(
        {**body(text), **{f"skills/alpha/{p}": each for p, each in files.items()}}
    )
    return [path.removeprefix("skills/alpha/") for path in repo.json("cost")["skills"][0]["unreferenced"]]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("[a](references/my%20notes.md#top)", {"references/my notes.md": "a"}),
        ("Read FORMS.md.", {"forms.md": "a"}),
        ("See a.md", {"a.md": "and b.md", "deep/b.md": "b"}),
        ("Pick one from `templates/`.", {"templates/a.md": "a", "templates/deep/b.md": "b"}),
        ("Look in the templates folder.", {"templates/a.md": "a"}),
        ("[all](references)", {"references/a.md": "a"}),
        ("Read references/{language}.md", {"references/go.md": "a"}),
        ("Read each rule-*.md", {"rule-one.md": "a"}),
        ("- query-plans: how to read them", {"rules/query-plans.md": "a"}),
        ("Run go.py", {"go.py": "from lib.rows import a", "lib/rows.py": "a = 1", "lib/__init__.py": ""}),
        ("Run go.js", {"go.js": "require('./rows')", "rows.js": "a"}),
        ("Run go.py", {"go.py": "HERE / 'schemas'", "schemas/a.xsd": "a"}),
        ("python -m scripts.tidy", {"scripts/tidy.py": "a = 1"}),
        ("See now.md", {"now.md": Link("v2.md"), "v2.md": "a"}),
    ],
)
def test_what_counts_as_a_reference(tmp_path, text, files):
    assert unreferenced(tmp_path, text, files) == []


@pytest.mark.parametrize(
    ("text", "files", "expected"),
    [
        ("See references/a.md", {"references/a.md": "a", "references/b.md": "b"}, "references/b.md"),
        ("## References\nA guide to rows.", {"references/guide.md": "I am references/guide.md"}, "references/guide.md"),
        ("See old-notes.md and notes.mdx", {"notes.md": "a"}, "notes.md"),
        ("See go/api.md", {"go/api.md": "a", "rust/api.md": "b"}, "rust/api.md"),
        ("Format every *.py", {"tidy.py": "a = 1"}, "tidy.py"),
        ("Run scripts/go.py", {"scripts/go.py": "import os", "scripts/old.py": "import go"}, "scripts/old.py"),
    ],
)
def test_what_does_not(tmp_path, text, files, expected):
    assert unreferenced(tmp_path, text, files) == [expected]


def test_the_rest_of_its_plugin_may_refer_to_a_file(tmp_path):
    files = {
        ".claude-plugin/plugin.json": '{"name": "rows"}',
        "agents/judge.md": "Read a.md",
        "skills/beta/SKILL.md": skill_text("beta", body="[b](../alpha/b.md)"),
        **{f"skills/alpha/{name}.md": "text" for name in "abc"},
    }
    cost = Repository(tmp_path / "one").write({**body("Go."), **files}).json("cost")
    assert [file["path"] for file in cost["unreferenced"]] == ["skills/alpha/c.md"]


def steps(first, last):
    return "".join(f"Step {number} of the work.\n" for number in range(first, last + 1))


def passages(repo):
    found = repo.json("cost")["passages"]
    return [(each["lines"], sorted(f"{place['path']}:{place['line']}" for place in each["places"])) for each in found]


def test_a_passage_is_given_once_at_its_full_length(repo):
    spaced = steps(1, 30).replace("\n", "\r\n\r\n  ")
    repo.write({**body(steps(1, 30)), "skills/beta/a.md": f"# Other\n{spaced}End\n", "AGENTS.md": steps(1, 10)})
    assert passages(repo) == [
        (30, [f"{ENTRY}:5", "skills/beta/a.md:2"]),
        (10, ["AGENTS.md:1", f"{ENTRY}:5", "skills/beta/a.md:2"]),
    ]
    assert "30 lines, 2 times  Step 1 of the work." in repo.run("cost").stdout


def test_equal_files_and_a_repeat_within_one_file(repo):
    twice = f"{steps(50, 60)}Again:\n{steps(50, 60)}"
    repo.write({"skills/alpha/a.md": steps(1, 12), "skills/beta/b.md": steps(1, 12), "skills/beta/c.md": twice})
    assert passages(repo) == [
        (12, ["skills/alpha/a.md:1", "skills/beta/b.md:1"]),
        (11, ["skills/beta/c.md:1", "skills/beta/c.md:13"]),
    ]


def test_nine_lines_closing_brackets_and_licences_are_no_passage(repo):
    for skill in ("alpha", "beta"):
        files = {"a.md": skill + "\n" + steps(1, 9), "a.js": skill + "\n}" * 30, "LICENSE.txt": steps(20, 40)}
        repo.write({f"skills/{skill}/{name}": text for name, text in files.items()})
    assert passages(repo) == []


def test_copies_of_a_skill_are_shown_once_they_differ(tmp_path):
    text = skill_text(body=steps(1, 20))
    repo = Repository(tmp_path / "one").write({ENTRY: text, "b/skills/alpha/SKILL.md": text.replace("\n", "\r\n")})
    assert repo.json("cost")["drifted"] == []
    cost = repo.write({"c/skills/alpha/SKILL.md": text + "More.\n", "c/skills/alpha/new.md": "a"}).json("cost")
    versions = [["b/skills/alpha", "skills/alpha"], ["c/skills/alpha"]]
    assert cost["drifted"] == [{"name": "alpha", "versions": versions, "differing": ["SKILL.md", "new.md"]}]
    assert cost["passages"] == []


def test_a_link_in_one_copy_and_its_file_in_another_are_no_drift(tmp_path):
    files = {f"{top}/alpha/{name}": skill_text() for top in ("skills", "b/skills") for name in ("SKILL.md", "a.md")}
    repo = Repository(tmp_path / "one").write({**files, "skills/alpha/a.md": Link("SKILL.md")})
    assert repo.json("cost")["drifted"] == []
