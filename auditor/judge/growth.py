"""Joins today's sizes and releases with those of the baseline, or of an earlier revision."""

from msgspec.structs import asdict

from auditor.judge.context import Context
from auditor.judge.coverage import of_always_loaded, of_prompts
from auditor.judge.sizes import always_loaded, releases
from auditor.model.tables import Coverage
from auditor.model.tables.prompts import Growth
from auditor.model.tables.sizes import AlwaysGrowth, PluginRelease, ReleaseChange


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


def join_always_growth(context: Context) -> tuple[list[AlwaysGrowth], Coverage]:
    if context.baseline is None:
        return [], Coverage("no baseline")
    now, then = always_loaded(context.facts), context.baseline.always
    if then is None:
        return [], Coverage("the baseline has no sizes; `auditor baseline update` records them")
    if not now:
        return [], of_always_loaded(context.facts)
    added = {path: now.get(path, 0) - then.get(path, 0) for path in sorted(now | then)}
    ranked = sorted(added, key=lambda path: -added[path])
    grown = {r.path for r in join_growth(context)[0] if r.bytes > r.baseline_bytes or r.lines > r.baseline_lines}
    others = [path for path in ranked if path not in grown]
    candidates = others if sum(added[path] for path in others) > 0 else sorted(ranked, key=lambda p: p not in grown)
    row = AlwaysGrowth(
        path=next(path for path in candidates if path in now),
        chars=sum(now.values()),
        baseline_chars=sum(then.values()),
        changes=[f"{path} {added[path]:+}" for path in ranked if added[path]],
    )
    return [row], Coverage()


def join_release_changes(context: Context) -> tuple[list[ReleaseChange], Coverage]:
    if context.earlier:
        then, unread = releases(context.earlier), context.earlier.unread
    else:
        then, unread = context.baseline.releases if context.baseline else None, []
    if then is None:
        return [], Coverage("there is no earlier revision, and no baseline that records the plugins' releases")
    rows = [
        ReleaseChange(**asdict(row), earlier_version=earlier.version or "", earlier_digest=earlier.digest)
        for row in context.facts.rows(PluginRelease)
        if (earlier := then.get(row.root))
    ]
    if gap := next((each for each in unread if PluginRelease.table in each.tables), None):
        return rows, Coverage(f"in the earlier revision, {gap.path}: {gap.reason}", [row.root for row in rows])
    return rows, Coverage("" if rows else "no plugin declares a version both now and before")
