"""What a collector is asked to do."""

from msgspec import Struct


class Request(Struct, kw_only=True, frozen=True):
    root: str
    skills: list[str] | None = None
    since: str | None = None
    gates: bool = True
    config: str | None = None
    isolated: bool = False
    jobs: int | None = None
    progress: bool = False
    # Set when `root` is an exported git revision: the work tree whose configuration applies to it.
    exported_from: str | None = None
    # Files of that revision whose content the clone lacks.
    absent: list[str] = []
