"""Reads a specification of either dialect. Only the goal and the criteria are required."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from auditor.evaluate.stages.seed_text import CHECK_KEYS, TEXT_KEYS, meant_check, read_seed
from auditor.model.errors import InputError, UnreadableError, closest
from auditor.parse.names import from_disk
from auditor.parse.text import read_input

_LABEL = re.compile(r"(AC[-_ ]?\d+[\w.]*):\s+(.+)", re.DOTALL | re.IGNORECASE)
_EXIT_CODE = re.compile(r"exit(?: code| status)? 0|returns? 0|ok exit", re.IGNORECASE)
_BAD_PATH = re.compile(r"""^/|^\.$|(?:^|/)\.\.(?:/|$)|[\\,<>:"|?*\x00-\x1f]|[^./][. ](?:/|$)""")
_DEVICE = re.compile(r"(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)", re.IGNORECASE)
_OTHER_KEYS = ("id", "name", "title", "semantic_ac_key", "investment")


class Criterion(NamedTuple):
    id: str
    text: str
    command: str = ""
    assertion: str = ""
    artifacts: tuple[str, ...] = ()
    # The expected artifacts that are prose and no paths, such as "a short video".
    described: tuple[str, ...] = ()
    # What the specification says of it that is not checked.
    set_aside: tuple[str, ...] = ()

    @property
    def runs(self) -> bool:
        return bool(self.command or self.artifacts)

    @property
    def is_assessed(self) -> bool:
        """Whether running its checks leaves something for a person or an agent to judge."""
        return bool(self.described) or not self.runs

    @property
    def in_full(self) -> str:
        return f"{self.id}: {self.text}" + (f" (expected: {'; '.join(self.described)})" if self.described else "")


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
    ambiguity: float
    text: str


def load_specification(path: str) -> Specification:
    text = read_input(path)
    try:
        return _specification(read_seed(text), text, path)
    except (ValueError, UnreadableError) as error:
        raise InputError(f"{path}: {error}") from error


def _words(value: Any) -> str:
    """A sentence with a colon in it comes out of YAML as a mapping."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_words(item)}" for key, item in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value or "").strip()


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value] if value.keys() & set(TEXT_KEYS) else [{key: item} for key, item in value.items()]
    return [item for item in (value if isinstance(value, list) else [value]) if item]


def _specification(document: dict[str, Any], text: str, path: str) -> Specification:
    _refuse_stray_keys(document)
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
        ambiguity=_ambiguity(document),
        text=text,
    )


def _ambiguity(document: dict[str, Any]) -> float:
    """The score under `metadata`, or at the top level. Without one, nothing is known to be ambiguous."""
    metadata = document.get("metadata")
    if isinstance(metadata, str):  # a section that is not valid YAML
        metadata = dict(re.findall(r"(ambiguity_score): *(\S+)", metadata))
    given = (metadata.get("ambiguity_score") if isinstance(metadata, dict) else None) or document.get("ambiguity_score")
    with suppress(ValueError):
        if 0 <= (score := float(_given(given) or 0)) <= 1:
            return score
    raise ValueError(f"ambiguity_score is {given!r}; give a number from 0 to 1")


def _refuse_stray_keys(document: dict[str, Any]) -> None:
    """Other keys are usual at the top level, so only a near miss of ours is refused."""
    for key in document:
        meant = closest(key, ("acceptance_criteria", "evaluation_principles", *CHECK_KEYS), 0.9)
        if meant in CHECK_KEYS:
            raise ValueError(f"{key} belongs to no criterion; indent it under one")
        if meant not in ("", key):
            raise ValueError(f"unknown key {key!r}; did you mean {meant!r}?")


def _criterion(item: Any, number: int) -> Criterion:
    fields = _fields(item)
    text = next((_words(fields[key]) for key in TEXT_KEYS if fields.get(key)), "")
    labelled = _LABEL.fullmatch(text)
    id, text = labelled.groups() if labelled else (_words(fields.get("id")) or f"AC{number}", text)
    if not text:
        raise ValueError(f"{id} has no description")
    set_aside = [f"the key {key!r} is not read" for key in _unknown_keys(id, fields)]
    command, assertion = (_check_text(id, fields, key) for key in ("verify_command", "output_assertion"))
    if _EXIT_CODE.fullmatch(assertion):
        set_aside.append(f"the output_assertion {assertion!r} was set aside, as it only restates the exit code")
        assertion = ""
    if assertion and not command:
        raise ValueError(f"{id} has an output_assertion but no verify_command")
    if command and _given(fields.get("verify_exemption_reason")):
        raise ValueError(f"{id} has both a verify_command and a verify_exemption_reason; keep one")
    paths, described = _artifacts(id, fields.get("expected_artifacts"))
    return Criterion(id, text, command, assertion, paths, described, tuple(set_aside))


def _fields(item: Any) -> dict[str, Any]:
    if isinstance(item, dict) and len(item) == 1 and isinstance(inner := next(iter(item.values())), dict):
        item = {"id": next(iter(item)), **inner}
    return item if isinstance(item, dict) and item.keys() & {*TEXT_KEYS, *CHECK_KEYS} else {"description": item}


def _unknown_keys(id: str, fields: dict[str, Any]) -> Iterator[str]:
    for before, key in pairwise(["", *fields]):
        if key in (*TEXT_KEYS, *CHECK_KEYS, *_OTHER_KEYS):
            continue
        if meant := meant_check(key):
            raise ValueError(f"{id} has the unknown key {key!r}, which would go unchecked; did you mean {meant!r}?")
        if before in CHECK_KEYS and fields[key] is None:  # inside braces, a comma ends a value
            raise ValueError(f"{id}: {key!r} is cut off from its {before}; put the whole value in quotes")
        yield key


def _given(value: Any) -> str:
    return "" if (text := _words(value)).upper() == "NONE" else text


def _check_text(id: str, fields: dict[str, Any], key: str) -> str:
    if isinstance(fields.get(key), list | dict):
        raise ValueError(f"{id}: YAML reads the {key} as a list or mapping; give one text, in quotes")
    return _given(fields.get(key))


def _artifacts(id: str, given: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The expected paths, and the expected artifacts that are prose."""
    entries = list(map(_words, given) if isinstance(given, list) else filter(None, re.split(r",\s+", _given(given))))
    described = tuple(filter(_is_prose, entries))
    paths = tuple(entry for entry in entries if entry not in described)
    for path in paths:
        if not path or _BAD_PATH.search(path) or _DEVICE.search(path) or len(path.encode()) > 255:
            raise ValueError(f"{id}: expected_artifacts {path!r} is not a plain relative path")
    return paths, described


def _is_prose(entry: str) -> bool:
    """Several words, unless they read as a path with a space in it, as `docs/my notes.md` does."""
    words = entry.split()
    if len(words) < 2 or re.match(r"\.*[/\\]|[A-Za-z]:[/\\]", entry):
        return False
    return "/" not in words[0] or len(words) > 3 or bool(_BAD_PATH.search(entry))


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
