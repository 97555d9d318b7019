"""What a change adds to the powers of a repository."""

import io
import json

import pytest
from repositories import ENTRY, collect_here, skill_text

from auditor.judge.powers import WANTED, powers_of
from auditor.model.request import Request
from auditor.report.console import show
from auditor.report.powers import render_gained
from auditor.track.powers import compare_powers

TOOLS = skill_text(extra="allowed-tools: Read\n")


def plugin(folder, script="echo hi\n"):
    hook = {"type": "command", "command": 'cd "${CLAUDE_PLUGIN_ROOT}"/hooks && sh stop.sh'}
    return {
        f"{folder}/.claude-plugin/plugin.json": json.dumps({"name": folder}),
        f"{folder}/hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}),
        f"{folder}/hooks/stop.sh": script,
        f"{folder}/commands/b.md": TOOLS,
    }


def change(project, edits, moved=None):
    request = Request(root=str(project.root), wanted=list(WANTED))
    project.write(plugin("kit") | {ENTRY: TOOLS, "skills/alpha/scripts/go.sh": ""})
    old = powers_of(collect_here(request))
    project.write(edits)
    return compare_powers(old, powers_of(collect_here(request)), moved or {})


@pytest.mark.parametrize(
    ("edits", "moved"),
    [
        ({ENTRY: skill_text(extra="license: MIT\nallowed-tools: [Read]\n")}, {}),
        ({"kit": None} | plugin("set"), {}),
        (plugin("kit", "echo hi\r\n"), {}),
        ({"skills/alpha/scripts": None, "skills/alpha/tools/go.sh": "echo other\n"}, {}),
        (
            {"skills/alpha": None, "skills/b/SKILL.md": TOOLS, "skills/b/scripts/go.sh": ""},
            {"skills/alpha": "skills/b"},
        ),
    ],
)
def test_a_move_is_no_change(project, edits, moved):
    assert change(project, edits, moved) == ([], [])


@pytest.mark.parametrize(
    ("edits", "shown", "lost"),
    [
        ({ENTRY: skill_text(extra="allowed-tools: WebFetch\n")}, f"WebFetch  {ENTRY}:4", 1),
        ({"kit/commands/a.md": TOOLS}, "Read  kit/commands/a.md:4", 0),
        ({"skills/alpha": None, "skills/other/SKILL.md": TOOLS}, "Read  skills/other/SKILL.md:4", 2),
        (plugin("kit", "rm -r .\n"), "sh stop.sh [its script changed]", 1),
    ],
)
def test_a_gain_is_shown(project, edits, shown, lost):
    (added, removed), stream = change(project, edits), io.StringIO()
    show(render_gained(added, removed), stream)
    assert (len(added), len(removed)) == (1, lost) and shown in stream.getvalue()


@pytest.mark.parametrize(
    ("after", "gained"),
    [
        ({"hooks/halt.sh": "echo hi\n"}, []),
        ({"tools/halt.sh": "echo hi\r\n"}, []),
        ({"hooks/halt.sh": "rm -r .\n"}, ["hooks/halt.sh"]),
        ({"bin/git": "echo hi\n"}, ["bin/git"]),
        ({"hooks/halt.sh": "echo hi\n", "hooks/quit.sh": "echo hi\n"}, ["hooks/quit.sh"]),
    ],
    ids=["renamed", "and moved", "and edited", "to a command", "and copied"],
)
def test_a_script_that_is_only_renamed_is_no_gain(project, after, gained):
    added, _ = change(project, {"kit/hooks/stop.sh": None} | {f"kit/{path}": text for path, text in after.items()})
    assert [power.value for power in added if power.kind == "script"] == gained


def test_powers_that_were_not_gathered_are_unknown(repo):
    assert powers_of(collect_here(Request(root=str(repo.root)))) is None
