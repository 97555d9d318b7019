"""What manifests and marketplaces say, each read by its own host's rules."""

from typing import Any, Literal

from auditor.model.tables.declaration import Listed, Row, table

Family = Literal["manifest", "hooks", "servers", "monitors", "frontmatter"]


FROM_MANIFESTS: dict[str, Any] = {
    "of": "repository",
    "reader": "plugins.manifests:read_manifests",
    "of_skills": "plugins.manifests:read_skill_frontmatter",
    "coverage": "plugin_files",
}


@table("manifest_values", subject="key", **FROM_MANIFESTS)
class ManifestValue(Listed, kw_only=True):
    """One row per manifest, marketplace, hooks or servers file, and per shaped value there or in frontmatter."""

    host: str
    """The host that reads the file."""
    family: Family
    """What the value is part of. Hooks and servers may be written inside a manifest or frontmatter."""
    key: str
    """The way to it, as in `plugins[rows].author`; empty for the file itself."""
    fits: bool = True
    """Whether it has the shape that the host asks for. For the file itself, also whether it is JSON."""
    found: str = ""
    """Where it does not fit: its type, its text in quotes, `absent`, `unknown`, `ignored`, or why it is unreadable."""
    wanted: str = ""
    """Where it does not fit: the shape, in words."""
    meant: str = ""
    """The value or key that was probably meant."""
    tolerated: bool = False
    """Whether the host loads everything even if it does not fit."""
    is_empty: bool = False
    """Where it does not fit: whether it holds nothing, as `[]` does."""
    measured: bool = True
    """Whether the host was asked what it takes. Otherwise the shape is only the one in its manual."""


@table("manifest_paths", **FROM_MANIFESTS)
class ManifestPath(Listed, kw_only=True):
    """One row per well-formed path that a manifest, or a marketplace's entry for a local plugin, gives."""

    host: str
    """The host that reads the file."""
    key: str
    """The key that it stands under, such as `agents` or `source`."""
    written: str
    """The path as the author wrote it."""
    exists: bool | None
    """Whether it is there, in that letter case."""
    is_file: bool = False
    """Whether it leads to a file rather than a folder."""
    inside: bool = True
    """Whether it stays in the plugin or, for a source, in the marketplace's folder."""
    ignored: bool = False
    """Whether git ignores it."""
    meant: str = ""
    """For a missing path, the one that was probably meant."""
    tolerated: bool = False
    """Whether the plugin works without it, as without a logo."""
    spare: bool = False
    """Whether it names the usual place of a part that the plugin does without, and the host does not mind."""

    @property
    def subject(self) -> str:
        return f"{self.key} {self.written}"


@table(
    "marketplace_entries",
    subject="name",
    of="repository",
    reader="plugins.entries:read_entries",
    coverage="plugin_files",
)
class MarketplaceEntry(Row, kw_only=True):
    """One row per named entry of a marketplace."""

    host: str
    """The host that reads the marketplace."""
    name: str
    """The entry's name."""
    version: str = ""
    """The entry's version, or empty."""
    version_line: int | None = None
    """The line of that version."""
    repeats: bool = False
    """Whether an earlier entry has the same name."""
    source: str = ""
    """The plugin's folder, from the root; empty if it lies elsewhere or is missing."""
    shares_source: bool = False
    """Whether another entry has the same folder."""
    manifest: str = ""
    """The manifest that the host reads in that folder, or empty."""
    manifest_name: str = ""
    """The name in that manifest."""
    manifest_version: str = ""
    """The version in that manifest."""
    version_is_ahead: bool = False
    """Whether the entry's version is a later one than the manifest's."""
    needs_manifest: bool = False
    """Whether the host refuses a plugin that has no manifest."""
    names_must_agree: bool = False
    """Whether the host refuses a plugin whose manifest gives another name."""
    strict: bool = True
    """False where the entry says that it is the plugin's whole definition."""
    lists: list[str] = []
    """Those of its keys that list parts of the plugin, such as `skills`."""
    absent_dependencies: list[str] = []
    """The plugins that it needs from this marketplace, and that the marketplace lacks."""
