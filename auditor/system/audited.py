"""Tells, from the disk alone, a file that an audit would read from one that an output may replace."""

import os
import re
from contextlib import suppress
from fnmatch import fnmatchcase

from auditor.model.errors import InputError
from auditor.parse.configuration import configuration_file, load_settings
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import way_to, within
from auditor.system import git

_KNOWN = load_knowledge("knowledge/folders")["audited"]
_OUR_OUTPUT = re.compile(
    rb'\{\n  "schema_version": \d+,\n'
    rb'  "(?:skills|root|versions|always_chars|powers|folder|changes|parts_added|points)": '
    rb'|\{\n  "\$schema": "[^"]*sarif[^"]*",.*"name": "auditor"|# Skills audit\b.*\n\n\*\*[A-Z ]+\*\*: '
    rb'|# [^\n]*\n\nOVERALL=|\{\n  "schema_version": "1.0",\n  "evaluator": '
    rb'|<svg [^\n]*role="img">\n<title>\d+ commits?, |<!(?i:doctype html)>.*<h2 id="human-adjudication">',
    re.DOTALL,
)


def is_our_output(content: bytes) -> bool:
    return bool(_OUR_OUTPUT.match(content))


def is_audited(path: str) -> bool:
    """`path` is real. An empty file has nothing to lose, and neither has an earlier output of ours."""
    with open(path, "rb") as file:
        content = file.read()
    if not content or is_our_output(content):
        return False
    folder, name = os.path.split(path)
    if any(fnmatchcase(name.lower(), glob) for glob in (*_KNOWN["names"], *_KNOWN["prompts"])):
        return True
    if git.work_tree_of(folder) and git.ask(folder, "check-ignore", "-q", "--", name) is not None:
        return False
    while not _claims(folder, way_to(path, folder)):
        if folder in (git.work_tree_of(folder), os.path.dirname(folder)):
            return False
        folder = os.path.dirname(folder)
    return True


def _claims(folder: str, inner: str) -> bool:
    """Whether a skill, a plugin, a host or a configuration in `folder` has a use for the file."""
    with suppress(OSError, InputError):
        names = os.listdir(folder)
        if any(name.lower().startswith("skill.md") for name in names):
            return True
        if any(_imports(os.path.join(folder, name), inner) for name in names if name.lower() in _KNOWN["prompts"]):
            return True
        is_plugin = any(fnmatchcase(name, glob) for name in names for glob in _KNOWN["plugin_signs"])
        if any(fnmatchcase(inner, glob) for glob in (*_KNOWN["paths"], *(_KNOWN["of_plugins"] if is_plugin else ()))):
            return True
        config = load_settings(folder).config if configuration_file(folder) else None
        if config:
            surfaces = (surface.path for surface in config.surfaces or ())
            named = (config.baseline, *config.root_prompts, *config.rule_dirs, *surfaces)
            return any(within(inner, each) or fnmatchcase(inner, each) for each in named)
    return False


def _imports(prompt: str, inner: str) -> bool:
    with open(prompt, "rb") as file:
        return bool(re.search(rb"@(?:\./)?%s\b" % re.escape(inner.encode()), file.read()))
