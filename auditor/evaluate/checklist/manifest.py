"""Reads a checklist's rows, and applies the two format gates."""

import re
from typing import Literal, NamedTuple

SHAPE_GATE = "C-FMT-ROW-SHAPE"
STACK_GATE = "C-FMT-NO-STACK"

_START = re.compile(r"- \[( |x|X|SKIP)\] (C-[A-Z0-9-]+)[ \t]++\|(?: |$)")
_STACKED = re.compile(r" (?:and|or|&|plus|either) |, also ", re.IGNORECASE)
_TEMPLATE_ID = re.compile(r"- \[[^]]*\] (C-NNN\b|C-[^\s|<]*<[^\s|]*)")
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


class Manifest(NamedTuple):
    rows: list[Row]
    # The faults of each gate that fails.
    gate_faults: dict[str, list[str]]
    # The lines of its own closing log.
    log: list[str]


def read_manifest(text: str) -> Manifest:
    manifest = Manifest([], {}, [])
    for number, line in enumerate(text.split("\n"), 1):
        line = line.rstrip()
        if not _START.match(line):
            line = line.replace("\xa0", " ")  # pasted from a web page, the row would go unseen
        if not line.startswith("- ["):
            if line.startswith("- ") and " | " in line:
                manifest.log.append(line)
            continue
        start, template = _START.match(line), _TEMPLATE_ID.match(line)
        if template or not start:
            fault = f"keeps the template id {template[1]}" if template else "does not start `- [ ] C-ID | `"
            manifest.gate_faults.setdefault(SHAPE_GATE, []).append(f"line {number} {fault}")
            continue
        row = _row(start, line)
        manifest.rows.append(row)
        if row.state != "skipped" and STACK_GATE not in line and (stacked := _STACKED.search(line)):
            fault = f"line {number}, {row.id}, stacks conditions with '{stacked[0].strip(' ,')}'"
            manifest.gate_faults.setdefault(STACK_GATE, []).append(fault)
    return manifest


def _row(start: re.Match[str], line: str) -> Row:
    # The tail comes off first, because only the head's backticks can be relied on to pair.
    head, note = _cut(line[start.end(2) :], _NOTE)
    head, evidence = _cut(head, _EVIDENCE)
    pipes = [mark for mark in _SPAN_OR_PIPE.finditer(head) if mark[0][0] != "`"]
    ends = [pipe.start() for pipe in pipes[1:]] + [len(head)]
    fields = [head[pipe.end() : end].strip() for pipe, end in zip(pipes, ends, strict=False)]
    verification, expected = fields[2:] if len(fields) == 4 else ("", "")
    state: Literal["open", "ticked", "skipped"] = (
        "open" if start[1] == " " else "skipped" if start[1] == "SKIP" else "ticked"
    )
    return Row(start[2], state, verification, expected, evidence, note)


def _cut(text: str, label: re.Pattern[str]) -> tuple[str, str]:
    labels = list(label.finditer(text))
    return (text[: labels[-1].start()], text[labels[-1].end() :].strip()) if labels else (text, "")
