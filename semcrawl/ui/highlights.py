"""Cuts a text into runs that each lie under the same mentions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from semcrawl.records import Mention


class TextRun(NamedTuple):
    text: str
    mentions: tuple[Mention, ...]  # the longest first


def highlighted_lines(text: str, mentions: Sequence[Mention]) -> list[list[TextRun]]:
    """Mentions may nest and overlap, which elements can't, so the runs lie side by side."""
    edges = {0, len(text), *(min(edge, len(text)) for m in mentions for edge in (m.start, m.end))}
    waiting = sorted(mentions, key=lambda mention: -mention.start)
    covering: list[Mention] = []
    lines: list[list[TextRun]] = [[]]
    for start, end in pairwise(sorted(edges)):
        while waiting and waiting[-1].start <= start:
            covering.append(waiting.pop())
        covering = sorted((m for m in covering if m.end > start), key=lambda m: m.start - m.end)
        for number, part in enumerate(text[start:end].split("\n")):
            if number:
                lines.append([])
            if part:
                lines[-1].append(TextRun(part, tuple(covering)))
    return lines
