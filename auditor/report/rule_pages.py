"""Documentation that is generated from the rules and from the facts' schema."""

import json
from collections.abc import Iterable

from auditor.judge.checks import as_list
from auditor.judge.grade import configured_level, possible_levels, severity_of
from auditor.judge.rules import Rule, examples_of
from auditor.model.rule import CheckFile, Example, RuleFile
from auditor.parse.text import shorten, visible
from auditor.report.console import Line, Piece, line
from auditor.report.escapes import code, quoted_block

_LEVELS_MEAN = "An error fails the run, and a warning is shown. A note is only counted, until `--all` lists it."


def _flow(text: str) -> str:
    return " ".join(text.split())


def _params(params: dict[str, object]) -> str:
    return ", ".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in params.items())


def _example_title(example: Example) -> str:
    title = f": {example.title}" if example.title else ""
    title += " (in `check`)" if example.command == "check" else ""
    title += f" (with {_params(example.params)})" if example.params else ""
    return ("Fires" if example.should_fire else "Does not fire") + title


def _file_lines(heading: str, text: str) -> list[str]:
    return [heading, *(f"  | {shorten(each, 100)}" for each in text.removesuffix("\n").split("\n") if text)]


def _file_heading(example: Example, path: str) -> str:
    remarks = {
        "executable": path in example.executable,
        "never added to git": path in example.never_added,
        f"in {example.encodings.get(path)}": path in example.encodings,
    }
    return path + "".join(f" ({remark})" for remark, holds in remarks.items() if holds)


def _example_lines(example: Example) -> list[str]:
    lines = _file_lines(f"{example.PLAIN_SKILL}, after its frontmatter", example.body) if example.body else []
    for path, text in example.files.items():
        lines += _file_lines(_file_heading(example, path), text)
    lines += [f"{path} -> {target}" for path, target in example.links.items()]
    lines += [f"{path} (before the change)" for path in example.earlier if path not in example.files]
    lines += [f"with {part!r} written {times:,} times" for part, times in example.repeat.items()]
    return lines or ["(one plain skill)"]


def _finding_lines(example: Example) -> list[str]:
    return [f"gives {finding}" for finding in example.findings]


def level_range(rule: Rule) -> str:
    levels = possible_levels(rule)
    words = " or ".join(", ".join(levels).rsplit(", ", 1))
    return words + (", as a BLOCKER" if severity_of(rule, levels[0]) == "BLOCKER" else "")


def _grading(check: CheckFile) -> str:
    return "; else ".join(each.level + (f" when {each.when}" if each.when else "") for each in check.branches)


def _scope(check: CheckFile) -> str:
    tables = f"for each of {' and '.join(as_list(check.each))}" if check.each else ""
    return ", ".join(filter(None, [tables, check.when and f"when {check.when}"]))


def _check_lines(file: RuleFile) -> list[str]:
    lines = []
    for number, check in enumerate(file.checks, 1):
        text = f"{check.name or number}: {_scope(check) or 'any other'}"
        lines.append(f"{text}. Level: {_grading(check)}" if check.level else text)
    return lines


def explain(rule: Rule) -> list[Line]:
    file = rule.file
    lines = [line(Piece(f"{rule.id} {file.title}", "bold"))]
    grading = f"{configured_level(rule)}, as the configuration says" if configured_level(rule) else _grading(file)
    sections = {
        "Level": [level_range(rule), _LEVELS_MEAN],
        "Why": [file.why],
        "Remedy": [file.remedy],
        "Source": [file.source],
        "Parameters": [_params(rule.params)],
        "Fires": [_scope(file)],
        "Checks, of which the first that holds words the finding": _check_lines(file),
        "Graded, unless a check says otherwise": [grading if grading != level_range(rule) else ""],
        "Conditions": [f"{name}: {text}" for name, text in file.conditions.items()],
        "Yields to": [", ".join(file.rivals)],
    }
    for name, texts in sections.items():
        if any(texts):
            lines += [line(), line(Piece(name, "bold")), *(line(_flow(text), indent=2) for text in texts)]
    examples = examples_of(rule)
    lines += [line(), line(Piece("Examples", "bold"))] if examples else []
    for example in examples:
        lines.append(line(Piece(_example_title(example), "red" if example.should_fire else "green"), indent=2))
        lines += [line(text, indent=4, overflow="cut") for text in _example_lines(example)]
        lines += [line(text, indent=4) for text in _finding_lines(example)]
    return lines


def _workings(rule: Rule) -> list[str]:
    """A rule's conditions and examples, in Markdown."""
    file = rule.file
    lines = [f"- Fires {code(_flow(_scope(file)))}"] if _scope(file) else []
    lines += [f"- Check {code(_flow(text))}" for text in _check_lines(file)]
    lines += [f"- Condition {code(_flow(f'{name}: {text}'))}" for name, text in file.conditions.items()]
    for example in examples_of(rule):
        shown = [*_example_lines(example), *_finding_lines(example)]
        lines += ["", f"{_example_title(example)}.", "", *quoted_block("\n".join(shown))]
    return lines


def render_checks_spec(rules: Iterable[Rule], examples: bool = True) -> str:
    rules = list(rules)
    lines = [
        "# Rules",
        "",
        "Generated from the rule files by `auditor rules --markdown`; `make docs` rewrites it.",
        "",
        _LEVELS_MEAN,
        "An error's severity is HIGH, or BLOCKER where the repository's own gate fails; the other two are MID.",
        "If a rule has several levels, `auditor explain ID` shows when each applies, and gives examples.",
        "An example that shows no SKILL.md has a plain skill in `skills/demo`.",
        "",
    ]
    lines += ["| Rule | Level | Title |", "|---|---|---|"]
    lines += [
        f"| [{rule.id}](#{rule.id.lower()}) | {level_range(rule)} | {visible(rule.file.title)} |" for rule in rules
    ]
    for rule in rules:
        file = rule.file
        lines += [
            "",
            f"## {rule.id}",
            "",
            f"**{visible(file.title)}** ({level_range(rule)}). {_flow(file.why)}".strip(),
            "",
        ]
        facts = {"Remedy": _flow(file.remedy), "Source": _flow(file.source), "Yields to": ", ".join(file.rivals)}
        facts["Parameters"] = code(_params(rule.params)) if rule.params else ""
        lines += [f"- {name}: {text}" for name, text in facts.items() if text]
        lines += _workings(rule) if examples else []
    return "\n".join([*lines, ""])
