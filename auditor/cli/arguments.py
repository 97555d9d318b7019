"""What the paths on a command line stand for: a stream, an archive, or a pattern that no shell has expanded."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import chdir, contextmanager

from auditor.model.errors import InputError

_OUTPUTS = ("json", "report", "sarif", "html", "out", "svg")
_TAKE_ARCHIVES = ("check", "hosts", "cost", "powers")


@contextmanager
def interpreted(command: str, args: Namespace) -> Iterator[None]:
    """Rewrites `args`. For an archive, the block runs in an unpacked copy."""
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
