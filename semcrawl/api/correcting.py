"""Correcting a crawl: what a user names is checked, and becomes an amendment for `correct`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from semcrawl.api.applying import Amendment, Corrected, Corrector, correct, save
from semcrawl.corrections import (
    AcceptedTerm,
    RejectedSuggestion,
    TermRelation,
    only,
)
from semcrawl.curate.correct.highlights import Highlighter
from semcrawl.curate.correct.listing import Correction, Describer, all_corrections, with_ids
from semcrawl.curate.correct.marks import resolve_marks
from semcrawl.curate.correct.rejections import Rejector
from semcrawl.errors import InputError
from semcrawl.graph.export.destination import destination, folder_of
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.concepts import ConceptReader

__all__ = [
    "Amendment",
    "Corrected",
    "Correction",
    "Corrector",
    "Highlighter",
    "TermRelation",
    "correct",
    "save",
]

Names = str | Sequence[str]

log = logging.getLogger(__name__)


def marking(folder: CrawlFolder, verdicts: Iterable[tuple[str, bool | None]]) -> Amendment:
    """None takes a mark back."""
    with folder.reading() as db:
        return Amendment(*resolve_marks(db, verdicts, read_marks(folder)))


def read_marks_file(path: Path) -> Mapping[str, bool]:
    from semcrawl.web.seeds.labels import read_label_table

    if (marks := read_label_table(path)) is None:
        raise InputError(
            f'{path} has no column "relevant" with yes or no. To give all its pages one mark, add '
            "--yes or --no."
        )
    if not marks:
        raise InputError(f'{path} has no marks. Write yes or no in its column "relevant".')
    return marks


def read_urls(path: Path) -> list[str]:
    from semcrawl.web.seeds.lists import read_seed_file

    return read_seed_file(path)


def rejecting(
    folder: CrawlFolder,
    highlighter: Highlighter | None = None,
    *,
    mention: Names | None = None,
    wording: Names | None = None,
    entity: Names | None = None,
    fact: Sequence[str] | None = None,
    suggestion: Names | None = None,
    page: str | None = None,
    concept: str | None = None,
    occurrence: int | None = None,
    start: int | None = None,
) -> Amendment:
    """`start` picks a mention by its offset in the page's text."""
    if sum(each is not None for each in (mention, wording, entity, fact, suggestion)) != 1:
        raise InputError(
            "Reject one kind of thing: mentions, wordings, entities, a fact or suggestions."
        )
    for name, value, fits, goes_with in (
        ("page", page, mention is not None or fact is not None, "--mention or --fact"),
        ("concept", concept, wording is not None, "--wording"),
        ("occurrence", occurrence, mention is not None, "--mention"),
    ):
        if value is not None and not fits:
            raise InputError(f"--{name} goes only with {goes_with}.")
    with folder.reading() as db:
        rejector = Rejector(folder, db, highlighter or Highlighter(folder))
        if mention is not None:
            if not page:
                raise InputError("Name the mention's page with --page URL, or use --wording.")
            return Amendment(
                [rejector.mention(it, page, occurrence, start) for it in _each(mention)]
            )
        if wording is not None:
            return Amendment([rejector.wording(it, concept) for it in _each(wording)])
        if entity is not None:
            return Amendment(list(map(rejector.entity, _each(entity))))
        if fact is not None:
            return Amendment([rejector.fact(fact, page)])
        return Amendment(list(map(rejector.suggestion, _each(suggestion or ()))))


def _each(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def merging(folder: CrawlFolder, name: str, into: str) -> Amendment:
    with folder.reading() as db:
        return Amendment([Rejector(folder, db, Highlighter(folder)).merge(name, into)])


def accepting(
    folder: CrawlFolder,
    terms: Sequence[str],
    parent: str | None = None,
    synonym_of: str | None = None,
) -> Amendment:
    """With no concept, each goes where it is suggested."""
    from semcrawl.curate.correct.terms import TermPlacer

    if parent is not None and synonym_of is not None:
        raise InputError("A term has a parent or is a synonym, not both.")
    if (concept := parent if synonym_of is None else synonym_of) is None:
        return Amendment(TermPlacer(folder).as_suggested(terms))
    return placing(folder, [(t, concept, None if synonym_of is None else "synonym") for t in terms])


def placing(
    folder: CrawlFolder, terms: Iterable[tuple[str, str, TermRelation | None]]
) -> Amendment:
    """Each term with its concept, and how it stands to that."""
    from semcrawl.curate.correct.terms import TermPlacer

    placer = TermPlacer(folder)
    return Amendment([placer.placed(*each) for each in terms])


def declining(terms: Iterable[str]) -> Amendment:
    """Terms that are known to have been suggested."""
    return Amendment(list(map(RejectedSuggestion, terms)))


def undoing(folder: CrawlFolder, ids: Sequence[str]) -> Amendment:
    return Amendment(undone=list(with_ids(folder, ids)))


def importing(folder: CrawlFolder, path: Path) -> Amendment:
    """Those about concepts that this crawl's ontology lacks are left out."""
    from semcrawl.curate.correct.owl import read_owl_corrections
    from semcrawl.ontology.additions import term_iri

    found, has_ontology = read_owl_corrections(path), bool(folder.require_crawl().ontology)
    with folder.reading() as db:
        known = {"", *ConceptReader(db).labels()}
    known.update(term_iri(term.words) for term in only(AcceptedTerm, found))
    fitting = {
        each: made_at
        for each, made_at in found.items()
        if getattr(each, "concept", "") in known
        and (has_ontology or not isinstance(each, AcceptedTerm))
    }
    if left_out := len(found) - len(fitting):
        log.warning("Left out, as this ontology lacks their concepts: %d of them.", left_out)
    return Amendment(fitting)


def list_corrections(folder: CrawlFolder) -> list[Correction]:
    return Describer(folder).listed(all_corrections(folder))


def export_corrections(folder: CrawlFolder, output: str | BinaryIO) -> int:
    """To a file, "-" or a stream. Returns how many there are."""
    from semcrawl.curate.correct.owl import write_corrections

    folder.require_crawl()
    if not isinstance(output, str):
        return write_corrections(folder, output)
    with destination(output, folder) as stream:
        return write_corrections(folder, stream, folder_of(output))
