"""`auditor cost`: what is always loaded, each skill's sizes, and the listing against the hosts' budgets."""

import json

import pytest
from repositories import ENTRY, GUIDE, Link, Repository, described, run_here, skill_text


def always(repo):
    return {each["path"]: each["chars"] for each in repo.json("cost")["always"]}


def test_imports_are_followed_and_each_file_counts_once(repo):
    prompt = "@AGENTS.md @docs/a.md @octocat `@docs/quoted.md` @../outside.md\n"
    files = {"docs/a.md": "@b.md\n", "docs/b.md": "@../CLAUDE.md @a.md é\n", "docs/quoted.md": "unused\n"}
    repo.write({"CLAUDE.md": prompt, "AGENTS.md": "Be brief.\n", "../outside.md": "not ours\n", **files})
    cost = repo.json("cost")
    assert [(each["path"], each["chars"], each["imported_by"]) for each in cost["always"]] == [
        ("CLAUDE.md", len(prompt), None),
        ("docs/b.md", 22, "docs/a.md"),
        ("AGENTS.md", 10, None),
        ("docs/a.md", 6, "CLAUDE.md"),
    ]
    assert cost["always_chars"] == len(prompt) + 38


@pytest.mark.parametrize(("folder", "arguments"), [("skills/beta", []), (".", ["skills/beta"])])
def test_a_subfolder_has_its_own_skills_and_the_prompts_of_the_whole(repo, folder, arguments):
    repo.commit({"AGENTS.md": "Be brief.\n", ".claude/skills/own/SKILL.md": skill_text("own", "Tidies.")})
    cost = json.loads(run_here(["cost", *arguments, "--json", "-"], repo / folder, repo.environment()).stdout)
    assert (cost["always_chars"], cost["project_chars"]) == (10, len("ownTidies."))
    assert [skill["folder"] for skill in cost["skills"]] == ["skills/beta"]


def test_a_linked_prompt_is_one_file(repo):
    repo.write({"AGENTS.md": "Be brief.\n", "CLAUDE.md": Link("AGENTS.md")})
    assert always(repo) == {"AGENTS.md": 10}


@pytest.mark.parametrize(
    ("head", "is_loaded"),
    [
        ("", True),
        ("---\ndescription: Tone\n---\n", True),
        ("---\npaths: []\n---\n", True),
        ("---\npaths:\n---\n", True),
        ("---\npaths:\n  - 'src/**'\n---\n", False),
        ("---\r\npaths: src/**\r\n---\r\n", False),
        ("---\npaths: **/*.py\n---\n", False),
    ],
)
def test_a_rules_file_is_always_loaded_unless_it_has_paths(repo, head, is_loaded):
    repo.write({".claude/rules/deep/tone.md": f"{head}Be kind.\n"})
    assert (".claude/rules/deep/tone.md" in always(repo)) == is_loaded


def test_a_pattern_that_matches_nothing_is_named(repo):
    repo.write({"auditor.toml": 'root_prompts = ["prompts/*.md", "lost/*.md"]\n', "prompts/a.md": "Be brief.\n"})
    assert always(repo) == {"prompts/a.md": 10}
    assert "root_prompts: nothing matches lost/*.md\n" in repo.run("cost").stdout


def test_characters_are_counted_as_saved_and_binaries_not_at_all(repo):
    entry = "\ufeff" + skill_text(description="日本語").replace("\n", "\r\n")
    others = {"skills/alpha/a.json": '"é"\n', "skills/alpha/a.png": b"PNG", "skills/alpha/blob": b"a\0b"}
    cost = Repository(repo.out / "one").write({ENTRY: entry, **others}).json("cost")
    assert cost["listing_chars"] == len("alpha日本語")
    assert cost["skills"] == [
        {
            "folder": "skills/alpha",
            "description_chars": 3,
            "entry_chars": len(entry),
            "other_chars": 4,
            "other_files": 1,
            "unreferenced": ["skills/alpha/a.json"],
        }
    ]


