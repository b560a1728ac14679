"""Cuts a page's text into passages, for a search index or a language model."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from semcrawl.graph.iris import short_hash
from semcrawl.language.sentences import Sentences
from semcrawl.records import Annotation, Heading

MAX_PASSAGE = 2_000  # characters
MIN_PARAGRAPH = 200  # a shorter line, such as a list's item, goes with what follows
_OPENING = 60  # characters, by which a passage is known again. Changing this changes every id


@dataclass(frozen=True)
class Passage:
    """`start` and `end` count in its page's text, and its mentions' offsets in its own."""

    id: str
    headings: tuple[str, ...]  # that it comes under, the highest first
    start: int
    end: int
    text: str
    hash: str  # SHA-256 of the text
    mentions: tuple[Annotation, ...]


def cut_passages(
    url: str, text: str, headings: Sequence[Heading], mentions: Sequence[Annotation]
) -> Iterator[Passage]:
    """Cuts and ids depend on nearby text alone, so that an edit leaves the others as they were."""
    starts, seen = [mention.start for mention in mentions], Counter[str]()
    for start, end, above in _spans(text, dict(headings)):
        own = text[start:end]
        seen[opening := own[:_OPENING]] += 1
        within = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        yield Passage(
            f"{short_hash(url)}-{short_hash(f'{seen[opening]} {opening}')}",
            above,
            start,
            end,
            own,
            sha256(own.encode()).hexdigest(),
            tuple(shifted(mention, start) for mention in within if mention.end <= end),
        )


def shifted(mention: Annotation, origin: int) -> Annotation:
    return replace(mention, start=mention.start - origin, end=mention.end - origin)


def _spans(text: str, levels: dict[int, int]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """A passage ends before a heading, after a paragraph, or where it would grow too long."""
    above: dict[int, str] = {}
    start, end, position = 0, 0, 0
    is_complete = has_body = False
    for number, line in enumerate(text.split("\n")):
        level = levels.get(number)
        for first, last in _pieces(line):
            ends_section = level is not None and (has_body or level <= max(above, default=0))
            if end > start and (
                is_complete or ends_section or position + last - start > MAX_PASSAGE
            ):
                yield start, end, tuple(above.values())
                start, has_body = end, False
            if end == start:
                start = position + first
            end = position + last
            has_body |= level is None
            is_complete = level is None and len(line) >= MIN_PARAGRAPH
        if level is not None:
            above = {depth: words for depth, words in above.items() if depth < level}
            above[level] = line[:MAX_PASSAGE]
        position += len(line) + 1
    if end > start:
        yield start, end, tuple(above.values())


def _pieces(line: str) -> Iterator[tuple[int, int]]:
    """The whole of a line that fits. A longer one is cut between sentences, or else words."""
    start, sentences = 0, Sentences(line) if len(line) > MAX_PASSAGE else None
    while sentences and (limit := start + MAX_PASSAGE) < len(line):
        cut = sentences.start_before(limit)
        if cut <= start:
            cut = line.rfind(" ", start + 1, limit) + 1 or limit
        yield start, start + len(line[start:cut].rstrip())
        start = cut
    if line[start:].strip():
        yield start, len(line)
