"""The facts of stored pages. They are worked out when asked for, and the database has none."""

import sqlite3
from collections.abc import Sequence
from functools import cache

from semcrawl.facts.extraction import FactFinder
from semcrawl.facts.model import Fact, Relation
from semcrawl.graph.pages import read_mentions


class StoredFacts:
    def __init__(self, db: sqlite3.Connection, relations: Sequence[Relation]) -> None:
        self.db = db
        self.finder = FactFinder(relations, cache(self._lineage))

    def of_page(self, url_id: int) -> list[tuple[Fact, str]]:
        """Each with the text of its evidence."""
        if not self.finder.relations:
            return []
        text, language = self.db.execute(
            "SELECT text, language FROM content JOIN page USING (id) WHERE id = ?", (url_id,)
        ).fetchone()
        mentions = read_mentions(self.db, url_id) if language in ("", "en") else []
        return [(fact, text[fact.start : fact.end]) for fact in self.finder.facts(text, mentions)]

    def _lineage(self, concept: str) -> set[str]:
        rows = self.db.execute(
            """WITH RECURSIVE above (iri) AS (
                   SELECT ? UNION SELECT parent FROM parent JOIN above ON concept = iri)
               SELECT iri FROM above""",
            (concept,),
        )
        return {iri for (iri,) in rows}
