"""Looks for one finding again."""

import os
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from auditor.model.errors import InputError
from auditor.model.findings import Audit, Finding
from auditor.model.request import Request
from auditor.model.tables.gates import GateRun
from auditor.parse.names import to_disk
from auditor.parse.secrets import redact
from auditor.pipeline.collector import Collector
from auditor.pipeline.review import judge_facts
from auditor.pipeline.rulebook import Rulebook


class Claim(NamedTuple):
    rule: str
    path: str
    # None stands for any.
    subject: str | None
    occurrence: int

    def found_in(self, audit: Audit) -> Finding | None:
        here = (each for each in audit.findings if (each.path, each.occurrence) == (self.path, self.occurrence))
        return next(
            (each for each in here if self.subject is None or redact(self.subject) == redact(each.subject)), None
        )


def reproduce_in_change(collector: Collector, request: Request, claim: Claim) -> Finding | None:
    """With every rule, since the change may have turned off or removed the one that is asked about."""
    rulebook = Rulebook(replace(request, gates=False))
    audit = judge_facts(rulebook, collector.collect(rulebook.request))[0]
    return claim.found_in(
        replace(audit, findings=[f for f in audit.findings if f.criterion.upper() == claim.rule.upper()])
    )


def reproduce(collector: Collector, rulebook: Rulebook, claim: Claim) -> Finding | None:
    """`rulebook` has only the claim's rule selected."""
    needs_gates = GateRun.table in rulebook.request.wanted
    if needs_gates and not rulebook.request.gates:
        raise InputError(f"cannot tell whether {claim.rule} stands without running the gates")
    whole = replace(rulebook.request, gates=needs_gates)
    # One owner is quick to read, but only the whole repository can show that a finding is gone.
    if not whole.gates:
        is_folder = claim.subject and os.path.isdir(os.path.join(rulebook.root, to_disk(claim.subject)))
        paths = [claim.path, claim.subject] if claim.subject and is_folder else [claim.path]
        with suppress(InputError):
            if finding := claim.found_in(rulebook.judge(collector.collect(replace(whole, paths=paths)))):
                return finding
    audit = rulebook.judge(collector.collect(replace(whole, house_rules=False)))
    finding = claim.found_in(audit)
    # A gate that gave no verdict is known by its name, and not by a path.
    asked_about = {claim.path, claim.subject, *(gate.name for gate in audit.gates or () if claim.subject is None)}
    if not finding and any(asked_about.intersection(rule.unread) for rule in audit.rules):
        reason = audit.unread.get(claim.path) or audit.incomplete[0].reason
        raise InputError(f"cannot tell whether {claim.rule} stands: {reason}")
    return finding
