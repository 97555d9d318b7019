"""A repository's configuration, rules and baseline, loaded once for a request and applied to facts."""

import os
from collections.abc import Callable, Container
from typing import TYPE_CHECKING

from msgspec.structs import replace

from auditor.judge.anchors import RevisionDisk
from auditor.judge.audit import judge, sketch_files
from auditor.judge.context import Context
from auditor.judge.grade import configured_level
from auditor.judge.hosts import chosen_hosts
from auditor.judge.hosts.profile import load_hosts
from auditor.judge.joins import joiner
from auditor.judge.powers import WANTED as POWERS
from auditor.judge.rules import Rule, load_rules, select_rules
from auditor.migrate.baseline import Stored
from auditor.model.baseline import Baseline
from auditor.model.facts import Facts, decode_rows
from auditor.model.findings import Audit, Release
from auditor.model.request import Request
from auditor.model.tables import TABLES
from auditor.model.tables.review import PARTS
from auditor.parse.configuration import load_settings, repository_root
from auditor.parse.names import basename, parent, to_disk
from auditor.parse.patterns import Patterns
from auditor.track.rule_edits import Standards
from auditor.track.sides import Side, audit_side
from auditor.track.status import excuse_gaps, mark_against_base, mark_statuses
from auditor.track.store import load_baseline

if TYPE_CHECKING:
    from auditor.system.tree import Tree


class Rulebook:
    def __init__(self, request: Request) -> None:
        self.root = repository_root(request.root)
        home = request.rules_from or self.root
        self.settings = settings = load_settings(home, request.config, isolated=request.isolated)
        self.config = settings.config
        chosen_hosts(request.hosts, self.config.hosts, settings.file)  # a misspelt host is refused before collecting
        self.rules = load_rules(home, settings)
        self.selected = select_rules(self.rules, settings, request)
        self.stored = None if request.isolated else load_baseline(home, self.config.baseline)
        wanted = {*request.wanted, *(part for rule in self.selected for part in rule.reads)}
        wanted.update((*POWERS, *PARTS) if request.since is not None or request.comparing else ())
        # What to ask the collector for.
        self.request = replace(request, wanted=sorted(wanted))

    @property
    def standards(self) -> Standards:
        own = {id: rule.file for id, rule in self.rules.items() if not rule.builtin}
        return Standards(self.settings, own, self.stored.baseline if self.stored else Baseline())

    def warm_up(self) -> None:
        """Does what judging needs and the facts do not decide, while the collector has a core to spare."""
        load_hosts()
        for check in (check for rule in self.selected for check in rule.checks):
            if TABLES[check.table].joins:
                joiner(check.table)
            if TABLES[check.table].of == "skill":
                _ = check.shared, check.when
        for name in TABLES.keys() & self.request.wanted:
            decode_rows(name, b"[]")

    def stop_yielding_to_house_rules(self, ids: Container[str]) -> None:
        """A baseline serves `check` too, which runs no house rule and so reports the findings that yield to one."""
        house = {id for id, rule in self.rules.items() if rule.file.house}

        def unyielding(rule: Rule) -> Rule:
            kept = {key: sorted({*getattr(rule.file, key)} - house) for key in ("yields_to", "yields_in_file_to")}
            return rule._replace(file=replace(rule.file, **kept))

        self.selected = [
            unyielding(rule) if rule.id in ids and rule.id not in house else rule for rule in self.selected
        ]

    def compare_releases_with(self, releases: dict[str, Release] | None) -> None:
        """In place of the baseline's, when the old side of a comparison is some other file."""
        stored = self.stored or Stored(Baseline(), {}, {})
        self.stored = stored._replace(baseline=replace(stored.baseline, releases=releases))

    def context(self, facts: Facts, earlier: Facts | None = None) -> Context:
        baseline = self.stored.baseline if self.stored else None
        return Context(facts, self.config, replace(self.request, root=self.root), baseline, earlier)

    def judge(
        self, facts: Facts, old: Side | None = None, revision: "Tree | None" = None, *, is_old: bool = False
    ) -> Audit:
        """`old` is the side that `diff` compares with, and a side that `is_old` is compared with itself.

        `revision` has the files, if the disk has not.
        """
        earlier = facts if is_old else old.facts if old else None
        inherited = old.audit.findings if old and old.audit and old.facts else None
        context = self.context(facts, earlier)._replace(revision=revision, inherited=inherited)
        audit, base = judge(context, self.rules, self.selected)
        for state, rule in zip(audit.rules, self.selected, strict=True):
            state.builtin_severity = rule.builtin and not configured_level(rule)
        if context.baseline or base:
            side = audit_side(audit, paths_in(revision) if revision else paths_under(to_disk(facts.root)), facts)
            if context.baseline:
                mark_statuses(audit, side, context.baseline, facts.today)
                excuse_gaps(audit, self.selected)
            if base:
                self._sketch_what_is_gone(base, facts, side)
                mark_against_base(audit, side, audit_side(base, facts=facts.base))
        return audit

    def _sketch_what_is_gone(self, base: Audit, facts: Facts, now: Side) -> None:
        """So that a finding of the merge base is recognised in a file that has moved."""
        if (gone := [each for each in base.findings if not now.has(each.path)]) and facts.base and facts.base.commit:
            from auditor.system.revision import Revision
            from auditor.system.tree import Tree

            with Revision(self.root, facts.base.commit) as revision:
                sketch_files(RevisionDisk(Tree(self.root, Patterns([]), revision=revision)), gone)


def paths_in(tree: "Tree") -> Callable[[str], bool]:
    return lambda path: basename(path) in tree.entries_of(parent(path))


def paths_under(root: str) -> Callable[[str], bool]:
    return lambda path: os.path.lexists(os.path.join(root, to_disk(path)))
