"""The rulebook that a repository had at an earlier commit, so that a change cannot pass by editing its own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from auditor.judge.rules import load_rules
from auditor.migrate.baseline import Stored
from auditor.model.errors import InputError, UnreadableError
from auditor.model.findings import Audit, Finding
from auditor.model.request import Request
from auditor.model.review import RuleEdit
from auditor.parse.configuration import load_settings
from auditor.parse.names import join, to_disk
from auditor.parse.patterns import Patterns
from auditor.pipeline.rulebook import Rulebook
from auditor.system.revision import Revision
from auditor.system.tree import Kind, Tree
from auditor.track.diff import Diff
from auditor.track.rule_edits import edits_between, new_dismissals

_CONFIGURATIONS = ("auditor.toml", "pyproject.toml")
COUNTS_BY_THE_BASE = (
    "A change cannot excuse its own error by editing the configuration, rules or baseline. "
    "To accept it, dismiss it with a reason."
)


@contextmanager
def base_rulebook(own: Rulebook, base: str, new: str | None = None) -> Iterator[tuple[Rulebook | None, list[RuleEdit]]]:
    """Gives the base's rulebook if it differs from `own`, and the edits that lead from it to `new` or the work tree.

    The dismissals that the change adds hold in it too.
    """
    with _rulebook_at(own, base) as (then, faults), _rulebook_at(own, new) as (now, _):
        edits = faults + edits_between(then.standards, now.standards)
        differs, baseline = then.standards != own.standards, then.standards.baseline
        added = [each for book in (own, now) for each in new_dismissals(baseline, book.standards.baseline)]
        if added and then is not own:
            renewed = {each.fingerprint for each in added}
            kept = [each for each in baseline.adjudications if each.fingerprint not in renewed]
            then.stored = Stored(replace(baseline, adjudications=kept + added), {}, {})
        yield then if differs else None, edits


@contextmanager
def _rulebook_at(own: Rulebook, commit: str | None) -> Iterator[tuple[Rulebook, list[RuleEdit]]]:
    """The defaults stand in for files that cannot be read, since the change may be the one that mends them."""
    if commit is None:
        yield own, []
        return
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch, Revision(own.root, commit) as revision:
        request = replace(own.request, rules_from=os.path.realpath(scratch))
        try:
            _lay_out(Tree(own.root, Patterns([]), revision=revision), request)
            rulebook, faults = _rulebook_for(request), []
        except InputError as error:
            cause = error.args[0].replace(f"{request.rules_from}{os.sep}", "")
            edit = RuleEdit(".", f"the defaults stand in for the rules of {commit[:12]}, which do not load: {cause}")
            rulebook, faults = _rulebook_for(replace(own.request, isolated=True, config=None)), [edit]
        yield rulebook or own, faults


def _lay_out(tree: Tree, request: Request) -> None:
    """Writes the few files that a rulebook is read from. The root prompts hold the clauses that rules may cite."""
    folder = request.rules_from or ""

    def copy(*paths: str) -> None:
        for path in (path for path in paths if tree.locate(path).kind is Kind.FILE):
            os.makedirs(os.path.dirname(located := os.path.join(folder, to_disk(path))), exist_ok=True)
            try:
                content = tree.content(path).raw
            except UnreadableError as error:
                raise InputError(f"{path}: {error}") from error
            with open(located, "wb") as file:
                file.write(content)

    copy(*_CONFIGURATIONS)
    config = load_settings(folder, request.config).config
    for rules in config.rule_dirs:
        os.makedirs(os.path.join(folder, to_disk(rules)), exist_ok=True)
        copy(*(join(rules, name) for name in tree.entries_of(rules) if name.lower().endswith(".toml")))
    copy(config.baseline, *config.root_prompts)


def _rulebook_for(request: Request) -> Rulebook | None:
    """`--select` and `--ignore` may name rules that the change adds. None if no other is selected."""
    home = request.rules_from or request.root
    ids = [id.upper() for id in load_rules(home, load_settings(home, request.config, isolated=request.isolated))]

    def known(words: list[str]) -> list[str]:
        return [word for word in words if any(id.startswith(word.upper()) for id in ids)]

    select = request.select and known(request.select)
    return None if select == [] else Rulebook(replace(request, select=select, ignore=known(request.ignore)))


def as_counted_by_the_base(finding: Finding, commit: str) -> Finding:
    return replace(
        finding,
        remedy=f"{finding.remedy} {COUNTS_BY_THE_BASE}".lstrip(),
        message=f"{finding.message} {COUNTS_BY_THE_BASE}",
        evidence_cmd=evidence_since(finding.evidence_cmd, commit),
    )


def evidence_since(command: str, commit: str) -> str:
    """By itself `auditor reproduce` goes by the change's own rules, and would find nothing."""
    is_ours = command.startswith("auditor reproduce ") and f" --since={commit}" not in command
    return f"{command} --since={commit}" if is_ours else command


def add_what_it_hides(own: Audit | Diff, by_base: Audit | Diff) -> None:
    """A change that excludes a folder still shows what it does to the parts and powers there."""
    for name in ("parts_added", "parts_removed", "parts_changed", "powers_added", "powers_removed"):
        if (listed := getattr(own, name)) is not None:
            listed += [each for each in getattr(by_base, name) or () if each not in listed]
