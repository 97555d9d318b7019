"""The files that a shell script sources or runs by a path from its own folder."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_SELF = r"""["']?\$(?:0|\{0\}|\{BASH_SOURCE(?:\[0\])?(?::-\$0)?\}|BASH_SOURCE)["']?"""
_OWN_FOLDER = rf"\$\(dirname (?:-- )?{_SELF}\)"
# Its own folder or a variable, then a plain path.
_PATH = rf""""?(?:{_OWN_FOLDER}|\$\{{?(?P<variable>\w+)\}}?)"?(?P<rest>(?:/[\w.-]+)*+)/?"?"""
_ASSIGNMENT = r"\n[ \t]*+(?:(?:export|readonly|local) )?(\w++)=(.*)"
_VALUES = (rf""""?\$\( ?cd (?:-P |-- )*{_PATH}(?: +&?[12]?> ?\S+)* *(?:&&|;) *pwd(?: -P)? ?\)"?""", _PATH)
_VERB = r"\n[ \t]*+(?:exec )?(?P<verb>source|\.|bash|sh|node|python3?|uv run) +"
_LOAD = rf"{_VERB}{_PATH}(?=\s|$)(?P<tail>.*)"
_HERE_DOCUMENT = r"""(?ms)<<-? ?['"]?(\w+)['"]?.*?(?:^\t*\1$|\Z)"""


class Load(NamedTuple):
    line: int
    written: str
    # From the script's folder.
    path: str
    form: Literal["source", "run"]
    guarded: bool


def loads_of(data: bytes) -> Iterator[Load]:
    if b"dirname" not in data or not re.search(_VERB + '"?[$]', source := f"\n{data.decode()}"):
        return
    code = re.sub(_HERE_DOCUMENT, lambda match: "\n" * match[0].count("\n"), source)
    folders = _folders(code)
    for match in re.finditer(_LOAD, code):
        if (path := _from_own_folder(match, folders)) and match["rest"]:
            name = re.escape(match["rest"].rpartition("/")[2])
            guarded = "||" in match["tail"] or bool(re.search(rf"-[efrsx] .*{name}", code))
            written = code[match.end("verb") : match.start("tail")].strip().replace('"', "")
            form: Literal["source", "run"] = "source" if match["verb"] in ("source", ".") else "run"
            yield Load(code.count("\n", 0, match.start() + 1), written, path, form, guarded)


def _folders(code: str) -> dict[str, str]:
    """The way to each folder that a variable holds. It is empty where the value is anything else, or changes."""
    folders: dict[str, str] = {}
    for name, value in re.findall(_ASSIGNMENT, code):
        match = next(filter(None, (re.fullmatch(pattern, value.strip()) for pattern in _VALUES)), None)
        folders[name] = _from_own_folder(match, folders) if match and name not in folders else ""
    return folders


def _from_own_folder(match: re.Match[str], folders: dict[str, str]) -> str:
    start = folders.get(match["variable"], "") if match["variable"] else "."
    return start and start + match["rest"]
