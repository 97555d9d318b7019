"""Agents, commands, and the names by which documents call them."""

import pytest
from plugins.cases import PLUGIN, assert_finds, plugin
from repositories import ENTRY, Link, body, described, skill_text

AGENT, COMMAND = "agents/sorter.md", "commands/sort.md"
SORTER = skill_text("sorter")
PREFIXED = {f"commands/row-{name}.md": "Go.\n" for name in ("sort", "count", "join")}
TABLE = {".mcp.json": '{"mcpServers": {"table": {"command": "npx"}}}'}
FUNCTION = '```sh\ngo() {\n  sort "$1"\n}\n```'

CASES = {
    "an agent without frontmatter": ({AGENT: "Sort.\n"}, f"P-13 note {AGENT}:1 | no frontmatter"),
    "a sample is not frontmatter": ({AGENT: f"Write:\n```\n{SORTER}```\n"}, f"P-13 note {AGENT}:1 | no frontmatter"),
    "an agent without a description": ({AGENT: "---\nname: sorter\n---\n"}, f"P-13 note {AGENT}:2 | no description"),
    "a comment comes first": ({AGENT: "<!-- ours -->\n" + SORTER}, f"P-13 HIGH {AGENT}:1 | comes before"),
    "a colon": ({AGENT: skill_text("sorter", "Use when: rows")}, f"P-17 note {AGENT}:3 | without quotes, description"),
    "lines that are not indented": (
        {AGENT: skill_text("sorter", 'Sorts.\n<example>\nuser: "Sort" now\n</example>')},
        f"P-13 HIGH {AGENT}:4 | not valid YAML",
    ),
    "a quote left open": ({COMMAND: '---\ndescription: "Sorts\n---\n'}, f"P-13 MID {COMMAND}:2 | not valid YAML"),
    "a hint in brackets": ({COMMAND: "---\nargument-hint: [file] [column]\n---\n"}, None),
    "notes among agents": ({"agents/README.md": "# Ours\n", "agents/notes/style.md": "Short.\n"}, None),
    "a project's agent": ({".claude/agents/a.md": "---\nname: a\n"}, "P-13 HIGH .claude/agents/a.md:1 | never closed"),
    "Copilot's agent": ({".github/agents/a.md": "---\nmodel: 'x\n---\n"}, "P-13 MID .github/agents/a.md:2"),
    "a skill's page among agents": ({"SKILL.md": skill_text("rows", body=f"Read `{AGENT}`."), AGENT: "Sort.\n"}, None),
    "an agent that is not listed": (plugin(agents=[]) | {AGENT: "Sort.\n"}, None),
    "two agents": ({"agents/copy.md": SORTER, AGENT: SORTER}, f"P-14 HIGH {AGENT}:2 | agents/copy.md is called sorter"),
    "a subfolder is part of the name": ({"agents/old/sorter.md": SORTER, AGENT: SORTER}, None),
    "two listed commands": (
        plugin(commands=["./commands", "./more"]) | {COMMAND: "Sort.\n", "more/sort.md": "Sort.\n"},
        f"P-14 HIGH more/sort.md:1 | {COMMAND}",
    ),
    "a link as text": ({AGENT: "../kept/sorter.md", "kept/sorter.md": SORTER}, f"P-15 HIGH {AGENT}:1 | kept/sorter.md"),
    "a link to a skill as text": ({"skills/gamma": "../kept/gamma"}, "P-15 HIGH skills/gamma:1"),
    "a real link": ({AGENT: Link("../kept/sorter.md"), "kept/sorter.md": SORTER}, None),
    "a command of one word": ({COMMAND: "Sort"}, None),
    "a skill that is gone": (body("Go on.\nUse the `rows:betta` skill."), f"P-16 MID {ENTRY}:6 | probably rows:beta"),
    "a command that is gone": ({COMMAND: "Then run /rows:count.\n"}, f"P-16 MID {COMMAND}:1 | nothing called count"),
    "an agent by its declared name": ({"agents/a.md": SORTER} | body("Ask the rows:sorter agent."), None),
    "words that call nothing": (body("Run `npm run rows:test`, /rows:<name>, /rows:a-* or /cells:sum."), None),
    "a command for each host": (
        plugin(".cursor-plugin/plugin.json", commands="./more") | {COMMAND: "Go.\n", "more/sort.md": "Go.\n"},
        None,
    ),
    "a made-up name": (body("Type `/rows:foo`."), f"P-16 note {ENTRY}:5 | foo"),
    "a name in a sample": (body('```json\n{"skill": "rows:count"}\n```'), f"P-16 note {ENTRY}:6 | count"),
    "a call after a sample": (body("<!-- /rows:count -->\n\nRun `/rows:count`."), f"P-16 MID {ENTRY}:7 | count"),
    "a bare name with the prefix": (PREFIXED | body("Run `/row-sum`, not `/help`."), f"P-16 MID {ENTRY}:5 | row-sum"),
    "a skill under the wrong plugin": (
        plugin(f"cells/{PLUGIN}", name="cells") | body("See `cells:beta`, and npm run cells:alpha."),
        f"P-16 MID {ENTRY}:5 | probably rows:beta",
    ),
    "an agent of the host's own": ({"agents/Plan.md": skill_text("Plan")} | body("subagent_type: Plan"), None),
    "a project's skill calls its own agents": (
        {AGENT: SORTER, ".claude/skills/go/SKILL.md": skill_text("go", body="subagent_type: sorter")},
        None,
    ),
    "a tool in prose": (TABLE | body("Call mcp__table__sort."), f"P-21 note {ENTRY}:5 | mcp__plugin_rows_table"),
    "a tool in a description": (TABLE | described("Not for mcp__table__sort."), f"P-21 note {ENTRY}:3"),
    "a tool in a matcher": (
        TABLE | {"hooks/hooks.json": '{"hooks": {"PreToolUse": [{"matcher": "mcp__table__.*", "hooks": []}]}}'},
        "P-21 MID hooks/hooks.json:1",
    ),
    "both spellings, and the user's server": (
        TABLE | described("Sorts.", "allowed-tools: mcp__table mcp__plugin_rows_table mcp__maps__find\n"),
        None,
    ),
    "an agent that its skill reads": ({"skills/alpha/agents/a.md": SORTER} | body("Read agents/a.md."), None),
    "a page among a plugin's skills": ({"skills/style.md": "Short.\n"}, "P-19 note skills/style.md"),
    "a page in a host's folder": ({".gemini/skills/go.md": "Go.\n"}, "P-19 note .gemini/skills/go.md | go/SKILL.md"),
    "a command in a table": (plugin(commands={"go": {"source": f"./{COMMAND}"}}) | {COMMAND: "Go.\n"}, None),
    "a parameter where no argument is asked for": (body(FUNCTION), f"P-24 note {ENTRY}:7"),
    "a command's parameter": ({COMMAND: FUNCTION + "\nSort $ARGUMENTS.\n"}, f"P-24 note {COMMAND}:3 | $1"),
    "an argument after a function": ({COMMAND: '$ARGUMENTS\n```sh\ngo() {\n  ls\n}\nsort "$1"\n```\n'}, None),
    "a bare name that is there": (PREFIXED | body("Run /row-sort on /row-data/x."), None),
}


@pytest.mark.parametrize("name", CASES)
def test_finds(tmp_path, name):
    edits, expected = CASES[name]
    assert_finds(tmp_path, plugin() | edits, [expected] if expected else [], "--select", "P,L-21")
