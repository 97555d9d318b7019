"""Small marketplaces, and what Claude Code did with each. `python -m plugins.ask` asks it again.

The plugin p has the skills a and b. Each case gives whether `claude plugin validate` passed, what a session showed
after `marketplace add` and `install`, and the findings that follow from that.
"""

import json
from typing import NamedTuple

from repositories import MARKET, skill_text

MANIFEST = "p/.claude-plugin/plugin.json"
ENTRY = {"name": "p", "source": "./p"}
AT_ROOT = {f"skills/{name}/SKILL.md": skill_text(name) for name in "ab"} | {"p": None}
NO_SKILLS = {"p/skills": None}
DEEP = {"p/skills/group/c/SKILL.md": skill_text("c")}
AGENT = {"p/agents/x.md": skill_text("x")}
BARE = {MANIFEST: None}
ONLY_A = ["./skills/a"]
NOT_ADDED, NOT_INSTALLED = "not added", "not installed"


class Install(NamedTuple):
    edits: dict
    valid: bool
    # The skills that are listed, with ` and an error` if the plugin has a load error.
    shown: str
    findings: str = ""


def _json(table):
    return json.dumps({key: value for key, value in table.items() if value is not None}, indent=1)


def manifest(**keys):
    return {MANIFEST: _json({"name": "p"} | keys)}


def market(**keys):
    return {MARKET: _json({"name": "shop", "owner": {"name": "us"}, "plugins": [ENTRY]} | keys)}


def entry(**keys):
    return market(plugins=[json.loads(_json(ENTRY | keys))])


PLAIN = {f"p/skills/{name}/SKILL.md": skill_text(name) for name in "ab"} | manifest() | market()
OPTION = {"type": "string", "title": "Key", "description": "The key."}
MONITOR = {"name": "m", "description": "Watches."}
EXTRA = {"p/commands/lost.md": "Go.\n", "p/extra/go.md": "Go.\n"}


def hooks(event, **keys):
    table = {event: [{"hooks": [{"type": "command", "command": "true"} | keys]}]}
    return {"p/hooks/hooks.json": _json({"hooks": table})}


def in_utf16(files):
    return {path: text.encode("utf-16") for path, text in files.items()}


def marked(files):
    return {path: "\ufeff" + text for path, text in files.items()}


BOTH, ERROR, NOTHING = "p:a p:b", "p:a p:b and an error", " and an error"
ROOTED = {"pluginRoot": "./plugins"}
MOVED = {"p": None} | {f"plugins/{path}": text for path, text in PLAIN.items() if path != MARKET}

