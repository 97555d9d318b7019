"""Gates are a repository's own commands, so they run only with `--gates` or after a yes at a terminal."""

import shlex
import sys
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from auditor.judge.rules import Rule
from auditor.model.config import Gate
from auditor.model.errors import NoConsentError
from auditor.model.facts import Facts
from auditor.model.request import Request
from auditor.model.tables.gates import WITHHELD, GateRun
from auditor.parse.text import counted


def with_consent(request: Request, gates: Sequence[Gate], rules: Iterable[Rule]) -> Request:
    """The request for the collector. If none of the `rules` judges gates, they are skipped without a question."""
    if request.consent or not (request.gates and gates):
        return request
    if not any(GateRun.table in rule.reads for rule in rules):
        return replace(request, gates=False)
    return replace(request, consent=user_agrees(gates))


def user_agrees(gates: Sequence[Gate]) -> bool:
    """Shows each command whole and asks. Input from a pipe or a file is no answer."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    commands = "".join(f"  {number}. {_as_typed(gate.run)}\n" for number, gate in enumerate(gates, 1))
    question = f"Run {counted(len(gates), 'command')} with your rights? [y/N] "
    print(f"The configuration has these gates:\n{commands}{question}", end="", file=sys.stderr, flush=True)
    return sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes")


def _as_typed(command: Sequence[str]) -> str:
    """One line of ASCII, so that no character can move the cursor, hide, or pass for another."""
    return shlex.join(command).encode("unicode_escape").decode()


def require_consent(facts: Facts | None) -> None:
    """For a command whose exit code does not come from the state of the rules."""
    for gate in facts.rows(GateRun) if facts else ():
        if gate.outcome == WITHHELD:
            raise NoConsentError(gate.gap()[1])
