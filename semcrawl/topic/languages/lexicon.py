"""The lexicon of a language other than English."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from semcrawl.language.multilingual.dictionary import TranslatedVectors
from semcrawl.language.multilingual.inflection import Inflections
from semcrawl.language.words import Tokens, tokenize
from semcrawl.records import LanguageData
from semcrawl.topic.languages.translations import TranslatedNames
from semcrawl.topic.lexicon import Case, Lexicon, Method, Term
from semcrawl.topic.linking.matches import TermMatch


class ForeignLexicon(Lexicon):
    """The ontology's names in the language, in any of their forms, and translations of others."""

    def __init__(
        self, language: str, data: LanguageData, own: Sequence[Term], names: TranslatedNames
    ) -> None:
        super().__init__(language=language, data=data)
        self._names = names
        words = (word for term in own for word in tokenize(term.spelling).texts)
        similarity = self._similarity if data.model else None
        self._inflections = Inflections(language, words, similarity, names.spellings)
        for term in own:
            self.add(term, self.lemmas_of(term.spelling))

    def lemma(self, word: str) -> str:
        return self._inflections.lemma(word)

    def root(self, lemma: str) -> str:
        return lemma

    def more_matches(self, text: str, tokens: Tokens, found: list[TermMatch]) -> list[TermMatch]:
        taken = {index for match in found for index in range(match.first, match.last + 1)}
        more = list(self._in_compounds(tokens, taken))
        if self.data.model:
            named = [*found, *more]
            more += self._names.find(text, tokens, self._vectors, named)
        return more

    def _in_compounds(self, tokens: Tokens, taken: set[int]) -> Iterator[TermMatch]:
        for index, word in enumerate(tokens.texts):
            if index not in taken:
                parts = [part for part in self._inflections.parts(word) if part in self.phrases]
                for part in parts:
                    term = self.phrases[part][0]
                    is_longest = not any(part in other and part != other for other in parts)
                    if is_longest and term.case is Case.ANY:
                        yield TermMatch(index, index, (term,), Method.COMPOUND)

    @cached_property
    def _vectors(self) -> TranslatedVectors:
        return TranslatedVectors(self.language)

    def _similarity(self, one: str, other: str) -> float:
        keys = list(map(self._vectors.key, (one, other)))
        meanings = self._vectors.dictionary.look_up(keys)
        return float(np.dot(*(meanings[key].vector.astype(np.float32) for key in keys)))
