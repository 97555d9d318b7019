"""Opens the configuration of any release. There has been one version, which has only gained keys."""

from auditor.migrate.versions import Document, check_version
from auditor.model.config import CONFIG_VERSION


def migrate_configuration(table: Document, name: str) -> Document:
    check_version(table, CONFIG_VERSION, name)
    return table
