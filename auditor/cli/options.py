"""The options that several commands share."""

import argparse
from argparse import ArgumentParser, Namespace
from functools import lru_cache
from typing import TYPE_CHECKING

from auditor.model.errors import InputError

if TYPE_CHECKING:
    from auditor.model.request import Request


def comma_list(text: str) -> list[str]:
    words = [word.strip() for word in text.split(",") if word.strip()]
    if not words:
        raise argparse.ArgumentTypeError("needs at least one name")
    return words


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


@lru_cache(maxsize=1)
def rare(parser: ArgumentParser) -> "argparse._ArgumentGroup":
    """The last group of a command's help."""
    return parser.add_argument_group("rarely needed")


def add_root(parser: ArgumentParser, *, positional: bool = False, default: str = "the current folder") -> None:
    if positional:
        parser.add_argument("folder", nargs="?", metavar="DIR", help=f"the repository (default: {default})")
    rare(parser).add_argument(
        "--repo-root", metavar="DIR", help="the same as DIR" if positional else f"the repository (default: {default})"
    )


def root_of(args: Namespace) -> str:
    folder = getattr(args, "folder", None)
    if folder and args.repo_root and folder != args.repo_root:
        raise InputError("give the repository once, as DIR or as --repo-root")
    return folder or args.repo_root or "."


def add_configuration(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--config", metavar="FILE", help="use this configuration file")
    group.add_argument(
        "--isolated", action="store_true", help="ignore the repository's configuration, rules, baseline and gates"
    )


def add_jobs(parser: ArgumentParser) -> None:
    rare(parser).add_argument(
        "--jobs", type=positive, metavar="N", help="worker processes (default: by cores and work)"
    )


def add_scope(parser: ArgumentParser, *, gates: bool = True) -> None:
    group = parser.add_mutually_exclusive_group()
    add_names(group, "--skills", "only these skills, by folder name or path")
    group.add_argument("--since", metavar="REV", help="only what has changed or broken since this branch left REV")
    add_gates(parser, runs_them=gates)
    add_jobs(parser)


def add_gates(parser: ArgumentParser, *, runs_them: bool) -> None:
    if runs_them:
        group = parser.add_mutually_exclusive_group()
        allow = "run the gates (the test commands in the repository's configuration) without asking"
        skip = "skip the gates; the last audit before a release should run them"
    else:
        group = rare(parser).add_mutually_exclusive_group()
        allow = "show the evidence commands of the repository's own rules; this command runs no gates"
        skip = "has no effect, since this command runs no gates"
    group.add_argument("--gates", dest="consent", action="store_true", help=allow)
    group.add_argument("--no-gates", action="store_true", help=skip)


def add_selection(parser: ArgumentParser) -> None:
    add_names(parser, "--select", "only these rules, by id or prefix, such as L-11,P", "IDS")
    add_names(parser, "--ignore", "leave out these rules", "IDS")
    add_hosts(parser)


def add_hosts(parser: ArgumentParser) -> None:
    add_names(parser, "--hosts", "the hosts that the skills are meant for, such as claude,codex")


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, folders or one archive (default: the current folder)"
    )
    add_root(parser, default="found upwards from the paths")


def add_json(parser: ArgumentParser, what: str = "JSON") -> None:
    parser.add_argument("--json", nargs="?", const="-", metavar="FILE", help=f"write {what} (default: standard output)")


def add_force(parser: ArgumentParser) -> None:
    rare(parser).add_argument("--force", action="store_true", help="overwrite an output that git tracks")


def notes_of(args: Namespace) -> set[str] | None:
    """The rules whose notes are listed; None stands for all."""
    return None if args.all else {spelling for word in args.select or () for spelling in (word, word.upper())}


def add_volume(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also list the notes, which are otherwise only counted")
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "-v", "--verbose", action="store_true", help="shorten no list, and name all that was not checked"
    )
    group.add_argument("-q", "--quiet", action="store_true", help="print only the line with PASS or FAIL")


def add_result(parser: ArgumentParser) -> None:
    rare(parser).add_argument(
        "--result-dir", "--results-dir", metavar="DIR", help="save the result in DIR, for `auditor compose`"
    )
    rare(parser).add_argument(
        "--phase", metavar="P", help="the step of the work that was judged, such as after_implement"
    )


def check_result(args: Namespace) -> None:
    if (args.result_dir is None) != (args.phase is None):
        raise InputError("--result-dir and --phase go together; give both")
    if args.phase is not None:
        from auditor.evaluate.results import check_phase

        check_phase(args.phase)


def request_of(args: Namespace) -> "Request":
    """From whichever of the shared options the command has."""
    from auditor.model.request import Request

    shared = ("config", "isolated", "skills", "since", "select", "ignore", "hosts", "new_only", "jobs", "consent")
    given = {name: value for name in shared if (value := getattr(args, name, None)) is not None}
    gates, quiet = not getattr(args, "no_gates", False), getattr(args, "quiet", False)
    return Request(root=root_of(args), gates=gates, progress=not quiet, every_file="archive" in args, **given)


def add_names(parser: "argparse._ActionsContainer", flag: str, what: str, metavar: str = "A,B") -> None:
    parser.add_argument(flag, type=comma_list, action="extend", metavar=metavar, help=what)


def add_view(parser: ArgumentParser, verbose: str) -> None:
    """For a command that shows something, and has the same as JSON."""
    add_json(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help=verbose)
    add_force(parser)
