"""The `hooks` and `hook_answers` rows of one file that declares hooks to a host whose events were measured."""

from typing import Any

from auditor.collect.inventory.plugins import HOSTS
from auditor.collect.plugins.commands import Origin
from auditor.collect.plugins.shapes import Part
from auditor.collect.rows import Rows
from auditor.model.tables.hooks import Hook, HookAnswer
from auditor.parse.data import Located
from auditor.parse.hook_answers import Answer, answers_in
from auditor.parse.text import LineIndex

_LARGEST_SCRIPT = 1 << 20


class Hooks:
    def __init__(self, origin: Origin, file: Located, rows: Rows) -> None:
        self._origin, self._file, self._rows = origin, file, rows
        self._events: dict[str, dict[str, Any]] = HOSTS[origin.host].get("events", {})
        self._events_of_script: dict[str, list[str]] = {}

    def add(self, hook: Part, scripts: list[str]) -> None:
        """`scripts` are the files of the repository that its command runs."""
        origin, event, settings = self._origin, str(hook.pointer[-4]), hook.value
        line, measured = self._file.line((*hook.pointer, "type")), self._events.get(event, {})
        row = Hook(
            path=origin.path, line=line, folder=origin.skill, host=origin.host, event=event, type=settings["type"]
        )
        row.filter = settings["if"] if isinstance(settings.get("if"), str) else ""
        row.event_types, row.event_takes_filter = measured.get("types", []), measured.get("takes_if", True)
        self._rows.add(row)
        for script in scripts:
            self._events_of_script.setdefault(script, []).append(event)
        if isinstance(command := settings.get("command"), str):
            answers = answers_in(command.encode(errors="replace"))
            line = self._file.line((*hook.pointer, "command"))
            self._rows.add(*(self._answer(origin.path, line, each, answers, [event]) for each in answers))

    def read_scripts(self) -> None:
        """Once all hooks are added, since one script may serve several events."""
        tree = self._rows.tree
        for path, events in self._events_of_script.items() if self._rows.wants(HookAnswer) else ():
            with self._rows.reading(path, HookAnswer):
                text = tree.text_at(path) if tree.size(path) < _LARGEST_SCRIPT else b""
                answers, lines = answers_in(text), LineIndex(text)
                self._rows.add(*(self._answer(path, lines.at(each.start), each, answers, events) for each in answers))

    def _answer(self, path: str, line: int, answer: Answer, all_answers: list[Answer], events: list[str]) -> HookAnswer:
        events = list(dict.fromkeys(events))
        return HookAnswer(
            path=path,
            line=line,
            folder=self._origin.skill,
            host=self._origin.host,
            key=answer.key,
            named=answer.event or "",
            computed=answer.event is None,
            events=events,
            events_take_answer=any(self._events.get(event, {}).get("takes_answer", True) for event in events),
            beside_right_one=any(each.event is None or each.event in events for each in all_answers),
        )
