"""Applies the rules to the facts from `auditor collect`, verifies each finding's place, and writes the findings."""

import os
import sys
from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from auditor.cli import audit_outputs, options
from auditor.migrate.facts import open_facts
from auditor.parse.configuration import repository_root
from auditor.parse.names import from_disk, to_disk
from auditor.parse.redaction import redacted
from auditor.parse.text import normalise, read_input
from auditor.pipeline.rulebook import Rulebook

EXAMPLES = ("auditor judge --facts /tmp/facts.json --json /tmp/findings.json --report /tmp/report.md",)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--facts", required=True, metavar="FILE", help="from `auditor collect`; - is standard input")
    options.add_root(parser, default="the one that the facts name")
    audit_outputs.add_outputs(parser, facts=False)
    options.add_gates(parser, runs_them=False)


def run(args: Namespace) -> int:
    outputs = audit_outputs.outputs_of(args, (args.facts,))
    data = normalise(sys.stdin.buffer.read())[0] if args.facts == "-" else read_input(args.facts, sys.maxsize).encode()
    facts = open_facts(data, args.facts)
    root = repository_root(args.repo_root or to_disk(facts.root))
    for side in filter(None, (facts, facts.whole, facts.base)):
        side.tables = redacted(side.tables)  # the release that collected them may have recognised fewer secrets
    for side in filter(None, (facts, facts.whole)):
        side.root = from_disk(root)
    request = replace(
        options.request_of(args),
        root="." if os.path.samefile(root, ".") else args.repo_root or root,
        config=os.path.join(root, to_disk(facts.config_file)) if facts.config_file and facts.config_given else None,
        isolated=facts.isolated,
        comparing=facts.whole is not None,
    )
    return audit_outputs.judge_and_write(Rulebook(request), facts, outputs)
