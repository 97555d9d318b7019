"""What a review says first: the parts that users gain and lose, and the change's edits to the rules."""

from collections import Counter
from itertools import groupby
from typing import Protocol

from auditor.model.review import PartChange, RuleEdit
from auditor.parse.text import counted
from auditor.report.console import Line, Piece, line
from auditor.report.escapes import code, prose

_MOST_OF_A_KIND = 5
_STYLES = {"removed": "red", "changed": "yellow", "added": "green"}
_NOUNS = {"route": "install command"}


class Review(Protocol):
    """An audit under `--since`, or a diff."""

    @property
    def parts_added(self) -> list[PartChange] | None: ...

    @property
    def parts_removed(self) -> list[PartChange] | None: ...

    @property
    def parts_changed(self) -> list[PartChange] | None: ...

    @property
    def rule_edits(self) -> list[RuleEdit]: ...


def part_groups(review: Review) -> dict[str, list[PartChange]]:
    groups = {"removed": review.parts_removed, "changed": review.parts_changed, "added": review.parts_added}
    return {verb: parts for verb, parts in groups.items() if parts}


def parts_in_brief(review: Review) -> list[str]:
    """For the verdict's line."""
    counts = [f"{counted(len(parts), 'part')} {verb}" for verb, parts in part_groups(review).items()]
    return [", ".join(counts)] if counts else []


def noun_of(part: PartChange) -> str:
    return _NOUNS.get(part.kind, part.kind)


def _tally(parts: list[PartChange]) -> str:
    return ", ".join(counted(count, noun) for noun, count in Counter(map(noun_of, parts)).items())


def part_entries(verb: str, parts: list[PartChange], *, verbose: bool) -> list[tuple[PartChange, str]]:
    """The parts of a plugin that comes or goes are counted on its line."""
    whole = set() if verbose or verb == "changed" else {part.name for part in parts if part.kind == "plugin"}
    entries = []
    for part in (part for part in parts if part.plugin not in whole):
        inside = [each for each in parts if each.plugin == part.name] if part.kind == "plugin" and whole else []
        entries.append((part, part.what + (f", with {_tally(inside)}" if inside else "")))
    return entries


def render_review(review: Review, *, verbose: bool) -> list[Line]:
    lines = []
    for verb, parts in part_groups(review).items():
        for noun, group in groupby(part_entries(verb, parts, verbose=verbose), lambda entry: noun_of(entry[0])):
            entries = list(group)
            shown = entries if verbose or len(entries) <= _MOST_OF_A_KIND + 1 else entries[:_MOST_OF_A_KIND]
            title = Piece(f"{verb} ", _STYLES[verb]), f"{noun} "
            lines += [line(*title, Piece(part.name, "bold"), f": {what}") for part, what in shown]
            if rest := len(entries) - len(shown):
                lines.append(line(Piece(f"… and {counted(rest, f'more {noun}')} {verb} (--verbose)", "dim")))
    lines += [line()] if lines else []
    if review.rule_edits:
        lines.append(line(Piece("The change edits how it is judged:", "bold")))
        lines += [*(line(f"{edit.path}: {edit.what}", indent=2) for edit in review.rule_edits), line()]
    return lines


def review_sections(review: Review) -> list[str]:
    """As Markdown."""
    lines = []
    for verb, parts in part_groups(review).items():
        lines += ["", f"## Parts {verb}", ""]
        lines += [f"- {noun_of(part)} {code(part.name)}, {code(part.path)}: {prose(part.what)}" for part in parts]
    if review.rule_edits:
        lines += ["", "## Edits to the configuration, rules and baseline", ""]
        lines += [f"- {code(edit.path)}: {prose(edit.what)}" for edit in review.rule_edits]
    return lines
