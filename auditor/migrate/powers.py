"""The powers in a baseline or a findings.json of an earlier release."""

from auditor.migrate.versions import Document, objects_in


def migrate_powers(document: Document) -> None:
    """Release 0.3.0 listed one command, `apiKeyHelper`, as a permission."""
    for power in objects_in(document.get("powers")):
        if str(power.get("value")).startswith("apiKeyHelper: "):
            power["kind"] = "hook"
