"""Asks Claude Code which hooks work on which event, and prints where that differs from what rules/ records.

Run it from tests/, as `python -m plugins.ask_hooks FOLDER`, where FOLDER is where the hosts are installed.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from hosts.ask import check_tools, install
from hosts.sandbox import run_isolated
from plugins.ask import CLAUDE, PROGRAMS
from plugins.hook_session import PORT
from repositories import Repository, skill_text

from auditor.parse.knowledge import load_knowledge

SESSION = str(Path(__file__).with_name("hook_session.py"))
SHAPE = load_knowledge("knowledge/manifests")["object"]["events"]
EVENTS = SHAPE["only"]
TYPES = ["command", "prompt", "agent", "http", "mcp_tool"]


def hooks_for(event: str) -> list[dict]:
    """One of each type, one with `if`, and one that answers under the event's own name. Each leaves a mark."""
    mark = f"MARK-{event}"
    answer = json.dumps({"hookSpecificOutput": {"hookEventName": event}, "answer-of": event})
    return [
        {"type": "command", "command": f"echo {mark}-command >> ~/marks"},
        {"type": "prompt", "prompt": f"ASK-{mark}-prompt-END $ARGUMENTS"},
        {"type": "agent", "prompt": f"ASK-{mark}-agent-END $ARGUMENTS"},
        {"type": "http", "url": f"http://127.0.0.1:{PORT}/{mark}-http"},
        {"type": "mcp_tool", "server": "plugin:p:s", "tool": "mark", "input": {"mark": f"{mark}-mcp_tool"}},
        *({"type": "command", "command": f"echo {mark}-if >> ~/marks", "if": tool} for tool in ("Bash", "Write")),
        {"type": "command", "command": f"echo '{answer}'"},
    ]


def groups_for(event: str) -> list[dict]:
    unmatched = {"type": "command", "command": f"echo MARK-{event}-unmatched >> ~/marks"}
    return [
        {"matcher": "watched" * (event == "FileChanged"), "hooks": hooks_for(event)},
        {"matcher": 'tool == "none"', "hooks": [unmatched]},
    ]


def transcript(modules: Path) -> str:
    groups = {event: groups_for(event) for event in EVENTS}
    with tempfile.TemporaryDirectory() as scratch:
        plugin, project = (Repository(Path(scratch, name)) for name in ("p", "project"))
        plugin.write(
            {
                ".claude-plugin/plugin.json": '{"name": "p"}',
                "skills/a/SKILL.md": skill_text("a", body="!`echo rows`", extra="allowed-tools: Bash\n"),
                ".mcp.json": json.dumps({"s": {"command": sys.executable, "args": [SESSION]}}),
                "hooks/hooks.json": json.dumps({"hooks": groups}),
            }
        )
        project.commit({"CLAUDE.md": "Be brief.\n", "watched": "1", ".claude/settings.json": "{}"})
        command = [sys.executable, SESSION, str(modules / CLAUDE["program"]), str(plugin.root)]
        run = run_isolated(command, project.root, Path(scratch, "home"), PROGRAMS["variables"] | CLAUDE["variables"])
    return run.output


def measured(said: str) -> dict[str, dict]:
    """Of the events that the sessions reached."""
    ran = {event: re.findall(rf"RAN MARK-{event}-(\w+)", said) for event in EVENTS}
    unanswerable = re.findall(r'hookEventName: expected one of.*?"answer-of\\?": \\?"(\w+)', said, re.S)
    return {
        event: {
            "types": [kind for kind in TYPES if kind in marks],
            "takes_if": "if" in marks,
            "takes_answer": event not in unanswerable,
            "takes_matcher": "unmatched" not in marks,
        }
        for event, marks in ran.items()
        if marks
    }


def main(folder: str) -> int:
    check_tools()
    events = load_knowledge("hosts/claude")["plugins"]["events"]
    recorded = {event: each | {"takes_matcher": event not in SHAPE["keys"]} for event, each in events.items()}
    now = measured(transcript(install(Path(folder))))
    changed = [event for event in EVENTS if now.get(event) != recorded.get(event)]
    for event in changed:
        print(f"{event}: was {recorded.get(event)}, is {now.get(event)}")
    print(f"{len(EVENTS) - len(changed)} of {len(EVENTS)} events are as recorded")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
