"""The answers that a hook's script gives, however the script spells them."""

import pytest
from plugins.cases import HOOKS, as_json, assert_finds, plugin

NAMELESS = '{"hookSpecificOutput": {"additionalContext": "Rows."}}'


def named(event):
    return f'{{"hookSpecificOutput": {{"hookEventName": {event}, "additionalContext": "Rows."}}}}'


# For a script on SessionStart, the line of its finding.
SCRIPTS = {
    "python": ("go.py", f"import json\nprint(json.dumps({NAMELESS}))\n", 2),
    "python, by assignment": ("go.py", 'out = {}\nout["hookSpecificOutput"] = {"additionalContext": "Rows."}\n', 2),
    "javascript": ("go.js", "console.log(JSON.stringify({\n  hookSpecificOutput: { additionalContext: a },\n}));\n", 2),
    "a here-document": ("go.sh", f"cat <<END\r\n{NAMELESS}\r\nEND\r\n", 2),
    "escaped quotes": ("go.sh", 'echo "{}"\n'.format(NAMELESS.replace('"', '\\"')), 1),
    "jq": ("go.sh", "jq -n '{hookSpecificOutput: {additionalContext: $a}}'\n", 1),
    "no wrapper": ("go.py", 'import json\nprint(json.dumps({"additionalContext": "Rows."}))\n', 2),
    "another event": ("go.py", "print({})\n".format(named('"PostToolUse"')), 1),
    "its event": ("go.py", "print({})\n".format(named("'SessionStart'")), None),
    "a computed name": ("go.py", f"print({named('event')})\n", None),
    "a name from the shell": ("go.sh", "cat <<END\n{}\nEND\n".format(named('"$EVENT"')), None),
    "a shorthand name": ("go.js", "say({ hookSpecificOutput: { hookEventName, additionalContext: a } });\n", None),
    "a name that is added": ("go.py", f'a = {NAMELESS}\na["hookSpecificOutput"]["hookEventName"] = event\n', None),
    "a spread": ("go.js", "say({ hookSpecificOutput: { ...base, additionalContext: a } });\n", None),
    "a branch for another event": ("go.py", "a = {}\nb = {}\n".format(named('"SessionStart"'), named('"Stop"')), None),
    "a comment": ("go.sh", f"# Prints {NAMELESS}\n", None),
    "a docstring": ("go.py", f'"""Prints\n{NAMELESS}\n"""\n', None),
    "blocking by its exit code": ("go.sh", f"echo '{NAMELESS}' >&2\nexit 2\n", None),
    "a decision at the top too": ("go.sh", 'echo \'{"decision": "block", "permissionDecision": "deny"}\'\n', None),
    "an argument for a wrapper": ("go.js", "respond({ additionalContext: a });\n", None),
}


def started(script, *events):
    program = {"py": "python3", "js": "node", "sh": "sh"}[script[-2:]]
    group = {"hooks": [{"type": "command", "command": f'{program} "${{CLAUDE_PLUGIN_ROOT}}/{script}"'}]}
    return plugin() | {HOOKS: as_json({"hooks": {event: [group] for event in events}})}


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_answer_must_name_its_event(tmp_path, name):
    script, text, line = SCRIPTS[name]
    expected = [f"P-27 HIGH {script}:{line}"] if line else []
    assert_finds(tmp_path, started(script, "SessionStart") | {script: text}, expected, "--select", "P-27")


def test_a_script_on_two_events_may_answer_only_one(tmp_path):
    edits = started("go.py", "SessionEnd", "SessionStart") | {"go.py": "print({})\n".format(named('"SessionStart"'))}
    assert_finds(tmp_path, edits, [], "--select", "P-27")


def test_another_host_s_hook_is_left_alone(tmp_path):
    edits = started("go.py", "SessionStart") | {"go.py": f"print({NAMELESS})\n", ".claude-plugin/plugin.json": None}
    assert_finds(tmp_path, edits | plugin("gemini-extension.json", version="1"), [], "--select", "P-27")


def test_a_hooks_file_that_is_there_to_be_copied_is_not_reported(tmp_path):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    text = as_json({"description": "Add these to .claude/settings.json."} | hooks)
    assert_finds(tmp_path, plugin() | {"hooks/extra.json": text}, [], "--select", "P-08")
