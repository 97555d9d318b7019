"""The tables of routes, from what facts before version 4 knew: plugins, their skills, and the hosts of READMEs."""

from auditor.migrate.versions import Document, objects_in

# What the installer's command stood for.
_EVERY_HOST = ["claude", "codex", "copilot", "gemini", "opencode", "skills"]


def routes_of(stored: Document) -> dict[str, list[Document]]:
    listed: dict[str, set[str]] = {}
    for skill in objects_in(stored.get("skills")):
        if skill.get("listed_under"):
            listed.setdefault(skill.get("plugin", ""), set()).add(skill["listed_under"])
    plugins = [
        {"path": each.get("path"), "root": root, "host": host, "key": f"{host} {root}"}
        | {"name": each.get("name", ""), "prefix": each.get("name", ""), "skills": sorted(listed.get(root, ()))}
        for each in objects_in(stored.get("plugins"))
        for root in [str(each.get("root"))]
        for host in each.get("hosts", ())
    ]
    commands = [
        {"path": each.get("path"), "line": each.get("line"), "words": str(each.get("words")).split()}
        | {"hosts": _EVERY_HOST if each.get("host") == "skills" else [each.get("host")]}
        for each in objects_in(stored.get("install_hints"))
    ]
    return {"plugin_routes": plugins} | ({"install_commands": commands} if commands else {})
