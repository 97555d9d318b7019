"""Joins today's sizes with the baseline's."""

from msgspec.structs import asdict

from auditor.judge.context import Context
from auditor.model.tables import Coverage
from auditor.model.tables.prompts import Growth, of_prompts


def join_growth(context: Context) -> tuple[list[Growth], Coverage]:
    if context.baseline is None:
        return [], Coverage("no baseline — {id} not executed", [])
    sizes = {size.path: size for size in context.baseline.root_prompts}
    rows = [
        Growth(**asdict(prompt), baseline=context.config.baseline, baseline_lines=size.lines, baseline_bytes=size.bytes)
        for prompt in context.facts.prompts
        if (size := next((sizes[path] for path in (prompt.path, *prompt.aliases) if path in sizes), None))
    ]
    lacking = of_prompts(context.facts).lacking or ("" if rows else "the baseline records no such root prompt")
    return rows, Coverage(lacking, [row.path for row in rows])
