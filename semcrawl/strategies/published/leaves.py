"""A page as a row of leaves, its anchors and the texts between, to tell what is near a link."""

from collections.abc import Iterator

from semcrawl.strategies.terms import terms
from semcrawl.strategies.view import Outlink, SeenPage

_REACH = 5  # leaves on each side
_MAX_TERMS_OF_A_LEAF = 8  # the nearest


class Leaves:
    def __init__(self, page: SeenPage) -> None:
        self._leaves: list[list[str]] = []
        self._places: dict[int, int] = {}  # of each anchor, by where it starts
        end = len(page.title)
        for link in sorted(page.links, key=lambda link: link.start):
            if link.start >= end:
                self._places[link.start] = len(self._leaves) + 1
                self._leaves += [terms(page.text[end : link.start]), terms(link.text)]
                end = link.start + len(link.text)
        self._leaves.append(terms(page.text[end : end + 1000]))

    def near(self, link: Outlink) -> Iterator[tuple[str, int]]:
        """Each term with its leaf's offset: 0 for the anchor, below 0 before it."""
        for term in terms(link.text):
            yield term, 0
        if (place := self._places.get(link.start)) is None:
            return
        for index in range(max(0, place - _REACH), place):
            for term in self._leaves[index][-_MAX_TERMS_OF_A_LEAF:]:
                yield term, index - place
        for offset, leaf in enumerate(self._leaves[place + 1 : place + 1 + _REACH], 1):
            for term in leaf[:_MAX_TERMS_OF_A_LEAF]:
                yield term, offset
