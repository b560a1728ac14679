"""A compiled topic: all that page analysis needs, with no ontology file or WordNet at hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from semcrawl.language.embeddings import TextVectors, load_text_vectors
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Lexicon, Term
from semcrawl.topic.rejections import Rejection, Rejections
from semcrawl.topic.scoring.embedding_similarity import EmbeddingSimilarity

if TYPE_CHECKING:
    from semcrawl.topic.scoring.example_similarity import ExampleSimilarity


@dataclass
class Topic:
    nodes: list[Node]
    english: Lexicon
    foreign_terms: dict[str, list[Term]]
    countries: dict[str, str]  # a folded name to its ISO code
    country_nodes: dict[str, int]  # an ISO code to the concept, where the ontology has one
    embedding_similarity: EmbeddingSimilarity | None
    example_similarity: "ExampleSimilarity | None" = None  # judges the pages of a topic by example
    _foreign: dict[str, Lexicon] = field(default_factory=dict)

    @property
    def vectors(self) -> TextVectors:
        return load_text_vectors(self.embedding_similarity is not None)

    @cached_property
    def required(self) -> list[int]:
        return [index for index, node in enumerate(self.nodes) if node.required]

    @cached_property
    def rejections(self) -> Rejections:
        return Rejections(self.nodes)

    def reject(self, rejections: Iterable[Rejection]) -> None:
        """Before any text is read."""
        self.rejections.add(rejections)
        self.rejections.remove_wordings(self.english)

    def lexicon(self, language: str) -> Lexicon | None:
        """None for a language in which the ontology has no names."""
        if language in ("", "en"):
            return self.english
        if language in self.foreign_terms and language not in self._foreign:
            self._foreign[language] = _foreign_lexicon(language, self.foreign_terms[language])
            self.rejections.remove_wordings(self._foreign[language])
        return self._foreign.get(language)


def _foreign_lexicon(language: str, terms: list[Term]) -> Lexicon:
    import pycountry
    from nltk.stem.snowball import SnowballStemmer

    lexicon = Lexicon()
    name = getattr(pycountry.languages.get(alpha_2=language), "name", "").lower()
    if name in SnowballStemmer.languages:
        lexicon.lemmatize = lru_cache(1 << 16)(SnowballStemmer(name).stem)
    for term in terms:
        lexicon.add(term)
    return lexicon
