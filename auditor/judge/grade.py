"""Gives every finding its level, for built-in rules and users' alike. No other code sets one.

1. The rule chooses: the first of the check's branches that holds, or else the first of the rule's.
2. A guess is a note, whatever the configuration says.
3. A level that the configuration sets for the rule is final.
4. A finding in a file that users do not get is lowered, unless its check is a house rule or counts `anywhere`,
   or it is an error that the change under review brings to a skill.

The severity follows from the level.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from auditor.judge.conditions import UnknownError
from auditor.judge.context import Context
from auditor.judge.engine import Hit
from auditor.judge.installs.delivery import Delivery, Withheld
from auditor.judge.rules import Rule
from auditor.model.findings import LEVELS, Finding, Level, Severity
from auditor.model.rule import Branch
from auditor.model.tables import TABLES
from auditor.parse.names import relative


class Grade(NamedTuple):
    level: Level
    severity: Severity
    # Why the level is below the rule's choice, in words that continue the finding's observation.
    lowered: str = ""


class Grader:
    def __init__(self, context: Context) -> None:
        self._delivery = Delivery(context)
        self._skills = {skill.folder for skill in context.facts.skills}
        self._compares = context.earlier is not None or context.inherited is not None
        self._inherited = None if context.inherited is None else _by_place_in_skill(context.inherited)

    def grade(self, rule: Rule, hit: Hit) -> Grade:
        level, lowered = self._level(rule, hit)
        return Grade(level, severity_of(rule, level), lowered)

    def _level(self, rule: Rule, hit: Hit) -> tuple[Level, str]:
        level = chosen_branch(hit).level
        if level == "guess":
            return "note", ""
        if configured := configured_level(rule):
            return configured, ""
        if level == "note" or hit.check.house or hit.check.anywhere:
            return level, ""
        row = hit.row
        withheld = self._delivery.of_file(row.path, row.folder, TABLES[hit.check.table].of)
        if withheld is None or (level == "error" and withheld.why != "other_host" and self._is_brought(rule, hit)):
            return level, ""
        return _lowered(level, withheld)

    def could_fail(self, rule: Rule, path: str) -> bool:
        """False for the SKILL.md of a skill that no install delivers, where the rule would give no error."""
        # In a skill, a built-in check that counts `anywhere` gives an error only for a change.
        keeps_level = any(each.house or (each.anywhere and not rule.builtin) for each in rule.checks)
        if keeps_level or configured_level(rule) or self._compares:
            return True
        return not self._delivery.is_unrouted_entry(path)

    def _is_brought(self, rule: Rule, hit: Hit) -> bool:
        """Whether the change under review brings it to a skill. A skill that has moved keeps the findings it had."""
        row = hit.row
        if self._inherited is None or row.folder is None:
            return False
        folders = self._inherited.get((rule.id, relative(row.path, row.folder), row.subject), ())
        return all(folder != row.folder and folder in self._skills for folder in folders)


def _lowered(level: Level, withheld: Withheld) -> tuple[Level, str]:
    if withheld.why == "other_host":
        return "note", ", in a file that no served host reads"
    if withheld.why == "failed":
        return "note", f", in what nobody can install until {withheld.cause} is mended"
    if level == "warning" and not withheld.is_copy:
        return level, ""
    return LEVELS[LEVELS.index(level) + 1], ", in a skill that no install delivers"


def _by_place_in_skill(findings: Iterable[Finding]) -> dict[tuple[str, str, str], list[str]]:
    """The skills that have a finding of each rule, file and subject."""
    folders = defaultdict(list)
    for finding in findings:
        if finding.folder:
            folders[finding.criterion, relative(finding.path, finding.folder), finding.subject].append(finding.folder)
    return folders


def chosen_branch(hit: Hit) -> Branch:
    """A condition that needs an unknown value does not hold. The last branch has no condition."""
    *conditional, (last, _) = hit.check.levels
    for branch, holds in conditional:
        with suppress(UnknownError):
            if holds is None or holds(hit.row):
                return branch
    return last


def configured_level(rule: Rule) -> Level | None:
    by_severity: dict[str, Level] = {"BLOCKER": "error", "HIGH": "error", "MID": "warning"}
    level: Level | None = rule.chosen.get("level")
    return level or by_severity.get(rule.chosen.get("severity", ""))


def severity_of(rule: Rule, level: Level) -> Severity:
    if level != "error":
        return "MID"
    blocks = rule.chosen["severity"] == "BLOCKER" if "severity" in rule.chosen else rule.file.blocks
    return "BLOCKER" if blocks else "HIGH"


def possible_levels(rule: Rule) -> list[Level]:
    """The levels that a rule gives in files that users get, the gravest first."""
    chosen = {branch.level for check in rule.checks for branch in check.branches}
    given = {"note" if level == "guess" else configured_level(rule) or level for level in chosen}
    return [level for level in LEVELS if level in given]
