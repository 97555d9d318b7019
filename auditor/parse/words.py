"""The words of any text file that may name a file, a folder or a module."""

import re
import string
from functools import lru_cache

_IN_A_WORD = (string.ascii_letters + string.digits + "_-./$~{}<>*@+").encode()
_SPACED = bytes(ord("/") if byte == ord("\\") else byte if byte in _IN_A_WORD else ord(" ") for byte in range(256))
_ESCAPE = re.compile(rb"""\\(?=["'`_$\n])""")
_PLAIN_NAME = re.compile(r"[\w.+-]+", re.ASCII)
# A search is many times quicker if its pattern starts with a fixed character, so there are several.
_FROM_A_SLASH = re.compile(r"/[^ ]*")
_IMPORTS = (rb"import[ (]+.*", rb"from[ (]+(?:[\w.]+ import \([^)]*|.*)", rb"require[ (]+.*", rb"-m[ (]+.*")
_REMARK = rb'''(?m)^[ \t]*(?:(?:#|//|/?\*[ *]).*|"""(?s:.*?)""")|[ \t](?:#|//) .*'''
# What may stand before or after a path in Markdown or a sentence.
_MARKS = "*@<>{}."
# How a script or a hook's command finds its own folder.
OWN_PLACE = rb"__file__|__dirname|import\.meta|dirname|BASH_SOURCE|PSScriptRoot|PLUGIN_ROOT|SKILL_DIR|__dir__"


def words_of(text: bytes) -> set[str]:
    return set(_spaced(text).split())


def path_words(text: bytes, extensions: frozenset[str]) -> set[str]:
    """The words that hold a slash, or one of the extensions in any case. The many others are never split off."""
    spaced = _spaced(text)
    ends = (end.span() for pattern in (_FROM_A_SLASH, _from_a_dot(extensions)) for end in pattern.finditer(spaced))
    return {spaced[spaced.rfind(" ", 0, mark) + 1 : end] for mark, end in ends}


@lru_cache(maxsize=256)
def _from_a_dot(extensions: frozenset[str]) -> re.Pattern[str]:
    return re.compile(rf"\.(?i:{'|'.join(map(re.escape, sorted(extensions)))})[^ ]*")


def _spaced(text: bytes) -> str:
    """With a space for whatever is no part of a word. A backslash counts as a slash."""
    if b"\\" in text:
        text = _ESCAPE.sub(b"", text)
    return text.translate(_SPACED).decode()


def without_marks(word: str) -> str:
    """`**scripts/go.py**.` gives `scripts/go.py`. The braces of a variable and the star of `rules/*` stay."""
    inner = word.lstrip("*@<").rstrip(_MARKS)
    return inner if inner and not inner.endswith("/") and "$" not in inner.rpartition("/")[2] else word.lstrip("*@")


def is_one_word(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name))


def module_names(text: bytes) -> set[str]:
    """Every part of every name in the statements that import or run a module."""
    statements = b" ".join(each for pattern in _IMPORTS for each in re.findall(pattern, text))
    return set(re.findall(r"[\w-]+", statements.decode()))


def code_without_remarks(text: bytes) -> bytes:
    """A script with its comments and docstrings blanked, each line in its place."""
    return re.sub(_REMARK, lambda remark: b"\n" * remark[0].count(b"\n"), text)


def folders_before(line: str, name: str) -> list[str] | None:
    """The folders that a line of code joins to a name: `a/b/name`, `"a" / "b" / "name"` or `join("a", "name")`.

    None where the name is only a word in a message.
    """
    before, _, after = line.partition(name)
    if re.search(r"(?:echo|print|log|Error)\b", before) and not before.endswith(("/", '/ "', "/ '")):
        return None
    if before.endswith(" ") and re.match(r" [a-z]", after):
        return None
    joined = re.sub(r"""["'] *[/,] *["']""", "/", before)
    *folders, _ = re.split(r"[^\w./${}-]", joined)[-1].split("/")
    return [folder for folder in folders if folder not in ("", ".") and "$" not in folder and "}" not in folder]
