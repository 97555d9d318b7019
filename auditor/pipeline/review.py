"""Judges facts and, under `--since`, adds the errors that count by the rules of the merge base."""

from msgspec.structs import replace

from auditor.judge.audit import put_in_order
from auditor.judge.rules import Rule
from auditor.model.facts import Facts
from auditor.model.findings import Audit
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook


def judge_facts(rulebook: Rulebook, facts: Facts) -> tuple[Audit, list[Rule]]:
    """The audit, and the rules that it names."""
    audit = rulebook.judge(facts)
    # A change that edits the rules is not narrowed.
    if not (facts.base and facts.base.commit) or facts.within is not None or facts.isolated:
        return audit, rulebook.selected
    from auditor.pipeline.base_rules import base_rulebook

    with base_rulebook(rulebook, facts.base.commit) as (theirs, edits):
        audit.rule_edits = edits
        if theirs is None:
            return audit, rulebook.selected
        theirs.request = replace(theirs.request, since=facts.base.commit, new_only=True, gates=False, progress=False)
        if theirs.settings == rulebook.settings and all(map(facts.has, theirs.request.wanted)):
            _add_what_counts(audit, theirs.judge(facts), facts.base.commit)
        else:
            with Collector() as collector:
                _add_what_counts(audit, theirs.judge(collector.collect(theirs.request)), facts.base.commit)
    rules = {rule.id: rule for rule in (*theirs.selected, *rulebook.selected)}
    return audit, [rules[state.id] for state in audit.rules]


def _add_what_counts(audit: Audit, by_base: Audit, commit: str) -> None:
    from auditor.pipeline.base_rules import add_what_it_hides, as_counted_by_the_base

    add_what_it_hides(audit, by_base)
    counted = {finding.fingerprint for finding in audit.standing if finding.level == "error"}
    brought = {
        finding.fingerprint: as_counted_by_the_base(finding, commit)
        for finding in by_base.standing
        if finding.level == "error" and finding.status != "known" and finding.fingerprint not in counted
    }
    audit.findings = [*(each for each in audit.findings if each.fingerprint not in brought), *brought.values()]
    put_in_order(audit.findings)
    audit.skills = sorted({*audit.skills, *(each.folder for each in brought.values() if each.folder)})
    states = {state.id: state for state in audit.rules}
    fired, blind = {each.criterion for each in brought.values()}, {state.id for state in audit.unexcused}
    for state in by_base.rules:
        if state.id not in blind and (state.id in fired or state in by_base.unexcused):
            states[state.id] = state
    audit.rules = [states[id] for id in sorted(states)]
    audit.rules_off = [id for id in audit.rules_off if id not in states]
