"""The concept tree with the pages under each concept, kept in memory as the crawl grows."""

import json
import sqlite3
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass

from semcrawl.storage.store import read_meta

ROOT = ""  # the parent of the concepts that have no other


class Tree:
    def __init__(self, db: sqlite3.Connection) -> None:
        rows = db.execute("SELECT iri, label, role FROM concept WHERE role != 'outside'").fetchall()
        self.labels: dict[str, str] = {iri: label for iri, label, _ in rows}
        self.roles: dict[str, str] = {iri: role for iri, _, role in rows}
        self.parents: dict[str, list[str]] = {iri: [] for iri in self.labels}
        for iri, parent in db.execute("SELECT concept, parent FROM parent"):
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

    def pages_under(self, iri: str) -> list[int]:
        return [page for page, concepts in self.covered.items() if iri in concepts]


class CoverageKeeper:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._basis: object = None
        self._revision = 0
        self._coverage: Coverage | None = None

    def current(self, db: sqlite3.Connection) -> Coverage:
        basis = read_meta(db, "id"), read_meta(db, "topic")
        (revision,) = db.execute("SELECT coalesce(max(revision), 0) FROM change").fetchone()
        with self._lock:
            if self._coverage is None or basis != self._basis or revision < self._revision:
                self._coverage = Coverage(Tree(db), {}, {}, Counter())
                self._basis, self._revision = basis, 0
            if revision > self._revision:
                self._coverage = _caught_up(self._coverage, db, self._revision)
                self._revision = revision
            return self._coverage


def _caught_up(old: Coverage, db: sqlite3.Connection, since: int) -> Coverage:
    changed = [
        page
        for (page,) in db.execute("SELECT DISTINCT url FROM change WHERE revision > ?", [since])
    ]
    new = Coverage(old.tree, dict(old.mentioned), dict(old.covered), old.counts.copy())
    for page in changed:
        new.mentioned.pop(page, None)
        new.counts.subtract(new.covered.pop(page, ()))
    concepts = defaultdict(set)
    for page, iri in db.execute(
        """SELECT page, concept FROM url CROSS JOIN mention ON page = id
           WHERE id IN (SELECT value FROM json_each(?)) AND reason IS NULL""",
        (json.dumps(changed),),
    ):
        if iri in old.tree.labels:
            concepts[page].add(iri)
    for page, iris in concepts.items():
        new.mentioned[page] = frozenset(iris)
        new.covered[page] = old.tree.with_ancestors(new.mentioned[page])
        new.counts.update(new.covered[page])
    return new
