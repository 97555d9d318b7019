"""Hooks and servers: their shapes, and the files that they run."""

import pytest
from plugins.cases import HOOKS, PLUGIN, as_json, assert_finds, events, hook, plugin, server
from repositories import ENTRY, Executable, described, marketplace

ROOT = "${CLAUDE_PLUGIN_ROOT}"
STOP = {"hooks/stop.sh": Executable("#!/bin/sh\n")}
SETTINGS = ".claude/settings.json"
AT = f"{HOOKS}:8"
MODULES = {"package.json": '{"type": "module"}', "go.js": "// require('fs')\nconst os = require('os');\n"}


def skill_hook(command):
    return described("Sorts.", f"hooks:\n  Stop:\n    - hooks:\n      - type: command\n        command: {command}\n")


COMMANDS = {
    f'bash "{ROOT}/hooks/stop.sh" > /dev/null 2>&1': None,
    f'"{ROOT}"/hooks/stop.sh': None,
    f'cd "{ROOT}/hooks" && ./stop.sh': None,
    f'[ -f "{ROOT}/own.sh" ] && sh "{ROOT}/own.sh"': None,
    f"bash -c '\"{ROOT}/hooks/stop.sh\"'": None,
    f"bash -c \"'{ROOT}/hooks/stop.sh'\"": None,
    f"node -e \"require('{ROOT}/gone.js')\"": None,
    f'node "{ROOT}/node_modules/x/cli.js"': None,
    f"HERE={ROOT}/hooks; echo {ROOT} 'sh hooks/stop.sh'": None,
    'npx prettier --write notes.js; sh "$CLAUDE_PROJECT_DIR/lint.sh"; ~/.bun/bin/bun x': None,
    "docker run x /home/app/data": None,
    "'unclosed \" $( `": None,
    f'sh "{ROOT}/Hooks/stop.sh"': f"P-10 HIGH {AT} | {ROOT}/hooks/stop.sh",
    f'A=1 timeout 5 python3 -u "{ROOT}/gone.py" || true': f"P-10 HIGH {AT} | gone.py does not exist",
    f'uv run --directory "{ROOT}" gone.py': f"P-10 HIGH {AT} | gone.py does not exist",
    f'R="{ROOT}"; "$R/gone.sh"': f"P-10 HIGH {AT} | gone.sh does not exist",
    f'sh "{ROOT}/../stop.sh"': f"P-10 HIGH {AT} | outside the plugin",
    "sh $CLAUDE_PLUGIN_ROOT/hooks/stop.sh": f"P-11 note {AT} | no quotes",
    "./stop.sh": f"P-10 HIGH {AT} | {ROOT}/hooks/stop.sh",
    'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/stop.sh"': f"P-10 HIGH {AT} | {ROOT}/hooks/stop.sh",
    "sh ~/.claude/plugins/rows/hooks/stop.sh": f"P-10 HIGH {AT} | {ROOT}/hooks/stop.sh",
    "sh /Users/kim/rows/go.sh": f"P-10 HIGH {AT} | one person's home",
    r'node "C:\Users\kim\go.js"': f"P-10 HIGH {AT} | one person's home",
    'sh "${PLUGIN_DIR}/hooks/stop.sh"': f"P-10 HIGH {AT} | PLUGIN_DIR, which Claude Code does not set",
    f"'{ROOT}/hooks/stop.sh' now": f"P-11 HIGH {AT} | single quotes",
    f"sh {ROOT}/hooks/stop.sh; sh $CLAUDE_PLUGIN_ROOT/hooks/stop.sh": f"P-11 note {AT} | no quotes",
}

