"""The `installed_paths` rows: looks for each path of a skill where its installs put things."""

import re

from msgspec.structs import asdict

from auditor.judge import coverage
from auditor.judge.context import Context
from auditor.judge.installs.delivery import Delivery
from auditor.judge.installs.install import Install, Route
from auditor.model.tables import Coverage
from auditor.model.tables.documents import InstalledPath, Reference
from auditor.parse.names import basename, join, parent, relative, resolve
from auditor.parse.text import shorten

_HOME = re.compile(r"^\$\{?HOME\}?/")
_PROJECT = re.compile(r"^(?:\.|\$\{?CLAUDE_PROJECT_DIR\}?)/")
# A command says best what a user did.
_KINDS = ("command", "entry", "manifest", "folder", "by_hand")


def join_installed_paths(context: Context) -> tuple[list[InstalledPath], Coverage]:
    delivery, rows = Delivery(context), []
    for row in context.facts.rows(Reference):
        if row.target_exists and row.folder and (row.leads != "own" or row.base in ("root", "home")):
            giving = _installs_of(row.folder, delivery, one_by_one=context.config.install == "skill")
            keeping = [each for each in giving if _is_found(row, each)]
            # Nothing can be said against an install whose files are not known.
            if breaking := [each for each in giving if each not in keeping and each.copy_of(row.path)]:
                rows.append(
                    InstalledPath(
                        **asdict(row),
                        broken_by=_in_words(breaking[0]),
                        offered=_is_offered(row, breaking[0]),
                        kept_by=_in_words(keeping[0]) if keeping else "",
                        only_as_a_plugin=all(each.plugin for each in giving if _is_offered(row, each)),
                        may_be_kept=any(_may_be_found(row, each) for each in giving),
                    )
                )
    return rows, coverage.of_skills(context.facts)


def _installs_of(folder: str, delivery: Delivery, *, one_by_one: bool) -> list[Install]:
    """A skill that nothing delivers can only be copied by hand."""
    giving = [each for each in delivery.installs_with(folder) if each.delivers]
    if one_by_one or not giving:
        giving.append(Install(Route("by_hand", "."), [], copies={folder: basename(folder)}))
    return sorted(giving, key=lambda each: (each.is_presumed, each.is_a_pick, _KINDS.index(each.route.kind)))


def _in_words(install: Install) -> str:
    route = install.route
    if route.kind == "by_hand" or install.is_presumed:
        return f"a copy into {install.into[0]}" if len(install.into) == 1 else "a copy of its folder"
    return f"`{shorten(route.command, 80)}`" if route.kind == "command" else route.command


def _is_offered(row: Reference, install: Install) -> bool:
    """Whoever picks one skill can pick the other as well."""
    is_assumed = install.route.kind in ("by_hand", "folder") or install.is_presumed
    is_left_out = install.is_a_pick and row.leads == "other_skill" and row.base in ("relative", "skill")
    return not (is_assumed or is_left_out)


def _is_found(row: Reference, install: Install) -> bool:
    if row.base in ("root", "home"):
        return _is_found_by_full_path(row, install)
    if row.base == "plugin":
        return bool(install.plugin) and install.copy_of(row.target) is not None
    if install.in_place:
        return True
    page, target = _once_installed(row.path, install), _once_installed(row.target, install)
    # Skills that are copied by hand need not be copied together.
    is_together = install.route.kind != "by_hand" or install.copy_of(row.path) == install.copy_of(row.target)
    return (
        bool(page and target)
        and is_together
        and relative(target, parent(page)) == relative(row.target, parent(row.path))
    )


def _is_found_by_full_path(row: Reference, install: Install) -> bool:
    """Commands run in the user's project, which is the checkout only for a host's own folder in it."""
    if install.route.kind == "folder" and row.base == "root":
        return True
    places = _places(row, install)
    return bool(places) and all(place == _as_a_place(row.written) for place in places)


def _may_be_found(row: Reference, install: Install) -> bool:
    """A script may put skills into any of the folders that it names, or anywhere if it names none."""
    if not install.is_presumed or row.base not in ("root", "home"):
        return False
    return _as_a_place(row.written) in _places(row, install) or (row.base == "home" and not install.into)


def _places(row: Reference, install: Install) -> list[str]:
    """A path may name a mirror of the skill's own file, which `near_path` then gives."""
    own = resolve(row.folder or ".", row.near_path) if row.leads == "own" else row.target
    return install.places_of(own)


def _as_a_place(written: str) -> str:
    return _PROJECT.sub("", _HOME.sub("~/", written)).rstrip("/")


def _once_installed(path: str, install: Install) -> str:
    """Where it lies among the install's copies. Empty if it is not copied."""
    source = install.copy_of(path)
    return resolve(".", join(install.copies[source], relative(path, source))) if source else ""
