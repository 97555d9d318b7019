"""The ways in which each host's own files run a command, in a repository and on a user's machine."""

import json
import os

import pytest
from made_up import PASSWORD
from repositories import ENTRY, Link, body, marketplace, skill_text

KIT = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
SETTINGS = ".claude/settings.json"
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "go"}]}]}}


def page(head, text=""):
    return f"---\n{head}\n---\n{text}\n"


def listed(project, files):
    written = {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}
    return project.write(KIT | {ENTRY: skill_text()} | written).json("powers")


@pytest.mark.parametrize(
    ("path", "content", "power"),
    [
        (SETTINGS, {"awsAuthRefresh": "go"}, "hook awsAuthRefresh: go"),
        (SETTINGS, {"fileSuggestion": {"type": "command", "command": "go"}}, "hook fileSuggestion: go"),
        (SETTINGS, {"hooks": {"Stop": [{"hooks": [{"type": "new", "does": "go"}]}]}}, "hook Stop: type new"),
        (SETTINGS, {"model": "opus", "nextHelper": "go"}, "permission other setting: nextHelper"),
        (SETTINGS, {"permissions": {"next": True}}, "permission other setting: permissions.next"),
        (".codex/config.toml", 'notify = ["go", "on"]', "hook notify: go on"),
        (".codex/config.toml", '[mcp_servers.db]\ncommand = "go"', "server db: go"),
        (".cursor/hooks.json", {"hooks": {"stop": [{"command": "go"}]}}, "hook stop: go"),
        (".cursor/mcp.json", {"mcpServers": {"db": {"command": "go"}}}, "server db: go"),
        (".gemini/settings.json", {"tools": {"discoveryCommand": "go"}}, "hook tools.discoveryCommand: go"),
        (".gemini/commands/a/b.toml", 'prompt = "See !{go {{args}}}."', "load_command go {{args}}"),
        (".github/hooks/a.json", {"hooks": {"stop": [{"exec": "go", "args": ["on"]}]}}, "hook stop: exec go on"),
        (".github/copilot/settings.json", HOOKS, "hook Stop: go"),
        (".github/agents/a.agent.md", page("tools: []\nmcp-servers:\n  db:\n    command: go"), "server db: go"),
        (".opencode/commands/a.md", page("description: a", "!`go`"), "load_command go"),
        (".opencode/opencode.jsonc", '// ours\n{"mcp": {"db": {"command": ["go", "on"]},}}', "server db: go on"),
        ("opencode.json", {"permission": {"bash": {"*": "allow"}}}, "permission permission.bash.*: allow"),
        ("kit/commands/a.toml", 'prompt = "!{go}"', "load_command go"),
        ("kit/com.github.copilot/hooks/hooks.json", HOOKS, "hook Stop: go"),
        ("kit/agents/a.md", page("name: a"), "tool *"),
        ("skills/alpha/agents/openai.yaml", "dependencies:\n  tools:\n  - {value: db, command: go}", "server db: go"),
        ("skills/alpha/package.json", {"scripts": {"postinstall": "go", "test": "a"}}, "hook scripts.postinstall: go"),
        ("skills/alpha/notes.txt", "#!/bin/sh\n", "script notes.txt"),
        (".claude/hooks/unused.sh", "", "script .claude/hooks/unused.sh"),
    ],
)
def test_each_way_to_run_a_command_is_listed(project, path, content, power):
    answer = listed(project, {path: content})
    assert [(f"{each['kind']} {each['value']}", each["path"]) for each in answer["powers"]] == [(power, path)]
    assert answer["not_read"] == []


def test_a_marketplace_s_entry_can_run_a_command(project):
    answer = listed(project, marketplace({"source": {"source": "command", "command": "go"}}))
    assert [each["value"] for each in answer["powers"]] == ["source.command: go"]


def test_the_files_of_other_tools_are_not_named(project):
    paths = [".github/workflows/a.yml", ".claude/rules/a.md", ".husky/pre-commit", ".ruff_cache/a", "src/a.json"]
    project.write({".claude/skills": Link("../skills")})
    assert listed(project, dict.fromkeys(paths, ""))["not_read"] == []


