"""A compiled topic: all that page analysis needs, with no ontology file or WordNet at hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from semcrawl.language.embeddings import TextVectors, load_text_vectors
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.records import LanguageData
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Lexicon, Term
from semcrawl.topic.rejections import Rejection, Rejections
from semcrawl.topic.scoring.embedding_similarity import EmbeddingSimilarity

if TYPE_CHECKING:
    from semcrawl.topic.languages.translations import TranslatedNames
    from semcrawl.topic.scoring.example_similarity import ExampleSimilarity

_AMOUNT_TYPES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})


@dataclass
class Topic:
    nodes: list[Node]
    english: Lexicon
    foreign_terms: dict[str, list[Term]]
    countries: dict[str, str]  # a folded name to its ISO code
    country_nodes: dict[str, int]  # an ISO code to the concept, where the ontology has one
    embedding_similarity: EmbeddingSimilarity | None
    example_similarity: "ExampleSimilarity | None" = None  # judges the pages of a topic by example
    languages: list[str] = field(default_factory=lambda: [ENGLISH])  # the main one first
    glosses: dict[int, str] = field(default_factory=dict)  # labels that had to be translated
    _foreign: dict[tuple[str, LanguageData], Lexicon] = field(default_factory=dict)

    @property
    def vectors(self) -> TextVectors:
        return load_text_vectors(self.embedding_similarity is not None)

    @cached_property
    def english_nodes(self) -> list[Node]:
        """For comparing the meanings of their labels."""
        if not self.glosses:
            return self.nodes
        return [n._replace(label=self.glosses.get(i, n.label)) for i, n in enumerate(self.nodes)]

    @cached_property
    def required(self) -> list[int]:
        return [index for index, node in enumerate(self.nodes) if node.required]

    @property
    def has_amounts(self) -> bool:
        """Whether a concept must be a kind of entity that is written in lower case."""
        return any(node.entity_types & _AMOUNT_TYPES for node in self.nodes)

    @cached_property
    def rejections(self) -> Rejections:
        return Rejections(self.nodes)

    def reject(self, rejections: Iterable[Rejection]) -> None:
        """Before any text is read."""
        self.rejections.add(rejections)
        self.rejections.remove_wordings(self.english)

    def lexicon(
        self, language: str, ready: Mapping[str, LanguageData] | None = None
    ) -> Lexicon | None:
        """None for a language that isn't `ready`, or in which nothing can be found.

        With no `ready`, any language is read, and its data fetched if need be.
        """
        code = standard_code(language) or self.languages[0]
        if ready is not None and code not in ready:
            return None if language else self.english
        if code == ENGLISH:
            return self.english
        from semcrawl.language.multilingual.data import fetch_language, require_data
        from semcrawl.topic.languages.lexicon import ForeignLexicon

        data = LanguageData()
        if self.embedding_similarity:
            data = fetch_language(code) if ready is None else ready[code]
        if not (data.model or code in self.languages):
            return None
        if (code, data) not in self._foreign:
            require_data(code, data)
            own = self.foreign_terms.get(code, [])
            self._foreign[code, data] = ForeignLexicon(code, data, own, self._translated_names)
            self.rejections.remove_wordings(self._foreign[code, data])
        return self._foreign[code, data]

    @cached_property
    def _translated_names(self) -> "TranslatedNames":
        from semcrawl.topic.languages.translations import TranslatedNames

        terms = [term for held in self.english.phrases.values() for term in held]
        named = {term.node for term in terms} - self.glosses.keys()
        for language in self.languages:
            terms += [t for t in self.foreign_terms.get(language, ()) if t.node not in named]
        return TranslatedNames(terms)
