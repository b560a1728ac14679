"""How like the topic a page is. Word vectors give a first answer, and the model a better one."""

from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.language.background import load_background
from semcrawl.language.embeddings import CountedVectors, PassageEncoder, Vectors, unit
from semcrawl.language.sentences import lead_start
from semcrawl.records import Document
from semcrawl.topic.branches import Node
from semcrawl.topic.scoring.embedding_similarity import EmbeddingSimilarity, PageSimilarity
from semcrawl.topic.scoring.wording import Wording

MAX_WORDING_LENGTH = 10_000

_LEAD_PIECES = 48
_LEAD_WORDS = 38  # about as many pieces
_WORTH_A_LOOK = 0.2  # similarity of a page's word vectors to the topic's
_UNRELATED = (0.0, 0.45)  # the similarities of a page on just anything
# The model's `other_subject`, as a line fitted to that of word vectors.
_RIVAL_SLOPE, _RIVAL_OFFSET = 0.46, 0.19


class PageEmbedding(NamedTuple):
    similarity: PageSimilarity | None
    words: Vectors
    lead: Vectors | None = None  # always by word vectors, so that pages can be compared


class PageEmbedder:
    def __init__(
        self,
        topic: EmbeddingSimilarity,
        nodes: Sequence[Node],
        vectors: CountedVectors,
        encoder: PassageEncoder,
    ) -> None:
        self._topic, self._vectors, self._encoder = topic, vectors, encoder
        self._wording = Wording(nodes, topic.word_centre)

    def roughly(self, document: Document, is_unlikely: bool) -> PageEmbedding:
        """Of an unlikely page, the lead is left out unless the wording is near the topic's."""
        text = f"{document.title} {document.text[:MAX_WORDING_LENGTH]}"
        words, wording, topical = self._wording.of(text, self._vectors)
        if is_unlikely and wording < _WORTH_A_LOOK:
            return PageEmbedding(PageSimilarity(*_UNRELATED, wording, topical), words)
        lead = self._vectors.encode(" ".join(_lead(document).split()[:_LEAD_WORDS]))
        towards, rival = self._topic.of_passage(lead)
        rival = _RIVAL_SLOPE * rival + _RIVAL_OFFSET
        return PageEmbedding(PageSimilarity(towards, rival, wording, topical), words, lead)

    def exactly(self, document: Document, rough: PageSimilarity) -> PageSimilarity:
        vector = self._encoder.encode([_lead(document)], _LEAD_PIECES)[0]
        towards, rival = self._topic.of_passage(unit(vector - load_background().passage_mean))
        return rough._replace(lead=towards, other_subject=rival)


def _lead(document: Document) -> str:
    start = lead_start(document.text)
    return f"{document.title[:150]}: {document.text[start : start + 1000]}"
