"""What a skill, a plugin or a project can make a host do, and what it can tell an agent unseen."""

from typing import Literal

from auditor.model.powers import Holder, PowerKind
from auditor.model.tables.declaration import table
from auditor.model.tables.files import InFile, Reachable


@table("powers", of="repository", reader="powers.owners:read_powers", coverage="everything")
class Power(Reachable, kw_only=True):
    """One row per thing that a skill, a plugin or a project's settings can make a host do."""

    owner: str
    """The folder of the skill, plugin or project."""
    owner_kind: Holder
    """Which of those it is."""
    kind: PowerKind
    """The sort of power. Only an `address` can be one that is not `reached`."""
    value: str
    """The tool, command, setting, file, host name or variable. What may be a secret is replaced by `…`."""
    hosts: list[str]
    """The hosts that read it."""
    approved: bool = False
    """For a tool, whether it needs no asking. For a load command, whether its page's own tools approve all of it."""
    unpinned: bool = False
    """Whether its command fetches a package or an image without naming one version."""
    digest: str = ""
    """A hash of the bundled programs that its command names."""
    declaration: str = ""
    """A hash of all that declares it, the parts that `value` leaves out included."""
    content: str = ""
    """For a script or binary outside `bin`: a hash of it, by which it is known after a rename."""

    @property
    def subject(self) -> str:
        return f"{self.kind} {self.value}"


@table("hidden_text", subject="spelt", also=["plugin", "prompt"], reader="documents.hidden_text:read_hidden_text")
class HiddenText(InFile, kw_only=True):
    """One row per line of a skill's pages, scripts and plain text, and way in which it hides something."""

    kind: Literal["tags", "override", "invisible"]
    """Unicode tag characters outside a flag, a direction override, or eight or more invisible characters in a row."""
    count: int
    """How many such characters the line has."""
    spelt: str
    """What the tags say; otherwise the code points that occur."""
