"""Asks git questions without letting the repository's settings run anything or reach anywhere."""

import os
import subprocess

from auditor.model.errors import InputError
from auditor.parse.names import from_bytes

_SAFE = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "protocol.allow": "never", "gc.auto": "0"}
_SAFE |= {"log.showSignature": "false", "i18n.logOutputEncoding": "UTF-8"}
# Set inside a hook, these would point git at some other repository.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")


def start(
    root: str, *arguments: str, settings: dict[str, str] | None = None, errors: int = subprocess.DEVNULL
) -> "subprocess.Popen[bytes]":
    environment = {key: value for key, value in os.environ.items() if key not in _LOCATIONS}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
    environment |= {"GIT_TERMINAL_PROMPT": "0"}
    if not (count := environment.get("GIT_CONFIG_COUNT", "").strip() or "0").isdecimal():
        raise InputError(f"GIT_CONFIG_COUNT is {count!r}, which git refuses; give a number, or unset it")
    first = int(count)
    chosen = _SAFE | (settings or {})
    # `-c` cannot give a key that holds `=`. The environment can, from git 2.31 on.
    for index, (key, value) in enumerate([each for each in chosen.items() if "=" in each[0]], first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        environment["GIT_CONFIG_COUNT"] = str(index + 1)
    options = [word for key, value in chosen.items() if "=" not in key for word in ("-c", f"{key}={value}")]
    command = [_program(), *options, "-C", root, *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=errors)


def _program() -> str:
    """Given a bare name, Windows looks in the current folder first, and would run the repository's own git.exe."""
    if os.name != "nt":
        return "git"
    for folder in os.get_exec_path():
        path = os.path.join(folder.strip('"'), "git.exe")
        if os.path.isabs(path) and os.path.isfile(path):
            return path
    raise FileNotFoundError("git.exe")


class RefusalError(InputError):
    """Git ran and failed. The line is git's own."""


def demand(root: str, *arguments: str, settings: dict[str, str] | None = None) -> bytes:
    """What git prints. Raises FileNotFoundError if it is not installed."""
    with start(root, *arguments, settings=settings, errors=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(timeout=60)
        except subprocess.TimeoutExpired as error:
            raise RefusalError(f"git gave no answer in {error.timeout:g} s") from error
        finally:
            process.kill()
    if process.returncode:
        raise RefusalError("git: " + (" ".join(from_bytes(errors).split()) or f"exit {process.returncode}"))
    return output


def ask(root: str, *arguments: str, settings: dict[str, str] | None = None) -> bytes | None:
    """The same for a question that may have no answer: None if git is not installed, or fails."""
    try:
        return demand(root, *arguments, settings=settings)
    except (OSError, RefusalError):
        return None


def setting(root: str, key: str) -> str:
    """As git reads it: `yes`, `on` and `1` are `true`. Empty if it is not set."""
    value = ask(root, "config", "--type=bool", key) or ask(root, "config", key) or b""
    return value.decode(errors="replace").strip().lower()


def work_tree_of(folder: str) -> str | None:
    """The nearest folder at or above `folder` that has a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def list_files(folder: str, *options: str) -> list[str] | None:
    """The records of `git ls-files`; None where there is no git to ask. A checkout that git refuses is an error."""
    top = work_tree_of(folder)
    try:
        listing = demand(folder, "--literal-pathspecs", "ls-files", "-z", *options) if top else None
    except OSError:
        return None
    except RefusalError:
        if os.path.isdir(f"{top}/.git") and not os.path.lexists(f"{top}/.git/index"):
            return None  # nothing was ever added, so nothing can be missed
        raise
    return None if listing is None else from_bytes(listing).split("\0")[:-1]


def is_tracked(path: str) -> bool:
    folder, name = os.path.split(path)
    return bool(list_files(folder, "--", name))


def is_disowned(folder: str) -> bool:
    """Whether the work tree around `folder` ignores all of it, as it may a download or a scratch copy."""
    return work_tree_of(folder) not in (None, folder) and ask(folder, "check-ignore", "-q", ".") is not None


def ignoring_file(root: str, path: str) -> str:
    """The file whose pattern makes git ignore `path`, in words. One that is not the repository's goes unnamed."""
    source = from_bytes(ask(root, "check-ignore", "-v", "--", path) or b".gitignore").partition(":")[0]
    if source.endswith((".gitignore", "info/exclude")) and not os.path.isabs(source) and len(source) > 1:
        return source
    return "your core.excludesFile"


def commit_of(root: str, revision: str) -> str:
    if list_files(root, "--", ".git") is None:
        raise InputError(f"cannot read {revision!r}: git is not installed, or this is not a git repository")
    found = ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
    if not found or not found.strip().isalnum():
        raise InputError(f"{revision!r} is not a revision of this repository{shallow_hint(root)}")
    return found.decode().strip()


def shallow_hint(root: str) -> str:
    shallow = ask(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    return "; the clone is shallow, so try `git fetch --unshallow`" if shallow else ""
