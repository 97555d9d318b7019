"""Writes a command's outputs: all or none, and never over what a person wrote."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import IO

from auditor.model.errors import InputError
from auditor.model.findings import LAST_HEADING
from auditor.parse.text import read_content
from auditor.system import git
from auditor.system.lifetime import uninterrupted

_HEADING = re.compile(rb"\n%s\b" % LAST_HEADING.encode(), re.IGNORECASE)
_PAGE_END = re.compile(rb'<h2 id="human-adjudication">Human Adjudication</h2>(.*)', re.DOTALL)
_PAGE_CLOSERS = re.compile(rb"</(?:main|body|html)>")


def check_outputs(
    paths: Iterable[str | None], *, force: bool, inputs: Iterable[str] = (), new_folders: bool = False
) -> None:
    """Refuses before any slow work is done. With `new_folders`, a folder that is lacking will be made."""
    taken = {os.path.realpath(path): "an input" for path in inputs if path != "-"}
    for path in paths:
        if path is None or (path != "-" and _is_stream(path)):
            continue
        real = path if path == "-" else os.path.realpath(path)
        if real in taken:
            raise InputError(f"{path}: already {taken[real]} of this command; give each output a place of its own")
        taken[real] = "an output"
        if path != "-":
            _check_file(path, real, force, new_folders)


def _check_file(path: str, real: str, force: bool, new_folders: bool) -> None:
    if os.path.isdir(real):
        raise InputError(f"{path}: is a folder; name a file")
    if not new_folders and not os.path.isdir(os.path.dirname(real)):
        raise InputError(f"{path}: its folder does not exist; create it first")
    if os.path.exists(real):
        from auditor.system.audited import is_audited

        _spare_adjudication(path)
        if is_audited(real):
            raise InputError(
                f"{path}: an audit reads this file, so it is never overwritten. "
                "To audit it, give it as a path before the option, and give the option - or another file"
            )
        if not force and git.is_tracked(real):
            raise InputError(f"{path}: git tracks this file; pass --force to overwrite it")


def is_same_file(path: str, stream: IO[str]) -> bool:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return bool(status.st_ino) and path != os.devnull and os.path.samestat(status, os.fstat(stream.fileno()))
    return False


def _is_stream(path: str) -> bool:
    is_device = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_device or is_same_file(path, sys.stdout) or is_same_file(path, sys.stderr)


def _spare_adjudication(path: str) -> None:
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        if file.read(22) == b'{\n  "schema_version": ':
            return  # our own JSON, which can be large
    data = b"\n" + read_content(path, sys.maxsize).text
    heading, page = _HEADING.search(data), _PAGE_END.search(data)
    if (heading and data[heading.end() :].strip()) or (page and _PAGE_CLOSERS.sub(b"", page[1]).strip()):
        raise InputError(f"{path}: has text below Human Adjudication and is never overwritten; name another file")


def write_outputs(outputs: Mapping[str, str | bytes], *, durable: bool = False) -> None:
    """Every file is written whole beside its place before any takes that place.

    `durable` is for a file that cannot be made again: not even a power cut may trade it for an empty one.
    """
    contents = {path: text.encode() if isinstance(text, str) else text for path, text in outputs.items()}
    staged: dict[str, str] = {}
    path, cleanup = "", ExitStack()
    try:
        streams = [path for path in outputs if path == "-" or _is_stream(path)]
        for path, content in contents.items():
            if path not in streams:
                real = os.path.realpath(path)
                os.makedirs(os.path.dirname(real), exist_ok=True)
                _spare_adjudication(path)  # again: somebody may have answered while the gates ran
                staged[real] = _stage(real, content, durable, cleanup)
        for path in streams:
            if stream := next(
                (each for each in (sys.stdout, sys.stderr) if path == "-" or is_same_file(path, each)), None
            ):
                stream.flush()
                stream.buffer.write(contents[path])
                stream.buffer.flush()
            else:
                with open(path, "wb") as device:
                    device.write(contents[path])
        with uninterrupted():
            for path, temporary in staged.items():
                os.replace(temporary, path)
    except OSError as error:
        raise InputError(f"cannot write {'standard output' if path == '-' else path}: {error.strerror}") from error
    finally:
        cleanup.close()


def _stage(real: str, content: bytes, durable: bool, cleanup: ExitStack) -> str:
    """Writes a temporary file beside `real`, with the mode that `real` has or would get."""
    from pathlib import Path
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(dir=os.path.dirname(real), prefix=".auditor-", suffix=".tmp", delete=False) as file:
        cleanup.callback(Path(file.name).unlink, missing_ok=True)
        file.write(content)
        file.flush()
        if durable:
            os.fsync(file.fileno())
    if os.name != "nt":  # whose only mode is read-only, and such a file could not be deleted
        os.umask(mask := os.umask(0o077))
        os.chmod(file.name, stat.S_IMODE(os.stat(real).st_mode) if os.path.exists(real) else 0o666 & ~mask)
    return file.name


def lock_folder(folder: str) -> AbstractContextManager[object]:
    """Makes commands that read and rewrite a file of one folder wait for each other. The lock lies outside it."""
    import tempfile
    from hashlib import sha256

    from filelock import FileLock

    # Each user has a lock of their own, since nobody can open another's in a shared temporary folder.
    key = os.fsencode(f"{os.path.expanduser('~')}\0{os.path.normcase(os.path.realpath(folder))}")
    return FileLock(os.path.join(tempfile.gettempdir(), f"auditor-{sha256(key).hexdigest()[:16]}.lock"))
