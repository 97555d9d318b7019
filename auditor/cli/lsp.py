"""Runs a language server on standard input and output, which gives the errors and warnings of `check` as you type.

It offers no fixes and runs no gates.
"""

import gc
from argparse import ArgumentParser, Namespace

EXAMPLES = ("auditor lsp",)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="accepted, as some editors pass it")


def run(args: Namespace) -> int:
    from auditor.editor.server import serve

    gc.freeze()
    gc.enable()  # unlike the other commands, this one lives long
    serve()
    return 0
