"""Asks the hosts about each of the recorded installs and sessions, and prints those whose answer has changed.

Run it from tests/, as `python -m plugins.ask FOLDER`, where FOLDER is where the hosts are installed.
"""

import json
import sys
import tempfile
from pathlib import Path

from hosts.ask import check_tools, install
from hosts.sandbox import run_isolated
from plugins.installs import INSTALLS, NOT_ADDED, NOT_INSTALLED, PLAIN
from plugins.sessions import SESSIONS
from repositories import Repository

from auditor.parse.data import parse_toml

PROGRAMS = parse_toml((Path(__file__).parents[1] / "hosts/programs.toml").read_text("utf-8"))
CLAUDE = PROGRAMS["programs"]["claude"]
# $0 is the program and $1 the marketplace. It prints the validator's exit code, a count of errors, and the session.
STEPS = f"""
"$0" plugin validate "$1" >&2 && {{ ! test -f "$1/p/.claude-plugin/plugin.json" || "$0" plugin validate "$1/p" >&2; }}
echo $?
"$0" plugin marketplace add "$1" >&2 || {{ echo {NOT_ADDED}; exit; }}
"$0" plugin install p@shop >&2 || {{ echo {NOT_INSTALLED}; exit; }}
"$0" plugin list --json | grep -c '"errors"'
"$0" -p hello --output-format stream-json --verbose
"""
CALLER = [sys.executable, str(Path(__file__).with_name("caller.py"))]
# How each host installs the plugin p of the marketplace in $1, and starts a session with the prompt $2.
SESSION_STEPS = {
    "claude": """"$0" plugin marketplace add "$1"; "$0" plugin install p@shop; "$0" plugin list --json
        "$0" -p "$2" --output-format stream-json --verbose""",
    "codex": """"$0" plugin marketplace add "$1"; "$0" plugin add p@shop; "$0" debug prompt-input "$2"
        "$0" mcp list --json""",
    "copilot": """"$0" plugin install "$1/p"; "$0" -p "$2" """,
    "gemini": """yes | "$0" extensions install "$1/p" --consent; "$0" -m gemini-2.5-pro -p "$2" """,
}


def transcript(modules: Path, host: str, edits: dict, prompt: str = "hello", call: tuple = ()) -> str:
    """All that the host printed, and all that it sent its model. What is under project/ is the user's project."""
    program = PROGRAMS["programs"][host]
    with tempfile.TemporaryDirectory() as scratch:
        shop, home = (Repository(Path(scratch, name)) for name in ("shop", "home"))
        shop.write(PLAIN).write(edits)
        home.write(program.get("home", {}))
        (project := shop.root / "project").mkdir(exist_ok=True)
        command = ["sh", "-c", SESSION_STEPS[host], str(next(modules.glob(program["program"]))), str(shop.root), prompt]
        command = [*CALLER, json.dumps(call), *command] if call else command
        run = run_isolated(command, project, home.root, PROGRAMS["variables"] | program["variables"])
    return "\n".join([run.output, run.errors, *run.requests])


def answer(modules: Path, edits: dict) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as scratch:
        shop, project = (Repository(Path(scratch, name)) for name in ("shop", "project"))
        shop.write(PLAIN).write(edits)
        command = ["sh", "-c", STEPS, str(modules / CLAUDE["program"]), str(shop.root)]
        run = run_isolated(command, project.root, Path(scratch, "home"), PROGRAMS["variables"] | CLAUDE["variables"])
    code, *lines = run.output.splitlines()
    if lines[0] in (NOT_ADDED, NOT_INSTALLED):
        return code == "0", lines[0]
    session = next(event for event in map(json.loads, lines[1:]) if event.get("subtype") == "init")
    skills = sorted(name for name in session["slash_commands"] if name.startswith(("p:", "q:")))
    return code == "0", " ".join(skills) + ("" if lines[0] == "0" else " and an error")


def main(folder: str) -> int:
    check_tools()
    modules, changed = install(Path(folder)), 0
    for name, case in INSTALLS.items():
        if (now := answer(modules, case.edits)) != (case.valid, case.shown):
            print(f"{name}: was {case.valid, case.shown}, is {now}", flush=True)
            changed += 1
    for name, session in SESSIONS.items():
        seen = session.text in transcript(modules, session.host, session.edits, session.prompt, session.call)
        if seen != session.seen:
            print(f"{name}: {session.text!r} is {'now' if seen else 'no longer'} seen", flush=True)
            changed += 1
    total = len(INSTALLS) + len(SESSIONS)
    print(f"{total - changed} of {total} answers are as recorded")
    return int(changed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
