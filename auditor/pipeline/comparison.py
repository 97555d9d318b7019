"""Gets the two sides of `diff`, and compares them."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from msgspec.structs import replace

from auditor.model.errors import InputError
from auditor.model.facts import Facts
from auditor.model.request import Request
from auditor.parse.names import to_disk
from auditor.pipeline.base_rules import COUNTS_BY_THE_BASE, add_what_it_hides, base_rulebook, evidence_since
from auditor.pipeline.collector import Collector
from auditor.pipeline.revisions import audit_revisions
from auditor.pipeline.rulebook import Rulebook, paths_under
from auditor.system import git
from auditor.system.archive import is_archive, unpacked
from auditor.track.diff import Diff, compare, in_order
from auditor.track.sides import Side, audit_side, baseline_side
from auditor.track.store import load_side

Titles = dict[str, str]
# Gives the request for the working tree, with the user's answer about its gates.
Consent = Callable[[Request, Rulebook], Request]


class Compared(NamedTuple):
    diff: Diff
    # Of the rules, by id.
    titles: Titles
    # Those of the new side, unless it is a stored one.
    facts: Facts | None


def compare_named(
    collector: Collector, request: Request, old: str | None, new: str | None, consent: Consent
) -> Compared:
    """Each name is a findings file, a baseline, a revision, a folder or an archive."""
    if new and (request.skills or request.since):
        raise InputError("--skills and --since narrow the working tree; leave NEW out")
    if old and any(_is_copy(request.root, name) for name in (old, new) if name):
        return _compare_copies(collector, request, old, new or request.root)
    rulebook = Rulebook(request)
    commits = {name: _commit(rulebook.root, name) for name in (old, new) if name and not os.path.isfile(name)}
    before, after = _sides(collector, rulebook, old, new, commits, consent)
    diff, titles = compare(before, after), _titles(rulebook)
    if old in commits and not request.isolated and (not new or new in commits):
        with base_rulebook(rulebook, commits[old], commits.get(new or "")) as (theirs, diff.rule_edits):
            if theirs:
                _add_what_counts(diff, compare(*_sides(collector, theirs, old, new, commits, consent)), commits[old])
                titles = _titles(theirs) | titles
    return Compared(diff, titles, after.facts)


def _titles(rulebook: Rulebook) -> Titles:
    return {rule.id: rule.file.title for rule in rulebook.rules.values()}


def _commit(root: str, name: str) -> str:
    if name.endswith(".json") or is_archive(name):
        raise InputError(f"{name}: no such file")
    return git.commit_of(root, name)


def _is_copy(root: str, name: str) -> bool:
    """A branch or a tag comes before a folder of its name."""
    if os.path.isdir(name):
        return git.ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}") is None
    return is_archive(name) and os.path.isfile(name)


def _compare_copies(collector: Collector, request: Request, old: str, new: str) -> Compared:
    """Reads all that an install would copy, whatever the copies' configuration and ignore files say."""
    if request.config or request.since or request.skills:
        raise InputError("folders and archives are compared whole, with no --config, --since or --skills")
    request = replace(request, isolated=True, every_file=True, gates=False)
    with ExitStack() as cleanup:
        before, after = (Rulebook(replace(request, root=_folder_of(name, cleanup))) for name in (old, new))
        try:
            earlier = collector.collect(before.request)
        except InputError as error:
            raise InputError(*(line.replace(before.request.root, old) for line in error.args)) from error
        facts = collector.collect(replace(after.request, base_folder=before.root))
        then = audit_side(before.judge(earlier, is_old=True), paths_under(before.root), earlier)
        diff = compare(then, audit_side(after.judge(facts, then), paths_under(after.root), facts))
    return Compared(diff, _titles(after), facts)


def _folder_of(name: str, cleanup: ExitStack) -> str:
    if os.path.isdir(name):
        return name
    if not (is_archive(name) and os.path.isfile(name)):
        raise InputError(f"{name}: not a folder or an archive, as the other side is")
    return os.path.normpath(os.path.join(*cleanup.enter_context(unpacked(name))))


def _sides(
    collector: Collector,
    rulebook: Rulebook,
    old: str | None,
    new: str | None,
    commits: dict[str, str],
    consent: Consent,
) -> tuple[Side, Side]:
    sides = {name: load_side(name) for name in (old, new) if name and name not in commits}
    if old in sides:
        rulebook.compare_releases_with(sides[old].releases)
    audits = audit_revisions(collector, rulebook, list(commits.values()), against_first=old in commits)
    sides |= zip(commits, audits, strict=True)
    if old:
        before = sides[old]
    elif rulebook.stored:
        before = baseline_side(rulebook.stored.baseline)
    else:
        raise InputError(f"there is no {rulebook.config.baseline}; run `auditor baseline update`, or name OLD")
    if new:
        return before, sides[new]
    if not before.audit:  # a baseline
        rulebook.stop_yielding_to_house_rules({each.criterion for each in before.findings})
    request = replace(rulebook.request, gates=False, base=commits[old]) if old in commits else rulebook.request
    facts = collector.collect(consent(request, rulebook))
    return before, audit_side(rulebook.judge(facts, before), paths_under(to_disk(facts.root)), facts)


def _add_what_counts(diff: Diff, by_base: Diff, commit: str) -> None:
    counted = {change.fingerprint for change in diff.regressions}
    brought = {
        change.fingerprint: replace(
            change,
            remedy=f"{change.remedy} {COUNTS_BY_THE_BASE}".lstrip(),
            evidence_cmd=evidence_since(change.evidence_cmd or "", commit),
        )
        for change in by_base.regressions
        if change.fingerprint not in counted
    }
    diff.changes = in_order([*(each for each in diff.changes if each.fingerprint not in brought), *brought.values()])
    add_what_it_hides(diff, by_base)
    diff.new_gaps = by_base.new_gaps | diff.new_gaps
