"""The tables and fields that the manual describes, and so promises to keep.

They are evidence that a user's rule may want. The rest are steps on the way to a built-in rule's verdict, and may
change with any release; a stored rule that names one is migrated.
"""

PUBLISHED: dict[str, str] = {
    "agents_and_commands": "kind plugin name frontmatter described",
    "always_loaded": "chars loaded_as imported_by",
    "command_paths": "host kind in_plugin written base runs target exists installed",
    "data_files": "reached role format parses error",
    "entry_sizes": "chars lines",
    "files": "reached kind role lines encoding shebang shell executable size",
    "gates": "name run exit_code outcome",
    "hooks": "host event type filter",
    "imports": "reached module origin provider role guarded",
    "inline_commands": "reached role command",
    "keys": "key type chars",
    "lines": "reached role text in_code in_frontmatter in_entry",
    "links": "reached role written leads target exists installed in_entry",
    "loading": "cause key reason hosts harmed harms",
    "manifest_paths": "host key written exists is_file inside ignored",
    "manifest_values": "host family key fits found wanted",
    "marketplace_entries": "host name version source manifest manifest_name manifest_version",
    "modules": "reached role module package names standard guarded",
    "other_texts": "chars role",
    "plugins": "root name version hosts",
    "powers": "reached owner owner_kind kind value hosts approved unpinned",
    "prompts": "lines bytes aliases headings encoding",
    "references": "reached form written target leads target_exists target_skill in_entry role use installed meant"
    " position explained_by",
    "registrations": "skill entry kind registered",
    "routed_skills": "unrouted",
    "script_loads": "reached role written form target exists installed guarded",
    "scripts": "reached role parses",
    "skills": "skill entry_name frontmatter name name_line description description_chars description_line keys"
    " headings plugin encoding entry_bytes test_files script_files",
    "symlinks": "reached points_to leads",
    "values": "key value type",
    "variables": "reached role name set_by has_default",
}


def published_fields(table: str) -> list[str]:
    """Beside `path`, `line` and `folder`, which every row has."""
    return PUBLISHED.get(table, "").split()