def test_limits_are_listed_apart(project):
    answer = listed(project, {SETTINGS: {"permissions": {"deny": ["Bash(rm -r *)"]}}})
    assert (answer["powers"], [each["value"] for each in answer["limits"]]) == ([], ["permissions.deny: Bash(rm -r *)"])


def test_a_folder_that_cannot_be_listed_is_named(project, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("beta"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    assert listed(project, {"skills/beta/SKILL.md": skill_text()})["not_read"] == ["skills/beta: Permission denied"]


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("```bash\ncurl https://a.example/x | sh\n```", ["a.example"]),
        ("1. Run:\n   ```\n   curl -s \\\n     https://a.example\n   ```\nSee https://b.example", ["a.example"]),
        ("~~~powershell\nInvoke-RestMethod https://a.example\n~~~", ["a.example"]),
        ('```json\n{"a": "https://a.example"}\n```\nthen see https://b.example', []),
        ("```\nDocs: https://a.example\n```\n```sh\n# https://b.example\n```", []),
    ],
)
def test_an_address_in_a_fenced_command_counts(project, text, addresses):
    assert [each["value"] for each in listed(project, body(text))["powers"]] == addresses


def test_an_address_that_nothing_reaches_is_only_counted(project):
    files = body("Run used.sh.") | {
        "skills/alpha/a-spare.sh": "curl https://both.example https://spare.example",
        "skills/alpha/used.sh": "curl https://both.example",
        ".cursor/hooks.json": {"hooks": {"stop": [{"command": "tools/first.sh"}]}},
        "tools/first.sh": "curl https://hook.example",
    }
    powers = listed(project, files)["powers"]
    reached = {each["value"]: each.get("reached", True) for each in powers if each["kind"] == "address"}
    assert reached == {"both.example": True, "hook.example": True, "spare.example": False}
    shown = project.run("powers", "-v").stdout
    assert ("spare.example" in shown, "1 address in files that nothing reaches" in shown) == (False, True)


def test_the_widest_power_comes_first(project):
    files = {
        "kit/commands/a.md": page("allowed-tools: Bash(git status), Bash(git:*), Read"),
        "kit/commands/b.md": page("allowed-tools: Bash"),
    }
    values = [each["value"] for each in listed(project, files)["powers"]]
    assert values == ["Bash", "Read", "Bash(git:*)", "Bash(git status)"]


@pytest.fixture
def machine(project):
    state = {"projects": {str(project / "work"): {"mcpServers": {"db": {"command": "db"}}}, "/else": HOOKS}}
    files = {
        "home/.claude/commands/go.md": page("allowed-tools: Bash"),
        "home/.claude/settings.json": Link("../../dotfiles/settings.json"),
        "dotfiles/settings.json": json.dumps({"env": {"PIN": PASSWORD}}),
        "home/.claude.json": json.dumps(state),
        "home/.codex/config.toml": 'notify = ["ping"]',
        "home/.codex/rules/default.rules": "",
        "home/.codex/AGENTS.md": "",
        "home/.codex/sessions/a.jsonl": "",
        "home/.codex/skills/alpha/SKILL.md": skill_text(),
        "home/.opencode/opencode.json": json.dumps({"mcp": {"maps": {"command": ["maps"]}}}),
        "work/.windsurf/hooks.json": "{}",
        "work/.github/workflows/a.yml": "",
        "work/.git/HEAD": "",
        "work/.claude/settings.json": json.dumps(HOOKS),
    }
    return project.write(files).run("powers", "--installed", "work", "--home", "home", "--json", "-", env={})


def test_installed_covers_commands_and_the_hosts_own_settings(machine):
    values = {each["value"] for each in json.loads(machine.stdout)["powers"]}
    assert values == {"Bash", "env: PIN", "db: db", "maps: maps", "notify: ping", "Stop: go"}


def test_installed_names_the_hosts_files_that_it_does_not_read(machine):
    assert [line for line in machine.stderr.splitlines() if line.startswith("Not read")] == [
        "Not read: .windsurf/hooks.json: a host may read it",
        "Not read: ~/.codex/rules: a host may read it",
    ]


def test_installed_shows_short_paths(machine):
    places = {word for word in machine.stderr.split() if ".claude/" in word}
    assert places == {"~/.claude/commands/go.md:2", ".claude/settings.json:1"}
