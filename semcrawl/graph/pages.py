"""Reading stored pages, and which one a URL stands for: redirects may chain and loop."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from semcrawl.errors import CrawlError
from semcrawl.graph.iris import entity_iri
from semcrawl.records import Mention
from semcrawl.storage.folder import CrawlFolder

_ENTITY_METHOD = "entity"
_MENTION = ", ".join(Mention._fields)
_STANDING = """SELECT url, same_as, reason IS NULL AND EXISTS (SELECT 1 FROM page WHERE id = ?1)
               FROM url WHERE id = ?1"""


@contextmanager
def one_view(folder: CrawlFolder) -> Iterator[sqlite3.Connection]:
    try:
        with closing(folder.connect_to_read()) as db:
            db.execute("BEGIN")
            yield db
    except sqlite3.DatabaseError as error:
        raise CrawlError(f"{folder.database} can't be read: {error}.") from error


def read_mentions(db: sqlite3.Connection, url_id: int) -> list[Mention]:
    """In order; of those that start together, the longest first."""
    rows = db.execute(
        f"SELECT {_MENTION} FROM mention WHERE page = ? ORDER BY start, end DESC, concept",
        (url_id,),
    )
    return [Mention(*row) for row in rows]


def read_annotations(db: sqlite3.Connection, url_id: int) -> list[Mention]:
    """A page's mentions of concepts and of entities, in order. `concept` is the IRI of either."""
    found: dict[tuple[int, int, str], Mention] = {}
    for start, end, kind, key, concept, *rest in db.execute(
        "SELECT start, end, kind, key, concept, negated, sentence_start, sentence_end"
        " FROM entity WHERE page = ?",
        (url_id,),
    ):
        place = start, end, concept or entity_iri(kind, key)
        found[place] = Mention(*place, _ENTITY_METHOD, "", *rest)
    # A country that is also a concept is in both tables, and this row replaces the other.
    for row in db.execute(f"SELECT {_MENTION} FROM mention WHERE page = ?", (url_id,)):
        found[row[:3]] = Mention(*row)
    return sorted(found.values())


def page_behind(db: sqlite3.Connection, url_id: int) -> tuple[str, str | None]:
    """A URL, and the URL of the page in the results that it leads to, if there is one."""
    own, following, is_result = db.execute(_STANDING, (url_id,)).fetchone()
    url, seen = own, {url_id}
    while not is_result:
        if following is None or following in seen:
            return own, None
        seen.add(following)
        url, following, is_result = db.execute(_STANDING, (following,)).fetchone()
    return own, url


def leading_to(db: sqlite3.Connection, url_id: int) -> list[tuple[int, str]]:
    """The id and text of every URL that leads to this one."""
    return db.execute(
        """WITH RECURSIVE alias (id, url) AS (
               SELECT ?1, ''
               UNION
               SELECT url.id, url.url FROM alias JOIN url ON url.same_as = alias.id
               WHERE reason IS NOT NULL OR NOT EXISTS (SELECT 1 FROM page WHERE id = url.id))
           SELECT id, url FROM alias WHERE id != ?1 ORDER BY url""",
        (url_id,),
    ).fetchall()


def other_urls(db: sqlite3.Connection, url_id: int) -> list[str]:
    return [url for _, url in leading_to(db, url_id)]


def result_id(db: sqlite3.Connection, url: str) -> int | None:
    """The id of the page in the results that has exactly this URL."""
    row = db.execute(
        "SELECT id FROM url JOIN page USING (id) WHERE url = ? AND reason IS NULL", (url,)
    ).fetchone()
    return row[0] if row else None
