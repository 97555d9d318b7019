"""The ways in which a command can end."""

from msgspec.structs import replace

from auditor.judge.hosts.profile import Form, load_hosts
from auditor.judge.installs.install import Install, Route
from auditor.model.tables.routes import InstallCommand

UNKNOWN_SOURCE = "its source cannot be told"
DOUBTFUL = "it has a placeholder, or may not be meant for the files as they are here"


def form_of(row: InstallCommand) -> Form:
    return load_hosts()[row.hosts[0]].install.commands[row.form]


def works(row: InstallCommand, gives: Install | None = None) -> Install:
    route = Route("command", row.path, row.line, row.command, source=row.target)
    return replace(gives, route=route, is_for_any_host=False) if gives else Install(route, row.hosts, into=row.into)


def unknown(row: InstallCommand, reason: str, gives: Install | None = None) -> Install:
    install = works(row, gives)
    install.route = install.route._replace(state="unknown", reason=reason)
    return install


def unknown_skills(row: InstallCommand, reason: str, gives: Install | None = None) -> Install:
    """For a command that installs skills, though which of them cannot be told."""
    install = unknown(row, reason, gives)
    install.is_presumed = True
    return install


def fails(
    row: InstallCommand, fault: str, reason: str, instead: str = "", gives: Install | None = None, cause: str = ""
) -> Install:
    """`cause` is the file that has the fault, if that is not the command's page. No doubtful command is blamed."""
    if not row.certain:
        return unknown(row, DOUBTFUL, gives)
    install = works(row, gives)
    install.route = install.route._replace(
        state="fails", reason=reason, cause=cause or row.path, fault="" if cause else fault, instead=instead
    )
    return install


def loads_nothing(
    row: InstallCommand, fault: str, reason: str, instead: str = "", gives: Install | None = None, cause: str = ""
) -> Install:
    install = fails(row, fault, reason, instead, gives, cause)
    if install.route.state == "fails":
        install.route = install.route._replace(state="works")
    return install


def respelt(row: InstallCommand, word: str, new: str) -> str:
    return replace(row, words=[new if each == word else each for each in row.words]).command


def with_moved_path(row: InstallCommand) -> str:
    word = next((each for each in row.words if each.rstrip("/").endswith(row.target)), "")
    return respelt(row, word, word.rstrip("/").removesuffix(row.target) + row.meant) if row.meant and word else ""
