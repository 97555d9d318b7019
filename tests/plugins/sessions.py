"""What hosts printed, or sent their model, in a session with the plugin p. `python -m plugins.ask` asks them again.

Each case gives a text, whether it was seen, and the findings that follow from that.
"""

import json
from typing import NamedTuple

from plugins.installs import AGENT, BARE, hooks, in_utf16, manifest, marked
from repositories import Executable, skill_text

SCHEMA = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}
# The shell works the number out, so the text is seen only if the command ran.
ECHO, RAN = "echo RAN$((6*7))", "RAN42"
SERVER = """import json, sys
tools = {"tools": [{"name": "sort", "inputSchema": {"type": "object"}}]}
about = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
for call in map(json.loads, sys.stdin):
    if "id" in call:
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": about | tools}), flush=True)
"""
SERVERS = json.dumps({"mcpServers": {"s": {"command": "python3", "args": ["-c", SERVER]}}})
MCP, TOOL = {"p/.mcp.json": SERVERS}, "mcp__plugin_p_s__sort"
SETTINGS = {"project/.claude/settings.json": hooks("SessionStart", command=ECHO)["p/hooks/hooks.json"]}
SERVERS_SCHEMA = {"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"}
STDIO = {"type": "stdio", "command": "true"}
GROUP = {"p/skills/group/lies-deep/SKILL.md": skill_text("lies-deep")}
NAMESAKES = {f"p/{group}/t/SKILL.md": f"---\nname: t\ndescription: Lies in {group}.\n---\n" for group in "xy"}
UNQUOTED_HINT = '---\ndescription: Adds a row\nargument-hint: "<text>" [--at <row>]\n---\nAdd it.\n'
DENY = {"permissionDecision": "deny"}
# The quotes keep the text out of the call itself.
PASSING = ("Bash", {"command": "echo rows-'went'-by"})
BOTH = f": <<'END'\n@echo off\nEND\n{ECHO}\n"
BASH = ("Bash", {"command": "true"})


class Session(NamedTuple):
    edits: dict
    text: str
    seen: bool
    findings: str = ""
    host: str = "claude"
    prompt: str = "hello"
    # The tool that the model calls, and its input.
    call: tuple = ()


def skill(body="Go.", extra="", name="a"):
    return {f"p/skills/{name}/SKILL.md": skill_text(name, body=body, extra=extra)}


def agent(extra="", name="x"):
    return {"p/agents/x.md": skill_text(name, "Helps out.", "The agent's text.", extra)}


def start(name):
    return "Agent", {"description": "Go", "prompt": "Go.", "subagent_type": name, "run_in_background": False}


def at_start(**keys):
    return hooks("SessionStart", command=ECHO, **keys)


def guarded(command, extra=""):
    head = f"hooks:\n  PreToolUse:\n  - hooks:\n    - type: command\n      command: {command}\n{extra}"
    return skill(extra=head) | {"p/skills/a/go.sh": f"{ECHO} >&2; exit 2\n"}


def typed(edits, text, seen, findings="", call=()):
    """The user types the skill, with two arguments."""
    return Session(edits, text, seen, findings, prompt="/p:a one two", call=call)


def block(line):
    return skill(f"```sh\n{line}\n```", "argument-hint: FILE COLUMN\n")


def portable(**keys):
    return BARE | {"p/plugin.json": json.dumps(SCHEMA | {"name": "p"} | keys)}


def extension(**keys):
    return BARE | {"p/gemini-extension.json": json.dumps({"name": "p", "version": "1.0.0"} | keys)}


def remarked(files):
    return BARE | marked({path: text for path, text in files.items() if text})


FOR_USERS = skill(extra="disable-model-invocation: true\n", name="b") | skill("Call Skill(p:b).")
FROM_THE_ROOT = 'sh "${CLAUDE_PLUGIN_ROOT}/skills/a/go.sh"'
MODULE = {"p/package.json": '{"type": "module"}', "p/go.js": 'require("os");\n'}

