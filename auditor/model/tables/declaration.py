"""What every row has, and how a table is declared: its fields, what it covers, and when it is gathered."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar

from msgspec import Meta, Struct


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

    @property
    def places(self) -> Sequence[str]:
        """The files and folders in which a finding about this row says what is wrong."""
        return [self.path]

    def may_repeat_finding_in(self, table: str) -> bool:
        """Whether a finding in the same file, about a row of that other table, may be about the same fault."""
        return True

    def gap(self) -> tuple[str, str] | None:
        """What could not be told and why, for a row whose unknown values are not its file's doing."""
        return None


class Listed(Row, kw_only=True):
    in_listings: bool = False
    """Whether `listings` has a row for the same fault."""

    def may_repeat_finding_in(self, table: str) -> bool:
        return self.in_listings or table != "listings"


class Coverage(NamedTuple):
    # Why there is nothing to look at, with a place for the rule's id.
    lacking: str = ""
    # The only paths or subjects that the table covers, if it is bounded.
    only: list[str] | None = None


class Never(NamedTuple):
    """Rows that a table cannot hold, so that a rule which waits for one can be told so."""

    when: str
    reason: str


class Table(NamedTuple):
    row: type[Row]
    # What it has to look at: a function `of_NAME` of auditor.judge.coverage.
    coverage: str = "skills"
    # What fills it, as `module:function` under auditor.collect or, if it `joins`, under auditor.judge. It is loaded
    # only when the table is wanted.
    reader: str = ""
    # What the collector runs the reader on: each skill, plugin or prompt, or the repository once.
    of: Literal["skill", "plugin", "prompt", "repository"] = "skill"
    # For a table of the repository: a second reader, which is run on each skill.
    of_skills: str = ""
    # Gathered even when no selected rule reads it, since every report draws on it.
    always: bool = False
    # Fields that are filled in only when a selected rule reads them.
    on_demand: tuple[str, ...] = ()
    # For a table that the judge builds and facts.json does not hold: the tables and `table.field`s that it needs.
    joins: tuple[str, ...] = ()
    never: Never | None = None


TABLES: dict[str, Table] = {}

R = TypeVar("R", bound=Row)


# For a kind of owner and a table of skills, the table that holds the same rows for that owner.
VIEWS: dict[tuple[str, str], str] = {}


def table(name: str, subject: str = "", also: Sequence[Any] = (), **declared: Any) -> Callable[[type[R]], type[R]]:
    """Declares a row class as a table. `subject` names the field that is its subject; the rest is as in `Table`.

    For each other kind of owner in `also`, the same reader fills a view of its own, such as `plugin_fences`.
    """

    def declare(row: type[R]) -> type[R]:
        row.table = name
        if subject:
            row.subject = property(attrgetter(subject))  # type: ignore[assignment]
        TABLES[name] = Table(row, **declared)
        for owner in also:
            shared = {key: declared[key] for key in ("reader", "on_demand") if key in declared}
            VIEWS[owner, name] = f"{owner}_{name}"
            TABLES[VIEWS[owner, name]] = Table(row, f"{owner}s", of=owner, **shared)
        return row

    return declare
