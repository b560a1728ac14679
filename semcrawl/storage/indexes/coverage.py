"""The concept tree with the pages under each concept, kept in memory as the crawl grows."""

import threading
from collections import Counter
from dataclasses import dataclass

from semcrawl.storage.database import Database
from semcrawl.storage.readers.changes import ChangeLog, Revision
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.results import ResultReader

ROOT = ""  # the parent of the concepts that have no other


class Tree:
    def __init__(self, concepts: ConceptReader) -> None:
        inside = [concept for concept in concepts.all() if concept.role != "outside"]
        self.labels = {concept.iri: concept.label for concept in inside}
        self.roles = {concept.iri: concept.role for concept in inside}
        self.parents: dict[str, list[str]] = {iri: [] for iri in self.labels}
        for iri, parent in concepts.edges():
            if iri in self.labels and parent in self.labels:
                self.parents[iri].append(parent)
        self.children: dict[str, list[str]] = {iri: [] for iri in (ROOT, *self.labels)}
        for iri, parents in self.parents.items():
            for parent in parents or [ROOT]:
                self.children[parent].append(iri)

    def path_to(self, iri: str) -> list[str]:
        """One way down from a root, the concept included."""
        path = [iri]
        while parents := [parent for parent in self.parents[path[-1]] if parent not in path]:
            path.append(parents[0])
        return path[::-1]

    def with_ancestors(self, concepts: frozenset[str]) -> frozenset[str]:
        """An excluded branch doesn't count for the wanted concepts above it."""
        found = {iri for iri in concepts if iri in self.labels}
        pending = list(found)
        for iri in pending:
            for parent in self.parents[iri]:
                is_cut = self.roles[iri] == "excluded" != self.roles[parent]
                if parent not in found and not is_cut:
                    found.add(parent)
                    pending.append(parent)
        return frozenset(found)


@dataclass(frozen=True)
class Coverage:
    """One moment of the crawl. It never changes, so threads can share it."""

    tree: Tree
    mentioned: dict[int, frozenset[str]]  # the concepts of each page
    covered: dict[int, frozenset[str]]  # the same, with their ancestors
    counts: Counter[str]  # pages that mention a concept, or anything under it

    def children(self, iri: str) -> list[str]:
        return sorted(self.tree.children[iri], key=self.order)

    def order(self, iri: str) -> tuple[bool, int, str]:
        return self.tree.roles[iri] != "topic", -self.counts[iri], self.tree.labels[iri].casefold()

    def broadest(self) -> list[str]:
        """The topic's concepts that have pages, but for its roots: those with the most first."""
        ranked = (iri for iri, _ in (+self.counts).most_common())
        return [iri for iri in ranked if self.tree.parents[iri] and self.tree.roles[iri] == "topic"]

    def pages_under(self, iri: str) -> list[int]:
        return [page for page, concepts in self.covered.items() if iri in concepts]


class CoverageKeeper:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._basis: object = None
        self._seen = Revision()
        self._coverage: Coverage | None = None

    def current(self, db: Database) -> Coverage:
        meta, changes = MetaReader(db), ChangeLog(db)
        basis = meta.crawl_id(), meta.topic()
        with self._lock:
            coverage = self._coverage
            changed = changes.since(self._seen) if basis == self._basis else None
            if coverage is None or changed is None:
                coverage = Coverage(Tree(ConceptReader(db)), {}, {}, Counter())
                changed = changes.since(Revision())
            if changed:
                coverage = _caught_up(coverage, changed, ResultReader(db))
            self._basis, self._seen, self._coverage = basis, changes.latest(), coverage
            return coverage


def _caught_up(old: Coverage, changed: list[int], results: ResultReader) -> Coverage:
    new = Coverage(old.tree, dict(old.mentioned), dict(old.covered), old.counts.copy())
    for page in changed:
        new.mentioned.pop(page, None)
        new.counts.subtract(new.covered.pop(page, ()))
    for page, iris in results.mentioned(changed).items():
        if known := frozenset(iri for iri in iris if iri in old.tree.labels):
            new.mentioned[page], new.covered[page] = known, old.tree.with_ancestors(known)
            new.counts.update(new.covered[page])
    return new
