"""Prints the README's picture: the real output of `auditor check` on the sample, as SVG."""

import os
import subprocess
import sys
from html import escape
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

COLUMNS, ROW = 140, 18


def main() -> None:
    environment = {**os.environ, "FORCE_COLOR": "1", "NO_COLOR": "", "COLUMNS": str(COLUMNS), "TERM": "xterm"}
    command = [sys.executable, "-P", "-m", "auditor", "check"]
    shown = subprocess.run(command, cwd=Path(__file__).with_name("sample"), env=environment, capture_output=True)
    console = Console(width=COLUMNS)
    rows = console.render_lines(Text.from_ansi("$ auditor check\n" + shown.stdout.decode().rstrip()), pad=False)
    size = f'width="{COLUMNS * 8 + 24}" height="{len(rows) * ROW + 24}"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Menlo, Consolas, monospace" font-size="13">')
    print(f'<rect {size} rx="8" fill="#14181d"/>')
    for number, row in enumerate(rows, 1):
        spans = []
        for text, style, _ in row:
            colour = style.color.get_truecolor(MONOKAI).hex if style and style.color else "#e4e8ec"
            weight = ' font-weight="bold"' if style and style.bold else ' opacity=".65"' if style and style.dim else ""
            spans.append(f'<tspan fill="{colour}"{weight}>{escape(text)}</tspan>')
        print(f'<text x="14" y="{number * ROW + 8}" xml:space="preserve">{"".join(spans)}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
