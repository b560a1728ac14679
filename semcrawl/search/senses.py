"""The meanings that a search can be narrowed to: concepts, WordNet senses, and the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from semcrawl.errors import InputError
from semcrawl.language.wordnet import SENSE_KEY, SYNSET_NAME, load_wordnet
from semcrawl.search.terms import Query, SearchTerm
from semcrawl.storage.indexes.concepts import ConceptIndex
from semcrawl.storage.indexes.search import SearchIndex
from semcrawl.storage.readers.concepts import ConceptReader

OTHER = "other"


@dataclass(frozen=True)
class SenseChoice:
    id: str  # what `--sense` takes: a concept's IRI, a WordNet synset's name, or "other"
    kind: str  # "concept", "wordnet" or "other"
    label: str
    gloss: str
    pages: int = 0


class SenseFilter:
    def __init__(self, index: SearchIndex, names: ConceptIndex, query: Query):
        self._index, self._names = index, names
        self._groups, self._terms = query.groups, query.terms
        self._concepts = ConceptReader(index.db)

    def choices(self, found: set[int]) -> list[SenseChoice]:
        """Those that would leave any of the pages found."""
        choices = [
            replace(choice, pages=len(pages))
            for choice in dict.fromkeys(self._candidates())
            if (pages := self.narrow(found, choice.id))
        ]
        return choices if any(choice.kind != OTHER for choice in choices) else []

    def narrow(self, found: set[int], sense: str) -> set[int]:
        if sense == OTHER:
            by_group = (set().union(*map(self._pages_of, group)) for group in self._groups)
            named = list(filter(None, by_group))
            return found - set.intersection(*named) if named else found
        if SENSE_KEY.fullmatch(sense) or SYNSET_NAME.fullmatch(sense):
            if synset := load_wordnet().find(sense):
                keys = [lemma.key() for lemma in synset.lemmas()]
                return found & self._index.pages_with_senses(keys)
            raise InputError(f'WordNet has no sense "{sense}". Leave it out to see the choices.')
        if self._concepts.by_iri(sense):
            return found & self._pages_under([sense])
        iris = self._names.named(sense, self._index)
        return found & self._pages_under(iris or [self._names.find(sense)])

    def _candidates(self) -> Iterator[SenseChoice]:
        for iri in (iri for term in self._terms for iri in term.concepts):
            if concept := self._concepts.by_iri(iri):
                definition = self._names.describe(iri).definition
                yield SenseChoice(iri, "concept", concept.label, definition)
        for key in (key for term in self._terms for key in self._index.senses_of(term.text)):
            if synset := load_wordnet().find(key):
                yield SenseChoice(synset.name(), "wordnet", synset.name(), synset.definition())
        yield SenseChoice(OTHER, OTHER, "other", "another meaning, or a page that is off the topic")

    def _pages_of(self, term: SearchTerm) -> set[int]:
        under = self._pages_under(term.concepts) if term.concepts else set()
        return under | self._index.pages_with_wording(term.text)

    def _pages_under(self, iris: Iterable[str]) -> set[int]:
        """A page is about a folder of examples, and needn't name it."""
        branch = self._concepts.branch(iris)
        filed = {about.page for about in self._concepts.shares(branch)}
        return self._index.pages_with_concepts(branch) | filed
