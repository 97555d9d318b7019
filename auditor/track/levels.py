"""Which changes of level are the repository's doing, and so count as better or worse."""

from collections.abc import Mapping

from msgspec.structs import replace

from auditor.judge.installs import Installs
from auditor.model.facts import Facts
from auditor.parse.names import lineage
from auditor.track.matching import Old
from auditor.track.sides import Side


def comparable_levels(pairs: Mapping[str, Old], written_by: str, new: Side) -> dict[str, Old]:
    """The old findings, each at its counterpart's level where the two levels cannot be compared.

    Another release may grade the same defect differently. So does this one, when a skill without a route is named.
    """
    as_shipped = {rule.id for rule in new.audit.rules if rule.builtin_severity} if new.audit else set()
    named = _named_without_a_route(new.facts) if new.facts else set()
    return dict(pairs) | {
        now.fingerprint: replace(old, severity=now.severity, level=now.level)
        for now in new.findings
        if (old := pairs.get(now.fingerprint))
        and (written_by != new.written_by or old.level is None or (now.criterion in as_shipped and now.folder in named))
    }


def _named_without_a_route(facts: Facts) -> set[str]:
    if not (named := [skill.folder or "." for skill in facts.skills if skill.asked_for]):
        return set()
    installs = Installs(facts, facts.root)
    return {folder for folder in named if not any(map(installs.of_skill, lineage(folder)))}
