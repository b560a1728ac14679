"""Finding an ontology's concepts in the user's own files and texts, with no crawl."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.api.confidence import at_least, checked_confidence
from semcrawl.errors import InputError
from semcrawl.ontology.locating import find_ontology
from semcrawl.records import Annotation, Document, Subject
from semcrawl.settings import Settings
from semcrawl.topic.analysis import MAX_CHARACTERS
from semcrawl.topic.annotation import AnnotatedDocument, DocumentAnnotator
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.local_files import read_file

if TYPE_CHECKING:
    from semcrawl.api import FilePath


class Annotator:
    """Finds the concepts of an ontology, which is compiled once.

    Mentions with less than `min_confidence` are left out.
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
        self._documents = DocumentAnnotator(topic.load())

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

    def _read(self, document: Document) -> AnnotatedDocument:
        read = self._documents.annotate(document)
        return read._replace(annotations=at_least(self._min_confidence, read.annotations))


def annotate_files(
    files: Sequence[str], settings: Settings, min_confidence: float = 0.0
) -> Iterator[AnnotatedDocument]:
    """All files are read first, so a bad one leaves no partial answer."""
    if not settings.ontology:
        raise InputError("Name the ontology with --ontology FILE.")
    ontology = find_ontology(settings.ontology)
    documents = [read_file(Path(file)) for file in files]
    annotator = Annotator(
        ontology, roots=settings.roots, reason=settings.reason, min_confidence=min_confidence
    )
    return map(annotator._read, documents)


def _as_document(text: str, method: str) -> Document:
    if not isinstance(text, str):
        raise InputError(f"{method} takes a text, not {type(text).__name__}. Try {method}_file.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    whole = text.encode(errors="replace").decode()  # spaCy can't take half a surrogate pair
    return Document(text=whole, media_type="text/plain", language=language_of(whole))
