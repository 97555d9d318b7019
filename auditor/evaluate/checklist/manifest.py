"""Reads a checklist's rows, and applies the two format gates."""

import re
from typing import Literal, NamedTuple

from auditor.evaluate.checklist.verifications import SEARCH_PROGRAM

SHAPE_GATE = "C-FMT-ROW-SHAPE"
STACK_GATE = "C-FMT-NO-STACK"

_START = re.compile(r"- \[( |x|X|SKIP)\] (C-[A-Z0-9-]+)[ \t]++\|(?: |$)")
_STACKED = re.compile(r" (?:and|or|&|plus|either) |, also ", re.IGNORECASE)
_TEMPLATE_ID = re.compile(r"- \[[^]]*\] (C-NNN\b|C-[^\s|<]*<[^\s|]*)")
# What a person meant as a row, however it is marked or spaced.
_MEANT_AS_ROW = re.compile(
    r"""-\ \[
    | [^a-z\[]*+ \[[^]]{0,9}\] [\W_]*+ C[-\u2010-\u2015] .*\|              # any box, then an id and a pipe
    | \s*+ (?:[-*+]|\d++[.)]) \s*+ \[\s*+(?:x|skip)?\s*+\] (?![(\[])        # a box in a list, which is no link
    | \W*+ (?:(?:\d++|x|skip)[.)}]\W*+)? C-[\w-]++ \s*+\| .*EVIDENCE:       # no box, but an id and evidence
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A pattern for rows, set off by an indent or a quote mark. Its id has a blank to fill in.
_PATTERN_FOR_ROWS = re.compile(r"[\s>](?>[^|]*?\bC-)[^\s|]*?(?:[<{]|(?<![A-Z])N{2,}+(?![A-Z]))")
_SECOND_ROW = re.compile(r"`[^`]*`|(\[(?: |x|X|SKIP)\] C-[A-Z0-9-]++\s++\|)")
_SPAN_OR_PIPE = re.compile(r"`[^`]*`|[ \t]\|(?=[ \t]|$)")
_EVIDENCE = re.compile(r"(?:^|[ \t])\|[ \t]++EVIDENCE:", re.IGNORECASE)
_NOTE = re.compile(r"(?:^|[ \t])\|[ \t]++NOTE:", re.IGNORECASE)


class Row(NamedTuple):
    id: str
    state: Literal["open", "ticked", "skipped"]
    verification: str
    expected: str
    evidence: str
    note: str
    # All before the evidence: what has to hold, as against what was seen.
    condition: str


class Manifest(NamedTuple):
    rows: list[Row]
    # The faults of each gate that fails.
    gate_faults: dict[str, list[str]]
    # The lines of its own closing log.
    log: list[str]


def read_manifest(text: str) -> Manifest:
    manifest = Manifest([], {}, [])
    for number, line in enumerate(re.split("[\r\n]", text), 1):
        line = line.rstrip()
        if not _START.match(line):
            line = line.replace("\xa0", " ")  # pasted from a web page
        if not _MEANT_AS_ROW.match(line) or _PATTERN_FOR_ROWS.match(line):
            if line.startswith("- ") and " | " in line:
                manifest.log.append(line)
        elif fault := _shape_fault(line):
            manifest.gate_faults.setdefault(SHAPE_GATE, []).append(f"line {number} {fault}")
        elif start := _START.match(line):
            manifest.rows.append(row := _row(start, line))
            if word := _stacking_word(row):
                fault = f"line {number}, {row.id}, stacks conditions with '{word}'"
                manifest.gate_faults.setdefault(STACK_GATE, []).append(fault)
    return manifest


def _shape_fault(line: str) -> str:
    if template := _TEMPLATE_ID.match(line):
        return f"keeps the template id {template[1]}"
    if not (start := _START.match(line)):
        return "does not start `- [ ] C-ID | ` in column 0"
    return "holds a second row" if any(_SECOND_ROW.findall(line, start.end())) else ""


def _stacking_word(row: Row) -> str:
    exempt = row.state == "skipped" or STACK_GATE in row.id + row.condition
    stacked = None if exempt else _STACKED.search(row.condition + " ")
    return stacked[0].strip(" ,") if stacked else ""


def _row(start: re.Match[str], line: str) -> Row:
    # The tail comes off first, because only the head's backticks can be relied on to pair.
    head, note = _cut(line[start.end(2) :], _NOTE)
    head, evidence = _cut(head, _EVIDENCE)
    pipes = [mark for mark in _SPAN_OR_PIPE.finditer(head) if mark[0][0] != "`"]
    ends = [pipe.start() for pipe in pipes[1:]] + [len(head)]
    fields = [head[pipe.end() : end].strip() for pipe, end in zip(pipes, ends, strict=False)]
    # Counted from the end, so that a forgotten phase or a pipe in the subject does not spare the row its re-run.
    verification, expected = fields[-2:] if len(fields) >= 2 else ("", "")
    if len(fields) > 4 and (SEARCH_PROGRAM.match(fields[2]) or fields[2].startswith("cat ")):
        verification = " | ".join(fields[2:-1])  # the pipes are the command's own
    state: Literal["open", "ticked", "skipped"] = (
        "open" if start[1] == " " else "skipped" if start[1] == "SKIP" else "ticked"
    )
    return Row(start[2], state, verification, expected, evidence, note, head)


def _cut(text: str, label: re.Pattern[str]) -> tuple[str, str]:
    labels = list(label.finditer(text))
    return (text[: labels[-1].start()], text[labels[-1].end() :].strip()) if labels else (text, "")
