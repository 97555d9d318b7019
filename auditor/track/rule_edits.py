"""Names each edit that a change makes to the configuration, the repository's rules and the baseline."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from auditor.model.baseline import Adjudication, Baseline, Entry
from auditor.model.review import RuleEdit
from auditor.model.rule import RuleFile
from auditor.parse.configuration import Settings
from auditor.parse.redaction import redacted
from auditor.parse.text import counted, shorten


class Standards(NamedTuple):
    """All that a repository says about how it is to be judged."""

    settings: Settings
    # The repository's own rules, by id.
    rules: dict[str, RuleFile]
    baseline: Baseline


def edits_between(old: Standards, new: Standards) -> list[RuleEdit]:
    config, baseline = new.settings.file or old.settings.file or ".", new.settings.config.baseline
    folders = ", ".join(new.settings.config.rule_dirs or old.settings.config.rule_dirs)
    edits = [RuleEdit(config, what) for what in _configuration_edits(old.settings, new.settings)]
    edits += [RuleEdit(folders, what) for what in _rule_edits(old.rules, new.rules)]
    edits += [RuleEdit(baseline, what) for what in _baseline_edits(old.baseline, new.baseline)]
    return redacted(edits)


def new_dismissals(old: Baseline, new: Baseline) -> list[Adjudication]:
    """The dismissals that only the new baseline has, and that give a reason."""
    before = set(map(_terms, old.adjudications))
    added = (each for each in new.adjudications if _terms(each) not in before)
    return [each for each in added if each.verdict == "dismiss" and each.reason.strip()]


def _terms(verdict: Adjudication) -> tuple[object, ...]:
    return verdict.verdict, verdict.reason, verdict.until, *_terms_of_entry(verdict)


def _terms_of_entry(entry: Entry) -> tuple[object, ...]:
    return entry.fingerprint, entry.about, entry.severity, entry.measure


def _keys(settings: Settings) -> dict[str, Any]:
    keys = msgspec.to_builtins(settings.config)
    of_rules = {f"rules.{id}.{key}": value for id, table in keys.pop("rules").items() for key, value in table.items()}
    return {**keys, **of_rules}


def _shown(value: object) -> str:
    return "unset" if value is None else shorten(json.dumps(value, ensure_ascii=False), 120)


def _configuration_edits(old: Settings, new: Settings) -> Iterator[str]:
    before, after = _keys(old), _keys(new)
    for key in {**before, **after}:
        then, now = before.get(key), after.get(key)
        if then == now:
            continue
        if isinstance(then, list) and isinstance(now, list):
            for verb, own, other in (("gains", now, then), ("loses", then, now)):
                yield from (f"{key} {verb} {_shown(item)}" for item in own if item not in other)
        else:
            yield f"{key}: {_shown(then)} → {_shown(now)}"


def _rule_edits(old: dict[str, RuleFile], new: dict[str, RuleFile]) -> Iterator[str]:
    for id in sorted({*old, *new}):
        if old.get(id) != new.get(id):
            yield f"rule {id} is {'added' if id not in old else 'removed' if id not in new else 'edited'}"


def _baseline_edits(old: Baseline, new: Baseline) -> Iterator[str]:
    known = set(map(_terms_of_entry, old.known_findings))
    if added := Counter(entry.criterion for entry in new.known_findings if _terms_of_entry(entry) not in known):
        yield f"records {counted(added.total(), 'finding')} as known ({', '.join(sorted(added))})"
    for each in new_dismissals(old, new):
        until = f" until {each.until}" if each.until else ""
        yield f"dismisses {each.criterion} at {each.path}{until}: {each.reason}"
    if (old.root_prompts, old.always) != (new.root_prompts, new.always):
        yield "records other sizes for what is always loaded"
