"""The tables and fields that have been renamed or removed. One line here migrates stored facts and users' rules.

A field is written `table.field`, with the table that declares it: `references.x` covers `plugin_references` too,
and `skills.x` covers `loading`.
"""

from collections.abc import Mapping

from auditor.model.tables import TABLES

RENAMED_TABLES: dict[str, str] = {
    "read_prompts": "prompt_files",
}

# A user's check on such a table is reported as one that can never fire.
REMOVED_TABLES: set[str] = {"install_hints"}

RENAMED_FIELDS: dict[str, str] = {}

# Each with the expression that takes its place in a user's rule: another way to say it, or else a constant.
REMOVED_FIELDS: dict[str, str] = {
    "command_paths.edition": "2",
    "manifest_paths.edition": "2",
    "manifest_values.edition": "2",
    "plugin_offers.edition": "2",
    "skills.group_offered": "offered_apart and not unrouted",
    "skills.listed_by": "given_by",
    "skills.listed_under": "searched_from",
    "skills.spare": "unrouted",
    "started_files.edition": "2",
}

# Where the expressions above need more than a table has: the table with the same rows and the further fields.
WIDER_TABLES: dict[str, str] = {"skills": "routed_skills"}


def fields_of(table: str, changes: Mapping[str, str]) -> dict[str, str]:
    """Those of the changes that apply to a table of today, by the field's old name."""
    declaring = {getattr(row, "table", "") for row in TABLES[table].row.__mro__} if table in TABLES else set()
    return {name.partition(".")[2]: new for name, new in changes.items() if name.partition(".")[0] in declaring}
