"""The repository's own gates."""

from auditor.model.tables.declaration import Row, table


@table("gates", subject="name", coverage="gates")
class GateRun(Row, kw_only=True):
    """One row per gate that was run, anchored at the configuration file."""

    name: str
    """The gate's name."""
    run: list[str]
    """Its command."""
    exit_code: int | None
    """Its exit code; 128 plus the signal if one ended it. Unknown if it timed out or did not start."""
    outcome: str
    """That, in words."""
    tail: str = ""
    """The end of its output, unless it passed."""

    def gap(self) -> tuple[str, str]:
        return self.name, f"gate {self.name} {self.outcome}"
