"""The headings, lists and tables of a plain text. A table has a line for each cell."""

import re
from bisect import bisect_right
from typing import NamedTuple

from semcrawl.facts.keywords import stem_of

MAX_ITEM_LENGTH = 80  # characters
_HEADING_LINES = 4  # at the top of a run, where a table's columns are named
_LINE, _WORD = re.compile(r"[^\n]+"), re.compile(r"\w+")


class OutlineLine(NamedTuple):
    """A run is the short lines between two paragraphs."""

    start: int
    run_start: int  # of the run that it is in, or comes after
    heading: frozenset[str]  # the stems at the top of that run, above this line
    is_item: bool


class PageOutline:
    def __init__(self, text: str) -> None:
        self._lines = [OutlineLine(0, 0, frozenset(), False)]
        run_start, heading, length = 0, frozenset[str](), 0
        for found in _LINE.finditer(text):
            words = found[0].rstrip()
            is_short = len(words) <= MAX_ITEM_LENGTH and not words.endswith((".", "!", "?"))
            is_lead_in = words.endswith(":")
            if is_lead_in or (is_short and not length):
                run_start, heading, length = found.start(), frozenset(), 0
            self._lines.append(
                OutlineLine(found.start(), run_start, heading, is_short and length > 0)
            )
            length = length + 1 if is_short or is_lead_in else 0
            if 0 < length <= _HEADING_LINES:
                heading |= set(map(stem_of, _WORD.findall(words[-MAX_ITEM_LENGTH:])))

    def line_at(self, offset: int) -> OutlineLine:
        return self._lines[bisect_right(self._lines, offset, key=lambda line: line.start) - 1]
