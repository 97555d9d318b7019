"""Asks a host which of some skills it shows its model, and with what description."""

import html
import json
import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hosts.sandbox import Run, run_isolated
from hosts.variants import MARK, Variant

_SETTINGS = tomllib.loads(Path(__file__).with_name("programs.toml").read_text("utf-8"))
PROGRAMS: dict[str, dict[str, Any]] = {
    name: _SETTINGS["programs"].get(program.get("like"), {}) | program
    for name, program in _SETTINGS["programs"].items()
}


def ask(name: str, node_modules: Path, variants: list[Variant]) -> dict[str, str]:
    """The description shown for each variant that is listed."""
    program = PROGRAMS[name]
    size = program.get("batch", len(variants))
    shown = {}
    for first in range(0, len(variants), size):
        batch = {variant.mark: variant for variant in variants[first : first + size]}
        for entry in entries_of(program, _run(program, node_modules, list(batch.values()))):
            mark = MARK.search(" ".join(entry.get(part) or "" for part in ("place", "name", "description")))
            if mark and mark[0].lower() in batch:
                text = entry["description"] or ""
                text = html.unescape(text) if program.get("escapes_html") else text
                shown[batch[mark[0].lower()].name] = " ".join(text.split())
    return shown


def _run(program: dict[str, Any], node_modules: Path, variants: list[Variant]) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        project, home = Path(scratch, "project"), Path(scratch, "home")
        for variant in variants:
            variant.write(project / program["folder"])
        for folder, files in ((project, program.get("files", {})), (home, program.get("home", {}))):
            for path, text in files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text)
        return start(program, node_modules, program["arguments"], project, home, program.get("unlimited", {}))


def start(
    program: dict[str, Any],
    node_modules: Path,
    arguments: list[str],
    project: Path,
    home: Path,
    variables: dict[str, str],
) -> Run:
    command = [str(next(node_modules.glob(program["program"]))), *arguments]
    return run_isolated(command, project, home, _SETTINGS["variables"] | program.get("variables", {}) | variables)


def entries_of(program: dict[str, Any], run: Run) -> list[dict[str, str]]:
    if program["reads"] == "text":
        texts = [re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", run.output)]
    else:
        documents = run.requests[:1] if program["reads"] == "request" else [run.output]
        texts = [text for document in documents if document for text in _texts(json.loads(document))]
    sections = [found[1] for text in texts if (found := re.search(program.get("section", "(.*)"), text, re.S))]
    entries = [found.groupdict() for text in sections for found in re.finditer(program["entry"], text, re.S | re.M)]
    names = [
        name for text in texts for found in re.findall(program.get("bare", "(?!)"), text) for name in found.split(", ")
    ]
    entries += [{"name": name, "description": ""} for name in names]
    if not entries:
        raise SystemExit(f"{program['program']} listed nothing: {(run.output + run.errors)[-600:]}")
    return entries


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
