"""Decides from its context whether an ambiguous word means the concept."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from semcrawl.language.embeddings import PassageEncoder, Vectors, unit
from semcrawl.language.entities import NamedSpan
from semcrawl.language.words import ARTICLES, plain
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Ambiguity, Case, Lexicon, Method, NeededContext, Sense, Term
from semcrawl.topic.linking.borrowed import BorrowedUses, looks_like_noun
from semcrawl.topic.linking.contexts import MatchContexts
from semcrawl.topic.linking.matches import TermMatch

_HONORIFICS = frozenset(
    {"mr", "mrs", "ms", "miss", "dr", "doctor", "prof", "professor", "sir", "dame", "lord", "lady"}
)
_BEFORE_VERB = frozenset(
    {"i", "we", "you", "he", "she", "they", "will", "would", "can", "could", "should", "must"}
)
_AFTER_PERSON = frozenset({"said", "wrote", "told", "asked", "died", "married", "argued", "who"})
_PLACES = frozenset({"GPE", "LOC"})
_NAME_TYPES = _PLACES | {"PERSON", "ORG", "FAC", "WORK_OF_ART", "EVENT", "PRODUCT"}
_NEIGHBOURHOOD = 40  # tokens on each side
_CONTEXT_GAIN = 20.0
_LISTED_PRIOR_GAIN = 0.6
_LISTED_BONUS = 1.6
_NEIGHBOUR_BONUS = 0.7
_ATTRIBUTE_BONUS = 4.0
_PASSAGE, _TITLE = 150, 12  # tokens
_SMALL_BRANCH = 0.45  # specificity
_IN_CONTEXT = 0.12
_HOPELESS, _UNRELATED, _CLEAR_LEAD = 0.3, 0.04, 0.15


class Disambiguator:
    """Weighs the matches of one text. `entities` is None until spaCy has read it."""

    def __init__(
        self,
        contexts: MatchContexts,
        matches: Sequence[TermMatch],
        lexicon: Lexicon,
        nodes: Sequence[Node],
    ) -> None:
        self.contexts, self.tokens, self.nodes = contexts, contexts.tokens, nodes
        self.entities: Sequence[NamedSpan] | None = None
        self._entity_starts: list[int] = []
        self._encoder: PassageEncoder | None = None
        self._at_first_sight: dict[tuple[int, int, int], tuple[float, str]] = {}
        sure = [
            match
            for match in matches
            if not (match.terms[0].ambiguity or match.compound or match.terms[0].case is Case.EXACT)
        ]
        self._sure_nodes = [match.terms[0].node for match in sure]
        self._sure_positions = [match.first for match in sure]
        self._settled = [c for c in matches if not c.terms[0].needs and not c.compound]
        self._settled_positions = [match.first for match in self._settled]
        self._adjectives = lexicon.adjectives
        self._borrowed = BorrowedUses(contexts, lexicon, nodes)
        # A text mostly uses a name for one thing.
        self._bearers = {
            self._word(match): bearer
            for match in matches
            if self.tokens.texts[match.first][0].isupper()
            and self._may_be_borrowed(match, term := match.terms[0])
            and self._word(match).istitle()
            and (bearer := self._borrowed.as_name(match, term))
        }

    def read_closely(self, entities: Sequence[NamedSpan], encoder: PassageEncoder | None) -> None:
        """From now on. The encoder gives a second opinion of each doubtful match."""
        self.entities, self._encoder = entities, encoder
        self._entity_starts = [entity.start for entity in entities]

    def weigh(self, match: TermMatch, term: Term) -> tuple[float, str]:
        """The chance that the match means the term's concept, and what speaks against it."""
        key, entity = (match.first, match.last, id(term)), self._entity_at(match)
        if entity or self._encoder or self.nodes[term.node].entity_types:
            return self._weigh(match, term, entity)
        if key not in self._at_first_sight:
            self._at_first_sight[key] = self._weigh(match, term, None)
        return self._at_first_sight[key]

    def _weigh(self, match: TermMatch, term: Term, entity: NamedSpan | None) -> tuple[float, str]:
        if match.compound:
            return 0.0, f'part of "{match.compound}"'
        expected = self.nodes[term.node].entity_types
        is_person = term.ambiguity and term.ambiguity.senses[0].entity_type == "PERSON"
        if "PERSON" not in expected and not is_person and self._is_surname(match, term, entity):
            return 0.0, "a person's name"
        if objection := self._objection(match, term, entity):
            return 0.0, objection
        if not term.ambiguity:
            return 1.0, ""
        if expected and self.entities is not None:
            if entity and (entity.label in expected or {entity.label} | expected <= _PLACES):
                return 1.0, ""
            return 0.0, f"spaCy does not take it for {' or '.join(sorted(expected))}"
        verdict = self._by_context(match, term, term.ambiguity, entity)
        if verdict[0] > _HOPELESS and (rival := self._clear_rival(match, term, term.ambiguity)):
            return 0.0, f'the context suggests "{rival}"'
        return verdict

    def _objection(self, match: TermMatch, term: Term, entity: NamedSpan | None) -> str:
        if term.needs and not self._has_context(match, term, term.needs):
            return f'the text around it is not about "{term.needs.name}"'
        if match.method is Method.COORDINATION and self._is_a_name(match):
            return "part of a name"  # Centers for Disease Control and Prevention
        if not self._may_be_borrowed(match, term):
            return ""
        if bearer := self._bearers.get(self._word(match)):
            return f'the name of something else ("{bearer}")'
        return (
            "" if self._neighbours(match, term) else self._borrowed.objection(match, term, entity)
        )

    def _is_a_name(self, match: TermMatch) -> bool:
        ends = self.tokens.texts[match.first], self.tokens.texts[match.last]
        return all(map(str.istitle, ends)) and not self.contexts.is_capital_anyway(match)

    def _may_be_borrowed(self, match: TermMatch, term: Term) -> bool:
        is_word = match.first == match.last and match.method is term.method
        is_common = term.is_common or term.spelling.islower()
        return is_word and is_common and not self.nodes[term.node].entity_types

    def _word(self, match: TermMatch) -> str:
        return self.tokens.texts[match.first].replace("’", "'").removesuffix("'s")

    def _has_context(self, match: TermMatch, term: Term, needs: NeededContext) -> bool:
        """By its wording, or by a concept of the same small branch in the title or nearby."""
        if self.contexts.of(match) @ needs.vector >= _IN_CONTEXT:
            return True
        above = self.nodes[term.node].lineage[1:]
        branch = {a for a in above if self.nodes[a].specificity >= _SMALL_BRANCH}
        branch.update(a for a in above if self.nodes[a].label.lower() == needs.name.lower())
        first = bisect_left(self._settled_positions, match.first - _PASSAGE)
        last = bisect_right(self._settled_positions, match.last + _PASSAGE)
        opening = self._settled[: bisect_left(self._settled_positions, _TITLE)]
        near = {
            c.terms[0].node for c in (*opening, *self._settled[first:last]) if c.terms[0].is_listed
        }
        return term.node in near or any(branch.intersection(self.nodes[n].lineage) for n in near)

    def _clear_rival(self, match: TermMatch, term: Term, ambiguity: Ambiguity) -> str:
        """Word vectors can't tell that "infected the servers" is about software. The model can."""
        if not self._encoder or self._neighbours(match, term):
            return ""
        sentences = self.contexts.sentences
        span = sentences.around(self.tokens.starts[match.first], self.tokens.ends[match.last])
        senses = tuple(sense for sense in ambiguity.senses if sense.is_noun and not sense.is_name)
        if not ambiguity.senses[0].is_name and not all(sense.fits_topic for sense in senses):
            vectors = _gloss_vectors(self._encoder.encode, term.spelling, senses)
            nearness = vectors @ self._encoder.encode([sentences.text[slice(*span)]])[0]
            own = max(near for near, s in zip(nearness, senses, strict=True) if s.fits_topic)
            if own < _UNRELATED and nearness.max() - own >= _CLEAR_LEAD:
                return senses[nearness.argmax()].gloss
        return ""

    def _by_context(
        self, match: TermMatch, term: Term, ambiguity: Ambiguity, entity: NamedSpan | None
    ) -> tuple[float, str]:
        closeness = (ambiguity.vectors @ self.contexts.of(match)).tolist()
        word = self.tokens.texts[match.first]
        before = plain(self.tokens.texts[match.first - 1]) if match.first else "."
        after = "".join(self.tokens.texts[match.last + 1 : match.last + 2])
        is_adjective = word in self._adjectives and looks_like_noun(after)
        is_named = word[0].isupper() and not self.contexts.is_capital_anyway(match)
        support = _NEIGHBOUR_BONUS * self._neighbours(match, term)
        # The expert wrote the ontology's own names, so their senses are no longer rare ones.
        support, prior_gain = (
            (support + _LISTED_BONUS, _LISTED_PRIOR_GAIN) if term.is_listed else (support, 1.0)
        )
        fitting = total = 0.0
        best_rival = (0.0, "")
        for rank, (sense, near) in enumerate(zip(ambiguity.senses, closeness, strict=True)):
            if sense.is_name and rank and not word[0].isupper():
                continue
            evidence = _CONTEXT_GAIN * near + prior_gain * math.log(sense.share)
            evidence += _form_evidence(sense, before, after, is_named, entity)
            if is_adjective and before in ARTICLES and not sense.is_noun:  # a rash challenge
                evidence += _ATTRIBUTE_BONUS
            odds = math.exp(evidence + (support if sense.fits_topic else 0))
            total += odds
            if sense.fits_topic:
                fitting += odds
            else:
                best_rival = max(best_rival, (odds, sense.gloss))
        if entity and entity.label in _NAME_TYPES and is_named and not ambiguity.senses[0].is_name:
            total += (total - fitting) * 2 + fitting / 2  # a name that WordNet may not know
        return fitting / total, f'the context suggests "{best_rival[1] or "a name"}"'

    def _neighbours(self, match: TermMatch, term: Term) -> int:
        """How many other concepts of the same standing are named nearby beyond doubt, up to 3."""
        first = bisect_left(self._sure_positions, match.first - _NEIGHBOURHOOD)
        last = bisect_right(self._sure_positions, match.last + _NEIGHBOURHOOD)
        role, near = self.nodes[term.node].role, set(self._sure_nodes[first:last]) - {term.node}
        return min(3, [self.nodes[node].role for node in near].count(role))

    def _entity_at(self, match: TermMatch) -> NamedSpan | None:
        index = bisect_right(self._entity_starts, self.tokens.starts[match.first]) - 1
        if self.entities and index >= 0:
            entity = self.entities[index]
            if entity.end >= self.tokens.ends[match.last] - len("'s"):
                return entity
        return None

    def _is_surname(self, match: TermMatch, term: Term, entity: NamedSpan | None) -> bool:
        word = self.tokens.texts[match.first]
        if match.first != match.last or not word.istitle() and "'" not in word and "’" not in word:
            return False
        earlier = [w for w in self.tokens.texts[max(0, match.first - 2) : match.first] if w != "."]
        if (
            word[0].isupper()
            and earlier
            and earlier[-1].istitle()
            and plain(earlier[-1]) in _HONORIFICS
        ):
            return True
        could_be_one = term.ambiguity and any(
            s.entity_type == "PERSON" for s in term.ambiguity.senses
        )
        has_forename = entity and entity.start < self.tokens.starts[match.first]
        return bool(could_be_one and has_forename and entity and entity.label == "PERSON")


@lru_cache(maxsize=1024)
def _gloss_vectors(
    encode: Callable[[list[str]], Vectors], word: str, senses: tuple[Sense, ...]
) -> Vectors:
    """Apart from the word, which they all share."""
    vectors = encode([word, *(sense.gloss for sense in senses)])
    return unit(vectors[1:] - np.outer(vectors[1:] @ vectors[0], vectors[0]))


def _form_evidence(
    sense: Sense, before: str, after: str, is_named: bool, entity: NamedSpan | None
) -> float:
    evidence = 0.0
    if before in _BEFORE_VERB:
        evidence += -2.0 if sense.is_noun else 2.0
    elif before in ("a", "an", "the", "of") and not sense.is_noun:
        evidence -= 1.5
    if sense.entity_type == "PERSON" and after in _AFTER_PERSON:
        evidence += 3.0
    if sense.is_name and is_named:
        evidence += 2.0
    if entity and sense.entity_type and sense.entity_type == entity.label.replace("LOC", "GPE"):
        evidence += 1.0
    return evidence
