"""Decides from its context whether an ambiguous word means the concept."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from semcrawl.language.embeddings import TextVectors, Vectors
from semcrawl.language.entities import NamedSpan
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, Tokens, plain
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Ambiguity, Case, Sense, Term
from semcrawl.topic.linking.scanning import TermMatch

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


class Disambiguator:
    """Weighs the matches of one text. `entities` is None until spaCy has read it."""

    def __init__(
        self,
        sentences: Sentences,
        tokens: Tokens,
        matches: Sequence[TermMatch],
        nodes: Sequence[Node],
        vectors: TextVectors,
        entities: Sequence[NamedSpan] | None,
    ) -> None:
        self.sentences, self.tokens, self.nodes = sentences, tokens, nodes
        self.vectors, self.entities = vectors, entities
        self._entity_starts = [entity.start for entity in entities or ()]
        self._sure = [c for c in matches if not c.terms[0].ambiguity and not c.compound]
        self._sure_positions = [match.first for match in self._sure]
        self._contexts: dict[tuple[int, int], Vectors] = {}

    def weigh(self, match: TermMatch, term: Term) -> tuple[float, str]:
        """The chance that the match means the term's concept, and what speaks against it."""
        if match.compound:
            return 0.0, f'part of "{match.compound}"'
        expected = self.nodes[term.node].entity_types
        entity = self._entity_at(match)
        is_person = term.ambiguity and term.ambiguity.senses[0].entity_type == "PERSON"
        if "PERSON" not in expected and not is_person and self._is_surname(match, term, entity):
            return 0.0, "a person's name"
        if not term.ambiguity:
            return 1.0, ""
        if expected and self.entities is not None:
            if entity and (entity.label in expected or {entity.label} | expected <= _PLACES):
                return 1.0, ""
            return 0.0, f"spaCy does not take it for {' or '.join(sorted(expected))}"
        return self._by_context(match, term, term.ambiguity, entity)

    def _by_context(
        self, match: TermMatch, term: Term, ambiguity: Ambiguity, entity: NamedSpan | None
    ) -> tuple[float, str]:
        closeness = (ambiguity.vectors @ self._context(match)).tolist()
        word = self.tokens.texts[match.first]
        before = plain(self.tokens.texts[match.first - 1]) if match.first else "."
        after = "".join(self.tokens.texts[match.last + 1 : match.last + 2])
        is_named = word[0].isupper() and not self._is_capital_anyway(match)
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
            odds = math.exp(evidence + (support if sense.fits_topic else 0))
            total += odds
            if sense.fits_topic:
                fitting += odds
            else:
                best_rival = max(best_rival, (odds, sense.gloss))
        if entity and entity.label in _NAME_TYPES and is_named and not ambiguity.senses[0].is_name:
            total += (total - fitting) * 2 + fitting / 2  # a name that WordNet may not know
        return fitting / total, f'the context suggests "{best_rival[1] or "a name"}"'

    def _context(self, match: TermMatch) -> Vectors:
        """The sentence counts most, and the text around it settles what that leaves open."""
        span = self.sentences.around(self.tokens.starts[match.first], self.tokens.ends[match.last])
        if span not in self._contexts:
            text, (start, end) = self.sentences.text, span
            around = self.vectors.encode(text[max(0, start - 300) : end + 300])
            self._contexts[span] = 0.6 * self.vectors.encode(text[start:end]) + 0.4 * around
        return self._contexts[span]

    def _neighbours(self, match: TermMatch, term: Term) -> int:
        """How many other concepts of the same standing are named nearby beyond doubt, up to 3."""
        first = bisect_left(self._sure_positions, match.first - _NEIGHBOURHOOD)
        last = bisect_right(self._sure_positions, match.last + _NEIGHBOURHOOD)
        role = self.nodes[term.node].role
        near = {
            c.terms[0].node for c in self._sure[first:last] if c.terms[0].case is not Case.EXACT
        }
        return min(3, sum(self.nodes[node].role is role for node in near))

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

    def _is_capital_anyway(self, match: TermMatch) -> bool:
        """At the start of a sentence, or in a heading that capitalises every word."""
        start, end = self.sentences.around(
            self.tokens.starts[match.first], self.tokens.ends[match.last]
        )
        if not any(map(str.isalnum, self.sentences.text[start : self.tokens.starts[match.first]])):
            return True
        words = self.sentences.text[start:end].split()
        return not any(
            w[0].islower() and w not in FUNCTION_WORDS for w in words if w not in PUNCTUATION
        )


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
