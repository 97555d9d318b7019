"""The page's ranked bars of what enters an agent's context: always, when a skill is used, and on demand."""

from auditor.model.findings import Audit
from auditor.parse.text import counted
from auditor.report.cost import about_tokens
from auditor.report.page.markup import named

_MOST_BARS = 10


def cost_section(audit: Audit, listing_chars: int) -> str:
    """Empty for an audit that measured no sizes."""
    always = {} if audit.always is None else audit.always | {"the skills' names and descriptions": listing_chars}
    figures = (
        _figure("always", "Always", always)
        + _figure("used", "When a skill is used", {f: each.entry_chars or 0 for f, each in audit.profiles.items()})
        + _figure("on-demand", "On demand", {f: each.other_chars or 0 for f, each in audit.profiles.items()})
    )
    return figures and (
        '<h2 id="cost">Cost</h2><p class="quiet">In characters: prompts and descriptions, then each SKILL.md, then '
        "each skill's other text. Each list has its own scale. <code>auditor cost</code> says more.</p>"
        f'<div class="columns">{figures}</div>'
    )


def _figure(kind: str, title: str, sizes: dict[str, int]) -> str:
    ranked = sorted(filter(sizes.get, sizes), key=lambda path: (-sizes[path], path))
    total, rest = sum(sizes.values()), [sizes[path] for path in ranked[_MOST_BARS:]]
    bars = "".join(
        f'<li>{named(path)}<span>{sizes[path]:,}</span><svg aria-hidden="true">'
        f'<rect width="{sizes[path] / sizes[ranked[0]]:.1%}" height="100%"/></svg></li>'
        for path in ranked[:_MOST_BARS]
    )
    bars += f'<li class="quiet">{counted(len(rest), "other")}<span>{sum(rest):,}</span></li>' if rest else ""
    caption = f'<strong>{title}</strong> <span class="quiet">{total:,}, {about_tokens(total)}</span>'
    return bars and f'<figure class="{kind}"><figcaption>{caption}</figcaption><ol>{bars}</ol></figure>'