SESSIONS = {
    "hook": Session(at_start(), RAN, True),
    "manifest names the usual hooks file": Session(at_start() | manifest(hooks="./hooks/hooks.json"), RAN, True),
    "second skill of one name": Session(
        manifest(skills=["./y/t", "./x/t"]) | NAMESAKES, "Lies in x", False, "L-06 MID"
    ),
    "command's hint that lacks quotes": Session({"p/commands/c.md": UNQUOTED_HINT}, "p:c: Adds a row", True),
    "agent called SKILL.md": Session({"p/agents/plans/SKILL.md": skill_text("plans")}, "p:plans:plans", True),
    "hook with no time": Session(at_start(timeout=0), RAN, False, "P-09 HIGH"),
    "hook in zsh": Session(at_start(shell="zsh"), RAN, False, "P-09 HIGH"),
    "guard without a scheme": Session(hooks("PreToolUse", type="http", url="a/b"), "Invalid", True, "P-09 HIGH"),
    "settings with a misspelt key": Session(
        {path: text.replace('"hooks"', '"hook"', 1) for path, text in SETTINGS.items()}, RAN, False, "P-09 HIGH"
    ),
    "settings in UTF-16": Session(in_utf16(SETTINGS), RAN, True),
    "settings with a mark": Session(marked(SETTINGS), RAN, True),
    "servers": Session(MCP, TOOL, True),
    "servers with a mark": Session(marked(MCP), TOOL, False, "P-18 HIGH"),
    "a project's servers with a mark": Session(marked({"project/.mcp.json": SERVERS}), "mcp__s__sort", True),
    "manifest in other case": Session(
        BARE | {"p/.claude-plugin/Plugin.json": '{"name": "q"}'}, "q:a", False, "P-19 HIGH"
    ),
    "skill's hook": typed(guarded(FROM_THE_ROOT), RAN, True, call=BASH),
    "skill's hook with no time": typed(guarded(FROM_THE_ROOT, "      timeout: 0\n"), RAN, False, "P-09 HIGH", BASH),
    "skill's hook from its own variable": typed(
        guarded('sh "${CLAUDE_SKILL_DIR}/go.sh"'), RAN, False, "P-10 HIGH", BASH
    ),
    "require": Session(
        MODULE | hooks("SessionStart", command='node "${CLAUDE_PLUGIN_ROOT}/go.js"'),
        "require is not",
        True,
        "P-25 HIGH",
    ),
    "agent in full": Session(agent() | skill("subagent_type: p:x"), "agent's text", True, call=start("p:x")),
    "agent without its prefix": Session(
        AGENT | skill("subagent_type: x"), "type 'x' not found", True, "P-21 MID", call=start("x")
    ),
    "fork in full": typed(agent() | skill(extra="context: fork\nagent: p:x\n"), "agent's text", True),
    "fork without the prefix": typed(
        agent() | skill(extra="context: fork\nagent: x\n"), "agent's text", False, "P-21 MID"
    ),
    "skill without its prefix": Session(skill("Skill(b)"), "Launching skill", True, call=("Skill", {"skill": "b"})),
    "skill for users": Session(FOR_USERS, "cannot be used with", True, "P-21 MID", call=("Skill", {"skill": "p:b"})),
    "tool in full": Session(MCP | agent(f"tools: {TOOL}\n"), "zero tools", False, call=start("p:x")),
    "tool without its prefix": Session(
        MCP | agent("tools: mcp__s__sort\n"), "zero tools", True, "P-21 MID", call=start("p:x")
    ),
    "agent's allowed-tools": Session(agent("allowed-tools: Read\n"), "out. (Tools: All tools)", True, "P-23 note"),
    "setting under metadata": Session(
        skill(extra="metadata:\n  disable-model-invocation: true\n"), "- p:a: ", True, "P-23 note"
    ),
    "tag in a description": Session(
        {"p/skills/a/SKILL.md": skill_text("a", "By <column>.")}, "By &lt;column&gt;", True, "P-24 note"
    ),
    "function's parameter": typed(block("go() { sort $1; }"), "sort two;", True, "P-24 note"),
    "parameter in braces": typed(block("go() { sort ${1}; }"), "sort ${1};", True),
    "awk's condition": typed(block("awk '$1 > 0'"), "awk 'two > 0'", True, "P-24 note"),
    "awk's action": typed(block("awk '{ print $1 }'"), "{ print $1 }", True, "P-24 note"),
    "span that ends in a space and !": typed(skill(f"Write `a !` and `{ECHO}`."), f"Write `a !` and `{ECHO}`.", True),
    "extension": Session(extension() | agent("tools: [read_file]\n"), "Helps out", True, host="gemini"),
    "extension without a version": Session(extension(version=""), "Puts rows", False, "P-01 HIGH", "gemini"),
    "extension with an underscore": Session(extension(name="p_q"), "Puts rows", False, "P-01 HIGH", "gemini"),
    "extension with a mark": Session(remarked(extension()), "Puts rows", False, "P-18 HIGH", "gemini"),
    "extension's hook in single quotes": Session(
        extension() | hooks("SessionStart", command="sh '${extensionPath}/go.sh'") | {"p/go.sh": f"{ECHO}\n"},
        RAN,
        True,
        host="gemini",
    ),
    "agent with Claude Code's tools": Session(
        extension() | agent("tools: [Read]\n"), "Helps out", False, "P-22 HIGH", "gemini"
    ),
    "agent with a colour": Session(extension() | agent("color: red\n"), "Helps out", False, "P-22 MID", "gemini"),
}
for name, (answer, runs, findings) in {
    "its event": ({"hookSpecificOutput": {"hookEventName": "PreToolUse"} | DENY}, False, ""),
    "no event": ({"hookSpecificOutput": DENY}, True, "P-27 HIGH"),
    "another event": ({"hookSpecificOutput": {"hookEventName": "PostToolUse"} | DENY}, True, "P-27 HIGH"),
    "no wrapper": (DENY, True, "P-27 HIGH"),
}.items():
    guard = hooks("PreToolUse", command=f"echo '{json.dumps(answer)}'")
    SESSIONS[f"denial with {name}"] = Session(guard, "rows-went-by", runs, findings, call=PASSING)