FILES = {
    "events at the top": ({HOOKS: as_json(events("true"))}, f"P-09 HIGH {HOOKS}:1 | hooks is absent"),
    "nothing in the file": ({HOOKS: "{}"}, f"P-09 MID {HOOKS}:1 | hooks is absent"),
    "a list of hooks": ({HOOKS: '{\n"hooks": []}'}, f"P-09 HIGH {HOOKS}:2 | hooks is a list"),
    "a misspelt event": ({HOOKS: '{"hooks": {"sessionStart": [{}]}}'}, f"P-09 HIGH {HOOKS}:1 | Write SessionStart"),
    "another host's event beside ours": ({HOOKS: '{"hooks": {"stop": [{}], "Stop": []}}'}, None),
    "an expression for a matcher": (
        {HOOKS: as_json({"hooks": {"PreToolUse": [{"matcher": 'tool == "Bash"', "hooks": []}]}})},
        f"P-09 HIGH {HOOKS}:5 | regular expression",
    ),
    "an unknown type": (hook("true", type="script"), f'P-09 HIGH {HOOKS}:7 | type is "script"'),
    "a guard with no time": (
        {HOOKS: as_json({"hooks": {"PreToolUse": events("true", timeout=0)["Stop"]}})},
        f"P-09 HIGH {HOOKS}:9 | stops the whole plugin",
    ),
    "an event that hosts may add": (
        {HOOKS: '{"hooks": {"PostSkillShellCommand": [{}]}}'},
        f"P-09 note {HOOKS}:1 | is unknown",
    ),
    "a monitor's script is gone": (
        {"monitors/monitors.json": as_json([{"name": "m", "description": "d", "command": f'sh "{ROOT}/gone.sh"'}])},
        "P-10 HIGH monitors/monitors.json:5 | gone.sh",
    ),
    "in a skill's frontmatter": (skill_hook(f'sh "{ROOT}/gone.sh"'), f"P-10 HIGH {ENTRY}:8 | gone.sh does not exist"),
    "the command builds its file": (hook(f'cd "{ROOT}" && make && ./go'), f"P-10 note {AT} | seems to build"),
    "a hook builds the server": (
        hook(f'sh "{ROOT}/setup.sh"')
        | {"setup.sh": "cargo build && cp x bin/rows\n"}
        | server(command=f"{ROOT}/bin/rows"),
        "P-10 note .mcp.json:4 | seems to build",
    ),
    "a hook builds something else": (
        hook(f'sh "{ROOT}/setup.sh"') | {"setup.sh": "cargo build\n"} | server(command=f"{ROOT}/bin/rows"),
        "P-10 HIGH .mcp.json:4 | does not exist",
    ),
    "require in an ES module": (hook(f'node "{ROOT}/go.js"') | MODULES, "P-25 HIGH go.js:2 | package.json makes it"),
    "Bun supplies require": (hook(f'bun "{ROOT}/go.js"') | MODULES, None),
    "a nearer package": (
        hook(f'node "{ROOT}/old/go.js"') | MODULES | {"old/go.js": "require('os');\n", "old/package.json": "{}"},
        None,
    ),
    "a timeout in quotes": (hook("true", timeout="5"), f"P-09 HIGH {HOOKS}:9 | a number"),
    "inline": (plugin(hooks=events(f'sh "{ROOT}/gone.sh"')), f"P-10 HIGH {PLUGIN}:9 | gone.sh"),
    "inline and wrapped": (plugin(hooks={"hooks": events("true")}), f"P-09 HIGH {PLUGIN}:4 | a second `hooks`"),
    "in a named file": (plugin(hooks="./more.json") | hook("sh hooks/stop.sh", "more.json"), "P-10 HIGH more.json:8"),
    "arguments need no quotes": (hook("sh", args=[f"{ROOT}/hooks/stop.sh"]), None),
    "beside the manifest": (
        hook("true", ".claude-plugin/hooks.json"),
        f"P-08 HIGH .claude-plugin/hooks.json | {HOOKS}",
    ),
    "not executable": (hook(f'"{ROOT}/go.sh"') | {"go.sh": "#!/bin/sh\n"}, f"P-12 HIGH go.sh | {HOOKS} runs it"),
    "no interpreter": (hook(f'"{ROOT}/go.js"') | {"go.js": Executable("go()\n")}, "P-12 HIGH go.js | `#!`"),
    "a mark before the first line": (
        hook(f'"{ROOT}/go.js"') | {"go.js": Executable("\ufeff#!/usr/bin/env node\n")},
        "P-12 HIGH go.js | first bytes",
    ),
    "CRLF is one finding": (hook(f'"{ROOT}/go.sh"') | {"go.sh": Executable("#!/bin/sh\r\n")}, "L-17 HIGH go.sh:1"),
    "a server that git ignores": (
        server(command="node", args=[f"{ROOT}/dist/s.js"]) | {"dist/s.js": "", ".gitignore": "dist\n"},
        "P-10 HIGH .mcp.json:4 | git ignores dist/s.js",
    ),
    "a server without a type": (server(url="https://example.com"), "P-09 HIGH .mcp.json:3 | needs a type"),
    "a server with its arguments": (server(command="npx rows"), "P-09 HIGH .mcp.json:4 | arguments in args"),
    "a server without braces": (server(command="$CLAUDE_PLUGIN_ROOT/hooks/stop.sh"), f"P-11 HIGH .mcp.json:4 | {ROOT}"),
    "servers without the wrapper": ({".mcp.json": '{"rows": {"command": "npx"}, "$schema": "x"}'}, None),
    "Cursor's hooks start in the plugin": (
        plugin(".cursor-plugin/plugin.json", hooks="hooks/cursor.json")
        | {"hooks/cursor.json": '{"version": 1, "hooks": {"stop": [{"command": "./hooks/stop.sh"}]}}'},
        None,
    ),
}

