"""What one of our own results looked at, and so which earlier results it replaces."""

from msgspec import Struct

from auditor.parse.names import within

# The two evaluator ids under which audits vote. Either kind can replace the other.
FULL_AUDIT, REVIEW = "auditor-audit", "auditor-review"
AUDITS = (FULL_AUDIT, REVIEW)
# Where a result keeps its coverage, inside `metadata`.
COVERAGE_KEY = "auditor_coverage"
ISOLATED = "--isolated"


class Coverage(Struct, kw_only=True, omit_defaults=True):
    # The repository or artifact, from the results folder.
    of: str = ""
    # Such as a rule, a gate or a stage.
    checks: list[str] = []
    # All that the repository asks for today, even if that is less than it once did.
    whole: bool = False
    # The file of `--config`, ISOLATED, or empty for the repository's own.
    configuration: str = ""
    narrowed_by: str = ""
    # When narrowed: the skills, and the other paths, that were looked at.
    skills: list[str] = []
    paths: list[str] = []
    # What could not be looked at, because it is not checked out.
    unchecked: list[str] = []

    def includes(self, earlier: "Coverage") -> bool:
        if self.of != earlier.of or not set(self.unchecked) <= set(earlier.unchecked):
            return False
        if self.whole and earlier.configuration in (self.configuration, ISOLATED):
            return True
        same_terms = self.configuration == earlier.configuration and set(earlier.checks) <= set(self.checks)
        return same_terms and (not self.narrowed_by or self._includes_places(earlier))

    def _includes_places(self, earlier: "Coverage") -> bool:
        if not earlier.narrowed_by or not set(earlier.skills) <= set(self.skills):
            return False
        # What `--skills` reads outside skills follows from the skills.
        return self.narrowed_by == earlier.narrowed_by == "--skills" or all(
            any(within(path, folder) for folder in self.paths) for path in earlier.paths
        )


def family(evaluator: str) -> tuple[str, ...]:
    """The evaluator ids whose results can replace this one's."""
    return AUDITS if evaluator in AUDITS else (evaluator,)
