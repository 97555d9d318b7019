"""Reads a specification of either dialect. Only the goal and the criteria are required."""

import math
import os
import re
from contextlib import suppress
from typing import Any, NamedTuple

from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.names import from_disk
from auditor.parse.text import read_input
from auditor.parse.yaml_nodes import parse_yaml

_SECTION = re.compile(r"^([A-Za-z_][\w-]*):(.*(?:\n(?![A-Za-z_][\w-]*:).*)*)", re.MULTILINE)
_OUTER_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_TAB_ITEM = re.compile(r" *\t\s*(?:- |AC)")
_LABEL = re.compile(r"(AC[-_ ]?\d+[\w.]*):\s+(.+)", re.DOTALL | re.IGNORECASE)
_SUCCESS = re.compile(r"exit(?: code| status)? 0|returns? 0|success|succeeds|passed|passes|ok exit|no errors?", re.I)
_BAD_PATH = re.compile(r"""^/|^\.$|(?:^|/)\.\.(?:/|$)|[\\,<>:"|?*\x00-\x1f]|^[^/]* [^/]*$|[^./][. ](?:/|$)""")
_DEVICE = re.compile(r"(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)", re.IGNORECASE)
_TEXT_KEYS = ("description", "criterion", "content")
_CHECK_KEYS = ("verify_command", "output_assertion", "expected_artifacts", "verify_exemption_reason")


class Criterion(NamedTuple):
    id: str
    text: str
    command: str = ""
    assertion: str = ""
    artifacts: tuple[str, ...] = ()

    @property
    def runs(self) -> bool:
        return bool(self.command or self.artifacts)


class Principle(NamedTuple):
    name: str
    description: str
    weight: float


class Specification(NamedTuple):
    id: str
    # Otherwise `id` is only the file's name, which many specifications share.
    has_id: bool
    goal: str
    criteria: list[Criterion]
    constraints: list[str]
    principles: list[Principle]
    ontology: str
    text: str


def load_specification(path: str) -> Specification:
    text = read_input(path)
    try:
        try:
            document = parse_yaml(text, typed=False)
        except MalformedError:
            document = _sections(_SECTION.findall(_OUTER_FENCE.sub("", text)))
        return _specification(document if isinstance(document, dict) else {}, text, path)
    except (ValueError, UnreadableError) as error:
        raise InputError(f"{path}: {error}") from error


def _sections(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    for key in ("acceptance_criteria", *_TEXT_KEYS, *_CHECK_KEYS):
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
    keys = "|".join((*_TEXT_KEYS, *_CHECK_KEYS, "id", "name", "weight"))
    # Guessing here could merge two criteria, or drop the command that would have failed one.
    misplaced = re.search(r"\n *- ", text.partition("expected_artifacts:")[0]) or re.search(rf"- (?:{keys}):", text)
    with suppress(MalformedError):
        if not misplaced:
            return parse_yaml(text, typed=False)
    is_mapping = re.match(rf"\s*(?:{keys}):", text)
    if strict and (misplaced or (not is_mapping and any(f"{key}:" in text for key in _CHECK_KEYS))):
        raise ValueError(f"cannot tell the parts of {text.strip().splitlines()[0]!r}; check its indentation and quotes")
    if is_mapping:
        return _sections(re.findall(rf"^\s*({keys}):(.*(?:\n(?!\s*(?:{keys}):).*)*)", text, re.MULTILINE))
    return _unquoted(text)


def _unquoted(text: str) -> str:
    text = " ".join(line.strip() for line in text.strip().split("\n"))
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _words(value: Any) -> str:
    """A sentence with a colon in it comes out of YAML as a mapping."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_words(item)}" for key, item in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value or "").strip()


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value] if value.keys() & set(_TEXT_KEYS) else [{key: item} for key, item in value.items()]
    return [item for item in (value if isinstance(value, list) else [value]) if item]


def _specification(document: dict[str, Any], text: str, path: str) -> Specification:
    goal = _words(document.get("goal"))
    criteria = [_criterion(item, number) for number, item in enumerate(_items(document.get("acceptance_criteria")), 1)]
    if not goal or not criteria:
        raise ValueError(
            f"has no {'acceptance_criteria' if goal else 'goal'}; a specification needs a goal and criteria"
        )
    if len({criterion.id for criterion in criteria}) < len(criteria):
        criteria = [criterion._replace(id=f"AC{number}") for number, criterion in enumerate(criteria, 1)]
    principles = [_principle(item, n) for n, item in enumerate(_items(document.get("evaluation_principles")), 1)]
    metadata = document.get("metadata")
    named = (metadata.get("seed_id") if isinstance(metadata, dict) else None) or document.get("id")
    return Specification(
        id=_words(named) or from_disk(os.path.splitext(os.path.basename(path))[0]),
        has_id=bool(named),
        goal=goal,
        criteria=criteria,
        constraints=[_words(item) for item in _items(document.get("constraints"))],
        principles=principles,
        ontology=_words(document.get("ontology_schema") or document.get("ontology")),
        text=text,
    )


def _criterion(item: Any, number: int) -> Criterion:
    if isinstance(item, dict) and len(item) == 1 and isinstance(inner := next(iter(item.values())), dict):
        item = {"id": next(iter(item)), **inner}
    fields = item if isinstance(item, dict) and item.keys() & {*_TEXT_KEYS, *_CHECK_KEYS} else {"description": item}
    text = next((_words(fields[key]) for key in _TEXT_KEYS if fields.get(key)), "")
    labelled = _LABEL.fullmatch(text)
    id, text = labelled.groups() if labelled else (_words(fields.get("id")) or f"AC{number}", text)
    command, assertion, listed, exemption = (
        "" if (value := _words(fields.get(key))).upper() == "NONE" else value for key in _CHECK_KEYS
    )
    assertion = "" if _SUCCESS.fullmatch(assertion) else assertion
    given = fields.get("expected_artifacts")
    artifacts = tuple(map(_words, given) if isinstance(given, list) else filter(None, re.split(r",\s+", listed)))
    if not text:
        raise ValueError(f"{id} has no description")
    if assertion and not command:
        raise ValueError(f"{id} has an output_assertion but no verify_command")
    if exemption and command:
        raise ValueError(f"{id} has both a verify_command and a verify_exemption_reason; keep one")
    for artifact in artifacts:
        if not artifact or _BAD_PATH.search(artifact) or _DEVICE.search(artifact) or len(artifact.encode()) > 255:
            raise ValueError(f"{id}: expected_artifacts {artifact!r} is not a plain relative path")
    return Criterion(id, text, command, assertion, artifacts)


def _principle(item: Any, number: int) -> Principle:
    fields = item if isinstance(item, dict) and item.keys() & {"name", "description"} else {"description": item}
    name = _words(fields.get("name")) or f"principle_{number}"
    try:
        weight = float(_words(fields.get("weight")) or 1)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise ValueError(f"the weight of {name} is {fields['weight']!r}; give a number from 0 to 1")
    return Principle(name, _words(fields.get("description")), weight)
