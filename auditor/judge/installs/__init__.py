"""What users get: the routes that a repository offers, and what each leaves with its hosts."""

from auditor.judge.installs.install import Install, Part, Route
from auditor.judge.installs.installs import Installs, installs_of

__all__ = ["Install", "Installs", "Part", "Route", "installs_of"]
