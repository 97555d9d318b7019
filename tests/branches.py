"""A repository with a marketplace and one plugin, and a branch that changes it."""

import json

from repositories import MARKET, Repository, skill_text

PLUGIN = "plugins/rows"
MANIFEST = f"{PLUGIN}/.claude-plugin/plugin.json"
SORT = f"{PLUGIN}/skills/sort"
HOOKS = f"{PLUGIN}/hooks/hooks.json"
SERVERS = f"{PLUGIN}/.mcp.json"
AGENT = f"{PLUGIN}/agents/counter.md"
COMMAND = f"{PLUGIN}/commands/tally.md"


def market(*entries):
    return json.dumps({"name": "shop", "owner": {"name": "us"}, "plugins": list(entries)}, indent=1)


def hooks(command, event="Stop"):
    return json.dumps({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}, indent=1)


def servers(**table):
    return json.dumps({"mcpServers": table}, indent=1)


LOCAL = {"name": "rows", "source": f"./{PLUGIN}"}
FILES = {
    MARKET: market(LOCAL),
    MANIFEST: '{"name": "rows"}',
    f"{SORT}/SKILL.md": skill_text("sort", body="Read [the guide](references/guide.md)."),
    f"{SORT}/references/guide.md": "# Guide\n",
    f"{PLUGIN}/skills/join/SKILL.md": skill_text("join", "Joins two tables.", "Match the keys."),
    AGENT: skill_text("counter", "Counts rows.", "Count them.", "tools: Read\n"),
    COMMAND: "---\ndescription: Adds up a column.\n---\nAdd it up.\n",
    HOOKS: hooks('sh "${CLAUDE_PLUGIN_ROOT}/hooks/stop.sh"'),
    f"{PLUGIN}/hooks/stop.sh": 'sh "${CLAUDE_PLUGIN_ROOT}/lib/save.sh"\n',
    f"{PLUGIN}/lib/save.sh": "echo saved\n",
    SERVERS: servers(tables={"command": "tables", "args": ["--read-only"]}),
}


def branched(tmp_path, files=None):
    repo = Repository(tmp_path / "repo").commit(FILES | (files or {}))
    repo.git("checkout", "-qb", "change")
    return repo


def moved(repo, old, new):
    (repo / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    return repo.commit()


def review(repo, *arguments):
    return repo.check("--since", "main", "--new-only", *arguments)


def errors(audit):
    return [f for f in audit["findings"] if f["level"] == "error" and f["status"] in ("new", "worse")]


def parts(result):
    """Each as `verb kind name: what`."""
    verbs = ("added", "removed", "changed")
    return [f"{verb} {p['kind']} {p['name']}: {p['what']}" for verb in verbs for p in result[f"parts_{verb}"]]
