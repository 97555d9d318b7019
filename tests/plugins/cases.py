"""Edits that make a plugin of the plain repository, and a check of all that is then found."""

import json

from repositories import Repository

PLUGIN = ".claude-plugin/plugin.json"
HOOKS = "hooks/hooks.json"


def as_json(value):
    return json.dumps(value, indent=1)


def plugin(path=PLUGIN, **keys):
    return {path: as_json({"name": "rows"} | keys)}


def events(command, **keys):
    return {"Stop": [{"hooks": [{"type": "command", "command": command} | keys]}]}


def hook(command, path=HOOKS, **keys):
    """In a file of its own, the command is on line 8."""
    return {path: as_json({"hooks": events(command, **keys)})}


def server(**keys):
    return {".mcp.json": as_json({"mcpServers": {"rows": keys}})}


def graded(finding):
    return f"{finding['criterion']} {'note' if finding['level'] == 'note' else finding['severity']}"


def assert_finds(tmp_path, edits, expected, *arguments, command="check"):
    """Each of `expected` is `RULE SEVERITY path:line` or `RULE note path:line`, then ` | ` and words of the message."""
    repository = Repository(tmp_path / "repository").fill().commit(edits)
    audit = repository.json(command, *arguments)
    found = [f"{graded(f)} {f['path']}:{f['line'] or ''}".rstrip(":") for f in audit["findings"]]
    assert found == [each.partition(" | ")[0] for each in expected]
    for finding, each in zip(audit["findings"], expected, strict=True):
        assert each.partition(" | ")[2] in finding["message"]
        assert repository.shell(finding["evidence_cmd"]) == 0
    assert not [rule for rule in audit["rules"] if rule["state"] == "incomplete"]
    return audit
