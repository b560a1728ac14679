"""Rows of printable text as a table."""

import shutil
import textwrap
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

_GUTTER = "  "
_NARROWEST = 16
_WIDEST_PADDING = 100  # one long cell must not push every row's next column out of sight


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]], *, fit: bool) -> str:
    """A line to a row; with `fit`, cells wrap to the terminal's width. Nothing is ever cut."""
    columns = list(zip(header, *rows, strict=True))
    widths = [min(max(map(cell_len, set(column))), _WIDEST_PADDING) for column in columns]
    if fit:
        widths = _fitted(widths, [any("://" in cell for cell in column) for column in columns])
    wrapped, padded = cache(_wrapped), cache(_padded)  # a long table repeats most of its cells
    lines: list[Sequence[str]] = []
    for row in (header, ["-" * width for width in widths], *rows):
        lines += zip_longest(*map(wrapped, row, widths), fillvalue="") if fit else [row]
    return "".join(_GUTTER.join(map(padded, line, widths)).rstrip() + "\n" for line in lines)


def _fitted(widths: list[int], holds_urls: list[bool]) -> list[int]:
    """Narrow the widest columns, those with URLs last: a wrapped URL can't be clicked."""
    room = shutil.get_terminal_size().columns - len(_GUTTER) * (len(widths) - 1) - 1
    while sum(widths) > room:
        wide = [i for i, width in enumerate(widths) if width > _NARROWEST]
        if not wide:
            break
        widths[max(wide, key=lambda i: (not holds_urls[i] and widths[i] > 24, widths[i]))] -= 1
    return widths


def _wrapped(cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    lines = textwrap.wrap(cell, width, break_on_hyphens=False)
    return [part for line in lines for part in chop_cells(line, width)]


def _padded(cell: str, width: int) -> str:
    return cell + " " * (width - cell_len(cell))
