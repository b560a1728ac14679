"""What an OWL file needs to import the user's ontology, open in Protégé and stay in OWL 2 DL."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from semcrawl.errors import OntologyError
from semcrawl.graph.index.loading import read_ontology
from semcrawl.ontology.catalog import CATALOG_NAME, Catalog, local_path
from semcrawl.ontology.imports import ImportClosure
from semcrawl.ontology.statements import Statements
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import OWL, RDF, SKOS

ANNOTATION = OWL + "AnnotationProperty"
DATA = OWL + "DatatypeProperty"
OBJECT = OWL + "ObjectProperty"

log = logging.getLogger(__name__)


class ImportedOntology:
    """The user's file, or the crawl's copy when that file is gone or can no longer be read."""

    def __init__(self, folder: CrawlFolder) -> None:
        self.statements = Statements(quad.triple for quad in read_ontology(folder.ontology))
        self.path = Path(folder.require_crawl().ontology)
        try:
            self._closure = ImportClosure(self.path, None)
        except OntologyError:
            self.path = folder.ontology.resolve()
            self._closure = ImportClosure(self.path, None)

    def import_iri(self, beside: Path | None) -> str:
        """What a file in the folder `beside` must import, so that Protégé reads the user's file.

        That is the ontology's IRI if a catalog there leads from it to the file, and one is written
        where there is none. Else it is the file's address, which needs no catalog.
        """
        iri = self._closure.documents[0].iri
        if iri and beside:
            with suppress(OSError), (beside / CATALOG_NAME).open("x", encoding="utf-8") as new:
                new.writelines(self._catalog_lines(beside))
                log.info("Wrote %s, by which Protégé finds your ontology.", beside / CATALOG_NAME)
            if self._is_listed(iri, beside):
                return iri
        return self.path.absolute().as_uri()

    def property_type(self, iri: str, usual: str) -> str:
        """OWL 2 DL gives a property one type, so the ontology's own choice comes first."""
        declared = self.statements.links(iri, RDF + "type")
        if stated := [kind for kind in (OBJECT, DATA, ANNOTATION) if kind in declared]:
            return stated[0]
        is_imported = any(SKOS.rstrip("#") in missing for missing in self._closure.missing)
        if is_imported and iri in (SKOS + "broader", SKOS + "narrower", SKOS + "inScheme"):
            return OBJECT
        # The OWL API takes an undeclared property for an annotation.
        return ANNOTATION if self.statements.subjects(iri) else usual

    def _is_listed(self, iri: str, folder: Path) -> bool:
        catalog = Catalog()
        try:
            catalog.read(folder / CATALOG_NAME)
            listed = local_path(catalog.locate(iri) or "", folder.as_uri())
            return bool(listed and listed.samefile(self.path))
        except (OntologyError, OSError):
            return False

    def _catalog_lines(self, folder: Path) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8" standalone="no"?>\n'
        yield '<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">\n'
        for document, file in zip(self._closure.documents, self._closure.files, strict=False):
            for iri in filter(None, [document.iri, *document.version_iris]):
                yield f"    <uri name={quoteattr(iri)} uri={quoteattr(_address(file, folder))}/>\n"
        own = self.path.with_name(CATALOG_NAME)
        if own.is_file() and own.parent.resolve() != folder:
            yield f"    <nextCatalog catalog={quoteattr(_address(own, folder))}/>\n"
        yield "</catalog>\n"


def ontology_files(path: Path) -> list[Path]:
    """An ontology's file, with its catalogs and imports as far as they can be read."""
    with suppress(OntologyError):
        return ImportClosure(path, None).files
    return [path]


def _address(file: Path, folder: Path) -> str:
    """Relative for a file in or below the folder, so that the two can move together."""
    if file.is_relative_to(folder):
        return quote(file.relative_to(folder).as_posix())
    return file.as_uri()
