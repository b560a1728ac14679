"""Choosing an ontology: among the user's files, among the bundled ones, or a new one."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import platformdirs

from semcrawl.api.workspace import Workspace
from semcrawl.errors import InputError
from semcrawl.files import replacing
from semcrawl.ontology.locating import bundled_ontologies
from semcrawl.storage.folder import CrawlFolder

__all__ = ["bundled_ontologies"]

MAX_ENTRIES = 1_000  # of a folder's that are listed

_ONTOLOGY_ENDINGS = {".owl", ".ttl", ".rdf", ".rdfs", ".obo", ".omn", ".ofn", ".owx", ".jsonld"}
_ONTOLOGY_ENDINGS |= {".nt", ".n3", ".skos", ".xml"}


class FolderEntry(NamedTuple):
    path: Path
    kind: str  # "folder", "crawl", "ontology" or "other"
    changed_at: float


class WordSense(NamedTuple):
    name: str  # as in virus.n.01
    words: list[str]
    gloss: str
    below: int
    examples: list[str]  # of those below it


def typed_path(text: str) -> Path:
    """Also in quotes, as Windows copies it, and as the file: address that Protégé shows."""
    text = text.strip().strip("\"'")
    if text.startswith("file:"):
        from urllib.request import url2pathname

        text = url2pathname(urlsplit(text).path)
    if "\0" in text or text.startswith(("http:", "https:")):
        raise InputError(f"{text} is no file on this computer. Download the ontology first.")
    return Path(os.path.abspath(os.path.expanduser(text)))


def usual_places(workspace: Workspace) -> dict[str, Path]:
    places = {
        "Home": Path.home(),
        "Desktop": platformdirs.user_desktop_path(),
        "Documents": platformdirs.user_documents_path(),
        "Downloads": platformdirs.user_downloads_path(),
        "Your crawls": workspace.home,
        "Where semcrawl started": Path().absolute(),
    }
    places |= {drive: Path(drive) for drive in getattr(os, "listdrives", list)()}
    return {name: path for name, path in places.items() if os.path.isdir(path)}


def list_folder(path: Path) -> list[FolderEntry]:
    """Ontologies first. What is hidden, and what is neither a file nor a folder, is left out."""
    try:
        names = [name for name in os.listdir(path) if name.isprintable() and name[0] != "."]
    except OSError as error:
        raise InputError(f"Can't open {path}: {error.strerror}.") from None
    entries = filter(None, (_entry(path / name) for name in names))
    order = {"ontology": 0, "crawl": 1, "folder": 1, "other": 2}
    return sorted(entries, key=lambda entry: (order[entry.kind], entry.path.name.casefold()))


def _entry(path: Path) -> FolderEntry | None:
    with suppress(OSError):
        if path.is_dir():
            kind = "crawl" if CrawlFolder(path).has_crawl() else "folder"
        elif path.is_file():
            is_ontology = path.suffix.lower() in _ONTOLOGY_ENDINGS
            kind = "ontology" if is_ontology and path.name != "catalog-v001.xml" else "other"
        else:
            return None
        return FolderEntry(path, kind, path.stat().st_mtime)
    return None


def own_copy(workspace: Workspace, name: str) -> Path:
    """Of a bundled ontology, for the user to edit. One that was made before is kept."""
    if name not in bundled_ontologies():
        raise InputError(f"No ontology named {name} comes with semcrawl.")
    if not (copy := workspace.home / name).exists():
        workspace.home.mkdir(parents=True, exist_ok=True)
        with replacing(copy) as partial:
            shutil.copyfile(bundled_ontologies()[name], partial)
    return copy


def senses_of(word: str) -> tuple[list[WordSense], list[str]]:
    """A noun's meanings in WordNet. If it has none, the nouns that are spelled much like it."""
    from semcrawl.curate.init.starter import similar_nouns
    from semcrawl.language import wordnet as wn

    wordnet, senses = wn.load_wordnet(), []
    for synset in (lemma.synset() for lemma in wordnet.noun_senses(" ".join(word.split()))):
        words = [wn.words_of(lemma) for lemma in synset.lemmas()]
        below = [wn.words_of(each.lemmas()[0]) for each in wn.narrower(synset)]
        size = sum(1 for _ in wn.descendants(synset))
        senses.append(WordSense(synset.name(), words, synset.definition(), size, below[:6]))
    return senses, [] if senses else similar_nouns(wordnet, word)


def begin_from_sense(workspace: Workspace, sense: str) -> Path:
    from semcrawl.curate.init import starter

    outline = starter.outline_from_wordnet(sense)
    title = next(iter(outline.values())).label.partition(" (")[0]
    return _write_new(workspace, title, starter.to_rdf_xml(outline, title))


def begin_from_terms(workspace: Workspace, title: str, terms: str) -> Path:
    """One on each line, indented under its parent."""
    from semcrawl.curate.init import starter

    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "terms.txt")).write_bytes(terms.encode())
        try:
            outline = starter.outline_from_list(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "Your list")) from None
    title = " ".join(filter(str.isprintable, title.split())) or next(iter(outline.values())).label
    return _write_new(workspace, title, starter.to_rdf_xml(outline, title))


def _write_new(workspace: Workspace, title: str, content: bytes) -> Path:
    with replacing(path := workspace.unused_path(title, ".owl")) as partial:
        partial.write_bytes(content)
    return path
