"""The page's treemaps of what enters an agent's context: always, when a skill is used, and on demand."""

from html import escape
from typing import NamedTuple

from auditor.model.findings import Audit
from auditor.parse.names import basename
from auditor.parse.text import counted, shorten, visible
from auditor.report.cost import about_tokens
from auditor.report.page.treemap import Box, squarify

# A few tiles need less room than many.
_LOW_FRAME, _FRAME, _FEW_TILES = Box(0, 0, 1040, 90), Box(0, 0, 1040, 320), 6
_MOST_TILES, _MOST_LISTED = 400, 20
# Of a label, in the units of the frame.
_LETTER_WIDTH, _LINE_HEIGHT = 6.4, 13


class _Tile(NamedTuple):
    name: str
    chars: int
    is_rest: bool = False


def cost_section(audit: Audit, listing_chars: int) -> str:
    """Empty for an audit that measured no sizes."""
    skills = {folder: each for folder, each in audit.profiles.items() if each.entry_chars is not None}
    always = [_Tile(*each) for each in (audit.always or {}).items()]
    always.append(_Tile("the skills' names and descriptions", listing_chars))
    figures = [
        _figure("always", "Always", always if audit.always is not None else []),
        _figure("used", "When a skill is used", [_Tile(f, each.entry_chars or 0) for f, each in skills.items()]),
        _figure("on-demand", "On demand", [_Tile(f, each.other_chars or 0) for f, each in skills.items()]),
    ]
    if not any(figures):
        return ""
    return (
        '<h2 id="cost">Cost</h2><p class="quiet">Prompts and descriptions, then each SKILL.md, then each skill\'s '
        "other text. Area is characters, and each picture has its own scale. Tokens are an estimate. "
        f"<code>auditor cost</code> says more.</p>{''.join(figures)}"
    )


def _figure(kind: str, title: str, tiles: list[_Tile]) -> str:
    tiles = sorted((tile for tile in tiles if tile.chars), key=lambda tile: (-tile.chars, tile.name))
    if not tiles:
        return ""
    total, drawn, rest = sum(tile.chars for tile in tiles), tiles[:_MOST_TILES], tiles[_MOST_TILES:]
    if rest:
        drawn.append(_Tile(counted(len(rest), "smaller one"), sum(tile.chars for tile in rest), is_rest=True))
    frame = _FRAME if len(drawn) > _FEW_TILES else _LOW_FRAME
    boxes = "".join(map(_tile, drawn, squarify([tile.chars for tile in drawn], frame)))
    listed = "".join(f"<li>{_described(tile)}</li>" for tile in tiles[:_MOST_LISTED])
    return (
        f'<figure class="{kind}"><figcaption><strong>{title}</strong>'
        f'<span class="quiet">{total:,} characters, {about_tokens(total)}</span></figcaption>'
        f'<svg viewBox="0 0 {frame.width} {frame.height}" role="img" aria-label="{title}: a treemap">{boxes}</svg>'
        f"<details><summary>The largest, as a list</summary><ol>{listed}</ol></details></figure>"
    )


def _described(tile: _Tile) -> str:
    return f"{escape(visible(tile.name))}: {tile.chars:,} characters"


def _tile(tile: _Tile, box: Box) -> str:
    letters, lines = int((box.width - 6) / _LETTER_WIDTH), int((box.height - 4) / _LINE_HEIGHT)
    labels = [shorten(visible(basename(tile.name)), letters), f"{tile.chars:,}"][:lines] if letters >= 6 else []
    texts = "".join(
        f'<text x="{box.x + 4:.1f}" y="{box.y + _LINE_HEIGHT * row:.1f}">{escape(label)}</text>'
        for row, label in enumerate(labels, 1)
        if len(label) <= letters
    )
    shape = f'<rect x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"/>'
    return f'<g class="{"rest" if tile.is_rest else "tile"}"><title>{_described(tile)}</title>{shape}{texts}</g>'
