"""PASS, FAIL, SKIP or OPEN for each row, and the verdict file."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from auditor.evaluate.checklist.manifest import SHAPE_GATE, STACK_GATE, Manifest, Row
from auditor.evaluate.checklist.rerun import Rerunner
from auditor.evaluate.checklist.verifications import NotUnderstoodError
from auditor.evaluate.coverage import Coverage
from auditor.evaluate.results import Result, own_result, result_finding
from auditor.parse.secrets import redact
from auditor.parse.text import counted, shorten
from auditor.report.escapes import prose
from auditor.system import clock
from auditor.system.snapshot import Snapshot

Mark = Literal["PASS", "FAIL", "SKIP", "OPEN"]

MARKS: tuple[Mark, ...] = ("PASS", "FAIL", "SKIP", "OPEN")
_TRUSTED = "trusted, not re-run"
# Programs search a verdict for these reasons, word for word.
_NO_EVIDENCE = "checked but no evidence recorded"
_NO_JUSTIFICATION = "skipped without justification"
_BAD_FORMAT = "manifest violates its own format rules"
_TOKEN = re.compile(r"(OVERALL)[\s\\*]*[=:]", re.IGNORECASE)


class Judged(NamedTuple):
    id: str
    mark: Mark
    why: str


class Verdict(NamedTuple):
    rows: list[Judged]

    @property
    def failing(self) -> list[Judged]:
        return [row for row in self.rows if row.mark in ("FAIL", "OPEN")]

    @property
    def overall(self) -> str:
        return "FAIL" if self.failing else "PASS"

    @property
    def counts(self) -> dict[Mark, int]:
        marks = Counter(row.mark for row in self.rows)
        return {mark: marks[mark] for mark in MARKS}

    @property
    def basis(self) -> str:
        if self.failing:
            first = self.failing[0]
            return f"{first.id} {'is still open' if first.mark == 'OPEN' else 'failed'}: {first.why}"
        on_trust = f" On trust: {counted(len(self.trusted), 'row')} ({', '.join(self.trusted)})." * bool(self.trusted)
        return f"Both gates hold, and no row failed or is open.{on_trust}"

    @property
    def trusted(self) -> list[str]:
        """The ids of the rows that passed without being re-run."""
        return [row.id for row in self.rows if row.mark == "PASS" and row.why.startswith(_TRUSTED)]


def decide(manifest: Manifest, rerunner: Rerunner | None, *, strict: bool) -> Verdict:
    """With no `rerunner`, rows are taken on trust. A failed gate ends the run at once."""
    if faults := manifest.gate_faults:
        broken = [(gate, why) for gate in (SHAPE_GATE, STACK_GATE) for why in faults.get(gate, ())]
        return Verdict([Judged(gate, "FAIL", f"{why}; {_BAD_FORMAT}") for gate, why in broken])
    # The rows that a manifest has about itself, each with the rows that break it.
    about_itself = {
        SHAPE_GATE: [],
        STACK_GATE: [],
        "C-FMT-EVIDENCE-ON-CHECKED": [row.id for row in manifest.rows if row.state == "ticked" and not row.evidence],
        "C-FMT-NOTE-ON-SKIP": [row.id for row in manifest.rows if row.state == "skipped" and not row.note],
    }
    judged = [(row.id, *_judge(row, about_itself, rerunner, strict)) for row in manifest.rows]
    return Verdict([Judged(id, mark, redact(why)) for id, mark, why in judged])


def _judge(row: Row, about_itself: dict[str, list[str]], rerunner: Rerunner | None, strict: bool) -> tuple[Mark, str]:
    if row.state == "skipped":
        return ("SKIP", row.note) if row.note else ("FAIL", _NO_JUSTIFICATION)
    if row.state == "open":
        return ("FAIL" if strict else "SKIP", f"unticked: {row.note}") if row.note else ("OPEN", "unticked, no note")
    if not row.evidence:
        return "FAIL", _NO_EVIDENCE
    if row.id in about_itself:
        broken = about_itself[row.id]
        return ("FAIL", f"broken by {', '.join(broken)}") if broken else ("PASS", "computed from the manifest")
    try:
        rerun = rerunner and rerunner.rerun(row)
    except NotUnderstoodError as error:
        return "OPEN", f"not re-run: {error}"
    if rerun:
        return ("PASS", rerun.found) if rerun.holds else ("FAIL", f"expected {row.expected}, but: {rerun.found}")
    trusted = _TRUSTED + (" (it is neither a search nor a file test)" if rerunner else "")
    return ("FAIL", f"{trusted}, which --strict refuses") if strict else ("PASS", f"{trusted}: {row.evidence}")


def defused(text: str) -> str:
    """Programs search the output for the overall token, so a row's text must not be able to spell one."""
    return _TOKEN.sub(r"\1 is", shorten(text, 500))


def render_verdict(verdict: Verdict, name: str, manifest: str, mode: str) -> str:
    def text(words: str) -> str:
        return prose(defused(words))

    lines = [f"# {text(name)}", "", f"OVERALL={verdict.overall} -- {text(verdict.basis)}", ""]
    lines += [f"> Manifest: {text(manifest)}", f"> Mode: {text(mode)}", f"> Written: {clock.now().date()}", ""]
    lines += ["## Counts", "", *(f"- {mark}_COUNT: {count}" for mark, count in verdict.counts.items())]
    lines += [
        f"- OVERALL: {verdict.overall}",
        "",
        "## Overall basis",
        "",
        text(verdict.basis),
        "",
        "## Per-row verdict",
        "",
    ]
    lines += [f"{row.id}: {row.mark} -- {text(row.why)}" for row in verdict.rows]
    return "\n".join([*lines, "", "## End verdict", ""])


def verdict_result(verdict: Verdict, task: str, phase: str, judged: Snapshot, *, rerun: bool, strict: bool) -> Result:
    findings = [
        result_finding(
            row.id, "high", "missing_evidence" if row.mark == "OPEN" else "policy_violation", row.id, row.why
        )
        for row in verdict.failing
    ]
    coverage = Coverage(checks=["rows", *["re-run"] * rerun, *["strict"] * strict])
    outcome = "block" if findings else "pass"
    return own_result(f"auditor-verdict-{task}", phase, outcome, verdict.basis, findings, coverage, judged)
