"""What a page says about each of its links' targets."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, fold, token_texts, tokenize
from semcrawl.records import Anchor, Link, LinkRole
from semcrawl.topic.lexicon import Lexicon
from semcrawl.topic.linking.mentions import SenseCandidate
from semcrawl.topic.linking.scanning import scan_name
from semcrawl.topic.scoring.link_embedding import (
    MAX_REMEMBERED,
    FirstLook,
    LinkEmbedder,
    LinkEmbedding,
)
from semcrawl.topic.scoring.relevance import importance
from semcrawl.topic.topic import Topic
from semcrawl.web.urls import url_words

_ADJACENT = (1, 1, 1, 0, 1, 1, 1)
_MAX_EXCERPT = 4000
_CONTEXT = 120  # characters on each side
_MAX_WORDS_LENGTH = 200
_MAX_EMBEDDED = 1000  # links of one page
_PROMISING_WORDS = 0.15  # similarity of word vectors to the topic's
_PROMISING_GLOSS = 2.0  # standard deviations, as are the next
# For a page's score, the least similarity by word vectors from which the model embeds a link.
# On a page that may be relevant that is any link, since harvest falls otherwise.
_SCORES, _WORTH_THE_MODEL = (0.03, 0.3), (1.25, -4.0)


class _Words(NamedTuple):
    anchor_match: float
    target_match: float
    gloss_match: float
    phrase: str  # to embed
    similarity: float  # this and the next are at a first look, before any embedding
    has_promise: bool


class LinkReader:
    """Remembers the words it has seen, since a site's pages share most of their links."""

    def __init__(self, topic: Topic, embedder: LinkEmbedder | None) -> None:
        self.topic, self._embedder = topic, embedder
        self._words: dict[tuple[str, str, str, int], _Words] = {}

    def read(
        self,
        anchors: Sequence[Anchor],
        lexicon: Lexicon,
        text: str = "",
        offset: int = 0,
        candidates: Sequence[SenseCandidate] = (),
        score: float = 1.0,
        places: Container[int] = (),
    ) -> tuple[Link, ...]:
        """`offset` is where the main text, in which anchors count characters, starts in `text`.

        `score` is the page's. Of a hopeless one's links, only those with some promise are embedded.
        `places` are where their names start in `text`.
        """
        if len(self._words) > MAX_REMEMBERED:
            self._words.clear()
        words = [self._read_words(anchor, lexicon) for anchor in anchors]
        embedded = self._embed(words, score)
        evidence = _MentionWorth(self.topic, candidates)
        links = []
        entries = sorted(offset + a.start for a in anchors if a.role is LinkRole.ENTRY)
        entries.append(sys.maxsize)
        meanings = [embedded.get(own.phrase, LinkEmbedding()) for own in words]
        adjacent = _adjacent_similarities(anchors, meanings)
        for anchor, own_words, meaning, beside in zip(
            anchors, words, meanings, adjacent, strict=True
        ):
            context, block, position = 0.0, 0.0, 1.0
            if anchor.start >= 0:
                start = offset + anchor.start
                end = start + len(anchor.text)
                own = evidence.between(start, end)
                context = evidence.between(start - _CONTEXT, end + _CONTEXT) - own
                first, last = _block(text, start, end)
                if anchor.role is LinkRole.ENTRY:  # its excerpt follows it
                    following = entries[bisect_right(entries, start)]
                    first, last = start, min(following, start + _MAX_EXCERPT, max(end, len(text)))
                block = (evidence.between(first, last) - own) * 300 / (last - first + 100)
                position = anchor.start / max(1, len(text) - offset)
            links.append(
                Link(
                    anchor.url,
                    anchor.text[:_MAX_WORDS_LENGTH],
                    anchor.start >= 0,
                    own_words.anchor_match,
                    own_words.target_match,
                    context / (context + 1),
                    block / (block + 1),
                    position,
                    own_words.gloss_match,
                    meaning.similarity,
                    meaning.nearness,
                    meaning.vector,
                    anchor.title[:_MAX_WORDS_LENGTH],
                    anchor.start,
                    anchor.role,
                    anchor.block,
                    beside,
                    meaning.commonness,
                    anchor.start >= 0 and offset + anchor.start in places,
                )
            )
        return tuple(links)

    def _read_words(self, anchor: Anchor, lexicon: Lexicon) -> _Words:
        key = (anchor.url, anchor.text, anchor.title, id(lexicon))
        if key not in self._words:
            text, title = anchor.text[:_MAX_WORDS_LENGTH], anchor.title[:_MAX_WORDS_LENGTH]
            words = url_words(anchor.url)[:_MAX_WORDS_LENGTH].split()
            from_url = " ".join(word for word in words if word.isalpha())
            matches = {part: self._match(part, lexicon) for part in {text, title, from_url}}
            target_match = max(matches[title], matches[from_url])
            gloss = self._gloss_match(title, from_url, text)
            phrase = _without_repeats(title, text, from_url)
            look = self._embedder.first_look(phrase) if self._embedder else FirstLook()
            has_promise = max(*matches.values(), gloss) > 0 or look.to_centre > _PROMISING_WORDS
            self._words[key] = _Words(
                matches[text], target_match, gloss, phrase, look.similarity, has_promise
            )
        return self._words[key]

    def _gloss_match(self, *names: str) -> float:
        nouns = self.topic.embedding_similarity.nouns if self.topic.embedding_similarity else {}
        forms = (form for name in map(str.lower, names) for form in (name, name.removesuffix("s")))
        for form in filter(None, dict.fromkeys(forms)):
            if (rating := nouns.get(form)) is not None:
                return (min(rating, 6) - _PROMISING_GLOSS) / 3
        return 0.0

    def _match(self, words: str, lexicon: Lexicon) -> float:
        """How surely a few words, with no context, name a concept and little else."""
        if not words:
            return 0.0
        tokens = tokenize(words)
        best = 0.0
        for match in scan_name(words, tokens, lexicon):
            term = match.terms[0]
            if not match.compound:
                chance = term.ambiguity.prior**0.5 if term.ambiguity else 1
                telling = sum(
                    w not in PUNCTUATION and w not in FUNCTION_WORDS for w in tokens.texts
                )
                share = min(1, (match.last - match.first + 1) / max(1, telling))
                best = max(
                    best, chance * share**0.5 * term.weight * importance(self.topic, term.node)
                )
        return min(1.0, best)

    def _embed(self, words: Sequence[_Words], score: float) -> dict[str, LinkEmbedding]:
        if not self._embedder:
            return {}
        is_hopeless = score < _SCORES[0]
        wanted = [own for own in words if own.phrase and (own.has_promise or not is_hopeless)]
        wanted = sorted(wanted, key=lambda own: not own.has_promise)[:_MAX_EMBEDDED]
        least = float(np.interp(score, _SCORES, _WORTH_THE_MODEL))
        close = (w.phrase for w in wanted if w.similarity > least or w.target_match > 0)
        return self._embedder.embed((own.phrase for own in wanted), close)


