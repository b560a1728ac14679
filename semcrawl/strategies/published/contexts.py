"""Three kinds of context, each a judge of pages: the user's, a concept's and a word's."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cached_property, lru_cache

from semcrawl.language.words import bag_words
from semcrawl.strategies.combination import PageJudge
from semcrawl.strategies.published.labels import Labels, leading
from semcrawl.strategies.terms import bag, centroid, dot, terms, unit
from semcrawl.strategies.view import SeenPage

_HALF_COSINE = 0.1  # the cosine that scores a half
_HALF_DENSITY = 0.3
_WITHOUT_CONTEXT = 0.2  # what a concept counts for when none of its kin is on the page
_CONTEXT_TERMS = 50
_KEYWORDS_OF_A_PAGE = 10
_MAX_SENSES = 6
_RELATED_SENSE = 0.5  # the most that a sense counts for if it is not the topic's


class Contexts(PageJudge):
    """The mean of its parts."""

    threshold = 0.3

    def __init__(self, parts: Sequence[PageJudge]) -> None:
        self._parts = parts

    def judge(self, page: SeenPage) -> float:
        for part in self._parts:
            part.memory = self.memory
        return sum(part.judge(page) for part in self._parts) / len(self._parts)


class UserContext(PageJudge):
    """Kumar: the query is augmented with what the user says, and with the pages they chose."""

    def __init__(self, words: str) -> None:
        self._words = words
        self._chosen: list[dict[str, float]] = []

    def judge(self, page: SeenPage) -> float:
        vector = self.memory.vector(page.id)
        if page.via is None and (page.example_of is not None or page.score >= 0.5):
            self._chosen.append(vector)
            vars(self).pop("_query", None)
        cosine = dot(vector, self._query)
        return cosine / (cosine + _HALF_COSINE)

    @cached_property
    def _query(self) -> dict[str, float]:
        implicit = unit(leading(centroid(self._chosen), _CONTEXT_TERMS))
        return centroid([self.memory.keywords, unit(bag(self._words)), implicit])


class ConceptContext(PageJudge):
    """Pahal: a concept counts in full only beside its parent, a child or a sibling."""

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.memory)

    def judge(self, page: SeenPage) -> float:
        words = terms(page.text)
        found = self._labels.find(words)
        supported = self._labels.with_kin(found)
        evidence = math.fsum(
            math.log1p(count) * (1 if phrase in supported else _WITHOUT_CONTEXT)
            for phrase, count in found.items()
        )
        density = evidence / math.sqrt(len(words) + 1)
        return density / (density + _HALF_DENSITY)


class SenseIndex(PageJudge):
    """Gupta: a page is filed under the WordNet senses that its keywords have in it."""

    def __init__(self) -> None:
        self.index: dict[str, list[int]] = defaultdict(list)
        self._on_topic: set[int] = set()  # the pages filed under one of the topic's senses

    def judge(self, page: SeenPage) -> float:
        words = self.memory.bags[page.id]
        senses = [(_sense_in(word, words), weight) for word, weight in self._keywords(page).items()]
        senses = [(sense, weight) for sense, weight in senses if sense]
        worth = sum(weight * self._worth(sense) for sense, weight in senses)
        for sense, _ in senses:
            self.index[sense].append(page.id)
            if self._is_topics(sense):
                self._on_topic.add(page.id)
        return worth / sum(weight for _, weight in senses) if worth else 0.0

    def _keywords(self, page: SeenPage) -> dict[str, float]:
        """As they are spelled, since WordNet knows no stems."""
        vector = self.memory.vector(page.id)
        wanted = dict(list(leading(vector, _KEYWORDS_OF_A_PAGE).items())[:_KEYWORDS_OF_A_PAGE])
        keywords = {}
        for word, _ in Counter(bag_words(page.text[:20_000], 3)).most_common():
            if (stem := _stem(word)) in wanted:
                keywords[word] = wanted.pop(stem)
            if not wanted:
                break
        return keywords

    def _worth(self, sense: str) -> float:
        if self._is_topics(sense):
            return 1.0
        pages = self.index.get(sense, ())
        return _RELATED_SENSE * len(self._on_topic.intersection(pages)) / (len(pages) + 1)

    def _is_topics(self, sense: str) -> bool:
        """Whether one of its synonyms is a label that has this sense among the topic's words."""
        return any(
            tuple(words) in self._labels.find(words)
            and _sense_in(name, self.memory.keywords) == sense
            for name, words in _synonyms(sense)
        )

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.memory)


def _sense_in(word: str, context: Container[str]) -> str:
    """Lesk's choice: the sense whose gloss shares most with the context, or else the commonest."""
    overlaps = {
        sense: sum(term in context for term in gloss) for sense, gloss in _senses(word).items()
    }
    return max(overlaps, key=overlaps.__getitem__, default="")


@lru_cache(1 << 16)
def _stem(word: str) -> str:
    return "".join(terms(word))


@lru_cache(1 << 14)
def _senses(word: str) -> dict[str, frozenset[str]]:
    from semcrawl.language.wordnet import load_wordnet

    glosses = {}
    for lemma in load_wordnet().noun_senses(word)[:_MAX_SENSES]:
        synset = lemma.synset()
        gloss = " ".join([synset.definition(), *synset.examples(), *synset.lemma_names()])
        glosses[synset.name()] = frozenset(terms(gloss)).difference(terms(word))
    return glosses


@lru_cache(1 << 14)
def _synonyms(sense: str) -> list[tuple[str, list[str]]]:
    from semcrawl.language.wordnet import load_wordnet, words_of

    synset = load_wordnet().find(sense)
    return [(name, terms(name)) for name in map(words_of, synset.lemmas() if synset else ())]
