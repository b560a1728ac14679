"""Finding an ontology's concepts in the user's own files and texts, with no crawl."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.api.confidence import at_least, checked_confidence
from semcrawl.errors import InputError
from semcrawl.ontology.locating import find_ontology
from semcrawl.records import Annotation, Claim, Document, Subject
from semcrawl.settings import Settings
from semcrawl.topic.analysis import MAX_CHARACTERS
from semcrawl.topic.annotation import AnnotatedDocument, DocumentAnnotator
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.local_files import read_file

if TYPE_CHECKING:
    from semcrawl.api import FilePath
    from semcrawl.facts.documents import DocumentFacts


class Annotator:
    """Finds the concepts of an ontology, which is compiled once.

    Mentions and facts with less than `min_confidence` are left out.
    """

    def __init__(
        self,
        ontology: "FilePath",
        *,
        roots: Sequence[str] = (),
        reason: bool = False,
        min_confidence: float = 0.0,
    ) -> None:
        self._min_confidence = checked_confidence(min_confidence)
        roots = (roots,) if isinstance(roots, str) else tuple(roots)
        topic = prepare_topic(find_ontology(os.fspath(ontology)), roots, reason=reason)
        self._topic, self._documents = topic, DocumentAnnotator(topic.load())

    def annotate(self, text: str) -> list[Annotation]:
        """In order; of those that start together, the longest first."""
        return self._read(_as_document(text, "annotate")).annotations

    def annotate_file(self, file: "FilePath") -> list[Annotation]:
        """As `semcrawl annotate` does it."""
        return self._read(read_file(Path(file).expanduser())).annotations

    def subjects(self, text: str) -> list[Subject]:
        """What the text as a whole is about, the best first."""
        return self._read(_as_document(text, "subjects")).subjects

    def subjects_file(self, file: "FilePath") -> list[Subject]:
        """As `semcrawl annotate --show subjects` does it."""
        return self._read(read_file(Path(file).expanduser())).subjects

    def facts(self, text: str, *, denied: bool = False) -> list[Claim]:
        """What the text states by the ontology's properties, or denies; the surest first."""
        return self._claims(self._read(_as_document(text, "facts")), denied)

    def facts_file(self, file: "FilePath", *, denied: bool = False) -> list[Claim]:
        """As `semcrawl annotate --show facts` does it."""
        return self._claims(self._read(read_file(Path(file).expanduser())), denied)

    @cached_property
    def _facts(self) -> "DocumentFacts":
        from semcrawl.facts.documents import DocumentFacts

        return DocumentFacts(self._topic)

    def _claims(self, document: AnnotatedDocument, denied: bool) -> list[Claim]:
        return at_least(self._min_confidence, self._facts.claims(document, denied))

    def _read(self, document: Document) -> AnnotatedDocument:
        read = self._documents.annotate(document)
        return read._replace(annotations=at_least(self._min_confidence, read.annotations))


def annotate_files(
    files: Sequence[str], settings: Settings, min_confidence: float = 0.0
) -> Iterator["AnnotatedFile"]:
    """All files are read first, so a bad one leaves no partial answer."""
    if not settings.ontology:
        raise InputError("Name the ontology with --ontology FILE.")
    ontology = find_ontology(settings.ontology)
    documents = [read_file(Path(file)) for file in files]
    annotator = Annotator(
        ontology, roots=settings.roots, reason=settings.reason, min_confidence=min_confidence
    )
    return (AnnotatedFile(annotator, annotator._read(document)) for document in documents)


class AnnotatedFile(NamedTuple):
    """Its facts are worked out only if they are asked for."""

    annotator: Annotator
    document: AnnotatedDocument

    def claims(self, *, denied: bool) -> list[Claim]:
        return self.annotator._claims(self.document, denied)

    def in_words(self, claim: Claim) -> str:
        labels = self.annotator._facts.labels
        return " — ".join(labels[iri] for iri in (claim.subject, claim.property, claim.object))


def _as_document(text: str, method: str) -> Document:
    if not isinstance(text, str):
        raise InputError(f"{method} takes a text, not {type(text).__name__}. Try {method}_file.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    whole = text.encode(errors="replace").decode()  # spaCy can't take half a surrogate pair
    return Document(text=whole, media_type="text/plain", language=language_of(whole))
