"""The assessment: every judgement that a person or an agent supplies. A blank is None, and is never filled in."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from auditor.evaluate.stages.artifact import Artifact
from auditor.judge.anchors import AnchorError, Disk
from auditor.model.config import Config
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.data import check_version, convert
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
    tidy: dict[str, Any] = {}
    for key, value in form.items():
        if isinstance(value, dict):
            value = _tidied(value)
        elif key in ("verdict", "vote") and isinstance(value, str):
            value = value.upper().replace("_", " ").strip()
        elif key == "anchors" and value:
            # Unquoted, [REPO:a.py:3] is a list to YAML.
            words = [
                item[0] if isinstance(item, list) and item else item
                for item in (value if isinstance(value, list) else [value])
            ]
            value = [word if str(word).startswith("[") else f"[{word}]" for word in words]
        elif key in ("holds", *Declared.__struct_fields__) and isinstance(value, str):
            value = {"yes": True, "no": False}.get(value.lower(), value)
        if value not in (None, "", {}):
            tidy[key] = value
    return tidy


def checked(form: dict[str, Any], name: str, artifact: Artifact, known: dict[str, list[str]] | None) -> Assessment:
    """`known` gives the specification's criteria and principles. Every anchor must resolve, as a finding's must."""
    assessment = convert(form, Assessment, name)
    errors = [
        f"{name}: {part} has {key!r}, which the specification has not; use {', '.join(keys) or 'none'}"
        for part, keys in (known or {}).items()
        for key in getattr(assessment, part)
        if key not in keys
    ]
    disk = Disk(artifact.root, Config().root_prompts)
    skills = {name: [skill.folder for skill in found] for name, found in artifact.inventory.by_name.items()}
    for id, verdict in assessment.criteria.items():
        for anchor in verdict.anchors:
            try:
                disk.anchor(anchor, skills)
            except AnchorError as error:
                errors.append(f"{name}: {id}: anchor {anchor} does not resolve: {error}")
    if errors:
        raise InputError(*errors)
    return assessment
