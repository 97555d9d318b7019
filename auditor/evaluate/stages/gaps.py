"""The gap audit: is everything reachable, is required data present, does state cross process boundaries?"""

import re
from collections import Counter
from typing import Any

from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.panel import Panel, Question
from auditor.evaluate.stages.record import Item, Stage
from auditor.parse.file_kinds import role_of
from auditor.parse.names import basename, extension

_QUESTIONS: dict[Any, str] = {
    "reachable": "Is everything that was built reachable from an entry point?",
    "data_present": "Is the data and configuration that it requires present?",
    "state_crosses": "Does the state that it relies on survive the process boundaries that it crosses?",
}
_ENTRY_POINTS = frozenset(["__init__", "__main__", "main", "setup", "manage", "noxfile", "wsgi", "asgi", "conf"])
_READS = re.compile(
    rb"""(?:\b[gG]etenv\(|environ\.get\(|environ\[|env::var\(|\.env\[)\s*["'](\w+)["'](?!\]\s*=[^=])"""
    rb"|\b(?:process|Bun)\.env\.(\w++)(?!\s*=[^=])"
)
_SET_BY_SYSTEMS = re.compile(
    r"HOME|PATH|PWD|USER|USERNAME|USERPROFILE|SHELL|TERM|LANG|TZ|TMP|TEMP|TMPDIR|EDITOR|CI|NO_COLOR|NODE_ENV"
    r"|(?:LOCAL)?APPDATA|VIRTUAL_ENV|(?:LC_|XDG_|PYTHON).*"
)
_READ_FOR_VARIABLES = ("py", "js", "mjs", "cjs", "ts", "tsx", "jsx", "go", "rs")
# Comments, strings and assignments to the environment.
_SAYS = re.compile(rb'''(?:#|//).*|"""(?s:.*?)"""|"[^"\n]*"|'[^'\n]*'|\.env\.\w+''')
_ORPHANED = "is a module that nothing imports or names"
_UNDOCUMENTED = "but never set or documented"
_WORD = re.compile(rb"\w[\w-]*")


def run_gap_audit(artifact: Artifact, specification_text: str, panel: Panel) -> Stage:
    items = _mechanical_gaps(artifact, specification_text)
    stage = Stage("gap_audit", "Gap audit", items)
    if not items:
        items.append(Item("PASS", "mechanical", "no orphaned Python module, and no undocumented environment variable"))
        task = "Answer each question with `holds: true` or `holds: false`, and a reason.\n\n"
        task += "\n".join(f"- {key}: {question}" for key, question in _QUESTIONS.items())
        blank = {"gaps": {key: {"holds": None, "reason": None} for key in _QUESTIONS}}
        if not panel.settle(Question("gap_auditor", task, blank, [("gaps", key, "holds") for key in _QUESTIONS])):
            stage.ends = "PENDING"
    for key, question in _QUESTIONS.items():
        answer = panel.assessment.gaps.get(key)
        if answer is None or answer.holds is None:
            items.append(Item("OPEN", question, "needs an answer"))
        else:
            items.append(Item("PASS" if answer.holds else "GAP", question, answer.reason or "by the assessment"))
    stage.recommendations = [f"Close the gap: {item.name} {item.detail}" for item in items if item.mark == "GAP"]
    stage.ends = "NEEDS WORK" if stage.recommendations else stage.ends
    return stage


def _mechanical_gaps(artifact: Artifact, specification_text: str) -> list[Item]:
    # In how many files each word occurs, and the words that are said rather than merely used as a name in code.
    files_with = Counter(set(_WORD.findall(specification_text.encode())))
    said = set(files_with)
    modules: dict[str, bool] = {}
    variables: dict[bytes, str] = {}
    for path, text in artifact.texts():
        if _ORPHANED.encode() in text or _UNDOCUMENTED.encode() in text:
            continue  # a saved report of a gap does not close it
        words = set(_WORD.findall(text))
        files_with.update(words)
        if extension(path) not in _READ_FOR_VARIABLES:
            said |= words
            continue
        said.update(_WORD.findall(b" ".join(_SAYS.findall(_READS.sub(b" ", text)))))
        if role_of(path) == "working":
            for read in _READS.finditer(text):
                variables.setdefault(read[1] or read[2], path)
            if not artifact.file and _needs_an_importer(path, words):  # a lone file's importers are not in view
                modules[path] = _stem(path).encode() in words
    gaps = [
        Item("GAP", path, _ORPHANED)
        for path, names_itself in modules.items()
        if files_with[_stem(path).encode()] <= names_itself
    ]
    return gaps + [
        Item("GAP", name.decode(), f"is read in {path}, {_UNDOCUMENTED}")
        for name, path in variables.items()
        if name not in said and not _SET_BY_SYSTEMS.fullmatch(name.decode())
    ]


def _stem(path: str) -> str:
    return basename(path).removesuffix(".py")


def _needs_an_importer(path: str, words: set[bytes]) -> bool:
    """A script that can be run is its own entry point."""
    stem = _stem(path)
    return path.endswith(".py") and stem not in _ENTRY_POINTS and b"__main__" not in words and stem.isascii()
