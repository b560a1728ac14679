"""Checks the terms that a user accepts, and where they go."""

from collections.abc import Sequence

from semcrawl.corrections import AcceptedTerm, TermRelation, only
from semcrawl.curate.correct.rejections import clean_words, did_you_mean
from semcrawl.errors import InputError
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.ontology.additions import term_iri
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.lookup import find_concept, fold_name
from semcrawl.ontology.model import Concept, NameKind
from semcrawl.ontology.source import quoted
from semcrawl.ontology.tree import ConceptTree
from semcrawl.storage.corrections import read_corrections
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.languages import LanguageReader
from semcrawl.storage.readers.meta import MetaReader

_ALL_SUGGESTIONS = 1_000_000


class TermPlacer:
    """Each method gives the corrections, and saves nothing."""

    def __init__(self, folder: CrawlFolder) -> None:
        if not folder.require_crawl().ontology:
            raise InputError(
                "A crawl from examples has no ontology to take new terms. Make one with "
                "`semcrawl init --examples FILE`, and give it to `semcrawl rescore --ontology`."
            )
        self._folder, self._concepts = folder, load_ontology(folder.ontology).concepts
        accepted = only(AcceptedTerm, read_corrections(folder))
        self._accepted = {fold_name(term.words) for term in accepted}

    def as_suggested(self, terms: Sequence[str]) -> list[AcceptedTerm]:
        from semcrawl.curate.suggest.suggestions import suggest

        terms = list(map(self._new, terms))
        items = {fold_name(it.text): it for it in suggest(self._folder, _ALL_SUGGESTIONS).items}
        for term in terms:
            if fold_name(term) in self._accepted:
                raise InputError(f"{quoted(term)} is accepted already. Move it with --parent.")
            if fold_name(term) not in items:
                raise InputError(
                    f"{quoted(term)} is not among the suggestions."
                    f"{did_you_mean(term, (item.text for item in items.values()))} "
                    "To add it all the same, give --parent or --synonym-of."
                )
        chosen = (items[fold_name(term)] for term in terms)
        return [item.as_term() for item in chosen]

    def placed(self, term: str, concept: str, relation: TermRelation | None) -> AcceptedTerm:
        """With no relation, the term becomes what the concept's other children are."""
        with self._folder.reading() as db:
            topic, language = MetaReader(db).topic(), LanguageReader(db).of_words(clean_words(term))
        words, tree = self._new(term), ConceptTree(self._concepts)
        parent = self._concepts[
            find_concept(self._concepts, topic.prefixes if topic else {}, concept)
        ]
        if term_iri(words) in (parent.iri, *tree.ancestors(parent.iri)):
            raise InputError(f"{quoted(words)} can't go under itself.")
        if parent.is_individual and relation != "synonym":
            raise InputError(
                f"{quoted(parent.label)} is an individual, so nothing can go under it."
            )
        relation = relation or self._like_children(parent)
        return AcceptedTerm(words, relation, parent.iri, standard_code(language) or ENGLISH)

    def _like_children(self, parent: Concept) -> TermRelation:
        kinds = {c.is_individual for c in self._concepts.values() if parent.iri in c.parents}
        return "individual" if kinds == {True} else "subclass"

    def _new(self, term: str) -> str:
        words = clean_words(term)
        if (wanted := fold_name(words)) not in self._accepted:
            for concept in self._concepts.values():
                names = (n for n in concept.names if n.kind in (NameKind.LABEL, NameKind.EXACT))
                if any(fold_name(name.text) == wanted for name in names):
                    raise InputError(
                        f"The ontology has {quoted(words)} already, as a name of "
                        f"{quoted(concept.label)}."
                    )
        return words
