"""The entry point, and the one error boundary.

Ctrl-C prints a traceback until `run` has begun, so this module imports nothing that takes time.
"""

import os
import sys

# Each has a module of its name, imported only when it is run.
COMMANDS = {
    "check": "say what is broken",
    "hosts": "say which agent host loads each skill",
    "cost": "show what enters an agent's context",
    "powers": "list what a skill can make a host do",
    "installed": "show what each host loads on this machine",
    "lsp": "show findings in an editor as you type",
    "audit": "audit a repository: collect, then judge",
    "collect": "write a repository's facts",
    "judge": "apply the rules to collected facts",
    "init": "write an auditor.toml from what is here",
    "explain": "show a rule's reasons, remedy and examples",
    "rules": "list the rules, or run their examples",
    "reproduce": "exit 0 while one finding stands",
    "baseline": "update or prune the baseline, or record people's verdicts",
    "diff": "show what got better or worse between two audits",
    "history": "show figures over time, and each rule's record",
    "compose": "merge evaluators' results into one decision",
    "verdict": "turn a checklist into PASS or FAIL",
    "evaluate": "judge work against a specification, in three stages",
}
EXAMPLES = """examples:
  auditor check                             what is broken here
  auditor audit                             the full audit, before a release
  auditor audit --no-gates --skills pdf     review one skill at delivery
  auditor diff                              compare with the baseline
  auditor audit --isolated path/to/clone    a stranger's repository: runs nothing of theirs

exit codes: 0 passed, 1 a BLOCKER or HIGH stands, 2 an error or an incomplete audit"""


def main(arguments: list[str]) -> int:
    """Gives 0, 1 or 2, or 130 after Ctrl-C. Only a command's own verdict gives 1."""
    from contextlib import suppress

    from auditor.cli.dispatch import dispatch
    from auditor.model.errors import InputError, describe_crash
    from auditor.system.lifetime import STOPPED, flush_output, was_stopped

    try:
        try:
            return dispatch(arguments, COMMANDS, EXAMPLES)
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
    from auditor.parse.text import visible

    with suppress(OSError):
        print(*(f"auditor: {visible(line)}" for line in lines), sep="\n", file=sys.stderr)
    return 2


def run() -> None:
    try:
        from auditor.system.lifetime import run_and_exit

        run_and_exit(lambda: main(sys.argv[1:]))
    except KeyboardInterrupt:
        os._exit(130)
