"""Runs a rule's examples through the real collector."""

import os
import posixpath
import tempfile
from collections.abc import Callable

from msgspec.structs import replace

from auditor.judge.audit import judge
from auditor.judge.context import Context
from auditor.judge.rules import Rule, compile_rule, override_errors
from auditor.model.errors import InputError, NoConsentError
from auditor.model.facts import Facts
from auditor.model.findings import Audit, Finding
from auditor.model.request import Request
from auditor.model.rule import Example, ExpectedFinding
from auditor.model.tables.gates import GateRun
from auditor.parse.configuration import inside, load_settings
from auditor.parse.names import climbs
from auditor.system import git
from auditor.track.store import load_baseline

Collect = Callable[[Request], Facts]

DEFAULT_SKILL = {"skills/demo/SKILL.md": "---\nname: demo\ndescription: Sorts rows.\n---\nSort the rows.\n"}


def lay_out(example: Example, root: str) -> None:
    has_skill = any("skill.md" in path.lower() for path in example.files)
    files = example.files if has_skill else DEFAULT_SKILL | example.files
    for path in [*files, *example.links, *example.executable]:
        if climbs(posixpath.normpath(path)):
            raise InputError(f"the example's path {path} leaves its folder")
        if example.never_added and ".git" in path.lower().split("/"):
            raise InputError(f"the example's path {path} would change how git behaves")
    for path in [*files, *example.links]:
        os.makedirs(os.path.dirname(inside(root, path)), exist_ok=True)
        if path in example.links:
            os.symlink(example.links[path], os.path.join(root, path))
        else:
            with open(os.path.join(root, path), "wb") as file:
                file.write(files[path].encode())
    for path in example.executable:
        os.chmod(inside(root, path), 0o755)
    if example.never_added:
        git.demand(root, "init", "--quiet", "--template=")
        git.demand(root, "--literal-pathspecs", "add", "--force", "--", *sorted(files.keys() - example.never_added))


def audit_example(collect: Collect, rules: dict[str, Rule], rule: Rule, example: Example, root: str) -> Audit:
    """With the rule as its file has it, whatever the repository's configuration changes."""

    def as_written(each: Rule, chosen: dict[str, object]) -> Rule:
        errors = list(override_errors(each.file, chosen))
        compiled = compile_rule(each.file, {} if errors else chosen, errors, builtin=each.builtin)
        if errors:
            raise InputError(*errors)
        return compiled

    lay_out(example, root)
    running = [as_written(rule, example.params), *(as_written(rules[id], {}) for id in rule.file.yields_to)]
    wanted = sorted({part for each in running for part in each.reads})
    request = Request(
        root=root,
        gates=GateRun.table in wanted,
        consent=rule.builtin,
        wanted=wanted,
        house_rules=bool(example.never_added),
    )
    config = load_settings(root).config
    stored = load_baseline(root, config.baseline)
    facts, earlier = _both_sides(collect, request, example) if example.earlier else (collect(request), None)
    audit = judge(Context(facts, config, request, stored and stored.baseline, earlier), {}, running)[0]
    audit.rules, audit.findings = audit.rules[:1], [each for each in audit.findings if each.criterion == rule.id]
    return audit


def _both_sides(collect: Collect, request: Request, example: Example) -> tuple[Facts, Facts]:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        lay_out(Example(files=example.earlier), folder := os.path.realpath(scratch))
        return collect(replace(request, base_folder=folder)), collect(replace(request, root=folder))


def example_fault(collect: Collect, rules: dict[str, Rule], rule: Rule, example: Example) -> str | None:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        try:
            audit = audit_example(collect, rules, rule, example, os.path.realpath(scratch))
        except NoConsentError:
            raise
        except (InputError, OSError) as error:
            return str(error)
    if example.findings:
        return _difference(example.findings, audit.findings)
    if example.fires:
        return None if audit.findings else f"should fire, but is {audit.rules[0].state}"
    if audit.findings:
        return f"should not fire, but found: {audit.findings[0].observed}"
    return f"proves nothing: {audit.rules[0].reason}" if audit.incomplete else None


def _difference(expected: list[ExpectedFinding], findings: list[Finding]) -> str | None:
    unmatched = list(findings)
    for stated in expected:
        match = next((finding for finding in unmatched if _is_as_stated(finding, stated)), None)
        if match is None:
            found = "; ".join(map(_described, findings)) or "nothing"
            return f"should give {stated.level} {stated.place}: {stated.message}, but gives {found}"
        unmatched.remove(match)
    return f"also gives {_described(unmatched[0])}" if unmatched else None


def _is_as_stated(finding: Finding, stated: ExpectedFinding) -> bool:
    return (finding.level, _place(finding)) == (stated.level, stated.place) and stated.message in finding.message


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}" if finding.line else finding.path


def _described(finding: Finding) -> str:
    return f"{finding.level} {_place(finding)}: {finding.message}"
