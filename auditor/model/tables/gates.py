"""The repository's own gates."""

from auditor.model.tables.declaration import Row, table

# The outcome of a gate that the user did not allow.
WITHHELD = "was not run without your consent"


@table("gates", subject="name", coverage="gates")
class GateRun(Row, kw_only=True):
    """One row per gate, unless gates were skipped, anchored at the configuration file."""

    name: str
    """The gate's name."""
    run: list[str]
    """Its command."""
    exit_code: int | None
    """Its exit code; 128 plus the signal if one ended it. Unknown if it timed out, did not start or was not allowed."""
    outcome: str
    """That, in words."""
    tail: str = ""
    """The end of its output, unless it passed."""

    def gap(self) -> tuple[str, str]:
        advice = "; give --gates to run the repository's commands, or --no-gates" if self.outcome == WITHHELD else ""
        return self.name, f"gate {self.name} {self.outcome}{advice}"