INSTALLS = {
    "control": Install({}, True, BOTH),
    "no manifest": Install(BARE, True, BOTH),
    "manifest at the plugin's root": Install(BARE | {"p/plugin.json": '{"name": "p"}'}, True, BOTH),
    "manifest with a trailing comma": Install({MANIFEST: '{"name": "p",}'}, False, NOT_INSTALLED, "L-18 HIGH"),
    "manifest with a mark": Install({MANIFEST: '\ufeff{"name": "p"}'}, True, BOTH),
    "no name": Install(manifest(name=None), False, NOT_INSTALLED, "L-18 HIGH"),
    "name with a space": Install(manifest(name="p q"), False, NOT_INSTALLED, "P-01 HIGH"),
    "name differs from the entry's": Install(manifest(name="q"), True, "q:a q:b", "P-04 note"),
    "author is text": Install(manifest(author="us"), False, BOTH, "P-01 MID"),
    "repository is an object": Install(manifest(repository={"url": "x"}), False, BOTH, "P-01 MID"),
    "version is a number": Install(manifest(version=1), False, NOT_INSTALLED, "P-01 HIGH"),
    "keywords is text": Install(manifest(keywords="x"), False, BOTH, "P-01 MID"),
    "homepage is no URL": Install(manifest(homepage="home"), False, BOTH, "P-01 MID"),
    "unknown key": Install(manifest(thanks="all"), True, BOTH),
    "dependencies is an object": Install(manifest(dependencies={"q": "1"}), False, NOT_INSTALLED, "P-01 HIGH"),
    "dependency is absent": Install(manifest(dependencies=["q"]), True, NOTHING, "P-05 HIGH"),
    "skills without the dot": Install(manifest(skills="skills"), False, NOT_INSTALLED, "P-01 HIGH"),
    "skills path is missing": Install(manifest(skills=["./gone"]), False, ERROR, "L-18 HIGH"),
    "skills path is missing and has no dot": Install(manifest(skills=["gone"]), False, NOT_INSTALLED, "L-18 HIGH"),
    "skills names a SKILL.md": Install(manifest(skills=["./skills/a/SKILL.md"]), False, ERROR, "L-18 HIGH"),
    "skills are objects": Install(manifest(skills=[{"name": "a"}]), False, NOT_INSTALLED, "L-18 HIGH"),
    "skills path leaves the plugin": Install(
        manifest(skills=["./../c"]) | {"c/SKILL.md": skill_text("c")}, False, ERROR, "P-02 HIGH"
    ),
    "manifest lists one skill": Install(manifest(skills=ONLY_A), True, BOTH),
    "agents is a folder": Install(manifest(agents=["./agents"]) | AGENT, False, NOT_INSTALLED, "P-01 HIGH"),
    "agent is missing": Install(manifest(agents=["./agents/x.md"]), False, ERROR, "P-02 HIGH"),
    "commands path is missing": Install(manifest(commands="./gone"), False, ERROR, "P-02 HIGH"),
    "hooks file is missing": Install(manifest(hooks="./gone.json"), False, ERROR, "P-02 HIGH"),
    "hooks file is broken": Install({"p/hooks/hooks.json": "{,}"}, False, ERROR, "P-09 HIGH"),
    "hooks names the usual file": Install(manifest(hooks="./hooks/hooks.json") | hooks("Stop"), True, BOTH),
    "deep skill, unlisted": Install(DEEP, True, BOTH, "P-20 MID"),
    "deep skill, group listed": Install(DEEP | manifest(skills="./skills/group"), True, BOTH + " p:c"),
    "deep skill, skills listed": Install(DEEP | manifest(skills="./skills"), True, BOTH, "P-20 MID"),
    "SKILL.md at the root alone": Install(NO_SKILLS | {"p/SKILL.md": skill_text("p")}, True, "p:p"),
    "SKILL.md at the root beside skills": Install({"p/SKILL.md": skill_text("p")}, True, BOTH),
    "skill beside skills": Install({"p/c/SKILL.md": skill_text("c")}, True, BOTH, "P-20 MID"),
    "only a skill outside skills": Install(NO_SKILLS | {"p/c/SKILL.md": skill_text("c")}, True, "", "P-06 HIGH"),
    "skills beside the manifest": Install(
        {"p/.claude-plugin/skills/c/SKILL.md": skill_text("c")}, True, BOTH, "P-20 MID"
    ),
    "entry lists one skill": Install(entry(skills=ONLY_A), True, BOTH),
    "entry lists one, not strict, no manifest": Install(entry(skills=ONLY_A, strict=False) | BARE, True, BOTH),
    "entry at the root lists one, not strict": Install(
        AT_ROOT | entry(source="./", skills=ONLY_A, strict=False), True, "p:a", "P-20 MID"
    ),
    "entry at the root lists one": Install(AT_ROOT | entry(source="./", skills=ONLY_A), True, "p:a", "P-20 MID"),
    "not strict, and both list": Install(
        entry(skills=ONLY_A, strict=False) | manifest(skills=ONLY_A), False, NOTHING, "P-05 HIGH"
    ),
    "not strict, beside a bare manifest": Install(entry(skills=ONLY_A, strict=False), False, NOTHING, "P-05 HIGH"),
    "not strict, and lists nothing": Install(entry(strict=False), True, BOTH),
    "entry's skill is missing": Install(entry(skills=["./skills/gone"]), True, ERROR, "L-18 HIGH"),
    "marketplace with a trailing comma": Install({MARKET: '{"name": "shop",}'}, False, NOT_ADDED, "L-18 HIGH"),
    "no owner": Install(market(owner=None), False, NOT_ADDED, "L-18 HIGH"),
    "owner is text": Install(market(owner="us"), False, NOT_ADDED, "L-18 HIGH"),
    "marketplace has no name": Install(market(name=None), False, NOT_ADDED, "L-18 HIGH"),
    "marketplace's name has a space": Install(market(name="our shop"), False, NOT_ADDED, "P-01 HIGH"),
    "marketplace's name is reserved": Install(market(name="agent-skills"), True, NOT_ADDED, "P-01 HIGH"),
    "source without the dot": Install(entry(source="p"), False, NOT_INSTALLED, "P-01 HIGH"),
    "source is a lone dot": Install(AT_ROOT | entry(source="."), True, BOTH, "P-01 MID"),
    "bare source with pluginRoot": Install(
        MOVED | market(metadata=ROOTED, plugins=[ENTRY | {"source": "p"}]), True, BOTH
    ),
    "dotted source with pluginRoot": Install(MOVED | market(metadata=ROOTED), True, NOT_INSTALLED, "L-18 HIGH"),
    "source is missing": Install({"p": None}, True, NOT_INSTALLED, "L-18 HIGH"),
    "source is too deep": Install(entry(source="./p/skills"), True, "", "L-18 HIGH"),
    "entry has no source": Install(entry(source=None), False, NOT_INSTALLED, "L-18 HIGH"),
    "entry's author is text": Install(entry(author="us"), False, NOT_INSTALLED, "P-01 HIGH"),
    "entry twice": Install(market(plugins=[ENTRY, ENTRY]), False, BOTH, "P-03 MID"),
    # The other entry cannot be installed.
    "another entry is broken": Install(market(plugins=[ENTRY, {"name": "q"}]), False, BOTH, "L-18 HIGH"),
    "another plugin is not listed": Install(
        {"q/.claude-plugin/plugin.json": '{"name": "q"}', "q/commands/go.md": "Go.\n"}, True, BOTH, "P-07 note"
    ),
    "manifest in UTF-16": Install(in_utf16(manifest()), False, NOT_INSTALLED, "P-18 HIGH"),
    "marketplace in UTF-16": Install(in_utf16(market()), False, NOT_ADDED, "P-18 HIGH"),
    "hooks in UTF-16": Install(in_utf16(hooks("Stop")), False, ERROR, "P-18 HIGH"),
    "marketplace with a mark": Install(marked(market()), True, BOTH),
    "hooks with a mark": Install(marked(hooks("Stop")), False, ERROR, "P-18 HIGH"),
    "marketplace in other case": Install(
        {MARKET: None, ".claude-plugin/Marketplace.json": PLAIN[MARKET]}, False, NOT_ADDED, "P-19 HIGH"
    ),
    "source is a shorthand": Install(entry(source="github:us/p"), False, NOT_INSTALLED, "L-18 HIGH"),
    "guard with no time": Install(hooks("PreToolUse", timeout=0), False, NOTHING, "P-09 HIGH"),
    "guard of permissions": Install(hooks("PermissionRequest", shell="zsh"), False, NOTHING, "P-09 HIGH"),
    "guard of a skill's shell": Install(hooks("PreSkillShellCommand", timeout=0), False, NOTHING, "P-09 HIGH"),
    "a newer event": Install(hooks("PreSkillShellCommand"), True, BOTH),
    "option": Install(manifest(userConfig={"key": OPTION | {"sensitive": True, "default": "a"}}), True, BOTH),
    "option with a hyphen": Install(manifest(userConfig={"a-key": OPTION}), False, NOT_INSTALLED, "P-01 HIGH"),
    "option of another type": Install(
        manifest(userConfig={"key": OPTION | {"type": "select"}}), False, NOT_INSTALLED, "P-01 HIGH"
    ),
    "option with a misspelt key": Install(
        manifest(userConfig={"key": OPTION | {"sensitiv": True}}), False, NOT_INSTALLED, "P-01 HIGH"
    ),
    "channel without a server": Install(manifest(channels=[{}]), False, NOT_INSTALLED, "P-01 HIGH"),
    "monitor without a command": Install({"p/monitors/monitors.json": json.dumps([MONITOR])}, True, ERROR, "P-09 HIGH"),
    "monitors path is missing": Install(manifest(experimental={"monitors": "./a.json"}), False, ERROR, "P-02 HIGH"),
    "command without a source": Install(manifest(commands={"go": {}}), False, NOT_INSTALLED, "P-01 HIGH"),
    "command's source is missing": Install(manifest(commands={"go": {"source": "./a.md"}}), False, ERROR, "P-02 HIGH"),
    "manifest lists a command": Install(EXTRA | manifest(commands="./extra"), True, BOTH + " p:go", "P-20 MID"),
    "entry lists a command": Install(EXTRA | entry(commands="./extra"), True, BOTH + " p:go p:lost"),
    "command inside a skill": Install({"p/skills/a/commands/c.md": skill_text("c")}, True, BOTH, "P-19 MID"),
    "skill without a folder": Install({"p/skills/c.md": skill_text("c")}, True, BOTH, "P-19 HIGH"),
}
# The validator lets the first kind of name pass.
for valid, names in {
    True: """claude-community claude-for-legal claude-for-financial-services claude-plugin-directory claude-tag-plugins
        financial-services-plugins first-party-plugins Healthcare""",
    False: "claude-plugins anthropic-marketplace-x my-official-claude skills-dir builtin synced",
}.items():
    INSTALLS |= {f"called {name}": Install(market(name=name), valid, NOT_ADDED, "P-01 HIGH") for name in names.split()}
