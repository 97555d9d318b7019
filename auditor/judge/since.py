"""`--since`: narrows the whole audit to what was touched, and to whatever the merge base did not have.

Both sides are judged in full and compared, so no way in which one file breaks another has to be foreseen.
"""

from msgspec.structs import replace

from auditor.judge.engine import Outcome
from auditor.model.baseline import is_worse
from auditor.model.facts import Facts
from auditor.model.findings import Finding
from auditor.model.tables.gates import GateRun
from auditor.parse.names import lineage

Judged = tuple[list[Outcome], list[Finding]]


def narrow(touched: Facts, now: Judged, before: Judged) -> tuple[Facts, list[Outcome], list[Finding]]:
    whole = touched.whole
    assert whole is not None
    if touched.within is None:
        return touched, *now
    skills = {skill.folder for skill in whole.skills}
    earlier = {finding.fingerprint: finding for finding in before[1]}
    news = [(each.folder, each.path) for each in now[1] if _is_new(each, earlier.get(each.fingerprint))]
    gaps_before = {(outcome.rule.id, path) for outcome in before[0] for path in outcome.unread}
    new_gaps = {path for outcome in now[0] for path in outcome.unread if (outcome.rule.id, path) not in gaps_before}

    def skill_of(path: str) -> str | None:
        return next((folder for folder in lineage(path) if folder in skills), None)

    news += [(skill_of(path), path) for path in new_gaps]
    folders = {skill.folder for skill in touched.skills} | {folder for folder, _ in news if folder is not None}
    paths = {*touched.within, *(path for folder, path in news if folder is None)}

    def is_kept(folder: str | None, path: str) -> bool:
        return path in paths if folder is None else folder in folders

    def is_gap_kept(path: str) -> bool:
        return path in paths or skill_of(path) in folders

    facts = replace(
        whole.keeping(lambda row: row.folder is None or row.folder in folders),
        narrowed_by=touched.narrowed_by,
        whole=whole,
        untouched=not (folders or paths or whole.rows(GateRun)),
        other_skills=[skill.folder or "." for skill in whole.skills if skill.folder not in folders],
        within=sorted(paths),
        unread=[each for each in whole.unread if is_gap_kept(each.path)],
    )
    outcomes = [
        outcome._replace(
            hits=[hit for hit in outcome.hits if is_kept(hit.row.folder, hit.row.path)],
            unread={path: reason for path, reason in outcome.unread.items() if is_gap_kept(path)},
        )
        for outcome in now[0]
    ]
    return facts, outcomes, [finding for finding in now[1] if is_kept(finding.folder, finding.path)]


def _is_new(finding: Finding, earlier: Finding | None) -> bool:
    return earlier is None or earlier.about != finding.about or is_worse(earlier, finding)