def test_a_hidden_skill_takes_none_of_that_hosts_budget(repo):
    repo.write(described("x" * 900, "disable-model-invocation: true\n"))
    [claude] = repo.json("cost", "--hosts", "claude")["hosts"]
    assert (claude["host"], claude["skills"], claude["budget"]) == ("claude", 1, 30000)


def test_the_terminal_has_the_largest_first_and_stays_short(repo):
    repo.write({f"skills/s{n}/SKILL.md": skill_text(f"s{n}", "d" * 900, "b" * 100 * n) for n in range(40)})
    text = repo.run("cost").stdout
    assert text.index("skills/s39") < text.index("skills/s38") and "skills/s20" not in text
    assert len(text.splitlines()) < 40 and "Tokens are an estimate" in text
    assert "of 15,000; it lists the rest by name alone" in text
    assert "skills/s20" in repo.run("cost", "-v").stdout


def test_a_file_that_cannot_be_counted_is_named(repo):
    done = repo.write({GUIDE: b"a" * (16 * 1024 * 1024 + 1)}).run("cost")
    assert done.returncode == 2 and f"Not counted: {GUIDE}: larger than the limit" in done.stdout


def test_bad_input(repo):
    assert "no host 'cloud'" in repo.refuses("cost", "--hosts", "cloud")
    assert "nothing to check" in repo.refuses("cost", repo.out)
    assert "gone" in repo.refuses("cost", "gone")


def test_check_measures_nothing_and_the_json_of_an_audit_has_the_sizes(repo):
    checked, audited = repo.check(), repo.audit()
    assert (checked["always"], checked["profiles"]["skills/alpha"]["entry_chars"]) == (None, None)
    assert audited["always"] == {"AGENTS.md": len(repo.read("AGENTS.md"))} and audited["releases"] is None
    assert audited["profiles"]["skills/alpha"]["entry_chars"] == len(repo.read(ENTRY))


def test_a_plugin_without_skills_costs_its_users_and_not_its_contributors(project):
    hook = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo hello"}]}]}}
    project.write(
        {
            "CLAUDE.md": "Be brief.\n",
            ".claude/commands/ship.md": "---\ndescription: Ships.\n---\n",
            "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
            "kit/agents/sorter.md": skill_text("sorter", "a" * 100),
            "kit/commands/sort.md": "---\ndescription: Modes: two\n---\n",
            "kit/commands/mine.md": "---\ndescription: Unseen.\ndisable-model-invocation: true\n---\n",
            "kit/hooks/hooks.json": json.dumps(hook),
        }
    )
    cost = project.json("cost")
    [kit] = cost["plugins"]
    assert (kit["folder"], kit["always_chars"]) == ("kit", len("kit:sorter") + 100 + len("kit:sortModes: two"))
    assert (cost["always_chars"], cost["project_chars"]) == (10, len("shipShips."))
    claude = cost["hosts"][0]
    assert claude["chars"] - claude["built_in_chars"] == len("- ship: Ships.\n- sort: Modes: two\n")
    assert claude["prefix_chars"] == len("kit:")
    assert "not counted  what is printed by a SessionStart hook in kit/hooks/hooks.json" in project.run("cost").stdout


def test_a_listing_has_only_the_folders_that_its_host_reads(project):
    project.write({".codex/skills/alpha/SKILL.md": skill_text(), ".opencode/skill/beta/SKILL.md": skill_text("beta")})
    hosts = {each["host"]: each for each in project.json("cost")["hosts"]}
    assert [id for id in hosts if hosts[id]["skills"]] == ["codex", "opencode"]
    assert hosts["codex"]["chars"] == 193 + len("- alpha: (file: r1/alpha/SKILL.md)\n")


def test_asking_about_a_skill_lists_no_plugin_that_lacks_it(repo):
    market = {"name": "shop", "owner": {"name": "us"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(market), "kit/commands/go.md": "Go.\n"})
    assert repo.json("cost", "--skills", "alpha")["plugins"] == []
