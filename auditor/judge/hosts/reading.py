"""What a host does with a skill's entry file: whether it finds it, and how it reads it.

Each step goes on as if the earlier faults were mended, so that every cause is told with all the hosts that it harms.
"""

from collections.abc import Iterator

from auditor.judge.hosts.candidate import ABSENT, Candidate, Effect, Field, Fields, State, pattern
from auditor.judge.hosts.profile import Demand, Host, Search

_WORDS = {"absent": "missing", "null": "empty", "empty": "empty", "blank": "empty", "text": "text"}
_MISREAD = Effect("frontmatter", "altered", "")


def effects_on(skill: Candidate, host: Host) -> list[Effect]:
    effects, meant = list(_of_the_file(skill, host)), dict(skill.meant)
    fields, blame = _read(skill, host) if skill.head else (meant, _MISREAD)
    if fields is None:
        return [*effects, blame]
    for effect in (*_of_the_keys(skill, fields, host), *_of_the_description(skill, meant, fields, host)):
        # A key that was written, and that the host did not get, is not itself at fault.
        is_lost = meant.get(effect.key, ABSENT).text and not fields.get(effect.key, ABSENT).text
        if effect.cause == "frontmatter" or (effect.cause == "key" and (is_lost or not meant)):
            effect = blame._replace(state=effect.state, reason=blame.reason or effect.reason, key=effect.key)
        effects.append(effect)
    if hiding := _hiding(skill, fields, host):
        # The model was not to see the description anyway.
        unseen = ("changed", "altered", host.without_description)
        return [*(each for each in effects if each.key != "description" or each.state not in unseen), hiding]
    return effects


def passed_over(search: Search, inner: str, shelf: str, *, in_skill: bool) -> Effect | None:
    """Why the host does not find a skill whose folder is `inner`, from one of the host's own."""
    if inner == ".":
        return None if search.at_top else Effect("place", "dropped", f"SKILL.md lies directly in {shelf}")
    if in_skill and not search.inside_skills:
        return Effect("nesting", "dropped", "it lies inside another skill")
    if skipped := pattern(search.skips).search(inner):
        return Effect("place", "dropped", f"the folder {skipped[1]} is passed over")
    if search.depth and (depth := inner.count("/") + 1) > search.depth:
        return Effect("place", "dropped", f"it lies {depth} folders deep in {shelf}")
    return Effect("place", "dropped", f"the name {inner} is reserved") if inner.lower() in search.reserved else None


def _of_the_file(skill: Candidate, host: Host) -> Iterator[Effect]:
    if skill.entry_name != "SKILL.md":
        yield Effect("entry_name", "dropped", f"the file is called {skill.entry_name}")
    if skill.linked and not host.file.linked:
        yield Effect("link", "dropped", "SKILL.md is a symbolic link")
    if host.file.max_bytes and skill.size > host.file.max_bytes:
        yield Effect("size", "dropped", f"the file is larger than {host.file.max_bytes:,} bytes")
    if skill.encoding not in host.file.encodings:
        yield Effect("frontmatter", host.without_frontmatter, "the file is not UTF-8")
    if skill.byte_order_mark and not host.file.byte_order_mark:
        yield Effect("byte_order_mark", host.without_frontmatter, "the file starts with a byte order mark")


def _read(skill: Candidate, host: Host) -> tuple[Fields | None, Effect]:
    """The host's fields, if it gets any, and what to blame where they are not the author's."""
    from auditor.judge.hosts.dialect import read_yaml

    fenced = pattern(host.file.fences).match(skill.head)
    if not fenced:
        is_padded = skill.meant and skill.head.startswith(("--- ", "---\t"))
        reason = "white space follows the opening `---`" if is_padded else "no frontmatter is found"
        return None, Effect("frontmatter", host.without_frontmatter, reason, line=1)
    start, end = fenced.span("yaml")
    saved = "\ufeff" * skill.byte_order_mark + skill.head.replace("\n", "\r\n" if skill.crlf else "\n")
    fields, fault = read_yaml(fenced["yaml"], host.yaml, may_repair=not pattern(host.yaml.no_repair_if).search(saved))
    blame = _MISREAD
    if skill.meant and "\n" in skill.head[end:].strip():  # before the fence that the author meant
        line = skill.head.count("\n", 0, skill.head.find("---", end)) + 1
        blame = Effect("dashes", "altered", "`---` ends the frontmatter early", line=line)
    elif fault:
        colon = fault.reason.startswith("mapping values are not allowed")
        line = min(skill.head.count("\n", 0, start) + (fault.line or 1), skill.head.count("\n") or 1)
        blame = blame._replace(reason="an unquoted `: `" if colon else f"invalid YAML: {fault.reason}", line=line)
    return (None, blame._replace(state=host.without_frontmatter)) if fault else (fields, blame)


