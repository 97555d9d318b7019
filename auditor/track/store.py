"""Stored sides: baseline.json, whose keys that are not ours are kept, and findings files."""

import json
import os
from typing import Any, NamedTuple

import msgspec

from auditor.model.baseline import ADDED_IN, BASELINE_VERSION, Baseline
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.model.findings import FINDINGS_VERSION, Audit, PromptSize
from auditor.parse.configuration import inside
from auditor.parse.data import check_version, decode_versioned, parse_json
from auditor.parse.names import to_disk
from auditor.parse.text import read_input
from auditor.track.sides import Side, audit_side, baseline_side

# Every version of our format has this key. The minimal form has not, and its other keys are its owner's.
_OURS = "known_findings"
_LARGEST = 1 << 30


class Stored(NamedTuple):
    baseline: Baseline
    # Keys that people keep in the file, and in its `root_prompt`.
    foreign: dict[str, Any]
    foreign_of_prompt: dict[str, Any]


def load_baseline(root: str, name: str) -> Stored | None:
    if not os.path.lexists(os.path.join(root, to_disk(name))):
        return None
    try:
        return as_baseline(parse_json(read_input(inside(root, to_disk(name)), _LARGEST)), name)
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{name}: {error}; restore it from git, or delete it") from error


def load_side(path: str) -> Side:
    """A findings file or a baseline, as one side of a diff."""
    text = read_input(path, _LARGEST)
    try:
        document = parse_json(text)
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{path}: {error}; give a findings file, a baseline or a revision") from error
    if isinstance(document, dict) and (_OURS in document or "root_prompt" in document):
        return baseline_side(as_baseline(document, path).baseline)
    remedy = "give a findings file, a baseline or a revision"
    return audit_side(
        decode_versioned(text.encode(), msgspec.json.Decoder(Audit).decode, FINDINGS_VERSION, path, remedy)
    )


def as_baseline(document: Any, name: str) -> Stored:
    if not isinstance(document, dict):
        raise InputError(f"{name}: a baseline is a JSON object; restore it from git, or delete it")
    own_keys = _own_keys(document)
    if _OURS in document or "root_prompt" not in document:
        check_version(document, BASELINE_VERSION, name)
    try:
        baseline = msgspec.convert({key: document[key] for key in own_keys if key in document}, Baseline)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: {error}; restore it from git, or delete it") from error
    foreign = {
        f"previous_{key}" if key in Baseline.__struct_fields__ else key: value
        for key, value in document.items()
        if key not in own_keys
    }
    prompt = document.get("root_prompt") or {}
    return Stored(baseline, foreign, {key: prompt[key] for key in prompt if key not in PromptSize.__struct_fields__})


def _own_keys(document: dict[str, Any]) -> list[str]:
    if _OURS not in document:
        return ["root_prompt"]
    version = document.get("schema_version", 1)
    return [key for key in Baseline.__struct_fields__ if version not in range(1, ADDED_IN.get(key, 1))]


def render_baseline(stored: Stored) -> str:
    """A line per skill, finding and verdict, so that a pull request shows each change as one."""
    baseline = stored.baseline
    for entries in (baseline.known_findings, baseline.adjudications):
        entries.sort(key=lambda entry: (entry.path, entry.criterion, entry.subject, entry.occurrence))
    document = msgspec.to_builtins(baseline) | {"schema_version": BASELINE_VERSION} | stored.foreign
    if stored.foreign_of_prompt and baseline.root_prompt:
        document["root_prompt"] |= stored.foreign_of_prompt
    elif stored.foreign_of_prompt:
        document["previous_root_prompt"] = stored.foreign_of_prompt
    parts = []
    for key, value in document.items():
        if value and key in ("audited_skills", "always", "releases"):
            text = (
                "{\n    "
                + ",\n    ".join(f"{_line(name)}: {_line(item)}" for name, item in sorted(value.items()))
                + "\n  }"
            )
        elif value and isinstance(value, list) and key != "audited_rules":
            text = "[\n    " + ",\n    ".join(map(_line, value)) + "\n  ]"
        else:
            text = _line(value)
        parts.append(f"  {_line(key)}: {text}")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