for name, (group, keys, path, runs, findings) in {
    "in the matcher": ({"matcher": "Write(docs/**)"}, {}, "docs/a.md", False, "P-09 HIGH"),
    "in the hook": ({"matcher": "Write"}, {"if": "Write(docs/**)"}, "docs/a.md", True, ""),
    "in the hook, for another file": ({"matcher": "Write"}, {"if": "Write(docs/**)"}, "a.md", False, ""),
    "on the group, for another file": ({"matcher": "Write", "if": "Write(docs/**)"}, {}, "a.md", True, "P-09 MID"),
    "that is a regular expression": ({"matcher": "Write(.*)"}, {}, "a.md", True, ""),
}.items():
    declared = {"PreToolUse": [group | {"hooks": [{"type": "command", "command": f"{ECHO} >&2; exit 2"} | keys]}]}
    edits, call = {"p/hooks/hooks.json": json.dumps({"hooks": declared})}, ("Write", {"file_path": path, "content": ""})
    SESSIONS[f"filter {name}"] = Session(edits, RAN, runs, findings, call=call)
for name, (script, runs, findings) in {
    "batch file": (Executable("@echo off\r\nset /a n=6*7\r\necho RAN%n%\r\n"), False, "P-12 MID"),
    "batch file and shell script": (Executable(BOTH), True, ""),
    "batch file and shell script under a remark": (Executable(f"# For both.\n{BOTH}"), True, ""),
    "batch file and shell script that is not executable": (BOTH, False, "P-12 HIGH"),
}.items():
    edits = hooks("SessionStart", command='"${CLAUDE_PLUGIN_ROOT}/go.cmd"') | {"p/go.cmd": script}
    SESSIONS[name] = Session(edits, RAN, runs, findings)
for place in ("p/skills/hooks/hooks.json", "p/hooks/more.json", "project/.claude/hooks.json"):
    SESSIONS[f"hooks in {place}"] = Session({place: at_start()["p/hooks/hooks.json"]}, RAN, False, "P-08 MID")
for name, (server, top, starts, findings) in {
    "as specified": (STDIO, SERVERS_SCHEMA, True, ""),
    "at an address": ({"type": "streamable-http", "url": "http://127.0.0.1:8123/a"}, SERVERS_SCHEMA, True, ""),
    "without a schema": (STDIO, {}, False, "P-09 HIGH"),
    "without a type": ({"command": "true"}, SERVERS_SCHEMA, False, "P-09 HIGH"),
    "of Claude Code's type": ({"type": "http", "url": "http://127.0.0.1:8123/a"}, SERVERS_SCHEMA, False, "P-09 HIGH"),
    "with another key": (STDIO | {"note": "a"}, SERVERS_SCHEMA, False, "P-09 MID"),
    "with a variable for a program": (STDIO | {"command": "${PLUGIN_ROOT}/go"}, SERVERS_SCHEMA, False, "P-09 HIGH"),
    "in a folder without a dot": (STDIO | {"cwd": "skills"}, SERVERS_SCHEMA, False, "P-09 HIGH"),
}.items():
    edits = portable() | {
        "p/mcp.json": json.dumps(top | {"mcpServers": {"sorter": server}}),
        "p/go": Executable("#!/bin/sh\n"),
    }
    SESSIONS[f"portable server {name}"] = Session(edits, '"name": "sorter"', starts, findings, "codex")
for host, listed in {"codex": "p:a", "copilot": "Puts rows"}.items():
    SESSIONS |= {
        f"{host}: portable": Session(portable(skills="./gone"), listed, True, "", host),
        f"{host}: portable with a group": Session(portable() | GROUP, "lies-deep", host == "copilot", "P-20 MID", host),
        f"{host}: portable with a capital": Session(portable(name="P"), listed, False, "P-01 HIGH", host),
        f"{host}: portable whose author is text": Session(portable(author="us"), listed, False, "P-01 HIGH", host),
        f"{host}: portable with a mark": Session(remarked(portable()), listed, False, "P-18 HIGH", host),
    }
for host, top in {"claude": ".claude", "codex": ".agents", "copilot": ".github", "gemini": ".gemini"}.items():
    flat = {f"project/{top}/skills/c.md": skill_text("lies-flat", "It lies-flat.")}
    SESSIONS[f"{host}: skill without a folder"] = Session(flat, "lies-flat", False, "P-19 HIGH", host)
