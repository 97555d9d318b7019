"""The assessment: every judgement that a person or an agent supplies. A blank is None, and is never filled in."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from auditor.evaluate.stages.artifact import Artifact
from auditor.judge.anchors import AnchorError, Disk
from auditor.migrate.versions import check_version
from auditor.model.config import Config
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.data import convert
from auditor.parse.yaml_nodes import parse_yaml

ASSESSMENT_VERSION = 1

Fraction = Annotated[float, Meta(ge=0, le=1)]

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[\w ]*\n(.*?)^[ \t]*\1[ \t]*$", re.MULTILINE | re.DOTALL)


class Part(Struct, forbid_unknown_fields=True):
    pass


class CriterionVerdict(Part):
    verdict: Literal["MET", "NOT MET"] | None = None
    anchors: list[str] = []
    reason: str | None = None


class Drift(Part):
    goal: Fraction | None = None
    constraint: Fraction | None = None
    ontology: Fraction | None = None


class Declared(Part):
    ontology_changed: bool | None = None
    goal_reinterpreted: bool | None = None
    disagreement: bool | None = None


class Vote(Part):
    vote: Literal["APPROVE", "REJECT"] | None = None
    reason: str | None = None


class Answer(Part):
    holds: bool | None = None
    reason: str | None = None


class Assessment(Part):
    schema_version: int = ASSESSMENT_VERSION
    criteria: dict[str, CriterionVerdict] = {}
    principles: dict[str, Fraction | None] = {}
    goal_alignment: Fraction | None = None
    uncertainty: Fraction | None = None
    drift: Drift = field(default_factory=Drift)
    reward_hacking_risk: Fraction | None = None
    declared: Declared = field(default_factory=Declared)
    votes: dict[Literal["proposer", "devils_advocate", "synthesizer"], Vote] = {}
    gaps: dict[Literal["reachable", "data_present", "state_crosses"], Answer] = {}
    qa: dict[Literal["correctness", "completeness", "quality", "intent", "domain"], Fraction | None] = {}


def read_form(text: str, name: str) -> dict[str, Any]:
    """A form in YAML or JSON, alone or as the last fenced block of a longer answer."""
    fault = "it is not a mapping"
    for candidate in [*(block for _, block in reversed(_FENCED.findall(text))), text]:
        try:
            document = parse_yaml(candidate)
        except (MalformedError, UnreadableError) as error:
            fault = str(error)
            continue
        if isinstance(document, dict) and (candidate is text or document.keys() & set(Assessment.__struct_fields__)):
            check_version(document, ASSESSMENT_VERSION, name)
            return _tidied(document)
    raise InputError(f"{name}: holds no form: {fault}")


def _tidied(form: dict[str, Any]) -> dict[str, Any]:
    """Without blanks, and with the words as people type them made the ones of the format."""
    tidy = {key: _tidied_value(key, value) for key, value in form.items()}
    return {key: value for key, value in tidy.items() if value not in (None, "", {})}


def _tidied_value(key: str, value: Any) -> Any:
    if isinstance(value, dict):
        return _tidied(value)
    if key in ("verdict", "vote") and isinstance(value, str):
        return value.upper().replace("_", " ").strip()
    if key == "anchors" and value:
        return list(map(_tidied_anchor, value if isinstance(value, list) else [value]))
    if key in ("holds", *Declared.__struct_fields__) and isinstance(value, str):
        return {"yes": True, "no": False}.get(value.lower(), value)
    return value


def _tidied_anchor(item: Any) -> Any:
    word = item[0] if isinstance(item, list) and item else item  # unquoted, [REPO:a.py:3] is a list to YAML
    return word if str(word).startswith("[") else f"[{word}]"


def checked(form: dict[str, Any], name: str, artifact: Artifact, known: dict[str, list[str]] | None) -> Assessment:
    """`known` gives the specification's criteria and principles. Every anchor must resolve, as a finding's must."""
    assessment = convert(form, Assessment, name)
    errors = [
        f"{name}: {part} has {key!r}, which the specification has not; use {', '.join(keys) or 'none'}"
        for part, keys in (known or {}).items()
        for key in getattr(assessment, part)
        if key not in keys
    ]
    skills = artifact.skills_by_name()
    disks = [Disk(artifact.root, Config().root_prompts)]
    if around := artifact.repository:
        disks.append(Disk(around.tree.root, around.config.root_prompts))
    for id, verdict in assessment.criteria.items():
        for anchor in verdict.anchors:
            if fault := _anchor_fault(anchor, disks, skills):
                errors.append(f"{name}: {id}: anchor {anchor} does not resolve: {fault}")
    if errors:
        raise InputError(*errors)
    return assessment


def _anchor_fault(anchor: str, disks: list[Disk], skills: dict[str, list[str]]) -> str:
    """A path starts at the artifact, the first of `disks`. A clause may also be one of the repository's."""
    fault = ""
    for disk in disks if anchor.startswith("[RULE:") else disks[:1]:
        try:
            disk.anchor(anchor, skills)
            return ""
        except AnchorError as error:
            fault = str(error)
    return fault
