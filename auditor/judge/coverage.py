"""What a table covers, and why it may have nothing to look at. A table names one of these functions."""

from auditor.model.facts import Facts
from auditor.model.tables import Coverage
from auditor.model.tables.gates import GateRun


def _needing(facts: Facts, lacking: str, *tables: str) -> Coverage:
    return Coverage("" if any(map(facts.tables.get, tables)) else lacking)


def of_everything(facts: Facts) -> Coverage:
    return Coverage()


def of_skills(facts: Facts) -> Coverage:
    return _needing(facts, "no skill was audited", "skills", "symlinks")


def of_plugins(facts: Facts) -> Coverage:
    """In a review, what a project's own hooks load is among the plugins' rows."""
    return _needing(facts, "no plugin was audited", "plugins", "plugin_script_loads")


def of_plugin_files(facts: Facts) -> Coverage:
    """A project's own hooks and agents count, and so does a marketplace of plugins that lie elsewhere."""
    tables = ("plugins", "manifest_values", "marketplace_entries", "agents_and_commands", "plugin_places")
    return _needing(facts, "no plugin was audited", *tables)


def of_prompts(facts: Facts) -> Coverage:
    return _needing(facts, "no root prompt", "prompts")


def of_prompt_files(facts: Facts) -> Coverage:
    return _needing(facts, "no root prompt", "prompts", "prompt_files")


def of_always_loaded(facts: Facts) -> Coverage:
    if facts.narrowed_by in ("--skills", "paths"):
        return Coverage("only a part of the repository was audited")
    return _needing(facts, "nothing is always loaded", "always_loaded")


def of_gates(facts: Facts) -> Coverage:
    names = [gate.name for gate in facts.rows(GateRun)]
    reason = "no gates configured" if GateRun.table in facts.tables else "gate facts not collected"
    return Coverage("" if names else reason + " — {id} not executed", names)


def of_surfaces(facts: Facts) -> Coverage:
    paths = [surface.path for surface in facts.surfaces]
    return Coverage(of_skills(facts).lacking if paths else "no registration surface is configured or detected", paths)


def of_lists(facts: Facts) -> Coverage:
    return Coverage("" if facts.surfaces or facts.manifests else "no manifest or surface")
