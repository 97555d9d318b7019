"""The audit of an artifact's skills, as a check of stage 1."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from auditor.api import audit
from auditor.evaluate.stages.artifact import ENTRY, Artifact
from auditor.evaluate.stages.record import Item
from auditor.model.errors import InputError
from auditor.model.findings import Audit
from auditor.parse.names import join, within
from auditor.report.summary import verdict

_NAME = "skills audit"


def skill_checks(artifact: Artifact) -> Iterator[Item]:
    """In a configured repository the audit runs from its root, where its paths, rules and gates mean what they say."""
    repository = artifact.repository
    tree, folder = (repository.tree, repository.inner) if repository else (artifact.tree, ".")
    place = join(folder, artifact.file) if artifact.file else folder
    listing = tree.folders if repository or not artifact.file else {".": tree.entries(".") or {}}
    if not (names := _entry_names(listing, place)):
        return
    try:
        result = _share_of(audit(tree.root, gates=True), place)
    except InputError as error:
        if ENTRY in names:
            raise
        yield Item("SKIP", _NAME, str(error))  # its skill.md is only a page about skills
        return
    faults = [f"{f.criterion} {f.path}: {f.observed}" for f in result.standing if f.severity != "MID"]
    faults += [f"{rule.id} incomplete: {rule.reason}" for rule in result.incomplete]
    detail = verdict(result)[1] + (f", under the repository's {repository.config_file}" if repository else "")
    yield Item("FAIL" if result.exit_code else "PASS", _NAME, detail, "\n".join(faults[:30]))


def _entry_names(listing: Mapping[str, Iterable[str]], place: str) -> set[str]:
    """Each spelling of SKILL.md in, above or below `place`."""
    folders = [folder for folder in listing if _overlap(folder, place)]
    return {name for folder in folders for name in listing[folder] if name.lower() == ENTRY.lower()}


def _overlap(one: str, other: str) -> bool:
    return within(one, other) or within(other, one)


def _share_of(whole: Audit, place: str) -> Audit:
    """What concerns `place`. A gate that does not pass concerns everything."""
    findings = [
        finding
        for finding in whole.findings
        if finding.severity == "BLOCKER" or within(finding.path, place) or within(finding.folder or ".", place)
    ]
    gates = {gate.name for gate in whole.gates or ()}
    rules = [
        rule
        for rule in whole.rules
        if not rule.unread or any(gap in gates or _overlap(gap, place) for gap in rule.unread)
    ]
    return replace(whole, findings=findings, rules=rules, skills=[s for s in whole.skills if _overlap(s, place)])
