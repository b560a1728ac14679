"""Follow owl:imports: by the catalog, a `file:` IRI, the files beside it, and last the caller."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import NamedNode

from semcrawl.bundled import bundled_folder
from semcrawl.errors import OntologyError, SemcrawlError
from semcrawl.ontology.catalog import CATALOG_NAME, Catalog, is_file, local_path
from semcrawl.ontology.formats.document import OntologyDocument, read_document
from semcrawl.ontology.source import decode, printable, read_bytes
from semcrawl.ontology.terms import DEFAULT_BASE, split_iri
from semcrawl.vocabulary import OWL, VOCABULARY

MAX_IMPORTS = 1000

_SUFFIXES = (".owl", ".rdf", ".ttl", ".owx", ".ofn", ".omn", ".obo", ".jsonld", ".nt", ".xml")


class ImportClosure:
    """An ontology file and all that it imports, directly or not. Its own document is first."""

    def __init__(self, path: Path, fetch: Callable[[str], bytes] | None) -> None:
        self.documents: list[OntologyDocument] = []
        self.sought: list[str] = []
        self.missing: list[str] = []
        self.warnings: list[str] = []
        self._fetch = fetch
        self._catalog = Catalog()
        self._parsed = {path.resolve(): read_document(read_bytes(path), str(path))}
        self._used: list[Path] = []
        self._settled: set[str] = set()
        self._of_own_files: set[str] = set()  # imports; a downloaded document may name no file
        self._pending: deque[tuple[str, Path]] = deque()
        self._folder = path.absolute().parent.resolve()
        self._use_file(path.resolve())
        self._follow_imports(path)

    @property
    def files(self) -> list[Path]:
        return self._used + self._catalog.files

    def _follow_imports(self, path: Path) -> None:
        while self._pending:
            iri, folder = self._pending.popleft()
            if _key(iri) in self._settled:
                continue
            if len(self.documents) + len(self.missing) > MAX_IMPORTS:
                raise OntologyError(
                    f"{path} has more than {MAX_IMPORTS} imports, which is the limit. "
                    "Merge them into one file in Protégé."
                )
            self._settled.add(_key(iri))
            self._import(iri, folder)

    def _import(self, iri: str, folder: Path) -> None:
        if _key(iri) == _key(VOCABULARY):
            self._use_file(bundled_folder("ontologies") / "semcrawl.owl")
            return
        self.sought.append(iri)
        folders = list(dict.fromkeys([self._folder, folder]))
        for each in folders:
            self._catalog.read(each / CATALOG_NAME)
        location = self._catalog.locate(iri) or ""
        listed = local_path(location, folder.as_uri())
        named = local_path(iri, folder.as_uri()) if iri in self._of_own_files else None
        stated = next((path for path in (listed, named) if path and is_file(path)), None)
        if path := stated or self._find_beside(iri, folders):
            self._use_file(path.resolve())
            return
        cause = f"{CATALOG_NAME} points to {listed}, which isn't there" if listed else "not found"
        url = location if location.startswith(("http:", "https:")) else iri
        if self._fetch and url.startswith(("http:", "https:")) and not url.startswith(DEFAULT_BASE):
            try:
                self._use(read_document(self._fetch(url), url), self._folder)
                return
            except SemcrawlError as error:
                cause = str(error).rstrip(".")
        self.missing.append(iri)
        self.warnings.append(
            printable(
                f"The import <{iri}> is left out, with its concepts: {cause}. "
                f"Save a copy in {self._folder}, or list one in {CATALOG_NAME} there."
            )
        )

    def _use_file(self, path: Path) -> None:
        if path not in self._used:
            self._used.append(path)
            self._of_own_files.update(self._document(path).imports)
            self._use(self._document(path), path.parent)

    def _use(self, document: OntologyDocument, folder: Path) -> None:
        if self.documents and _key(document.iri) == _key(VOCABULARY):
            document = _annotation_properties(document)
        self.documents.append(document)
        self.warnings += document.warnings
        self._settled |= _keys(document)
        self._pending += [(iri, folder) for iri in document.imports]

    def _document(self, path: Path) -> OntologyDocument:
        path = path.resolve()
        if path not in self._parsed:
            self._parsed[path] = read_document(read_bytes(path), str(path))
        return self._parsed[path]

    def _find_beside(self, iri: str, folders: list[Path]) -> Path | None:
        named = [
            path
            for folder in folders
            for path in _named_like(iri, folder)
            if is_file(path) and path.resolve() != self._used[0]
        ]
        others = [path for folder in folders for path in _ontology_files(folder)]
        for path in dict.fromkeys(named + others):
            if self._declares(path, iri):
                return path
        if not named:
            return None
        declared = self._document(named[0]).iri
        if declared and not iri.startswith(("file:", DEFAULT_BASE)):
            self.warnings.append(
                printable(
                    f"The import <{iri}> was read from {named[0]}, which calls itself "
                    f"<{declared}>. If that is the wrong file, list the right one in "
                    f"{CATALOG_NAME}."
                )
            )
        return named[0]

    def _declares(self, path: Path, iri: str) -> bool:
        """A broken file that merely lies in the same folder is no fault of this ontology."""
        try:
            if path.resolve() not in self._parsed:
                text = decode(read_bytes(path), str(path)).text
                if _key(iri) not in text and f"ontology: {Path(_key(iri)).stem}" not in text:
                    return False
            return _key(iri) in _keys(self._document(path))
        except OntologyError:
            return False


def _key(iri: str) -> str:
    """People are loose about http or https, and about the last character."""
    return iri.removeprefix("http:").removeprefix("https:").rstrip("/#")


def _keys(document: OntologyDocument) -> set[str]:
    return {_key(iri) for iri in [document.iri, *document.version_iris] if iri}


def _named_like(iri: str, folder: Path) -> Iterator[Path]:
    namespace, name = split_iri(iri.partition("?")[0])
    parent = unquote(namespace.rstrip("/").rpartition("/")[2])
    if not _is_plain_name(name):
        return
    stem = Path(name).stem if name.endswith(_SUFFIXES) else name
    for place in [folder / parent, folder] if _is_plain_name(parent) else [folder]:
        yield place / name
        yield from (place / (stem + suffix) for suffix in _SUFFIXES)


def _is_plain_name(name: str) -> bool:
    return bool(name.strip(". ")) and not set(name) & set("/\\:\0")


def _ontology_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    return [path for path in paths if path.suffix.lower() in _SUFFIXES and is_file(path)]


def _annotation_properties(document: OntologyDocument) -> OntologyDocument:
    """The rest of semcrawl's vocabulary describes crawls, and is no part of anyone's topic."""
    kind = NamedNode(OWL + "AnnotationProperty")
    kept = {triple.subject for triple in document.triples if triple.object == kind}
    triples = [triple for triple in document.triples if triple.subject in kept]
    return replace(document, triples=triples, imports=[], warnings=[])
