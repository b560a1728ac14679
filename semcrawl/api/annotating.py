"""Finding an ontology's concepts in the user's own files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.ontology.locating import find_ontology
from semcrawl.settings import Settings
from semcrawl.topic.annotation import Annotation, Annotator
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.web.documents.local_files import read_file


def annotate_files(
    files: Sequence[str], settings: Settings
) -> Iterator[tuple[float, list[Annotation]]]:
    """Each file's score and mentions. All are read first, so a bad one leaves no partial answer."""
    if not settings.ontology:
        raise InputError("Name the ontology with --ontology FILE.")
    ontology = find_ontology(settings.ontology)
    documents = [read_file(Path(file)) for file in files]
    annotator = Annotator(prepare_topic(ontology, settings.roots, reason=settings.reason).load())
    return map(annotator.annotate, documents)
