"""The JSON Schema of an evaluator result, and validation against it or a project's own."""

from collections.abc import Callable, Iterable
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable

from auditor.evaluate.results import EVIDENCE_KINDS, LONGEST_TEXT, OTHER_KINDS, OUTCOMES, PHASES, SEVERITIES, TARGETS
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.data import parse_json
from auditor.parse.text import read_input, shorten

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_ACTIONS = ("none", "gather_evidence", "clarify", "revise", "iterate", "escalate", "accept_risk", "block")


def result_schema(*, exact: bool = True) -> Schema:
    """If not `exact`, only the structure that composing relies on, for a project that extends the format."""

    def record(required: Iterable[str], *, closed: bool = True, **fields: Schema) -> Schema:
        closing = {"additionalProperties": False} if closed and exact else {}
        return {"type": "object", "required": list(required), "properties": fields, **closing}

    def one_of(*values: str) -> Schema:
        return {"enum": list(values)} if exact else _TEXT

    def text(most: int) -> Schema:
        return {"type": "string", "maxLength": most} if exact else _TEXT

    def many(item: Schema) -> Schema:
        return {"type": "array", "items": item}

    evidence = record(
        ["ref", "kind"],
        ref=_TEXT,
        kind=one_of("observed", "inferred", "asserted", "contradicted", "unsupported"),
        description=_TEXT,
    )
    finding = record(
        ["id", "severity", "kind", "subject"],
        id=_TEXT,
        severity=one_of(*SEVERITIES),
        kind=one_of(*EVIDENCE_KINDS, *OTHER_KINDS),
        subject=_TEXT,
        description=text(LONGEST_TEXT),
        rationale=text(LONGEST_TEXT),
        evidence_refs=many(evidence),
        provenance_refs=many(_TEXT),
        uncertainty=one_of("none", "low", "medium", "high", "insufficient_evidence"),
        recommended_action=one_of(*_ACTIONS),
    )
    tier = record([], closed=False, estimated_tokens={"type": "integer"}, estimated_cost_usd={"type": "number"})
    trigger = record(["condition", "escalate_to"], condition=_TEXT, escalate_to=one_of("standard", "premium"))
    routing = record(
        [],
        recommended_tier=one_of("budget", "standard", "premium", "portfolio"),
        reason=text(300),
        escalation_triggers=many(trigger),
        estimated_tokens={"type": "integer", "minimum": 0},
        estimated_cost_usd={"type": "number", "minimum": 0},
        tier_breakdown=record([], closed=False, budget=tier, standard=tier, premium=tier),
    )
    return record(
        ["schema_version", "evaluator", "phase", "outcome", "findings"],
        schema_version=_TEXT,
        evaluator=record(["id", "version"], id=_TEXT, version=_TEXT, name=_TEXT, url=_TEXT),
        phase=one_of(*PHASES),
        outcome={"enum": list(OUTCOMES)},
        findings=many(finding),
        summary=text(LONGEST_TEXT),
        next_action=record(
            ["kind"], kind=one_of(*OUTCOMES), target_phase={"enum": [*TARGETS, None]}, message=text(LONGEST_TEXT)
        ),
        model_routing=routing,
        metadata=record(
            [],
            closed=False,
            timestamp=_TEXT,
            duration_ms={"type": "integer"},
            artifacts_evaluated=many(_TEXT),
            model={"type": ["string", "null"]},
            deterministic={"type": "boolean"},
        ),
        state={"type": "object"},
    )


def schema_checker(project_schema: str | None) -> Callable[[Any], str | None]:
    """A function that gives a document's first fault by path, or None."""
    checkers: list[Any] = [Draft202012Validator(result_schema(exact=project_schema is None))]
    if project_schema:
        try:
            schema = parse_json(read_input(project_schema))
            Draft202012Validator({"type": ["object", "boolean"]}).validate(schema)
            kind = validators.validator_for(schema, Draft202012Validator)
            kind.check_schema(schema)
        except (MalformedError, UnreadableError, SchemaError, ValidationError) as error:
            raise InputError(f"{project_schema}: not a JSON Schema: {getattr(error, 'message', error)}") from error
        # An empty registry, because the default one fetches a remote $ref.
        checkers.insert(0, kind(schema, registry=Registry()))

    def first_fault(document: Any) -> str | None:
        for checker in checkers:
            try:
                errors = list(checker.iter_errors(document))
            except Unresolvable as error:
                raise InputError(f"{project_schema}: cannot resolve {error.ref}; nothing is fetched") from error
            if errors:
                first = min(errors, key=lambda error: [(isinstance(step, str), step) for step in error.path])
                return f"{'.'.join(map(str, first.path)) or '<root>'}: {shorten(first.message, 300)}"
        return None

    return first_fault
