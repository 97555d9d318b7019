"""Compares `auditor hosts` with what the hosts answered. What was written is worked out here, without the product."""

import re
from pathlib import Path
from typing import NamedTuple

import yaml
from hosts.answers import Answers
from hosts.listings import PROGRAMS
from hosts.variants import Variant, variant
from repositories import Repository

_DESCRIPTION = re.compile(r"""(?im)^[ \t]*["']?description["']?[ \t]*[:=](.*(?:\n(?![\w-]+[ \t]*:|\s*(?:--|#)).*)*)""")
# An installer looks further in a repository where it finds nothing, which was not so when it was asked.
_COMPANY = variant("company", "---\nname: $ID\ndescription: Keeps the others company.\n---\n")


class Agreement(NamedTuple):
    total: int
    # By variant and host.
    misses: dict[tuple[str, str], str]


def compare(scratch: Path, variants: list[Variant], answers: Answers, programs=tuple(PROGRAMS)) -> Agreement:
    misses = {}
    for program in programs:
        said = _predictions(scratch / f"for-{program}", program, variants)
        for each in variants:
            shown, (state, reason) = answers[each.name].get(program), said[each.name]
            if state not in _states_that_fit(each, shown):
                misses[each.name, program] = f"we say {state} ({reason}), and it shows {shown!r:.120}"
    return Agreement(len(variants) * len(programs), misses)


def _predictions(root: Path, program: str, variants: list[Variant]) -> dict[str, tuple[str, str]]:
    settings, repository = PROGRAMS[program], Repository(root)
    for each in (_COMPANY, *variants):
        each.write(root / settings["folder"])
    listed = repository.write(settings.get("files", {})).json("hosts")["skills"]
    states = {skill["folder"]: skill["hosts"][settings.get("like", program)] for skill in listed}
    nothing = {"state": "dropped", "reason": "no skill is there"}
    folders = {v.name: (root / settings["folder"] / v.folder).resolve().relative_to(root.resolve()) for v in variants}
    return {name: tuple(states.get(folder.as_posix(), nothing).values()) for name, folder in folders.items()}


def _states_that_fit(each: Variant, shown: str | None) -> tuple[str, ...]:
    if shown is None:
        return "dropped", "hidden"
    written = _written(each)
    is_kept = _letters(shown) == _letters(written) if _letters(written) else shown == written != ""
    return ("loads",) if is_kept else ("altered",)


def _written(each: Variant) -> str:
    """The description as YAML has it, with what a comment cuts off; failing that, the text after its key."""
    data = next(content for content in each.files.values() if isinstance(content, bytes))
    encoding = {b"\xff\xfe\0\0": "utf-32", b"\xff\xfe-\0": "utf-16", b"\xfe\xff\0-": "utf-16"}.get(
        data[:4], "utf-8-sig"
    )
    text = data[:20000].decode(encoding, "replace").replace("\r\n", "\n")
    head = re.split(r"\n---+\s*\n", text.lstrip().partition("\n")[2])[0]
    try:
        node = [value for key, value in yaml.compose(head).value if key.value == "description"][-1]
        comment = re.match(r"(?:[ \t]+#.*)?", head[node.end_mark.index :])[0]
        return node.value + ("" if node.style else comment) if node.tag != "tag:yaml.org,2002:null" else ""
    except (yaml.YAMLError, AttributeError, IndexError, TypeError, ValueError):
        return [*("", *_DESCRIPTION.findall(head))][-1]


def _letters(text: object) -> str:
    """A repair may add or drop quotes and spaces, and may or may not undo an escape."""
    return re.sub(r"\\u[0-9a-f]{4}|\\n|[^\w…]", "", text) if isinstance(text, str) else ""
