"""What the paths on a command line stand for: a stream, an archive, or a pattern that no shell has expanded."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import chdir, contextmanager

from auditor.model.errors import InputError

_OUTPUTS = ("json", "report", "sarif", "html", "out", "svg")
_TAKE_ARCHIVES = ("check", "hosts", "cost", "powers")
_TAKE_REVISIONS = ("diff", "history")


@contextmanager
def interpreted(command: str, args: Namespace) -> Iterator[None]:
    """Rewrites `args`. For an archive, the block runs in an unpacked copy."""
    _take_folder_after_json(args)
    if command in _TAKE_REVISIONS and args.json not in (None, "-"):
        _refuse_revision_after_json(args.json, args.repo_root or ".")
    outputs = {name: path for name in _OUTPUTS if (path := getattr(args, name, None)) not in (None, "-")}
    for name, path in outputs.items():
        from auditor.system.outputs import is_same_file

        setattr(args, name, "-" if is_same_file(path, sys.stdout) else path)
    if os.name == "nt" and getattr(args, "paths", None):
        from glob import glob

        args.paths = [
            each for path in args.paths for each in ([] if os.path.lexists(path) else sorted(glob(path))) or [path]
        ]
    given = getattr(args, "paths", None) or [getattr(args, "folder", None) or ""]
    archives = [path for path in given if path.lower().endswith((".zip", ".skill")) and os.path.isfile(path)]
    if not archives or command not in _TAKE_ARCHIVES:
        yield
        return
    if len(given) > 1 or any(getattr(args, name, None) for name in ("config", "since", "repo_root")):
        raise InputError(f"{archives[0]}: an archive is read by itself, with no other path, configuration or revision")
    if getattr(args, "out", None):
        raise InputError(f"{archives[0]}: facts are judged beside the files that they describe; unpack it for --out")
    for name in (*outputs, "result_dir"):
        if getattr(args, name, None) not in (None, "-"):
            setattr(args, name, os.path.abspath(getattr(args, name)))
    args.archive_file = os.path.abspath(archives[0])
    from auditor.system.archive import unpacked

    with unpacked(archives[0]) as (folder, root), chdir(folder):
        vars(args).update(paths=[], folder=None, repo_root=root, isolated=True, archive=archives[0])
        yield


def _take_folder_after_json(args: Namespace) -> None:
    """`--json` needs no value. A word after it is the file to write, unless it is a folder, which can only be read."""
    word = getattr(args, "json", None)
    if isinstance(word, str) and word != "-" and os.path.isdir(word):
        if "paths" in args:
            args.paths, args.json = [*args.paths, word], "-"
        elif getattr(args, "folder", "") is None:
            args.folder, args.json = word, "-"


def _refuse_revision_after_json(word: str, root: str) -> None:
    from auditor.system import git

    if not os.path.lexists(word) and git.ask(root, "rev-parse", "--revs-only", "--end-of-options", word, "--"):
        raise InputError(f"--json {word}: that is a revision; give it before --json, or write ./{word} for a file")
