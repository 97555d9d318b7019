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
        "hosts": "say which agent host loads each skill",
        "cost": "show what enters an agent's context",
        "lsp": "show findings in an editor as you type",
        "init": "write an auditor.toml from what is here",
        "audit": "check before a release, with house rules and your gates",
        "rules": "list the rules, or run their examples",
        "reproduce": "exit 0 while one finding stands",
    },
    "review a change (start with `check --since main --new-only`)": {
        "diff": "show what got better or worse between two audits",
        "baseline": "update or prune the baseline, or record people's verdicts",
        "history": "show figures over time, and each rule's record",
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
        "compose": "merge evaluators' results into one decision",
        "verdict": "turn a checklist into PASS or FAIL",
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
  0  no error stands; warnings and notes do not fail
  1  an error stands: a BLOCKER or HIGH finding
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
