"""Reads what a person wrote below a report's last heading."""

import json
import re

import msgspec

from auditor.model.baseline import Adjudication, Entry
from auditor.model.errors import InputError
from auditor.model.findings import LAST_HEADING, Finding
from auditor.track.verdict_lines import Answer, read_answer

_RECORD = re.compile(r"<!-- F-(\d{1,9}) (\{[^<>]*\}) -->")


def record_of(finding: Finding) -> str:
    """The comment by which a report remembers a finding, whatever has been renumbered or mended since."""
    text = json.dumps(msgspec.to_builtins(Entry.of(finding)), separators=(",", ":"))
    return f"<!-- {finding.id} {re.sub(r'[<>&`#]|-(?=-)', _escape, text)} -->"


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def read_adjudications(report: str, name: str) -> list[Adjudication]:
    """A verdict on a finding by its number is an exception to one on its whole rule."""
    lines = report.split("\n")
    headings = [index for index, line in enumerate(lines) if line.rstrip().lower() == LAST_HEADING.lower()]
    if not headings:
        raise InputError(f"{name}: has no `{LAST_HEADING}` heading; give a report written by `auditor audit --report`")
    entries = _records(lines[: headings[0]], name)
    rules = {entry.criterion.upper() for entry in entries.values()}
    by_rule: dict[str, Adjudication] = {}
    by_number: dict[str, Adjudication] = {}
    errors = []
    for number, line in enumerate(lines[headings[0] + 1 :], headings[0] + 2):
        try:
            if answer := read_answer(line, rules):
                _decide(by_rule, _of_rules(answer.rules, entries), answer)
                _decide(by_number, _numbered(answer.ranges, entries), answer)
        except ValueError as error:
            errors.append(f"{name}:{number}: `{line.strip()}`: {error}")
    if errors:
        raise InputError(*errors)
    return list((by_rule | by_number).values())


def _records(lines: list[str], name: str) -> dict[int, Entry]:
    entries = {}
    for number, line in enumerate(lines, 1):
        # The audited repository's text never starts a line.
        for record in _RECORD.finditer(line) if line.startswith("<!-- F-") else ():
            try:
                entries[int(record[1])] = msgspec.json.decode(record[2], type=Entry)
            except msgspec.DecodeError as error:
                raise InputError(f"{name}:{number}: the record of F-{record[1]} is damaged: {error}") from error
    return entries


def _of_rules(rules: list[str], entries: dict[int, Entry]) -> dict[int, Entry]:
    chosen = {number: entry for number, entry in entries.items() if entry.criterion.upper() in rules}
    if lacking := set(rules) - {entry.criterion.upper() for entry in chosen.values()}:
        raise ValueError(f"this report has no finding of {min(lacking)}")
    return chosen


def _numbered(ranges: list[range], entries: dict[int, Entry]) -> dict[int, Entry]:
    for end in (end for numbers in ranges for end in (numbers[0], numbers[-1])):
        if end not in entries:
            raise ValueError(f"this report has no finding F-{end:02}")
    return {number: entries[number] for numbers in ranges for number in numbers if number in entries}


def _decide(verdicts: dict[str, Adjudication], chosen: dict[int, Entry], answer: Answer) -> None:
    for number, entry in chosen.items():
        if answer.verdict == "dismiss" and entry.severity == "BLOCKER":
            raise ValueError(f"a BLOCKER cannot be dismissed; mend the gate of F-{number:02}")
        fields = msgspec.structs.asdict(entry)
        verdict = Adjudication(**fields, verdict=answer.verdict, reason=answer.reason, until=answer.until)
        if verdicts.setdefault(entry.fingerprint, verdict) != verdict:
            raise ValueError(f"an earlier line decides F-{number:02} otherwise; keep one")
