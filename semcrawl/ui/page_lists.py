"""Pages as the lists show them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.crawl.marks import read_marks
from semcrawl.ui.context import database, served

RESULTS = "page JOIN url USING (id) WHERE reason IS NULL"

_SHOWN_CONCEPTS = 3


class Listed(NamedTuple):
    id: int
    url: str
    title: str
    score: float
    relevant: bool
    mark: bool | None
    about: list[tuple[str, str]]  # IRI and label


def list_pages(
    condition: str, order: str, limit: int, offset: int = 0, values: Sequence[object] = ()
) -> list[Listed]:
    """`condition` and `order` are SQL, and never come from the request."""
    rows = database().execute(
        f"SELECT id FROM {RESULTS} AND {condition} ORDER BY {order}, id LIMIT ? OFFSET ?",
        (*values, limit, offset),
    )
    return describe_pages([page for (page,) in rows])


def describe_pages(pages: Sequence[int]) -> list[Listed]:
    """In the order given. An id that is no page is left out."""
    db, marks = database(), read_marks(served().folder)
    rows = db.execute(
        """SELECT page.id, url, title, score, relevant FROM json_each(?)
           CROSS JOIN page ON page.id = value JOIN url ON url.id = page.id ORDER BY key""",
        (json.dumps(pages),),
    )
    about = """SELECT iri, label FROM about JOIN concept ON iri = concept WHERE page = ?
               ORDER BY share DESC LIMIT ?"""
    return [
        Listed(
            *(page, url, title or url, score, bool(relevant), marks.get(url)),
            about=db.execute(about, (page, _SHOWN_CONCEPTS)).fetchall(),
        )
        for page, url, title, score, relevant in rows
    ]
