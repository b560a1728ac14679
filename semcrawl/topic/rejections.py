"""The mentions and wordings that the expert has rejected, kept out of what a topic finds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from semcrawl.corrections import RejectedMention, RejectedWording
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import PUNCTUATION
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Lexicon

if TYPE_CHECKING:
    from semcrawl.topic.linking.entities import Named
    from semcrawl.topic.linking.mentions import SenseCandidate

Rejection = RejectedMention | RejectedWording


class Rejections:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._wordings: dict[int, list[str]] = defaultdict(list)  # by node
        self._mentions: dict[str, list[RejectedMention]] = defaultdict(list)  # by their words

    def add(self, rejections: Iterable[Rejection]) -> None:
        index = {node.iri: position for position, node in enumerate(self._nodes)}
        for each in rejections:
            if isinstance(each, RejectedMention):
                self._mentions[each.words].append(each)
            elif each.concept in index:
                self._wordings[index[each.concept]].append(each.words)

    @property
    def wordings(self) -> dict[str, list[str]]:
        """By the IRIs of the concepts."""
        return {self._nodes[node].iri: own for node, own in self._wordings.items()}

    def remove_wordings(self, lexicon: Lexicon) -> None:
        """So that links aren't ranked by them, and another concept of that name can have them."""
        for node, wordings in self._wordings.items():
            for words in wordings:
                for key in {" ".join(lexicon.lemmas_of(words)), wording_key(words, lexicon)}:
                    if kept := [term for term in lexicon.phrases.pop(key, ()) if term.node != node]:
                        lexicon.phrases[key] = tuple(kept)

    def of_concepts(
        self, candidates: list["SenseCandidate"], url: str, page: Sentences, lexicon: Lexicon
    ) -> list["SenseCandidate"]:
        """The same candidates, the rejected ones with that as their objection."""
        if not (self._wordings or self._mentions):
            return candidates
        return [
            each._replace(objection=self._objection(each, url, page, lexicon) or each.objection)
            for each in candidates
        ]

    def of_entities(self, named: list["Named"], url: str, page: Sentences) -> list["Named"]:
        """Those that are not rejected."""
        return [each for each in named if not self._rejects("", each.start, each.end, url, page)]

    def _objection(
        self, found: "SenseCandidate", url: str, page: Sentences, lexicon: Lexicon
    ) -> str:
        if self._rejects(self._nodes[found.node].iri, found.start, found.end, url, page):
            return "you rejected this mention"
        if wordings := self._wordings.get(found.node):  # a variant or a country needs no phrase
            key = wording_key(page.text[found.start : found.end], lexicon)
            if any(wording_key(words, lexicon) == key for words in wordings):
                return "you rejected this wording"
        return ""

    def _rejects(self, concept: str, start: int, end: int, url: str, page: Sentences) -> bool:
        if not (rejected := self._mentions.get(page.text[start:end])):
            return False
        first, last = page.around(start, end)
        place = concept, page.text[first:start], page.text[end:last]
        return any(
            (each.concept, each.before, each.after) == place
            and (each.url == url or (each.title and page.text.startswith(f"{each.title}\n")))
            for each in rejected
        )


def wording_key(words: str, lexicon: Lexicon) -> str:
    """The same in any case, number and spelling."""
    return " ".join(lemma for lemma in lexicon.lemmas_of(words) if lemma not in PUNCTUATION)