PROJECT = {
    "sh hooks/stop.sh": None,
    'node "$CLAUDE_PROJECT_DIR/dist/go.js"; sh ~/.claude/hooks/stop.sh': None,
    '"$CLAUDE_PROJECT_DIR"/.claude/gone.sh': f"P-10 HIGH {SETTINGS}:8 | gone.sh does not exist",
    f'sh "{ROOT}/hooks/stop.sh"': f"P-10 HIGH {SETTINGS}:8 | not set for a project's hook",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_plugins_command(tmp_path, command):
    assert_finds(tmp_path, plugin() | STOP | hook(command), list(filter(None, [COMMANDS[command]])))


@pytest.mark.parametrize("name", FILES)
def test_a_plugins_files(tmp_path, name):
    edits, expected = FILES[name]
    assert_finds(tmp_path, plugin() | STOP | edits, [expected] if expected else [])


@pytest.mark.parametrize("command", PROJECT)
def test_a_projects_command(tmp_path, command):
    assert_finds(tmp_path, STOP | hook(command, SETTINGS), list(filter(None, [PROJECT[command]])))


def test_settings_that_are_not_committed_are_left_alone(tmp_path):
    assert_finds(tmp_path, hook("sh /Users/kim/go.sh", SETTINGS) | {".gitignore": ".claude\n"}, [])


def test_line_ends_change_nothing(tmp_path):
    text = hook("sh hooks/stop.sh")[HOOKS].replace("\n", "\r\n")
    assert_finds(tmp_path, plugin() | STOP | {HOOKS: text}, [f"P-10 HIGH {AT}"])


LONE_SKILL = {
    f'sh "{ROOT}/scripts/go.py"': None,
    "sh ~/.claude/skills/alpha/scripts/go.py; sh .claude/skills/alpha/scripts/go.py": None,
    "python scripts/go.py": f"P-10 HIGH {ENTRY}:8 | {ROOT}/scripts/go.py",
    'python "${CLAUDE_SKILL_DIR}/scripts/go.py"': f"P-10 HIGH {ENTRY}:8 | which Claude Code does not set",
}


@pytest.mark.parametrize("command", LONE_SKILL)
def test_the_hook_of_a_skill_in_no_plugin(tmp_path, command):
    assert_finds(tmp_path, skill_hook(command), list(filter(None, [LONE_SKILL[command]])), "--skills", "alpha")


@pytest.mark.parametrize(("name", "expected"), [("shop", []), ("other", [f"P-10 HIGH {AT} | user's folders"])])
def test_a_hook_may_run_from_the_clone_of_its_own_marketplace(tmp_path, name, expected):
    command = f"sh $HOME/.claude/plugins/marketplaces/{name}/hooks/stop.sh"
    edits = plugin() | marketplace({"name": "rows", "source": "./"}) | hook(command) | STOP
    assert_finds(tmp_path, edits, expected, "--select", "P-10")
