"""Reads what a person wrote below a report's last heading."""

import json
import re
from datetime import date

import msgspec

from auditor.model.baseline import Adjudication, Entry
from auditor.model.errors import InputError
from auditor.model.findings import LAST_HEADING, Finding

_RECORD = re.compile(r"<!-- (F-\d+) (\{.*\}) -->")
_ANSWER = re.compile(
    r"[\s>]*(?:(?:[-*+•]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?[*_`\[]*F-(\d{1,9})\b[*_`\]]*"
    r"(?: \([^()]*\))?[\s:,\u2013\u2014-]*(.*)",
    re.I,
)
_VERDICT = re.compile(
    r"[*_`]*(uphold|upheld|dismiss)(?:ed)?\b[*_`]*\s*(?:\(?until\s+([^\s:)]*)\)?)?[*_`\s]*(?:[:\uff1a](.*)|(.*))", re.I
)


def record_of(finding: Finding) -> str:
    """The comment by which a report remembers a finding, whatever has been renumbered or mended since."""
    text = json.dumps(msgspec.to_builtins(Entry.of(finding)), separators=(",", ":"))
    return f"<!-- {finding.id} {re.sub(r'[<>&`#]|-(?=-)', _escape, text)} -->"


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def read_adjudications(report: str, name: str) -> list[Adjudication]:
    lines = report.split("\n")
    headings = [index for index, line in enumerate(lines) if line.rstrip().lower() == LAST_HEADING.lower()]
    if not headings:
        raise InputError(f"{name}: has no `{LAST_HEADING}` heading; give a report written by `auditor audit --report`")
    entries = _records(lines[: headings[0]], name)
    verdicts: dict[str, Adjudication] = {}
    errors = []
    for number, line in enumerate(lines[headings[0] + 1 :], headings[0] + 2):
        try:
            verdict = _read_answer(line, entries)
            if verdict and verdicts.setdefault(verdict.fingerprint, verdict) != verdict:
                raise ValueError("an earlier line decides this finding otherwise; keep one")
        except ValueError as error:
            errors.append(f"{name}:{number}: `{line.strip()}`: {error}")
    if errors:
        raise InputError(*errors)
    return list(verdicts.values())


def _records(lines: list[str], name: str) -> dict[int, Entry]:
    entries = {}
    for number, line in enumerate(lines, 1):
        if record := _RECORD.fullmatch(line.rstrip()):
            try:
                entries[int(record[1][2:])] = msgspec.json.decode(record[2], type=Entry)
            except msgspec.DecodeError as error:
                raise InputError(f"{name}:{number}: the record of {record[1]} is damaged: {error}") from error
    return entries


def _read_answer(line: str, entries: dict[int, Entry]) -> Adjudication | None:
    answer = _ANSWER.fullmatch(line)
    if not answer:
        return None
    parts = _VERDICT.fullmatch(answer[2].strip())
    if not parts:
        from difflib import get_close_matches

        # Prose may start with an id, but a misspelt or shared verdict must not pass for prose.
        word = re.split(r"\W", answer[2].lower())[0]
        shared = re.match(r"(?:(?:and\s+)?F-\d+[\s,]*)+(?:dismiss|uphold)\b", answer[2], re.IGNORECASE)
        if shared or get_close_matches(word, ["dismiss", "uphold"], cutoff=0.75):
            raise ValueError("write one `F-NN uphold` or `F-NN dismiss: the reason` to a line")
        return None
    entry = entries.get(int(answer[1]))
    if entry is None:
        raise ValueError(f"this report has no finding F-{answer[1]}")
    fields = msgspec.structs.asdict(entry)
    reason = (parts[3] or "").strip()
    if parts[1].lower() != "dismiss":
        return Adjudication(**fields, verdict="uphold", reason=reason)
    if entry.severity == "BLOCKER":
        raise ValueError("a BLOCKER cannot be dismissed; mend the gate")
    if not any(char.isalnum() for char in reason):
        raise ValueError("a dismissal needs a reason, after a colon")
    try:
        until = None if parts[2] is None else date.fromisoformat(parts[2])
    except ValueError as error:
        raise ValueError(f"{parts[2]!r} is not a date such as 2027-03-01") from error
    return Adjudication(**fields, verdict="dismiss", reason=reason, until=until)
