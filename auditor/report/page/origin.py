"""Which repository and commit a page is about, in words that are the same on every machine."""

import re

from auditor.parse.names import from_bytes
from auditor.system import git

# Only the end of a plain network address. Any other remote may hold a local path or a credential, and gives no name.
_SERVER = r"(?:https?|ssh|git)://(?:[^/]*@)?[\w.-]+(?::\d+)?/|(?:[\w.-]+@)?[\w.-]{2,}:"
_REMOTE = re.compile(rf"(?:{_SERVER})(?:[\w.~-]+/)*?((?:[\w.-]+/)?[\w.-]+?)(?:\.git)?/?")


def name_and_commit(root: str) -> tuple[str, str]:
    """Either may be empty. A folder that is not in the commit only happens to lie in that work tree."""
    if not root or not git.ask(root, "rev-parse", "--verify", "--quiet", "HEAD:./"):
        return "", ""
    questions = ("config", "--local", "remote.origin.url"), ("rev-parse", "--show-prefix"), ("rev-parse", "HEAD")
    address, folder, commit = (from_bytes(git.ask(root, *each) or b"").strip() for each in questions)
    remote = _REMOTE.fullmatch(address)
    return f"{remote[1] if remote else ''}/{folder}".strip("/"), commit[:12]
