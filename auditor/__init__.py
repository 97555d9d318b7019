"""A read-only, deterministic judge of Agent Skills repositories."""

from auditor.version import __version__

TYPE_CHECKING = False  # importing `typing` takes milliseconds in which Ctrl-C would print a traceback
if TYPE_CHECKING:
    from auditor.api import Audit, Finding, InputError, RuleState, audit, check

__all__ = ["Audit", "Finding", "InputError", "RuleState", "__version__", "audit", "check"]


def __getattr__(name: str) -> object:
    # Imported late, so that the collector's process never loads the judge.
    if name in __all__:
        from auditor import api

        return getattr(api, name)
    raise AttributeError(f"module 'auditor' has no attribute {name!r}")
