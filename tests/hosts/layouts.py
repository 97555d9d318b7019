"""Users' machines. A path runs from the folder that holds `home` and the git repository `work`; $TOP is that folder.

Every description starts with `@` and its own place, so a listing says which copy was loaded.
"""

import json
from typing import NamedTuple

from repositories import Link

PROJECT = [".claude/skills", ".agents/skills", ".codex/skills", ".github/skills", ".gemini/skills", ".opencode/skill"]
USER = [
    ".claude/skills",
    ".agents/skills",
    ".codex/skills",
    ".copilot/skills",
    ".gemini/skills",
    ".config/opencode/skills",
]
GEMINI = {"security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}}}


class Layout(NamedTuple):
    files: dict[str, object]
    hosts: str = "claude codex copilot gemini opencode"
    start: str = "work"
    variables: dict[str, str] = {}  # noqa: RUF012
    small_window: bool = False
    # Plugins that the host installs by its own command. What it then writes is not recorded.
    installs: tuple[str, ...] = ()


def skill(folder, name=None, extra="", chars=0):
    name, description = name or folder.rpartition("/")[2], f"@{folder} ".ljust(chars, "x").strip()
    return {f"{folder}/SKILL.md": f'---\nname: {name}\ndescription: "{description}"\n{extra}---\nWork.\n'}


def skills(*folders, **options):
    return {path: text for folder in folders for path, text in skill(folder, **options).items()}


def command(path):
    return {f"{path}.md": f'---\ndescription: "@{path}"\n---\nWork.\n'}


def everywhere(top, folders, name=None):
    """One skill in each folder: of the one name, or each of its own."""
    own = [f"at/{top}/{folder}".replace("/", "-").replace(".", "") for folder in folders]
    return skills(*(f"{top}/{folder}/{name or each}" for folder, each in zip(folders, own, strict=True)))


def plugin(folder, name, **manifest):
    about = {"name": name, "version": "1.0.0"}
    return {
        f"{folder}/.claude-plugin/plugin.json": about | manifest,
        f"{folder}/gemini-extension.json": about,
        **skills(f"{folder}/skills/in-{name}", f"{folder}/skills/group/deep-{name}"),
        **command(f"{folder}/commands/do-{name}"),
    }


def shop(*entries):
    plugins = [{"source": f"./{entry['name']}", **entry} for entry in entries]
    return {"shop/.claude-plugin/marketplace.json": {"name": "shop", "owner": {"name": "us"}, "plugins": plugins}}


def crowd(count):
    folders = [f"work/{own}/m{n:03}" for own in PROJECT[:2] for n in range(count)]
    return skills(*folders, *(f"home/{own}/a{n:03}" for own in USER[:2] for n in range(count)), chars=300)


_LOCAL = {"source": {"source": "directory", "path": "$TOP/shop"}}
_REMOTE = {
    "source": {"source": "github", "repo": "us/shop"},
    "installLocation": "$TOP/shop",
    "lastUpdated": "2026-01-01T00:00:00.000Z",
}
_BOTH = shop({"name": "on"}, {"name": "off"}) | plugin("shop/on", "on") | plugin("shop/off", "off")
_ENABLED = {"enabledPlugins": {"on@shop": True, "off@shop": True}, "extraKnownMarketplaces": {"shop": _LOCAL}}
_CACHE = "home/.codex/plugins/cache/shop"
_WALK = {path: text for top in (".", "work", "work/a", "work/a/b") for path, text in everywhere(top, PROJECT).items()}
_MOVED = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"]
_OPENCODE = everywhere("home", USER) | everywhere("work", PROJECT)


def _permits(**states):
    return {"permission": {"skill": states}}


LAYOUTS = {
    "folders": Layout(
        everywhere("home", USER)
        | everywhere("work", PROJECT)
        | command("work/.claude/commands/top")
        | command("work/.claude/commands/group/deep")
        | command("home/.claude/commands/mine")
    ),
    "walking up": Layout(_WALK, start="work/a"),
    "no git": Layout(everywhere("home", PROJECT) | everywhere("home/a", PROJECT), start="home/a"),
    "variables": Layout(
        everywhere("home", USER)
        | everywhere("moved", ["skills", ".agents/skills", "opencode/skills"])
        | {"moved/.gemini/settings.json": GEMINI},
        variables=dict.fromkeys(_MOVED, "$TOP/moved"),
    ),
    "settings files of opencode": Layout(
        skills(*(f"home/.opencode/skills/{name}" for name in "abcdef"))
        | {
            "home/.config/opencode/config.json": _permits(a="deny", f="deny"),
            "named.json": _permits(a="allow", c="deny", d="deny"),
            "work/opencode.json": _permits(b="allow", d="allow"),
            "home/.opencode/opencode.json": _permits(b="deny"),
            "more/opencode.json": _permits(e="deny"),
        },
        hosts="opencode",
        variables={"OPENCODE_CONFIG": "$TOP/named.json", "OPENCODE_CONFIG_DIR": "$TOP/more"},
    ),
    "without Claude Code's folders": Layout(
        _OPENCODE,
        hosts="opencode",
        variables={"OPENCODE_DISABLE_CLAUDE_CODE": "yes", "OPENCODE_DISABLE_EXTERNAL_SKILLS": "false"},
    ),
    "without other hosts' folders": Layout(
        _OPENCODE, hosts="opencode", variables={"OPENCODE_DISABLE_EXTERNAL_SKILLS": "1"}
    ),
    "without the project's configuration": Layout(
        _OPENCODE | {"work/opencode.json": _permits(**{"*": "deny"})},
        hosts="opencode",
        variables={"OPENCODE_DISABLE_PROJECT_CONFIG": "true", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS": "false"},
    ),
    "trusted folders in another file": Layout(
        everywhere("work", PROJECT)
        | {
            "home/.gemini/settings.json": {"security": {"auth": GEMINI["security"]["auth"]}},
            "trusted.json": {"$TOP/work": "TRUST_FOLDER"},
        },
        hosts="gemini",
        variables={"GEMINI_CLI_TRUSTED_FOLDERS_PATH": "$TOP/trusted.json"},
    ),
    "plugins in another folder": Layout(
        plugin("moved/cache/shop/on/1.0.0", "on")
        | command("moved/cache/shop/on/1.0.0/commands/in-on")
        | shop({"name": "on"})
        | plugin("home/.claude/skills/kit", "kit")
        | {
            "home/.claude/skills/loose.md": skill("loose")["loose/SKILL.md"],
            "home/.claude/settings.json": {"enabledPlugins": {"on@shop": True, "kit@skills-dir": False}},
            "moved/known_marketplaces.json": {"shop": _REMOTE},
            "moved/installed_plugins.json": {
                "version": 2,
                "plugins": {"on@shop": [{"scope": "user", "installPath": "$TOP/moved/cache/shop/on/1.0.0"}]},
            },
        },
        hosts="claude",
        variables={"CLAUDE_CODE_PLUGIN_CACHE_DIR": "$TOP/moved"},
    ),
    "commands that a manifest names": Layout(
        plugin("home/.claude/skills/kit", "kit", commands={"in-kit": {"source": "./pages/other.md"}})
        | command("home/.claude/skills/kit/pages/other"),
        hosts="claude",
    ),
    "one name": Layout(
        everywhere("home", USER, "rows")
        | everywhere("work", PROJECT, "rows")
        | skills("work/.claude/skills/claude-api", "work/.agents/skills/skill-creator", "work/.claude/skills/loop")
        | skills("home/.claude/skills/shy", "work/.github/skills/shy", extra="disable-model-invocation: true\n")
        | skills("work/.claude/skills/shy")
        | command("home/.claude/commands/loop"),
        hosts="claude codex copilot gemini",
    ),
    "links": Layout(
        skills("far/folder", "far/file", "work/.claude/skills/.dot", "work/.agents/skills/group/deep")
        | {f"{top}/skills/folder": Link("$TOP/far/folder") for top in ("work/.claude", "work/.agents", "home/.agents")}
        | {f"work/.{own}/skills/file/SKILL.md": Link("$TOP/far/file/SKILL.md") for own in ("claude", "agents")}
        | {"work/.agents/skills/gone": Link("nowhere"), "work/.claude/skills/loop": Link("loop")}
    ),
    "settings": Layout(
        skills(*(f"work/{own}/{name}" for own in PROJECT[:2] for name in ("off", "on-again")))
        | skills("work/.claude/skills/kept")
        | {
            "home/.claude/settings.json": {"skillOverrides": {"off": "off", "on-again": "off", "kept": "name-only"}},
            "work/.claude/settings.local.json": {"skillOverrides": {"on-again": "on", "dataviz": "off"}},
            "home/.codex/config.toml": "[[skills.config]]\nenabled = false\n"
            'path = "$TOP/work/.agents/skills/off/SKILL.md"',
            "home/.copilot/settings.json": {"disabledSkills": ["off"]},
            "work/.gemini/settings.json": {"skills": {"disabled": ["OFF"]}},
            "home/.config/opencode/opencode.jsonc": '// mine\n{"permission": {"skill": {"o*": "deny",}}}',
        }
    ),
    "plugins by their records": Layout(
        _BOTH
        | plugin(f"{_CACHE}/on/1.9.0", "on")
        | plugin(f"{_CACHE}/on/1.10.0", "on", skills="./more")
        | skill(f"{_CACHE}/on/1.10.0/more/latest")
        | plugin(f"{_CACHE}/off/1.0.0", "off")
        | plugin("home/.gemini/extensions/on", "on")
        | plugin("home/.gemini/extensions/off", "off")
        | plugin("home/.claude/skills/kit", "kit")
        | plugin("work/.claude/skills/untrusted", "untrusted")
        | {
            "home/.claude/settings.json": _ENABLED,
            "home/.claude/plugins/known_marketplaces.json": {
                "shop": _LOCAL | {"installLocation": "$TOP/shop", "lastUpdated": "2026-01-01T00:00:00.000Z"}
            },
            "work/.claude/settings.json": {"enabledPlugins": {"off@shop": False}},
            "home/.copilot/settings.json": _ENABLED,
            "home/.copilot/config.json": "// Managed.\n" + json.dumps({"trustedFolders": ["$TOP/work"]}),
            "work/.github/copilot/settings.json": {"enabledPlugins": {"off@shop": False}},
            "home/.codex/config.toml": '[marketplaces.shop]\nsource_type = "local"\nsource = "$TOP/shop"\n'
            '[plugins]\n"on@shop".enabled = true\n"off@shop".enabled = false\n',
            "work/.codex/config.toml": '[plugins."on@shop"]\nenabled = false\n',
            "home/.gemini/extensions/extension-enablement.json": {"off": {"overrides": ["!$TOP/*"]}},
        },
        hosts="claude codex copilot gemini",
    ),
    "a plugin from a remote marketplace": Layout(
        shop({"name": "on", "source": "./", "strict": False, "skills": ["./skills/picked"]})
        | skills("shop/skills/picked", "copy/skills/picked", "copy/skills/left")
        | {
            "home/.claude/settings.json": {"enabledPlugins": {"on@shop": True}},
            "home/.claude/plugins/known_marketplaces.json": {"shop": _REMOTE},
            "home/.claude/plugins/installed_plugins.json": {
                "version": 2,
                "plugins": {"on@shop": [{"scope": "user", "installPath": "$TOP/copy", "version": "1.0.0"}]},
            },
        },
        hosts="claude",
    ),
    "plugins as installed": Layout(
        _BOTH
        | plugin("shop/on", "on", skills=["./more"])
        | skill("shop/on/more/extra")
        | everywhere("home", USER, "in-off"),
        hosts="claude codex copilot gemini",
        installs=("on", "off"),
    ),
    "a plugin that is one skill": Layout(
        shop({"name": "one"}) | {"shop/one/.claude-plugin/plugin.json": {"name": "one"}} | skill("shop/one", "named"),
        hosts="claude codex copilot",
        installs=("one",),
    ),
    "budget": Layout(crowd(45) | skill("work/.claude/skills/tiny"), hosts="claude copilot"),
    "budget of a small window": Layout(crowd(230), hosts="codex", small_window=True),
    "budget of a small window, and use": Layout(
        crowd(30) | {"home/.claude.json": {"skillUsage": {"m020": {"usageCount": 3, "lastUsedAt": 1790000000000}}}},
        hosts="claude",
        small_window=True,
    ),
    "budget by a setting": Layout(
        crowd(30) | {"home/.claude/settings.json": {"skillListingBudgetFraction": 0.005, "disableBundledSkills": True}},
        hosts="claude",
    ),
    "budget with characters that are escaped": Layout(
        {path: text.replace("xx", "'&") for path, text in crowd(15).items()}, hosts="copilot"
    ),
    "budget by a variable": Layout(
        crowd(15),
        hosts="claude copilot",
        variables={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9000", "SKILL_CHAR_BUDGET": "3000"},
    ),
}
