"""The entry point, and the one error boundary.

Ctrl-C prints a traceback until `run` has begun, so this module imports nothing that takes time.
"""

import os
import sys

# Each command has a module of its name, imported only when it is run.
JOBS = {
    "mend my repository": {
        "check": "say what is broken",
        "explain": "show a rule's reasons, remedy and examples",
        "hosts": "say which install commands work, and which host loads each skill",
        "cost": "show what enters an agent's context",
        "lsp": "show findings in an editor as you type",
        "init": "write a starting auditor.toml for this repository",
        "audit": "check before a release, with conventions and your own test commands",
        "rules": "list the rules, or run their examples",
        "reproduce": "confirm one finding: exit 0 while it is still there",
    },
    "review a change (start with `check --since main --new-only`)": {
        "diff": "compare two revisions, folders or archives",
        "baseline": "accept today's findings, or dismiss one with a reason",
        "history": "show how findings and sizes changed over the commits",
    },
    "see what I have installed": {
        "installed": "show what each host loads on this machine",
        "powers": "list what a skill can make a host do",
    },
    "the two halves of an audit": {
        "collect": "write a repository's facts",
        "judge": "apply the rules to collected facts",
    },
    "companions, for a release decision": {
        "compose": "merge the results of several checks into one decision",
        "verdict": "verify a ticked checklist against the files",
        "evaluate": "judge work against a specification, in three stages",
    },
}
COMMANDS = {name: summary for commands in JOBS.values() for name, summary in commands.items()}
_LISTING = "\n\n".join(
    "\n".join([f"{job}:", *(f"  {name:<11}{summary}" for name, summary in commands.items())])
    for job, commands in JOBS.items()
)
_CLOSING = """examples:
  auditor check                            what is broken here
  auditor check --since main --new-only    what this branch broke
  auditor installed                        what each host loads in this folder
  auditor powers path/to/skill             a stranger's skill, before you install it

exit codes of check and audit:
  0  there is no error; warnings and notes do not fail a run
  1  there is an error (severity HIGH or BLOCKER)
  2  bad input, or a check that could not be completed"""


def main(arguments: list[str]) -> int:
    """Gives 0, 1 or 2, or 130 after Ctrl-C. Only a command's own verdict gives 1."""
    from contextlib import suppress

    from auditor.cli.dispatch import dispatch
    from auditor.model.errors import InputError, describe_crash
    from auditor.system.lifetime import STOPPED, flush_output, was_stopped

    try:
        try:
            return dispatch(arguments, COMMANDS, _LISTING, _CLOSING)
        except SystemExit:  # --help and --version
            return 0
        finally:
            flush_output()
    except KeyboardInterrupt:
        return STOPPED
    except BrokenPipeError:
        return 2
    except Exception as error:
        if was_stopped():
            return STOPPED
        lines = error.args if isinstance(error, InputError) else (describe_crash(error),)
    from auditor.parse.secrets import redact
    from auditor.parse.text import visible

    with suppress(OSError):
        print(*(f"auditor: {visible(redact(line))}" for line in lines), sep="\n", file=sys.stderr)
    return 2


def run() -> None:
    try:
        from auditor.system.lifetime import run_and_exit

        run_and_exit(lambda: main(sys.argv[1:]))
    except KeyboardInterrupt:
        os._exit(130)
