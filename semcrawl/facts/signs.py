"""What the words of one sentence tell for and against a relation between two of its mentions."""

import math
from collections.abc import Sequence

from semcrawl.facts import grammar
from semcrawl.facts.grammar import DENIALS, SEPARATORS, Word, word_set
from semcrawl.facts.keywords import Keywords, stem_of
from semcrawl.language.negation import negates
from semcrawl.language.words import ARTICLES, FUNCTION_WORDS
from semcrawl.records import Mention

Pair = tuple[Mention, Mention]  # a subject and an object
Signs = dict[str, float]

_DOUBTS = word_set(
    "if whether unless thought think thinks believe believed believes claim claimed claims myth "
    "wrongly falsely mistakenly incorrectly false untrue rumor suspected unlikely unproven denied "
    "doubt hope hoped try trying tried would"
)
_HEDGES = word_set("may might could possibly perhaps probably rarely")
_BREAKS = word_set("; but however although though whereas while because when unlike than")
_LISTING = word_set(", and or like")
_PHRASE_ENDS = grammar.CLAUSE_WORDS | grammar.AUXILIARIES
_JOINTS: tuple[list[str], ...] = ([], ["("], [":"], ["|"], ["—"])
_NEAR = 3  # words


class SignReader:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.places = {word.mention: at for at, word in enumerate(words) if word.mention}
        self.texts = ["" if word.mention else word.text for word in words]
        self.stems = list(map(stem_of, self.texts))

    def together(self, keywords: Keywords, pair: Pair, rivals: list[Mention]) -> Signs:
        """`rivals` are all the mentions that could be an end of the relation."""
        first, last = sorted(self._places_of(pair))
        inner = range(first + 1, last)
        between, stems = self.texts[first + 1 : last], self.stems[first + 1 : last]
        plain = [at for at in inner if self.texts[at] and self.texts[at] not in SEPARATORS]
        opening = max(0, first - _NEAR)
        return {
            "together": 1,
            "state": keywords.is_state,
            "distance": math.log1p(len(plain)),
            "adjacent": between in _JOINTS,
            "preposition": self._has_preposition(keywords, pair),
            "keyword_between": not keywords.all.isdisjoint(stems),
            "contrary": not keywords.contrary.isdisjoint(self.stems[opening : last + 1 + _NEAR]),
            "clause_between": not _BREAKS.isdisjoint(between),
            "rival_between": bool(plain)
            and any(plain[0] < self.places[m] < plain[-1] for m in rivals),
            "negation": not DENIALS.isdisjoint(self.texts[opening:last]),
            "hedge": not _HEDGES.isdisjoint(self.texts[:last]),
            "modifier": not self._is_head(keywords, last),
        }

    def apart(self, keywords: Keywords, pair: Pair) -> Signs:
        """Where one of the two is understood."""
        at = max(self._places_of(pair))
        return {
            "apart": 1,
            "keyword_in_sentence": not keywords.all.isdisjoint(self.stems),
            "contrary": not keywords.contrary.isdisjoint(self.stems),
            "negation": not DENIALS.isdisjoint(self.texts[:at]),
            "hedge": not _HEDGES.isdisjoint(self.texts[:at]),
            "modifier": not self._is_head(keywords, at),
        }

    def is_unconnected(self, pair: Pair) -> bool:
        """As the items of one list are, or the aphids of "slugs eat beans, and aphids are rare"."""
        first, last = sorted(self._places_of(pair))
        between = self.texts[first + 1 : last]
        if between not in _JOINTS and set(between) <= SEPARATORS | {""}:
            return bool(_LISTING.intersection(between))
        opening = [text for text in between[-_NEAR:] if text not in ARTICLES]
        has_own_verb = not grammar.AUXILIARIES.isdisjoint(self.texts[last + 1 : last + 2])
        return has_own_verb and opening[-2:] == [",", "and"]

    def has_between(self, stems: frozenset[str], pair: Pair) -> bool:
        first, last = sorted(self._places_of(pair))
        return not stems.isdisjoint(self.stems[first + 1 : last])

    def has_direction(self, keywords: Keywords, pair: Pair) -> bool:
        """Whether a word between the two says that the relation runs this way."""
        is_led = self.has_between(keywords.leading[pair[0] < pair[1]], pair)
        return is_led or self._has_preposition(keywords, pair)

    def is_doubted(self, pair: Pair) -> bool:
        """A question, a condition, or only somebody's belief."""
        last = max(self._places_of(pair), default=None)
        return last is None or self.texts[-1] == "?" or not _DOUBTS.isdisjoint(self.texts[:last])

    def is_denied(self, keywords: Keywords, pair: Pair, cue: Word | None) -> bool:
        """If a mention is, or a negation comes just before the cue or the nearest keyword."""
        places = self._places_of(pair)
        if any(mention.negated for mention in pair if mention in self.places):
            return True
        if cue:
            at = self.words.index(cue)
            first = min(at, *places) - _NEAR  # "no evidence that A causes B"
        else:
            earlier = (n for n in reversed(range(max(places))) if self.stems[n] in keywords.all)
            at = next(earlier, max(places))
            first = at - _NEAR
        opening = (n + 1 for n in range(at) if self.texts[n] in _BREAKS or self.texts[n] == ",")
        return negates(" ".join(self.texts[max(0, first, *opening) : at + 1]))

    def _places_of(self, pair: Pair) -> list[int]:
        return [self.places[mention] for mention in pair if mention in self.places]

    def _has_preposition(self, keywords: Keywords, pair: Pair) -> bool:
        """Whether one of the relation's governs the later mention, or the list that it is in."""
        first, last = sorted(self._places_of(pair))
        passed = 0
        for text in reversed(self.texts[first + 1 : last]):
            if text in keywords.prepositions[pair[0] < pair[1]]:
                return True
            passed += text.isalnum() and text not in FUNCTION_WORDS
            if passed > _NEAR or text in grammar.PREPOSITIONS or text in _PHRASE_ENDS:
                break
        return False

    def _is_head(self, keywords: Keywords, at: int) -> bool:
        """False of the mosquito in "mosquito nets"."""
        return (
            at + 1 == len(self.words)
            or grammar.ends_a_phrase(self.words[at + 1])
            or self.stems[at + 1] in keywords.all
        )
