"""Opens a baseline of any released version, and sets apart the keys that its owners keep in it."""

from typing import Any, NamedTuple

import msgspec

from auditor.migrate.powers import migrate_powers
from auditor.migrate.versions import Document, check_version, release_of
from auditor.model.baseline import BASELINE_VERSION, Baseline
from auditor.model.errors import InputError
from auditor.model.findings import PromptSize

# Every version has this key. The minimal form has not, and all of its keys but `root_prompt` are its owners'.
_IN_EVERY_VERSION = "known_findings"
# In a file of an earlier version, a key of one of these names is its owners'.
_ADDED_IN = {"always": 2, "releases": 2, "powers": 3, "written_by": 4, "gaps": 4}


class Stored(NamedTuple):
    baseline: Baseline
    # Keys that people keep in the file, and in its `root_prompt`.
    foreign: dict[str, Any]
    foreign_of_prompt: dict[str, Any]


def is_baseline(document: Any) -> bool:
    return isinstance(document, dict) and (_IN_EVERY_VERSION in document or "root_prompt" in document)


def open_baseline(document: Any, name: str) -> Stored:
    if not isinstance(document, dict):
        raise InputError(f"{name}: a baseline is a JSON object; restore it from git, or delete it")
    if _IN_EVERY_VERSION in document or "root_prompt" not in document:
        check_version(document, BASELINE_VERSION, name)
    ours, foreign = _migrated(document) if _IN_EVERY_VERSION in document else _split(document, ["root_prompt"])
    try:
        baseline = msgspec.convert(ours, Baseline)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: {error}; restore it from git, or delete it") from error
    prompt = document.get("root_prompt") or {}
    return Stored(
        baseline,
        {f"previous_{key}" if key in Baseline.__struct_fields__ else key: value for key, value in foreign.items()},
        {key: prompt[key] for key in prompt if key not in PromptSize.__struct_fields__},
    )


def _migrated(document: Document) -> tuple[Document, Document]:
    """Our keys, as today's version has them, and the owners'."""
    version = document.get("schema_version", 1)
    if version not in range(1, BASELINE_VERSION):
        return _split(document, list(Baseline.__struct_fields__))
    ours, foreign = _split(document, [key for key in Baseline.__struct_fields__ if _ADDED_IN.get(key, 1) <= version])
    migrate_powers(ours)
    ours["written_by"] = release_of(foreign.pop("edition", None) if version > 1 else None)
    return ours | {"schema_version": BASELINE_VERSION}, foreign


def _split(document: Document, keys: list[str]) -> tuple[Document, Document]:
    ours = {key: document[key] for key in keys if key in document}
    return ours, {key: value for key, value in document.items() if key not in ours}
