"""Reading order and headings, from where a PDF's words stand and how large they are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from semcrawl.web.documents.lines import paragraphs
from semcrawl.web.documents.paragraphs import Paragraph

_MIN_COLUMN_LINES = 3
_MAX_GUTTERS = 4  # that are tried on a page
_MAX_HEADING_LENGTH = 200
_LARGER = 1.12  # than the body's type


class PdfRun(NamedTuple):
    """Words on one line with no wide gap between them."""

    text: str
    line: int  # of the page, as it is drawn
    left: float
    right: float
    size: float
    is_bold: bool


def in_reading_order(runs: list[PdfRun]) -> list[PdfRun]:
    """Most files draw in that order, but some draw columns row by row, or the right one first."""
    edges = Counter(round(run.left) for run in runs if run.text.count(" ") >= 2)
    common = [x for x, count in edges.most_common(_MAX_GUTTERS + 1) if count >= _MIN_COLUMN_LINES]
    return list(_by_column(runs, [x - 1.5 for x in sorted(common)[1:]]))


def _by_column(runs: list[PdfRun], gutters: list[float]) -> Iterator[PdfRun]:
    """What crosses a gutter, as a title does, ends the columns above it."""
    if not gutters:
        yield from runs
        return
    gutter, *others = gutters
    for _, group in groupby(runs, lambda run: run.left < gutter < run.right):
        band = list(group)
        left, right = ([run for run in band if (run.left >= gutter) == side] for side in (0, 1))
        turns = sum((one.left < gutter) != (other.left < gutter) for one, other in pairwise(band))
        rows = min(len(left), len(right))
        is_astray = turns > rows or (band[0].left >= gutter and band[0].text.isascii())
        if rows >= _MIN_COLUMN_LINES and is_astray and _is_prose(left) and _is_prose(right):
            yield from left
            band = right
        yield from _by_column(band, others)


def _is_prose(runs: list[PdfRun]) -> bool:
    """And no column of a table, whose rows must stay whole."""
    words = median(sum(w[0].isalpha() for w in run.text.split()) for run in runs)
    return words >= 4 or (words >= 3 and sum(r.text[0].islower() for r in runs) * 2 > len(runs))


def paragraphs_of(pages: Sequence[list[PdfRun]]) -> Iterator[Paragraph]:
    """A heading is a short line in larger or bolder type than most of the text."""
    lines = [_line(list(runs)) for page in pages for _, runs in groupby(page, lambda r: r.line)]
    lengths: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        lengths[line.size, line.is_bold] += len(line.text)
    usual_size, is_usually_bold = max(lengths, key=lengths.__getitem__, default=(0, False))
    blocks: list[tuple[float | None, str]] = []
    for (size, is_bold), group in groupby(lines, lambda line: (line.size, line.is_bold)):
        texts = [line.text for line in group]
        is_larger, words = size > usual_size * _LARGER, " ".join(texts)
        is_bolder = is_bold and not is_usually_bold and size >= usual_size and words[-1] not in ".,"
        if (is_larger or is_bolder) and _could_be_heading(words):
            blocks.append((size, words))
        else:
            blocks += [(None, text) for text in texts]
    sizes = sorted({size for size, _ in blocks if size}, reverse=True)
    levels = {size: level for level, size in enumerate(sizes, 1)}
    # All in one call, since the width at which lines wrap is measured over the whole text.
    marked = (f"\n\ue000{levels[size]} {text}\n" if size else text for size, text in blocks)
    for text in paragraphs("\n".join(marked)):
        heading = re.fullmatch("\ue000([0-9]{1,3}) (.*)", text)
        yield Paragraph(heading[2], int(heading[1])) if heading else Paragraph(text)


def _line(runs: list[PdfRun]) -> PdfRun:
    """A line is as large and as bold as the least of it."""
    return runs[0]._replace(
        text=" ".join(run.text for run in runs),
        size=min(run.size for run in runs),
        is_bold=all(run.is_bold for run in runs),
    )


def _could_be_heading(words: str) -> bool:
    is_worded = sum(map(str.isalpha, words[:_MAX_HEADING_LENGTH])) > 1
    return is_worded and len(words) <= _MAX_HEADING_LENGTH and not words[0].islower()
