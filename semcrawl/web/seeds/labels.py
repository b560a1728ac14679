"""The user's own verdicts on pages: a list of the relevant URLs, or a table with yes and no."""

import re
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.textio import read_text, visible
from semcrawl.web.seeds.lists import (
    HTML_START,
    page_address,
    read_seed_file,
    split_rows,
    url_column,
)

_VERDICTS = {
    **dict.fromkeys(("yes", "y", "1", "1.0", "true", "x", "relevant", "+"), True),
    **dict.fromkeys(("no", "n", "0", "0.0", "false", "irrelevant", "not relevant", "-"), False),
}
_PAIR = re.compile(rf"(\S+?)[ ,;]+({'|'.join(map(re.escape, _VERDICTS))})", re.IGNORECASE)
_HEADINGS = ("label", "labels", "relevant", "relevance", "verdict")


def read_labels(path: Path) -> dict[str, bool]:
    """With no column of labels, every URL is relevant."""
    labels = read_label_table(path)
    return dict.fromkeys(read_seed_file(path), True) if labels is None else labels


def read_label_table(path: Path) -> dict[str, bool] | None:
    """None if it has no column of labels. A row whose label is blank is left out."""
    text = visible(read_text(path))
    try:
        rows = [] if HTML_START.match(text) else split_rows(text)
        rows = _split_pairs(rows)
        start, urls = url_column(rows)
        column = _label_column([cells for _, cells in rows], start, urls)
        if column is not None:
            return _labels(rows[start:], urls, column)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    return None


def _split_pairs(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A URL may hold a comma, but if every line ends in one and a label, that is a label."""
    pairs = [(number, _PAIR.fullmatch("\t".join(cells))) for number, cells in rows]
    split = [(number, list(pair.groups())) for number, pair in pairs if pair]
    return split if len(split) == len(rows) else rows


def _label_column(rows: list[list[str]], start: int, urls: int) -> int | None:
    headings = [cell.lower().strip("? ") for cell in rows[start - 1]] if start else []
    if named := [headings.index(heading) for heading in _HEADINGS if heading in headings]:
        return named[0]
    for column in range(max(map(len, rows), default=0)):
        words = [cells[column].lower() for cells in rows[start:] if _cell(cells, column)]
        if column != urls and 2 * sum(word in _VERDICTS for word in words) > len(words):
            return column
    return None


def _labels(rows: list[tuple[int, list[str]]], urls: int, column: int) -> dict[str, bool]:
    labels: dict[str, bool] = {}
    for number, cells in rows:
        if not (word := _cell(cells, column)):
            continue
        try:
            if (verdict := _VERDICTS.get(word.lower())) is None:
                raise InputError(f"{word[:50]!r} is no label. Write yes or no.")
            if labels.setdefault(page_address(_cell(cells, urls)), verdict) != verdict:
                raise InputError("an earlier line gives this URL the other label.")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return labels


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
