"""Proposes subclasses, individuals and synonyms that a crawl found and its ontology lacks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from semcrawl.corrections import AcceptedTerm, RejectedSuggestion
from semcrawl.curate.suggest.assessment import Assessment, SuggestionKind, assess_all, is_new_term
from semcrawl.curate.suggest.evidence import AnalysedPage, Evidence, EvidenceFinder
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.curate.suggest.translations import Translation, propose_translations
from semcrawl.errors import InputError
from semcrawl.graph.iris import short_hash
from semcrawl.language_codes import ENGLISH
from semcrawl.ontology.loading import load_ontology
from semcrawl.storage.corrections import read_corrections
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.pages import PageReader

MAX_PAGES = 2000
MAX_TAGGED_SENTENCES = 10_000
MAX_EVIDENCE = 3
MIN_SCORE = 0.15


@dataclass(frozen=True)
class Citation:
    sentence: str
    url: str


@dataclass(frozen=True)
class Suggestion:
    id: str  # the same for as long as the kind, the term and the concept are
    kind: SuggestionKind
    text: str
    concept: str  # the IRI of the parent, the type, or the concept that it is a synonym of
    concept_label: str
    score: float  # from 0 to 1
    evidence: tuple[Citation, ...]
    language: str = ENGLISH

    def as_term(self) -> AcceptedTerm:
        return AcceptedTerm(self.text, self.kind, self.concept, self.language)


@dataclass(frozen=True)
class Suggestions:
    items: list[Suggestion]  # best first
    uncovered: list[tuple[str, str]]  # the IRI and label of each concept that no page covers


def suggest(folder: CrawlFolder, limit: int = 100) -> Suggestions:
    if limit < 1:
        raise InputError(f"--limit must be 1 or more, not {limit}.")
    with folder.reading() as db:
        known = Terminology(load_ontology(folder.ontology), db)
        decided = set(map(known.key, decided_terms(folder)))
        terms = _evidence_by_term(db, known)
        undecided = [each for key, each in terms.items() if key not in decided]
        good = [each for each in assess_all(undecided, known) if each.score >= MIN_SCORE]
        good.sort(key=lambda each: (-round(each.score, 6), each.text))
        distinct: dict[str, Assessment] = {}
        for assessment in good:
            distinct.setdefault(assessment.synset or assessment.text, assessment)
        items = [_suggestion(each, known) for each in list(distinct.values())[:limit]]
        items += (
            _suggestion(each, known)
            for each in propose_translations(known, PageReader(db))
            if each.score >= MIN_SCORE and known.key(each.text) not in decided
        )
        items = sorted(items, key=lambda item: -item.score)[:limit]
        uncovered = [(concept.iri, concept.label) for concept in ConceptReader(db).uncovered()]
    return Suggestions(items, uncovered)


def decided_terms(folder: CrawlFolder) -> list[str]:
    """Those that the user has accepted or rejected."""
    corrections = read_corrections(folder)
    return [
        each.words for each in corrections if isinstance(each, AcceptedTerm | RejectedSuggestion)
    ]


def _evidence_by_term(db: Database, known: Terminology) -> dict[str, list[Evidence]]:
    terms: dict[str, list[Evidence]] = defaultdict(list)
    allowance = MAX_TAGGED_SENTENCES
    for page in _best_pages(PageReader(db)):
        finder = EvidenceFinder(known, page)
        for item in finder.find(allowance):
            if (not item.concept or known.can_grow(item.concept)) and is_new_term(item.text, known):
                terms[known.key(item.text)].append(item)
        allowance -= finder.tagged
    return terms


def _best_pages(pages: PageReader) -> Iterator[AnalysedPage]:
    english = (page for page in pages.results(only_relevant=True) if page.language in ("", "en"))
    for page in list(islice(english, MAX_PAGES)):
        entities = sorted(pages.entities(page.id), key=lambda entity: entity.start)
        yield AnalysedPage(page.url, pages.text(page.id), pages.mentions(page.id), entities)


def _suggestion(found: Assessment | Translation, known: Terminology) -> Suggestion:
    tag = "" if found.language == ENGLISH else f"@{found.language}"
    return Suggestion(
        short_hash(f"{found.kind} {known.key(found.text)}{tag} {found.concept}"),
        found.kind,
        found.text,
        found.concept,
        known.concepts[found.concept].label,
        round(found.score, 3),
        tuple(Citation(*each) for each in found.sentences.items())[:MAX_EVIDENCE],
        found.language,
    )
