"""Runs a rule's examples through the real collector."""

import os
import posixpath
import tempfile

from auditor.judge.findings import judge
from auditor.judge.rules import Rule, compile_checks, override_errors
from auditor.model.errors import InputError
from auditor.model.findings import Audit
from auditor.model.request import Request
from auditor.model.rule import Example
from auditor.parse.configuration import inside, load_settings
from auditor.parse.names import climbs
from auditor.pipeline.collector import Collector
from auditor.track.store import load_baseline

DEFAULT_SKILL = {"skills/demo/SKILL.md": "---\nname: demo\ndescription: Sorts rows.\n---\nSort the rows.\n"}


def lay_out(example: Example, root: str) -> None:
    has_skill = any(path.lower().endswith("skill.md") for path in example.files)
    files = example.files if has_skill else DEFAULT_SKILL | example.files
    for path in [*files, *example.links, *example.executable]:
        if climbs(posixpath.normpath(path)):
            raise InputError(f"the example's path {path} leaves its folder")
    for path in [*files, *example.links]:
        os.makedirs(os.path.dirname(inside(root, path)), exist_ok=True)
        if path in example.links:
            os.symlink(example.links[path], os.path.join(root, path))
        else:
            with open(os.path.join(root, path), "wb") as file:
                file.write(files[path].encode())
    for path in example.executable:
        os.chmod(inside(root, path), 0o755)


def audit_example(collector: Collector, rules: dict[str, Rule], rule: Rule, example: Example, root: str) -> Audit:
    """With the rule as its file has it, whatever the repository's configuration changes."""

    def as_written(each: Rule, chosen: dict[str, object]) -> Rule:
        errors = list(override_errors(each.file, chosen))
        params = each.file.params | ({} if errors else chosen)
        checks = compile_checks(each.file, params, errors)
        if errors:
            raise InputError(*errors)
        return Rule(each.id, each.file, each.file.severity, params, checks, [], None)

    lay_out(example, root)
    tried = as_written(rule, example.params)
    rivals = {id: as_written(rules[id], {}) for id in rule.file.yields_to}
    facts = collector.collect(Request(root=root, gates="gates" in rule.tables))
    config = load_settings(root).config
    stored = load_baseline(root, config.baseline)
    return judge(facts, root, config, rivals, [tried], stored.baseline.root_prompts if stored else None)


def example_fault(collector: Collector, rules: dict[str, Rule], rule: Rule, example: Example) -> str | None:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        try:
            audit = audit_example(collector, rules, rule, example, os.path.realpath(scratch))
        except (InputError, OSError) as error:
            return str(error)
    if example.fires:
        return None if audit.findings else f"should fire, but is {audit.rules[0].state}"
    if audit.findings:
        return f"should not fire, but found: {audit.findings[0].observed}"
    return f"proves nothing: {audit.rules[0].reason}" if audit.incomplete else None
