"""Stored sides: baseline.json, whose keys that are not ours are kept, and findings files."""

import json
import os
from typing import Any

import msgspec

from auditor.migrate.baseline import Stored, is_baseline, open_baseline
from auditor.migrate.findings import open_findings
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.configuration import inside
from auditor.parse.data import parse_json
from auditor.parse.names import to_disk
from auditor.parse.text import read_input
from auditor.track.redaction import audit_without_secrets, baseline_without_secrets
from auditor.track.sides import Side, audit_side, baseline_side

_LARGEST = 1 << 30


def load_baseline(root: str, name: str) -> Stored | None:
    if not os.path.lexists(os.path.join(root, to_disk(name))):
        return None
    try:
        return _opened(parse_json(read_input(inside(root, to_disk(name)), _LARGEST)), name)
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{name}: {error}; restore it from git, or delete it") from error


def load_side(path: str) -> Side:
    """A findings file or a baseline, as one side of a diff."""
    text = read_input(path, _LARGEST)
    try:
        document = parse_json(text)
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{path}: {error}; give a findings file, a baseline or a revision") from error
    if is_baseline(document):
        return baseline_side(_opened(document, path).baseline)
    audit = open_findings(text.encode(), path, "give a findings file, a baseline or a revision")
    return audit_side(audit_without_secrets(audit))


def _opened(document: Any, name: str) -> Stored:
    stored = open_baseline(document, name)
    return stored._replace(baseline=baseline_without_secrets(stored.baseline))


def render_baseline(stored: Stored) -> str:
    """A line per skill, finding and verdict, so that a pull request shows each change as one."""
    baseline = stored.baseline
    for entries in (baseline.known_findings, baseline.adjudications):
        entries.sort(key=lambda entry: (entry.path, entry.criterion, entry.subject, entry.occurrence))
    document = msgspec.to_builtins(baseline) | stored.foreign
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
