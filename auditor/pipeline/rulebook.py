"""A repository's configuration, rules and baseline, loaded once and applied to facts."""

import os
from collections.abc import Callable

from auditor.judge.findings import judge
from auditor.judge.rules import load_rules, select_rules
from auditor.model.facts import Facts
from auditor.model.findings import Audit
from auditor.parse.configuration import load_settings, repository_root
from auditor.parse.names import to_disk
from auditor.track.sides import audit_side
from auditor.track.status import mark_statuses
from auditor.track.store import load_baseline


class Rulebook:
    def __init__(
        self,
        root: str,
        *,
        config: str | None = None,
        isolated: bool = False,
        select: list[str] | None = None,
        ignore: list[str] | None = None,
    ) -> None:
        self.root = repository_root(root)
        self.given_config = config
        self.isolated = isolated
        settings = load_settings(self.root, config, isolated=isolated)
        self.config = settings.config
        self.rules = load_rules(self.root, settings)
        self.selected = select_rules(self.rules, settings, select, ignore or [])
        self.stored = None if isolated else load_baseline(self.root, self.config.baseline)

    def judge(self, facts: Facts, *, new_only: bool = False) -> Audit:
        baseline = self.stored.baseline if self.stored else None
        audit = judge(
            facts, self.root, self.config, self.rules, self.selected, baseline.root_prompts if baseline else None
        )
        audit.new_only = new_only
        if baseline:
            mark_statuses(audit, audit_side(audit, paths_under(to_disk(facts.root))), baseline, facts.today)
        return audit


def paths_under(root: str) -> Callable[[str], bool]:
    return lambda path: os.path.lexists(os.path.join(root, to_disk(path)))
