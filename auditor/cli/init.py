"""Writes a short auditor.toml from what the repository holds. It never overwrites, and runs no gate."""

import os
import sys
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.model.request import Request
from auditor.parse.configuration import load_settings, repository_root
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook
from auditor.report.console import line, show
from auditor.report.starter import render_starter, unfollowed_rules
from auditor.system.outputs import write_outputs

EXAMPLES = ("auditor init", "auditor init path/to/repository")


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser, positional=True)


def run(args: Namespace) -> int:
    root = repository_root(options.root_of(args))
    path = os.path.normpath(os.path.join(options.root_of(args), "auditor.toml"))
    existing = "auditor.toml" if os.path.lexists(path) else load_settings(root).file
    if existing:
        raise InputError(f"{existing} already configures this repository, and is never overwritten; edit it instead")
    with Collector() as collector:
        rulebook = Rulebook(Request(root=root, gates=False, isolated=True, progress=True))
        audit = rulebook.judge(collector.collect(rulebook.request))
    off = unfollowed_rules(audit, rulebook.selected)
    write_outputs({path: render_starter(audit, off, root)})
    turned_off = (
        f"turned off {', '.join(rule.id for rule in off)}, which no skill here follows" if off else "every rule is on"
    )
    show([line(f"Wrote {path}: {turned_off}."), line("Next: read it, then run `auditor audit`.")], sys.stdout)
    return 0
