"""The auditor.toml that `auditor init` writes."""

import json
import os
from collections.abc import Sequence

from auditor.judge.rules import Rule
from auditor.model.errors import UnreadableError
from auditor.model.findings import Audit
from auditor.parse.text import read_file

# A file at the root, what it must hold, and the gate that it suggests.
_LIKELY_GATES = (
    ("Makefile", b"\ntest:", "make-test", ["make", "test"]),
    ("package.json", b'"test"', "npm-test", ["npm", "test"]),
    ("pyproject.toml", b"pytest", "pytest", ["python3", "-m", "pytest", "-q"]),
    ("pytest.ini", b"", "pytest", ["python3", "-m", "pytest", "-q"]),
    ("pyproject.toml", b"[tool.ruff", "ruff", ["ruff", "check", "--no-cache", "."]),
    ("ruff.toml", b"", "ruff", ["ruff", "check", "--no-cache", "."]),
)


def unfollowed_rules(audit: Audit, rules: Sequence[Rule]) -> list[Rule]:
    """The house rules that every skill breaks."""
    return [
        rule
        for rule in rules
        if rule.file.optional and {f.folder for f in audit.findings if f.criterion == rule.id} >= set(audit.skills)
    ]


def render_starter(audit: Audit, off: Sequence[Rule], root: str) -> str:
    lines = ["# Configuration for `auditor`. `auditor explain ID` describes a rule.", "schema_version = 1", ""]
    lines += ["# Paths to leave out, in gitignore syntax.", '# exclude = ["vendor/"]']
    if off:
        lines += ["", "# No skill here follows these house rules, so they are turned off. Delete a line to adopt one."]
        lines += ["ignore = [", *(f'  "{rule.id}",  # {rule.file.title}' for rule in off), "]"]
    if audit.surfaces:
        lines += [
            "",
            "# These registration surfaces are detected, and checked, without configuration. Uncomment them to",
        ]
        lines += ["# pin them: a configured surface asks for every skill, mirrors, templates and nested ones too."]
    else:
        lines += ["", "# No registration surface was detected. To require that a file lists every skill:"]
    for path, kind, at in [(s.glob, s.kind, s.at) for s in audit.surfaces] or [("README.md", "markdown", "")]:
        lines += [
            "# [[surfaces]]",
            f"# path = {json.dumps(path)}",
            f'# kind = "{kind}"',
            *([f'# at = "{at}"'] if at else []),
        ]
    lines += ["", "# A gate is a command that must pass before a release. It runs without a shell."]
    gates = {name: command for file, mark, name, command in _LIKELY_GATES if _holds(os.path.join(root, file), mark)}
    for name, command in (gates or {"pytest": ["python3", "-m", "pytest", "-q"]}).items():
        lines += ["# [[gates]]", f'# name = "{name}"', f"# run = {json.dumps(command)}"]
    return "\n".join([*lines, ""])


def _holds(path: str, mark: bytes) -> bool:
    try:
        return not os.path.islink(path) and mark in b"\n" + read_file(path)[0]
    except UnreadableError:
        return False
