"""The outputs of an audit, which `check`, `audit` and `judge` share."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, NamedTuple

from auditor.cli import options
from auditor.model.errors import InputError

if TYPE_CHECKING:
    from auditor.judge.rules import Rule
    from auditor.model.facts import Facts
    from auditor.model.findings import Audit
    from auditor.pipeline.rulebook import Rulebook


class Outputs(NamedTuple):
    json: str | None
    report: str | None
    sarif: str | None
    html: str | None
    out: str | None
    result_dir: str | None
    phase: str
    quiet: bool
    verbose: bool
    format: str
    archive: str | None
    # The archive by its absolute path, and the facts.json that `judge` reads.
    archive_file: str | None
    facts: str | None
    # The rules whose notes are listed; None stands for all.
    notes: set[str] | None

    @property
    def wanted(self) -> list[str]:
        """What the outputs of `audit` hold beyond the tables that its rules read."""
        from auditor.judge.powers import WANTED
        from auditor.model.tables.review import PARTS
        from auditor.model.tables.sizes import SIZES

        return [*((*SIZES, *WANTED, *PARTS) if self.json or self.out else ()), *self.needed]

    @property
    def needed(self) -> list[str]:
        """What a facts.json and a page hold, whichever rules run."""
        from auditor.judge.powers import WANTED
        from auditor.model.tables import TABLES
        from auditor.model.tables.sizes import COUNTED, PluginRelease

        for_comparisons = {*WANTED, PluginRelease.table}
        collected = [name for name, table in TABLES.items() if not table.joins and name not in for_comparisons]
        return [*(collected if self.out else ()), *((*WANTED, *COUNTED) if self.html else ())]


def add_outputs(parser: ArgumentParser, *, facts: bool = True) -> None:
    options.add_json(parser, "findings.json")
    formats = {
        "report": "the Markdown report",
        "sarif": "SARIF 2.1.0",
        "html": "one HTML page",
    }
    for name, what in formats.items():
        parser.add_argument(f"--{name}", metavar="FILE", help=f"write {what}; - is standard output")
    if facts:
        parser.add_argument("--out", metavar="FILE", help="also write the collected facts (facts.json)")
    options.add_selection(parser)
    parser.add_argument(
        "--new-only",
        action="store_true",
        help="count only findings that are not in the baseline or, with --since, in REV",
    )
    parser.add_argument(
        "--format", choices=["text", "line"], default="text", help="`line` prints path:line:column: level RULE message"
    )
    options.add_force(parser)
    options.add_volume(parser)
    options.add_result(parser)


def outputs_of(args: Namespace, inputs: tuple[str, ...] = ()) -> Outputs:
    """Refuses an output that cannot be written, before any slow work."""
    from auditor.system.outputs import check_outputs

    options.check_result(args)
    given = vars(args) | {"notes": options.notes_of(args)}
    outputs = Outputs(*map(given.get, Outputs._fields))  # type: ignore[arg-type]
    check_outputs(
        [outputs.json, outputs.report, outputs.sarif, outputs.html, outputs.out], force=args.force, inputs=inputs
    )
    return outputs


def judge_and_write(rulebook: "Rulebook", facts: "Facts", outputs: Outputs) -> int:
    """Writes what was asked for, prints the summary, and gives the exit code."""
    from auditor.pipeline.review import judge_facts
    from auditor.report.console import show
    from auditor.report.terminal import render_lines, render_terminal, render_verdict
    from auditor.system.outputs import write_outputs

    audit, rules = judge_facts(rulebook, facts)
    files = _render(rulebook, rules, facts, audit, outputs)
    write_outputs(files)
    stream, root = sys.stderr if "-" in files else sys.stdout, rulebook.request.root
    if outputs.format == "line":
        stream.write(render_lines(audit, root, outputs.notes))
        lines, stream = [render_verdict(audit)], sys.stderr
    elif outputs.quiet:
        lines = [render_verdict(audit)]
    else:
        configured = facts.config_file is not None or facts.isolated
        lines = render_terminal(
            audit, root, outputs.notes, verbose=outputs.verbose, configured=configured, archive=outputs.archive
        )
    show(lines, stream)
    if audit.exit_code == 2:
        raise InputError(f"{', '.join(rule.id for rule in audit.unexcused)} incomplete: {audit.unexcused[0].reason}")
    return audit.exit_code


def _render(
    rulebook: "Rulebook", rules: "list[Rule]", facts: "Facts", audit: "Audit", outputs: Outputs
) -> dict[str, str | bytes]:
    from auditor.parse.data import pretty_json

    files: dict[str, str | bytes] = {}
    if outputs.json:
        files[outputs.json] = pretty_json(audit)
    if outputs.report:
        from auditor.report.markdown import render_report

        files[outputs.report] = render_report(audit)
    if outputs.sarif:
        from auditor.report.sarif import render_sarif

        files[outputs.sarif] = render_sarif(audit, rules, rulebook.root)
    if outputs.html:
        from auditor.report.page import render_page

        files[outputs.html] = render_page(audit, rulebook.context(facts), notes=outputs.notes, archive=outputs.archive)
    if outputs.out:
        from auditor.system.snapshot import take_snapshot

        facts.files_digest = take_snapshot(rulebook.root).digest
        files[outputs.out] = pretty_json(facts.as_json())
    if outputs.result_dir:
        files |= _result(rulebook, facts, audit, outputs, outputs.result_dir)
    return files


def _result(rulebook: "Rulebook", facts: "Facts", audit: "Audit", outputs: Outputs, folder: str) -> dict[str, bytes]:
    from auditor.evaluate.audit_result import audit_result
    from auditor.evaluate.results import result_output, way_to
    from auditor.system.snapshot import take_snapshot

    request = rulebook.request
    judged = take_snapshot(rulebook.root)
    old_facts = outputs.facts is not None and facts.files_digest != judged.digest
    if request.config:
        judged.files |= take_snapshot(rulebook.root, globs=[], inputs=[request.config]).files
    if outputs.archive_file:  # its unpacked copy is about to go
        judged = take_snapshot(os.path.dirname(outputs.archive_file), globs=[], inputs=[outputs.archive_file])
    result = audit_result(
        audit,
        outputs.phase,
        judged.seen_from(folder),
        repository=way_to(outputs.archive_file or rulebook.root, folder),
        isolated=facts.isolated,
        partial=bool(audit.narrowed_by or request.select or request.ignore or not request.house_rules),
        config=facts.config_file if facts.config_given else None,
        old_facts=old_facts,
    )
    return result_output(folder, result)
