"""Which of a host's settings are about a skill."""

import os
from fnmatch import fnmatchcase

from auditor.model.installed import InstalledSkill, Setting
from auditor.model.machine import Switch


def applies_to(switch: Switch, row: InstalledSkill) -> bool:
    return row.name not in switch.spares and row.scope in (switch.scopes or [row.scope])


def deciding_setting(switch: Switch, settings: list[Setting], row: InstalledSkill) -> Setting | None:
    own = (each for each in reversed(settings) if _is_about(row, switch, each.subject))
    return next(own, None) if applies_to(switch, row) else None


def _is_about(row: InstalledSkill, switch: Switch, subject: str) -> bool:
    if subject in ("", row.name) or subject.replace("/", os.sep) in (row.path, row.real_path):
        return True
    if switch.matches == "pattern":
        return fnmatchcase(row.name, subject)
    return switch.matches == "any case" and row.name.lower() == subject.lower()
