"""Turns a specification's text into plain data, even where it is not valid YAML, and never loses a check on the way."""

import re
from contextlib import suppress
from typing import Any

from auditor.model.errors import MalformedError, closest
from auditor.parse.yaml_nodes import parse_yaml

TEXT_KEYS = ("description", "criterion", "content")
CHECK_KEYS = ("verify_command", "output_assertion", "expected_artifacts", "verify_exemption_reason")

_CHECK_WORDS = {word: key for key in CHECK_KEYS[:3] for word in (key, *key.split("_"))}
_SECTION = re.compile(r"^([A-Za-z_][\w-]*):(.*(?:\n(?![A-Za-z_][\w-]*:).*)*)", re.MULTILINE)
_OUTER_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_TAB_ITEM = re.compile(r" *\t\s*(?:- |AC)")
_KEY = re.compile(r"^[ \t]*([A-Za-z_][\w-]*):", re.MULTILINE)
# A command or assertion, with the lines that are indented below it.
_CHECK_VALUE = re.compile(
    r"^( *)(- +)?[\"']?(verify_command|output_assertion)[\"']? *:(.*(?:\n\1(?(2)  ) .*)*)", re.MULTILINE
)
_COMMENT = re.compile(r"(?<!\S)#.*")


def read_seed(text: str) -> dict[str, Any]:
    """Raises ValueError where a guess could let failing work through."""
    for check in _CHECK_VALUE.finditer(text):
        if _loses_text(check[3], check[4]):
            number = text.count("\n", 0, check.start()) + 1
            written = check[4].strip().partition("\n")[0]
            raise ValueError(f"line {number}: YAML drops part or all of the {check[3]} {written!r}; put it in quotes")
    try:
        document = parse_yaml(text, typed=False)
    except MalformedError:
        document = _sections(_SECTION.findall(_OUTER_FENCE.sub("", text)))
    return document if isinstance(document, dict) else {}


def meant_check(key: str) -> str | None:
    """The key of a check that `key` looks like, as a whole or by one of its words."""
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower())
    for word in ("_".join(words), *reversed(words)):
        if close := closest(word, _CHECK_WORDS, 0.8):
            return _CHECK_WORDS[close]
    return None


def _loses_text(key: str, written: str) -> bool:
    kept = _COMMENT.sub("", written).strip()
    if kept.startswith(("'", '"', "|", ">")):
        return False
    if not kept or re.fullmatch(r"[!&]\S*", kept):  # nothing but a comment, a tag or an anchor
        return bool(written.strip())
    # `PASSED # why` has a comment, but `build #42` is one text. A shell would drop the same words from a command.
    return key == "output_assertion" and any(comment[1:2].strip() for comment in _COMMENT.findall(written))


def _sections(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    for key in ("acceptance_criteria", *TEXT_KEYS, *CHECK_KEYS):
        if keys.count(key) > 1:
            raise ValueError(f"{key} appears twice in one place; check the indentation")
    return {key: _section(key, body) for key, body in pairs}


def _section(key: str, body: str) -> Any:
    """Hand-written files are often not YAML. Each key is tried alone, then each item, then bare lines."""
    try:
        return parse_yaml(f"{key}:{body}", typed=False)[key]
    except MalformedError:
        lines = [line for line in body.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if key == "acceptance_criteria" and (tabbed := next((line for line in lines if _TAB_ITEM.match(line)), None)):
        raise ValueError(f"{tabbed.strip()!r} is indented with a tab; use spaces")
    marker = re.match(r" *- | +(?=AC)", lines[0]) if lines and body.partition("\n")[0].strip() == "" else None
    if not marker:
        return _unquoted(re.sub(r"\A\s*[>|][-+]?\n", "", "\n".join(lines)))
    items = re.split(f"^{marker[0]}(?! )", "\n".join(lines), flags=re.MULTILINE)[1:]
    return [_item(" " * len(marker[0]) + item, strict=key == "acceptance_criteria") for item in items]


def _item(text: str, *, strict: bool) -> Any:
    keys = "|".join((*TEXT_KEYS, *CHECK_KEYS, "id", "name", "weight"))
    # Guessing here could merge two criteria, or drop the command that would have failed one.
    misplaced = re.search(r"\n *- ", text.partition("expected_artifacts:")[0]) or re.search(rf"- (?:{keys}):", text)
    with suppress(MalformedError):
        if not misplaced:
            return parse_yaml(text, typed=False)
    is_mapping = re.match(rf"\s*(?:{keys}):", text)
    if strict and (misplaced or (not is_mapping and any(f"{key}:" in text for key in CHECK_KEYS))):
        raise ValueError(f"cannot tell the parts of {text.strip().splitlines()[0]!r}; check its indentation and quotes")
    if is_mapping:
        # A misspelt check must stay a key, to be refused, and not join the value above it.
        keys = "|".join([keys, *(key for key in _KEY.findall(text) if meant_check(key))])
        return _sections(re.findall(rf"^\s*({keys}):(.*(?:\n(?!\s*(?:{keys}):).*)*)", text, re.MULTILINE))
    return _unquoted(text)


def _unquoted(text: str) -> str:
    text = " ".join(line.strip() for line in text.strip().split("\n"))
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
