"""Names the checks and levels of a rule that no example reaches."""

from collections.abc import Sequence

from auditor.judge.checks import Check
from auditor.judge.engine import Hit
from auditor.judge.grade import chosen_branch
from auditor.judge.rules import Rule
from auditor.model.rule import Branch, RuleFile


def unreached(rule: Rule, hits: Sequence[Hit]) -> list[str]:
    """The checks and levels that none of the hits reaches. One that several tables or checks share is named once."""
    file = rule.file
    reached = {_check_name(hit.check) for hit in hits}
    reached |= {_branch_name(file, hit.check, chosen_branch(hit)) for hit in hits}
    written = [_check_name(check) for check in rule.checks if file.checks]
    written += [
        _branch_name(file, check, branch)
        for check in rule.checks
        for branch in check.branches
        if _check_name(check) in reached or not _is_own(file, check, branch)
    ]
    return [name for name in dict.fromkeys(written) if name not in reached]


def _check_name(check: Check) -> str:
    return f"the check {check.name or check.number}"


def _branch_name(file: RuleFile, check: Check, branch: Branch) -> str:
    name = f"the level {branch.level}" + (f" when {' '.join(branch.when.split())}" if branch.when else "")
    return f"{name} in {_check_name(check)}" if _is_own(file, check, branch) else name


def _is_own(file: RuleFile, check: Check, branch: Branch) -> bool:
    """Whether the branch is written in the check, and not inherited from the rule."""
    return bool(file.checks) and branch in file.checks[check.number - 1].branches
