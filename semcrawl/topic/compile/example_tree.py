"""The concept tree that the folders of a user's bookmarks make, and the examples in it."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import quote

from semcrawl.vocabulary import OWL, RDF, RDFS, RESOURCE
from semcrawl.web.seeds.bookmarks import Bookmark

EXAMPLES_IRI = RESOURCE + "ontology/by-example"
MAX_CHARACTERS = 3000  # of a page's main text that are compared

Path = tuple[str, ...]  # of folders; the empty one is the root, which stands for the whole topic


def name_of_file(file: PurePath) -> str:
    return "".join(filter(str.isprintable, file.stem)).strip() or "examples"


class Sample(NamedTuple):
    """What is kept of an example."""

    title: str
    text: str  # the start of the main text
    language: str

    @classmethod
    def of(cls, title: str, text: str, language: str) -> "Sample":
        """`text` is a page's: the title, a line break, and the main text."""
        return cls(title, text[len(title) + 1 :][:MAX_CHARACTERS], language)


class ExampleTree:
    def __init__(self, bookmarks: Iterable[Bookmark], name: str) -> None:
        """The root is the one folder that holds everything or, failing that, is called `name`."""
        bookmarks = list(bookmarks)
        tops = {bookmark.folders[:1] for bookmark in bookmarks}
        self.has_top_folder = len(tops) == 1 and tops != {()}
        self.title = bookmarks[0].folders[0] if self.has_top_folder else name
        self.urls: dict[Path, list[str]] = {(): []}  # parents come before their children
        for url, folders in bookmarks:
            path = folders[self.has_top_folder :]
            for length in range(len(path)):
                self.urls.setdefault(path[:length], [])
            self.urls.setdefault(path, []).append(url)

    def in_turns(self) -> list[str]:
        """The distinct URLs. The folders take turns, so that a small budget reaches them all."""
        return list(dict.fromkeys(filter(None, chain(*zip_longest(*self.urls.values())))))

    def label(self, path: Path) -> str:
        return path[-1] if path else self.title

    def iri(self, path: Path) -> str:
        return f"{EXAMPLES_IRI}#{'/'.join(['topic', *(quote(name, safe='') for name in path)])}"

    def turtle(self) -> bytes:
        from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

        header = NamedNode(EXAMPLES_IRI)
        kind, label = NamedNode(RDF + "type"), NamedNode(RDFS + "label")
        triples = [
            Triple(header, kind, NamedNode(OWL + "Ontology")),
            Triple(header, label, Literal(self.title)),
        ]
        for path in sorted(self.urls):
            concept = NamedNode(self.iri(path))
            triples.append(Triple(concept, kind, NamedNode(OWL + "Class")))
            triples.append(Triple(concept, label, Literal(self.label(path))))
            if path:
                parent = NamedNode(self.iri(path[:-1]))
                triples.append(Triple(concept, NamedNode(RDFS + "subClassOf"), parent))
        return serialize(triples, format=RdfFormat.TURTLE) or b""


def in_english(title: str, text: str, language: str) -> str:
    """Word by word, so that examples and pages of any languages can be compared."""
    from semcrawl.language.multilingual.dictionary import TranslatedVectors

    english = TranslatedVectors(language).in_english(f"{title}\n{text[:MAX_CHARACTERS]}")
    return english[:MAX_CHARACTERS]