def _of_the_keys(skill: Candidate, fields: Fields, host: Host) -> Iterator[Effect]:
    for key, demand in host.keys.items():
        field = fields.get(key, ABSENT)
        if field.kind not in demand.types:
            yield Effect("key", "dropped", _is(key, field), key, wanted=_wanted(demand))
        elif demand.items and field.items - {demand.items}:
            reason = f"{key} lists something that is not {demand.items}"
            yield Effect("key", "dropped", reason, key, wanted=_wanted(demand))
        elif field.kind == "absent" and demand.or_folder and not fits(skill.folder_name, demand):
            yield Effect("key", "dropped", f"{key} is missing, and the folder's name is refused", key)
        elif field.text and field.kind != "list" and not fits(field.text, demand):
            is_long = demand.max_chars and length(field.text, demand) > demand.max_chars
            fault = f"is longer than {demand.max_chars} characters" if is_long else f"may not be '{field.text}'"
            yield Effect("name" if key == "name" else "key", "dropped", f"{key} {fault}", key, wanted=_wanted(demand))


def _of_the_description(skill: Candidate, meant: Fields, fields: Fields, host: Host) -> Iterator[Effect]:
    demand, key = host.description, "description"
    field, written, added = fields.get(key, ABSENT), meant.get(key, ABSENT), fields.get(demand.appends or "", ABSENT)
    if field.kind not in demand.types:
        state: State = "altered" if added.text else host.without_description
        yield Effect("key", state if field.kind in demand.ignores else "dropped", _is(key, field), key)
        return
    if skill.comment and skill.comment not in field.text:
        yield Effect("comment", "changed", "` #` starts a comment, which cuts the description short", key)
    elif written.kind == "text" and not _keeps(field.text, written.text):
        yield Effect("frontmatter", "changed", "only a part of the description is read", key)
    elif written.kind in ("list", "null"):
        yield Effect("key", "changed", _is(key, written), key)
    if demand.max_chars and length(field.text, demand) > demand.max_chars:
        yield Effect("length", "dropped", f"the description is longer than {_limit(demand.max_chars, field)}")
    elif demand.cut_at and length(" ".join(field.text.split()), demand) > demand.cut_at:
        yield Effect("length", "changed", f"the description is cut at {_limit(demand.cut_at, field)}", key)
    elif added.text:
        yield Effect("setting", "changed", f"{demand.appends} is added to the description", key)


def _hiding(skill: Candidate, fields: Fields, host: Host) -> Effect | None:
    settings = {name: Field("boolean", value) for name, _, value in (each.rpartition("=") for each in skill.settings)}
    for hiding in host.hidden:
        field = settings.get(f"{hiding.file}:{hiding.key}") if hiding.file else fields.get(hiding.key)
        if field and field.kind in (hiding.types or [field.kind]) and pattern(hiding.value).fullmatch(field.text):
            until = f", until {hiding.until}" if hiding.until else ""
            return Effect("setting", "hidden", f"on purpose, by {hiding.key}{until}")
    return None


def _is(key: str, field: Field) -> str:
    return f"{key} is {_WORDS.get(field.kind, f'a {field.kind}')}"


def _wanted(demand: Demand) -> str:
    if "text" not in demand.types:
        return "indented `key: value` lines" if "mapping" in demand.types else "a bare `true` or `false`"
    return "one quoted string" + (" or a list of strings" if "list" in demand.types else "")


def _limit(most: int, field: Field) -> str:
    return f"{most} characters" + (", with an emoji counted as two" if len(field.text) <= most else "")


def length(text: str, demand: Demand) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2 if demand.unit == "utf-16" else len(text)


def fits(text: str, demand: Demand) -> bool:
    if demand.max_chars and length(text, demand) > demand.max_chars:
        return False
    return not demand.pattern or bool(pattern(demand.pattern).fullmatch(text))


def _keeps(shown: str, meant: str) -> bool:
    """Whether every letter that was meant is shown, in order. A repair may well add or drop quotes and spaces."""
    letters = iter(shown)
    return shown == meant or all(letter in letters for letter in meant if letter.isalnum())
