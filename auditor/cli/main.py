"""The entry point, and the one error boundary."""

import argparse
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from auditor.model.errors import InputError, describe_crash, suggest
from auditor.version import __version__

# Each has a module of its name, imported only when it is run.
COMMANDS = {
    "check": "say what is broken",
    "hosts": "say which agent host loads each skill",
    "cost": "show what enters an agent's context",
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
_EXAMPLES = """examples:
  auditor check                             what is broken here
  auditor audit                             the full audit, before a release
  auditor audit --no-gates --skills pdf     review one skill at delivery
  auditor diff                              compare with the baseline
  auditor audit --isolated path/to/clone    a stranger's repository: runs nothing of theirs

exit codes: 0 passed, 1 a BLOCKER or HIGH stands, 2 an error or an incomplete audit"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def _dispatch(arguments: list[str]) -> int:
    raw = argparse.RawDescriptionHelpFormatter
    if not arguments or arguments[0] not in COMMANDS:
        listing = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
        about = f"A read-only, deterministic judge of Agent Skills repositories.\n\ncommands:\n{listing}"
        parser = _Parser("auditor", "auditor COMMAND [options]", about, _EXAMPLES, formatter_class=raw)
        parser.add_argument("--version", action="version", version=f"auditor {__version__}")
        if arguments and not arguments[0].startswith("-"):
            hint = suggest(arguments[0], COMMANDS) or "; see `auditor --help`"
            raise InputError(f"no command {arguments[0]!r}{hint}")
        parser.parse_args(arguments)
        parser.print_help(sys.stderr)
        return 2
    name = arguments[0]
    command = import_module(f"auditor.cli.{name}")
    examples = "examples:\n" + "\n".join(f"  {example}" for example in command.EXAMPLES)
    parser = _Parser(f"auditor {name}", None, command.__doc__, examples, formatter_class=raw, allow_abbrev=False)
    command.configure(parser)
    code: int = command.run(parser.parse_intermixed_args(arguments[1:]))
    return code


def main(arguments: list[str]) -> int:
    """Gives 0, 1 or 2, or 130 after Ctrl-C. Only a command's own verdict gives 1."""
    try:
        try:
            return _dispatch(arguments)
        except SystemExit:  # --help and --version
            return 0
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 2
    except InputError as error:
        lines = error.args
    except Exception as error:
        lines = (describe_crash(error),)
    from auditor.parse.text import visible

    with suppress(OSError):
        print(*(f"auditor: {visible(line)}" for line in lines), sep="\n", file=sys.stderr)
    return 2


def run() -> NoReturn:
    gc.disable()  # a run is short, and its many rows hold no cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for name in ("stdout", "stderr"):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        elif stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    code = main(sys.argv[1:])
    with suppress(OSError):
        sys.stderr.flush()
    # A normal exit would free every row one by one, and would turn a closed pipe into exit 120.
    os._exit(code)
