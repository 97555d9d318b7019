"""Plugins and their parts."""

from auditor.model.tables.declaration import Row, of_plugins, table


@table("plugins", of="repository", reader="plugins.plugins:read_plugins", coverage=of_plugins, always=True)
class Plugin(Row, kw_only=True):
    """One row per plugin, anchored at its manifest or else at the marketplace that lists it."""

    root: str
    """The plugin's folder, which an install copies whole."""
    name: str = ""
    """The name in its manifest or marketplace entry."""
    version: str = ""
    """The version that it declares there, or empty."""
    hosts: list[str] = []
    """The hosts whose manifest it has, or whose marketplace lists it."""

    @property
    def subject(self) -> str:
        return self.root
