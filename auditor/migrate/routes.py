"""The tables of routes, from what facts before version 4 knew: plugins, their skills, and the hosts of READMEs."""

from collections import defaultdict

from auditor.migrate.versions import Document, objects_in

# What the installer's command stood for.
_EVERY_HOST = ["claude", "codex", "copilot", "gemini", "opencode", "skills"]


def routes_of(stored: Document) -> dict[str, list[Document]]:
    # By the plugin's folder, and then by name where a marketplace makes several plugins of one folder.
    listed: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for skill in (skill for skill in objects_in(stored.get("skills")) if skill.get("listed_under")):
        for name in skill.get("listed_by") or [""]:
            listed[skill.get("plugin", "")][name].add(skill["listed_under"])
    plugins = [
        {"path": each.get("path"), "root": root, "host": host, "key": f"{host} {root} {part}"}
        | {"name": name, "prefix": name, "skills": sorted(folders)}
        for each in objects_in(stored.get("plugins"))
        for root in [str(each.get("root"))]
        for part, folders in (listed[root] or {"": set()}).items()
        for name in [part or each.get("name", "")]
        for host in each.get("hosts", ())
    ]
    commands = [
        {"path": each.get("path"), "line": each.get("line"), "words": str(each.get("words")).split()}
        | {"hosts": _EVERY_HOST if each.get("host") == "skills" else [each.get("host")]}
        for each in objects_in(stored.get("install_hints"))
    ]
    return {"plugin_routes": plugins} | ({"install_commands": commands} if commands else {})
