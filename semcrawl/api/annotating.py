"""Finding an ontology's concepts in the user's own files and texts, with no crawl."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import InputError
from semcrawl.ontology.locating import find_ontology
from semcrawl.records import Annotation, Document
from semcrawl.settings import Settings
from semcrawl.topic.analysis import MAX_CHARACTERS
from semcrawl.topic.annotation import DocumentAnnotator
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.local_files import read_file

if TYPE_CHECKING:
    from semcrawl.api import FilePath


class Annotator:
    """Finds the concepts of an ontology, which is compiled once."""

    def __init__(
        self, ontology: "FilePath", *, roots: Sequence[str] = (), reason: bool = False
    ) -> None:
        roots = (roots,) if isinstance(roots, str) else tuple(roots)
        topic = prepare_topic(find_ontology(os.fspath(ontology)), roots, reason=reason)
        self._documents = DocumentAnnotator(topic.load())

    def annotate(self, text: str) -> list[Annotation]:
        """In order; of those that start together, the longest first."""
        if not isinstance(text, str):
            raise InputError(
                f"annotate takes a text, not {type(text).__name__}. Try annotate_file."
            )
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
        whole = text.encode(errors="replace").decode()  # spaCy can't take half a surrogate pair
        document = Document(text=whole, media_type="text/plain", language=language_of(whole))
        return self._documents.annotate(document)[1]

    def annotate_file(self, file: "FilePath") -> list[Annotation]:
        """As `semcrawl annotate` does it."""
        return self._documents.annotate(read_file(Path(file).expanduser()))[1]


def annotate_files(
    files: Sequence[str], settings: Settings
) -> Iterator[tuple[float, list[Annotation]]]:
    """Each file's score and mentions. All are read first, so a bad one leaves no partial answer."""
    if not settings.ontology:
        raise InputError("Name the ontology with --ontology FILE.")
    ontology = find_ontology(settings.ontology)
    documents = [read_file(Path(file)) for file in files]
    annotator = Annotator(ontology, roots=settings.roots, reason=settings.reason)
    return map(annotator._documents.annotate, documents)
