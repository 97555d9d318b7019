"""Parses the command line, and runs the command that it names."""

import argparse
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import NoReturn

from auditor.cli.arguments import interpreted
from auditor.model.errors import InputError, suggest
from auditor.version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def dispatch(arguments: list[str], commands: Mapping[str, str], listing: str, overview: str) -> int:
    raw = argparse.RawDescriptionHelpFormatter
    if not arguments or arguments[0] not in commands:
        about = f"Finds what is broken in a repository of Agent Skills. It uses no model and no network.\n\n{listing}"
        parser = _Parser("auditor", "auditor COMMAND [options]", about, overview, formatter_class=raw)
        parser.add_argument("--version", action="version", version=f"auditor {__version__}")
        if arguments and not arguments[0].startswith("-"):
            hint = suggest(arguments[0], commands) or "; see `auditor --help`"
            raise InputError(f"no command {arguments[0]!r}{hint}")
        parser.parse_args(arguments)
        parser.print_help(sys.stderr)
        return 2
    name = arguments[0]
    command = import_module(f"auditor.cli.{name}")
    examples = "examples:\n" + "\n".join(f"  {example}" for example in command.EXAMPLES)
    parser = _Parser(f"auditor {name}", None, command.__doc__, examples, formatter_class=raw, allow_abbrev=False)
    command.configure(parser)
    args = parser.parse_intermixed_args(arguments[1:])
    with interpreted(name, args):
        code: int = command.run(args)
    return code
