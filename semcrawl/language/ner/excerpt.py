"""The parts of a text that can hold a name or a year, which are about three fifths of it."""

import re
from bisect import bisect_right

from semcrawl.language.words import FUNCTION_WORDS

_CONTEXT = 3  # words on each side. A fourth changes one name in a thousand

_OPENERS = "|".join(sorted(map(str.title, FUNCTION_WORDS - {"may", "will", "i"})))
_PLAIN = rf"(?:(?:(?:[a-z,.;:()'’\"“”%$–—-]++|\d{{1,3}}+(?!\d))++|{_OPENERS}) )"
_PLAIN_RUN = re.compile(rf"(?<= ){_PLAIN}{{{2 * _CONTEXT + 1},}}+")


class Excerpt:
    """A text without the middle of its long runs of words in lower case."""

    def __init__(self, text: str) -> None:
        parts, kept_from = [], 0
        self._starts, self._shifts = [0], [0]  # of each part, and how much is cut before it
        for run in _PLAIN_RUN.finditer(text):
            words = run[0].split(" ", _CONTEXT)
            parts.append(text[kept_from : run.end() - len(words[-1])])
            kept_from = run.start() + len(run[0].rsplit(" ", _CONTEXT + 1)[0]) + 1
            self._starts.append(self._starts[-1] + len(parts[-1]))
            self._shifts.append(kept_from - self._starts[-1])
        self.text = "".join(parts) + text[kept_from:]

    def in_source(self, start: int, end: int) -> tuple[int, int] | None:
        """None for a span that runs over a cut."""
        part = bisect_right(self._starts, start) - 1
        if part != bisect_right(self._starts, end - 1) - 1:
            return None
        return start + self._shifts[part], end + self._shifts[part]
