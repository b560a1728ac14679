"""An ontology before its crawl: its tree, what `check` finds, and seeds for it."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from semcrawl.errors import InputError
from semcrawl.files import stamp
from semcrawl.ontology.locating import find_ontology
from semcrawl.threads import ThreadPool

if TYPE_CHECKING:
    from semcrawl.api.checking import Checkup
    from semcrawl.ontology.model import Concept, Ontology

MAX_PREVIEWS = 3  # that are kept

_SECONDS_WORTH_WAITING = 0.7

Answer = TypeVar("Answer")


class ConceptOutline:
    """The concepts to choose branches from. "" is the parent of those that have no other."""

    def __init__(self, ontology: "Ontology") -> None:
        self.ontology, self.concepts = ontology, ontology.concepts
        self.children: dict[str, list[str]] = defaultdict(list)
        for concept in sorted(self.concepts.values(), key=lambda it: it.label.casefold()):
            for parent in [each for each in concept.parents if each in self.concepts] or [""]:
                self.children[parent].append(concept.iri)

    def title(self, roots: Sequence[str] = ()) -> str:
        """Of a crawl for these branches."""
        return ", ".join(self.concepts[iri].label for iri in roots[:3]) or self.ontology.title

    def size(self, iri: str) -> int:
        """How many concepts its branch has."""
        found, pending = {iri}, [iri]
        for each in pending:
            pending += (new := set(self.children.get(each, ())) - found)
            found |= new
        return len(found)

    def find(self, text: str) -> list["Concept"]:
        from semcrawl.ontology.lookup import rank_concepts

        return rank_concepts(self.concepts, self.ontology.prefixes, text)


class Preview:
    """Of the files as they are now. An answer is None while it is worked out, which takes long."""

    def __init__(self, path: Path, threads: ThreadPool) -> None:
        self.path, self.began_at, self._threads = path, time.time(), threads
        self._stamps = {path: stamp(path)}
        self._outline = threads.submit(self._read)
        self._checkups: dict[tuple[str, ...], Future[Checkup]] = {}
        self._lock = threading.Lock()

    def is_stale(self) -> bool:
        return any(stamp(path) != was for path, was in self._stamps.items())

    def outline(self) -> ConceptOutline | None:
        return _answer(self._outline)

    def checkup(self, roots: Sequence[str] = ()) -> "Checkup | None":
        """It leaves the topic compiled, so the crawl starts sooner."""
        with self._lock:
            if (key := tuple(roots)) not in self._checkups:
                self._checkups[key] = self._threads.submit(self._check, key)
        return _answer(self._checkups[key])

    def _read(self) -> ConceptOutline:
        from semcrawl.ontology.loading import load_ontology

        ontology = load_ontology(self.path)
        watched = [*ontology.files, *([self.path.parent] if ontology.missing_imports else [])]
        self._stamps = {path: stamp(path) for path in watched} | self._stamps
        return ConceptOutline(replace(ontology, triples=()))

    def _check(self, roots: Sequence[str]) -> "Checkup":
        from semcrawl.api.checking import check_ontology

        return check_ontology(self.path, roots)


class Previews:
    def __init__(self) -> None:
        self._kept: dict[Path, Preview] = {}
        self._threads, self._lock = ThreadPool(), threading.Lock()

    def of(self, name: str, *, afresh: bool = False) -> Preview:
        """A new one once the file, or one that it imports, has been saved."""
        path = find_ontology(name).resolve()
        with self._lock:
            kept = self._kept.pop(path, None)
            if afresh or not kept or kept.is_stale():
                kept = Preview(path, self._threads)
            self._kept = dict([*self._kept.items(), (path, kept)][-MAX_PREVIEWS:])
        return kept


def find_seeds(given: Mapping[str, Any]) -> list[str]:
    """Those that a crawl with these settings would start from, if its ontology had none."""
    from semcrawl.crawl.discovery import discover_seeds
    from semcrawl.crawl.fetch.fetcher import Fetcher
    from semcrawl.crawl.fetch.politeness import Politeness
    from semcrawl.crawl.inputs import compile_settings_topic, make_transport, merge_settings
    from semcrawl.crawl.scope import Scope
    from semcrawl.web.transport import has_address

    settings = merge_settings(None, given)
    politeness = Politeness(settings.delay, is_anonymous=not has_address(settings.contact))
    scope = Scope(settings, math.inf)
    with closing(Fetcher(make_transport(settings), politeness, scope)) as fetcher:
        topic = compile_settings_topic(settings, fetcher)
        try:
            return discover_seeds(settings, topic, fetcher)
        except InputError as error:
            raise InputError(f"No seeds were found. {error.__cause__ or error}") from None


def _answer(work: Future[Answer]) -> Answer | None:
    return work.result() if wait([work], _SECONDS_WORTH_WAITING).done else None