class _MentionWorth:
    """The worth of the mentions in any stretch of a text."""

    def __init__(self, topic: Topic, candidates: Sequence[SenseCandidate]) -> None:
        kept = [r for r in candidates if not r.objection and not r.is_nested]
        self._starts = [candidate.start for candidate in kept]
        self._sums = [0.0, *accumulate(r.strength * importance(topic, r.node) for r in kept)]

    def between(self, start: int, end: int) -> float:
        return (
            self._sums[bisect_left(self._starts, end)]
            - self._sums[bisect_left(self._starts, start)]
        )


def _adjacent_similarities(
    anchors: Sequence[Anchor], meanings: Sequence[LinkEmbedding]
) -> list[float]:
    """The links of one list or sentence tend to be of one kind."""
    if not anchors:
        return []
    is_main = np.array([anchor.start >= 0 for anchor in anchors], float)
    similarities = is_main * [meaning.similarity for meaning in meanings]
    sums, counts = (np.convolve(each, _ADJACENT)[3:-3] for each in (similarities, is_main))
    means: list[float] = (is_main * sums / (counts + 1)).tolist()
    return means


def _block(text: str, start: int, end: int) -> tuple[int, int]:
    """A link's paragraph. A short line is an item of a list, so its neighbours count too."""
    first = text.rfind("\n", max(0, start - 2000), start) + 1 or max(0, start - 2000)
    last = text.find("\n", end, end + 2000) + 1 or min(len(text), end + 2000)
    return (first, last) if last - first > 80 else (max(0, first - 300), min(len(text), last + 300))


def _without_repeats(*parts: str) -> str:
    """The parts in turn, less any that says nothing new."""
    seen = set(FUNCTION_WORDS | PUNCTUATION)
    kept = []
    for part in filter(None, dict.fromkeys(parts)):
        stems = set(map(fold, token_texts(part))) - FUNCTION_WORDS
        stems = {word.removesuffix("s")[:5] for word in stems}
        if not stems <= seen:
            kept.append(part)
            seen |= stems
    return ", ".join(kept).lower()
