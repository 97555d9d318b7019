"""Asks git questions without letting the repository's settings run anything or reach anywhere."""

import os
import subprocess

from auditor.model.errors import InputError
from auditor.parse.names import from_bytes

_SAFE = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "protocol.allow": "never", "gc.auto": "0"}
_SAFE |= {"log.showSignature": "false"}
# Set inside a hook, these would point git at some other repository.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")


def start(root: str, *arguments: str, settings: dict[str, str] | None = None) -> "subprocess.Popen[bytes]":
    environment = {key: value for key, value in os.environ.items() if key not in _LOCATIONS}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
    environment |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0"}
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate((_SAFE | (settings or {})).items(), first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        environment["GIT_CONFIG_COUNT"] = str(index + 1)
    command = ["git", "-c", "core.fsmonitor=false", "-C", root, *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def ask(root: str, *arguments: str, settings: dict[str, str] | None = None) -> bytes | None:
    """What git prints, or None if it is not installed, fails, or is held up by a pipe among its files."""
    try:
        with start(root, *arguments, settings=settings) as process:
            try:
                output = process.communicate(timeout=60)[0]
            finally:
                process.kill()
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if process.returncode else output


def in_work_tree(folder: str) -> bool:
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return False
        folder = os.path.dirname(folder)
    return True


def tracked_modes(root: str) -> dict[str, str]:
    """The mode of every path in the index, such as 100755. Empty without git."""
    listing = ask(root, "ls-files", "--stage", "-z") if in_work_tree(root) else None
    return {record[record.index("\t") + 1 :]: record[:6] for record in from_bytes(listing or b"").split("\0")[:-1]}


def is_tracked(path: str) -> bool:
    folder, name = os.path.split(path)
    return in_work_tree(folder) and bool(ask(folder, "ls-files", "--", name))


def commit_of(root: str, revision: str) -> str:
    if ask(root, "rev-parse", "--git-dir") is None:
        raise InputError(f"cannot read {revision!r}: git is not installed, or this is not a git repository")
    found = ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
    if not found or not found.strip().isalnum():
        raise InputError(f"{revision!r} is not a revision of this repository{shallow_hint(root)}")
    return found.decode().strip()


def shallow_hint(root: str) -> str:
    shallow = ask(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    return "; the clone is shallow, so try `git fetch --unshallow`" if shallow else ""
