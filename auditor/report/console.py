"""Puts styled lines on a stream: through rich on a terminal, as plain text anywhere else."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TextIO

from auditor.parse.names import percent_encode
from auditor.parse.text import visible
from auditor.system.outputs import write_outputs

STYLES = {"BLOCKER": "bold white on red", "HIGH": "bold red", "MID": "yellow"}
STYLES |= {"error": "bold red", "warning": "yellow", "note": "dim"}
_VERDICT_STYLES = {"PASS": "bold green", "FAIL": "bold red"}


class Piece(NamedTuple):
    text: str
    style: str = ""
    # A file that the text leads to.
    file: str = ""


class Line(NamedTuple):
    pieces: Sequence[Piece | str] = ()
    indent: int = 0
    # A command or path is left for the terminal to fold, so that it can be copied whole.
    overflow: Literal["wrap", "cut", "keep"] = "wrap"


def line(*pieces: Piece | str, indent: int = 0, overflow: Literal["wrap", "cut", "keep"] = "wrap") -> Line:
    return Line(pieces, indent, overflow)


def verdict_line(word: str, counts: str) -> Line:
    return line(Piece(word, _VERDICT_STYLES.get(word, "bold yellow")), f": {counts}")


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[int] = ()) -> list[Line]:
    """Columns aligned by width on screen. `right` gives the columns of numbers."""
    from rich.cells import cell_len

    cells = [[visible(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(cell_len(row[column]) for row in cells) for column in range(len(header))]
    lines = []
    for index, row in enumerate(cells):
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        padded = [gaps[column] + cell if column in right else cell + gaps[column] for column, cell in enumerate(row)]
        lines.append(line(Piece("  ".join(padded).rstrip(), "" if index else "bold"), overflow="cut"))
    return lines


def deliver(lines: Iterable[Line], outputs: Mapping[str | None, Callable[[], str | bytes]]) -> None:
    """Makes and writes the outputs that have a place, and shows the lines where they are not in their way."""
    write_outputs({path: make() for path, make in outputs.items() if path})
    show(lines, sys.stderr if "-" in outputs else sys.stdout)


def show(lines: Iterable[Line], stream: TextIO) -> None:
    if stream.isatty() or os.environ.get("FORCE_COLOR"):
        _show_styled(lines, stream)
    else:
        texts = (
            " " * each.indent + "".join(p if isinstance(p, str) else p.text for p in each.pieces) for each in lines
        )
        stream.write(_fitted("".join(visible(text) + "\n" for text in texts), stream))
    stream.flush()


def _fitted(text: str, stream: TextIO) -> str:
    """The gutter before a quoted line is not in ASCII, nor in the code pages of Windows pipes."""
    return text if (stream.encoding or "utf").lower().startswith("utf") else text.replace("│ ", "| ")


def _show_styled(lines: Iterable[Line], stream: TextIO) -> None:
    from rich.console import Console
    from rich.style import Style
    from rich.text import Text

    plain = bool(os.environ.get("NO_COLOR"))
    console = Console(file=stream, color_system=None if plain else "auto", highlight=False, markup=False, emoji=False)
    rows = []
    for pieces, indent, overflow in lines:
        text = Text()
        for piece in (Piece(each) if isinstance(each, str) else each for each in pieces):
            link = Style(link="file:///" + percent_encode(piece.file.lstrip("/"))) if piece.file else Style()
            text.append(visible(piece.text), Style.parse(piece.style or "none") + link)
        width = max(console.width - indent, 10)
        if overflow == "cut":
            text.truncate(width, overflow="ellipsis")
        for row in text.wrap(console, width, overflow="fold") if overflow == "wrap" else [text]:
            row.rstrip()
            rows.append(Text(" " * indent) + row)
    if not rows:
        return
    with console.capture() as capture:
        console.print(Text("\n").join(rows), soft_wrap=True)
    stream.write(_fitted(capture.get(), stream))  # rich would turn a closed pipe into exit 1
