"""The findings, skills and powers that the page's script draws, in their order, with whatever repeats stored once."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import count, groupby

import msgspec
from markupsafe import Markup

from auditor.judge.templates import shell_word
from auditor.model.findings import Audit, Finding
from auditor.model.powers import UNASKED, StoredPower
from auditor.parse.hidden import spelt_out
from auditor.parse.text import visible
from auditor.report.hosts import hosts_by_state
from auditor.report.page.origin import Origin
from auditor.report.page.values import Values
from auditor.report.powers import Wording, by_owner
from auditor.report.summary import by_cause, gravity, is_convention, is_shown, label

_SECTIONS = ("Broken", "House rules", "Notes", "Known", "Dismissed")


def page_data(audit: Audit, values: Values, origin: Origin, notes: Container[str] | None) -> Markup:
    texts: dict[str, int] = defaultdict(count().__next__)
    shapes: dict[tuple[int, ...], int] = defaultdict(count().__next__)

    def pack(folder: str, *fields: str) -> tuple[int, int, int]:
        # Thousands of rows differ only in their folder. No visible text holds the two marks that stand for its parts.
        parent, slash, name = visible(folder).rpartition("/")
        marked = (visible(each).replace(parent + slash or "\1", "\1").replace(name or "\2", "\2") for each in fields)
        return texts[parent + slash], texts[name], shapes[tuple(texts[each] for each in marked)]

    def pack_powers(powers: list[StoredPower], wording: Wording) -> list[tuple[int, int, int]]:
        return [pack(each.owner, *_power(each, wording)) for own in by_owner(powers) for each in own]

    costs = values.cost.skills if values.cost else []
    sizes = {each.folder: (each.description_chars, each.entry_chars, each.other_chars) for each in costs}
    data = {
        "rules": {rule.id: visible(rule.title) for rule in audit.rules},
        "newOnly": audit.new_only,
        "enter": "" if origin.way == "." else f"cd {shell_word('./' + origin.way)}",
        "rootSkill": visible(values.root_skill),
        "pluginNames": {visible(folder): visible(name) for folder, name in values.plugin_names.items()},
        "skills": [(*pack(folder, *_skill(values, folder)), sizes.get(folder)) for folder in audit.skills],
        "findings": [
            (*pack(each.folder or "", *_finding(audit, each)), each.id, number)
            for number, cause in enumerate(_causes(audit, notes))
            for each in cause
        ],
        "unasked": [Wording().kind(kind) for kind in UNASKED],
        "powers": None if audit.powers is None else pack_powers(audit.powers, Wording()),
        "gained": pack_powers(audit.powers_added, Wording(audit.powers_removed)),
    }
    encoded = msgspec.json.encode(data | {"texts": [*texts], "shapes": [*shapes]}).decode()
    return Markup(encoded.replace("<", "\\u003c"))  # nothing else can end a script element


def _skill(values: Values, folder: str) -> list[str]:
    """Its plugin's folder, and then three texts for each way in which hosts treat it."""
    states = hosts_by_state(values.hosts.states(folder)).items()
    treated = [text for each, ids in states for text in (each.state, ", ".join(ids), each.reason)]
    return [values.plugins_of_skills.get(folder, ""), *treated]


def _section(audit: Audit, finding: Finding) -> str:
    if not audit.counts(finding):
        return "Dismissed" if finding.dismissal else "Known"
    return "Notes" if finding.level == "note" else "House rules" if is_convention(finding) else "Broken"


def _causes(audit: Audit, notes: Container[str] | None) -> Iterator[list[Finding]]:
    """What counts comes first, defects before house rules, and the gravest first. Then the new leads, and the rare."""

    def rank(finding: Finding) -> tuple[int, bool, tuple[int, int], str]:
        return _SECTIONS.index(_section(audit, finding)), is_convention(finding), gravity(finding), finding.criterion

    shown = sorted((f for f in audit.findings if is_shown(f, notes)), key=lambda f: (rank(f), f.status == "known"))
    rules = [by_cause(group) for _, group in groupby(shown, rank)]
    for causes in sorted(rules, key=lambda each: (rank(each[0][0])[:3], each[0][0].status == "known", len(each))):
        yield from causes


def _finding(audit: Audit, each: Finding) -> tuple[str, ...]:
    """In the order in which the script names them."""
    is_compared = audit.baseline or audit.known_at_base is not None
    status = each.status if is_compared or each.dismissal else ""
    heading = _section(audit, each), each.criterion, label(each), each.level, status, "upheld" * each.upheld
    words = each.observed, each.expected, each.remedy, each.excerpt, each.evidence_cmd, ", ".join(each.hosts)
    return *heading, _place(each), *words, each.rule or "", each.dismissal.reason if each.dismissal else ""


def _power(power: StoredPower, wording: Wording) -> tuple[str, ...]:
    value, marks = spelt_out(wording.value(power)), ", ".join(wording.marks(power))
    return power.owner_kind, wording.kind(power.kind), value, spelt_out(_place(power)), marks


def _place(at: Finding | StoredPower) -> str:
    return f"{at.path}:{at.line}" if at.line else at.path
