"""Sentence boundaries, by rule: spaCy's models are too slow for every page."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise

from semcrawl.language.negation import Denials
from semcrawl.language_codes import ENGLISH

MAX_SENTENCE_LENGTH = 600

_BOUNDARY = re.compile(
    r"""\n\s*|(?<=[.!?؟।])["'”’»)\]]*\s+(?=["'“‘„«¿¡(]?[^\W_a-zß-öø-ÿα-ωа-я])|(?<=[。！？])"""
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|vs|Fig|ca|approx|e\.g|i\.e)|\b[A-Z])\.$"
    r"|\b(?:Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_PROSE_LINE = re.compile(r"^(?=.{25})(?:\S+ ){4}.*?\S[.!?:؟।](?: |$)|^.{15,}?。", re.MULTILINE)


class Sentences:
    """The sentences of one text, looked up by character offset."""

    def __init__(self, text: str, language: str = ENGLISH) -> None:
        self.text, self._language = text, language
        self.starts = [0]
        for boundary in _BOUNDARY.finditer(text):
            at = boundary.start()
            if "\n" in boundary.group() or not _ABBREVIATION.search(text, max(0, at - 8), at):
                self.starts.append(boundary.end())
        self.starts.append(len(text))

    def around(self, start: int, end: int) -> tuple[int, int]:
        """The sentence that holds a span; of an endless one, the stretch near the span."""
        first, last = self._bounds(start, end)
        if last - first > MAX_SENTENCE_LENGTH:
            first = max(first, start - MAX_SENTENCE_LENGTH // 2)
            last = min(last, end + MAX_SENTENCE_LENGTH // 2)
        return first, first + len(self.text[first:last].rstrip())

    def overlapping(self, start: int, end: int) -> list[tuple[int, int]]:
        """The sentences in which a span lies; of an endless one, only the part in the span."""
        first, last = bisect_right(self.starts, max(0, start)) - 1, bisect_left(self.starts, end)
        return [
            (a, b) if b - a <= MAX_SENTENCE_LENGTH else (max(a, start), min(b, end))
            for a, b in pairwise(self.starts[first : last + 1])
            if a < b
        ]

    def start_before(self, offset: int) -> int:
        """Of the sentence that holds an offset."""
        return self.starts[bisect_right(self.starts, offset) - 1]

    def is_negated(self, start: int, end: int) -> bool:
        if self._language != ENGLISH:
            from semcrawl.language.multilingual.negation import is_denied_in

            return is_denied_in(self._language, self.text, start)
        return self._denials.cover(start, end, self._bounds(start, end))

    def _bounds(self, start: int, end: int) -> tuple[int, int]:
        return self.start_before(start), self.starts[bisect_right(self.starts, end - 1)]

    @cached_property
    def _denials(self) -> Denials:
        return Denials(self.text)


def lead_start(text: str) -> int:
    """Where the prose begins, after any taglines, captions and table cells."""
    prose = _PROSE_LINE.search(text, 0, 3000)
    return prose.start() if prose else 0
