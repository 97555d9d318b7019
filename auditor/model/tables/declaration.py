"""What every row has, and how a table is declared: its fields, what it covers, and when it is gathered."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar

from msgspec import Meta, Struct

if TYPE_CHECKING:
    from auditor.model.facts import Facts


class Row(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    table: ClassVar[str]

    path: str
    """The file that the row is about, from the root. A finding is anchored here."""
    line: Annotated[int, Meta(ge=1)] | None = None
    """The line, where the row has one."""
    folder: str | None = None
    """The folder of the skill that the row belongs to; `.` for a skill at the root."""

    @property
    def subject(self) -> str:
        """What tells this row from the others of its file."""
        return ""

    def edition(self) -> int:
        """The edition in which its table first held such a row."""
        return 1

    def gap(self) -> tuple[str, str] | None:
        """What could not be told and why, for a row whose unknown values are not its file's doing."""
        return None


class Coverage(NamedTuple):
    # Why there is nothing to look at, with a place for the rule's id.
    lacking: str = ""
    # The only paths or subjects that the table covers, if it is bounded.
    only: list[str] | None = None


class Never(NamedTuple):
    """Rows that a table cannot hold, so that a rule which waits for one can be told so."""

    when: str
    reason: str


def of_skills(facts: "Facts") -> Coverage:
    return Coverage("" if facts.skills or facts.tables.get("symlinks") else "no skill was audited")


def of_plugins(facts: "Facts") -> Coverage:
    return Coverage("" if facts.tables.get("plugins") else "no plugin was audited")


def of_everything(facts: "Facts") -> Coverage:
    return Coverage()


class Table(NamedTuple):
    row: type[Row]
    coverage: Callable[["Facts"], Coverage] = of_skills
    # What fills it, as `module:function` under auditor.collect or, if it `joins`, under auditor.judge. It is loaded
    # only when the table is wanted.
    reader: str = ""
    # What the collector runs the reader on: each skill, plugin or prompt, or the repository once.
    of: Literal["skill", "plugin", "prompt", "repository"] = "skill"
    # The edition of the built-in rules that brought it.
    edition: int = 2
    # Gathered even when no selected rule reads it.
    always: bool = False
    # Fields that are filled in only when a selected rule reads them.
    on_demand: tuple[str, ...] = ()
    # For a table that the judge builds and facts.json does not hold: the tables and `table.field`s that it needs.
    joins: tuple[str, ...] = ()
    # The last field of the first release. A user's param may have the name of any later one.
    reserved_through: str = ""
    never: Never | None = None


TABLES: dict[str, Table] = {}

R = TypeVar("R", bound=Row)


def table(name: str, **declared: Any) -> Callable[[type[R]], type[R]]:
    """Declares a row class as a table. The keywords are the fields of `Table`."""

    def declare(row: type[R]) -> type[R]:
        row.table = name
        released: dict[str, Any] = {"edition": 1, "always": True} if "reserved_through" in declared else {}
        TABLES[name] = Table(row, **released | declared)
        return row

    return declare
