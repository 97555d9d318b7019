"""Says what is broken: install commands that fail, and skills, plugins and root prompts that do not load or run.

It exits 1 if there is an error. Conventions and your own test commands are left to `auditor audit`.
The repository's root, configuration and baseline are found by looking upwards from the paths.
"""

from argparse import ArgumentParser, Namespace

from auditor.cli import audit_outputs, options
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor check",
    "auditor check skills/pdf skills/docx/SKILL.md",
    "auditor check --since main --new-only",
    "auditor check --isolated path/to/clone",
)


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_scope(parser, gates=False)
    options.add_configuration(parser)
    audit_outputs.add_outputs(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.pipeline.roots import for_paths
        from auditor.pipeline.rulebook import Rulebook

        outputs = audit_outputs.outputs_of(args)
        request = replace(
            options.request_of(args), gates=False, house_rules=False, read_all=True, wanted=outputs.needed
        )
        rulebook = Rulebook(for_paths(request, args.paths, args.repo_root))
        facts = collector.collect(rulebook.request, rulebook.warm_up)
    return audit_outputs.judge_and_write(rulebook, facts, outputs)
