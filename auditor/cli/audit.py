"""Checks a repository before a release.

It reports what `auditor check` does, and also runs the house rules (conventions, such as "every skill has tests")
and the gates (the test commands in the configuration). Gates run only with --gates, or if you say yes at a terminal.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from auditor.cli import audit_outputs, options
from auditor.pipeline.collector import Collector

if TYPE_CHECKING:
    from auditor.model.request import Request

EXAMPLES = (
    "auditor audit --gates --report /tmp/report.md",
    "auditor audit --no-gates --skills pdf,docx",
    "auditor audit --no-gates --since main --new-only",
    "auditor audit --isolated --select L path/to/clone",
)


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser, positional=True)
    options.add_scope(parser)
    options.add_configuration(parser)
    audit_outputs.add_outputs(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.cli.consent import with_consent
        from auditor.pipeline.rulebook import Rulebook

        outputs = audit_outputs.outputs_of(args)
        rulebook = Rulebook(replace(options.request_of(args), wanted=outputs.wanted))
        _point_to_the_root(rulebook.request)
        request = with_consent(rulebook.request, rulebook.config.gates, rulebook.selected)
        facts = collector.collect(request, rulebook.warm_up)
    return audit_outputs.judge_and_write(rulebook, facts, outputs)


def _point_to_the_root(request: "Request") -> None:
    """A folder inside a configured repository is audited as it was asked, but that is seldom what was meant."""
    from auditor.judge.templates import shell_word
    from auditor.parse.names import way_to
    from auditor.parse.text import visible
    from auditor.pipeline.roots import configured_root

    folder = os.path.realpath(request.root)
    root = None if request.isolated or request.config else configured_root(folder)
    if root and root != folder:
        here, there = shell_word(request.root), shell_word(way_to(root))
        hint = (
            f"auditor: {here} is inside the configured repository {there}, whose configuration and baseline "
            f"do not apply to it; you may have meant `auditor check {here}`, or `auditor audit {there}`"
        )
        print(visible(hint), file=sys.stderr)
