"""Writes responses, and the pages that analysis makes of them."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from semcrawl.records import Page, PageEvidence, Reason, Response, VerdictChange
from semcrawl.storage.database import Database
from semcrawl.storage.readers.verdicts import AppliedMark
from semcrawl.storage.writer.compression import compress
from semcrawl.storage.writer.history import HistoryTable
from semcrawl.storage.writer.near_duplicates import NearDuplicates


class PageTable:
    def __init__(self, db: Database) -> None:
        self._db, self.history = db, HistoryTable(db)
        self._near = NearDuplicates(db)
        self._position: int = db.value("SELECT coalesce(max(position), 0) FROM page")

    def save_response(self, url_id: int, response: Response, compressed: bytes = b"") -> None:
        """`compressed` is its body, if that work is done already."""
        headers = json.dumps([h for h in response.headers if h[0].lower() != "set-cookie"])
        self._db.write(
            "REPLACE INTO response VALUES (?, ?, ?, ?, ?)",
            *(url_id, response.status, headers, response.fetched_at),
            compressed or compress(response.body),
        )

    def save_usage_terms(self, url_id: int, terms: Iterable[str]) -> None:
        self._db.write("DELETE FROM usage_term WHERE page = ?", url_id)
        for term in terms:
            self._db.write("INSERT INTO usage_term VALUES (?, ?)", url_id, term)

    def save_redirect(self, url_id: int, response: Response) -> None:
        self.save_response(url_id, response)
        self._note_change(url_id)

    def save(self, url_id: int, page: Page, fetched_at: float) -> bool:
        """Add or replace a page. False if it only repeats one that was fetched before it."""
        held = self._db.value("SELECT position FROM page WHERE id = ?", url_id)
        if held:
            self.history.note_revisit(url_id, fetched_at, page.text)
            self._remove(url_id)
        else:
            self._position += 1
        document, evidence = page.document, page.evidence
        wording = page.text.removeprefix(document.title) if document.is_untitled else page.text
        digest = hashlib.sha256(wording.encode()).hexdigest()[:32]
        canonical = document.canonical or page.url
        if not held and not page.flaw:
            self.history.note_new(url_id, digest, fetched_at)
        self._db.write(
            "INSERT INTO page VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(url_id, held or self._position, fetched_at),
            *(page.score, page.relevant, digest, canonical, document.title),
            *(document.media_type, document.language, document.author, document.published),
        )
        self._db.write(
            "INSERT INTO content VALUES (?, ?, ?)", url_id, page.text, page.structured_data
        )
        mentions = page.mentions if page.relevant else ()
        percents = {m[:2]: round(100 * m.confidence) for m in mentions if m.confidence is not None}
        for table, rows in (
            ("about", page.about),
            ("mention", [mention[:-1] for mention in mentions]),
            ("mention_confidence", [(*span, percent) for span, percent in percents.items()]),
            ("entity", page.entities if page.relevant else ()),
            ("page_evidence", [_evidence_row(evidence)] if evidence else ()),
            ("heading", document.headings),
        ):
            if rows:
                self._db.write_each(
                    f"INSERT INTO {table} VALUES (?{', ?' * len(rows[0])})",
                    [(url_id, *row) for row in rows],
                )
        self._set_standing(url_id, page.flaw, None)
        return bool(page.flaw) or self._merge_duplicates(url_id)

    def save_verdicts(self, changes: Sequence[VerdictChange]) -> None:
        """Of pages that stay as relevant as they were, or leave the harvest."""
        rows = [(change.score, change.relevant, change.id) for change in changes]
        self._db.write_each("UPDATE page SET score = ?, relevant = ? WHERE id = ?", rows)
        for change in changes:
            self._note_change(change.id)
            for table in ("mention", "mention_confidence", "entity") if change.is_flip else ():
                self._db.write(f"DELETE FROM {table} WHERE page = ?", change.id)

    def save_mark(self, url_id: int, mark: AppliedMark | None) -> None:
        self._db.write("DELETE FROM mark WHERE id = ?", url_id)
        if mark:
            self._db.write("INSERT INTO mark VALUES (?, ?, ?)", url_id, *mark)
        self._note_change(url_id)

    def save_links(self, source: int, targets: Iterable[int]) -> None:
        self._db.write("DELETE FROM link WHERE source = ?", source)
        self._db.write(
            "INSERT OR IGNORE INTO link SELECT ?, value FROM json_each(?)",
            *(source, json.dumps(list(targets))),
        )

    def discard(self, url_id: int) -> None:
        """The URL is a page no longer."""
        self._remove(url_id)
        self.save_links(url_id, ())

    def retire(self, url_id: int, at: float) -> None:
        """The page has vanished. Its last text is kept, as a version."""
        self.history.note_gone(url_id, at)
        self.discard(url_id)

    def _remove(self, url_id: int) -> None:
        """Drop a page's analysis. One of its duplicates, if it has any, takes its place."""
        self._near.remove(url_id)
        for table, key in (
            ("page", "id"),
            ("content", "id"),
            ("about", "page"),
            ("mention", "page"),
            ("mention_confidence", "page"),
            ("entity", "page"),
            ("page_evidence", "id"),
            ("heading", "page"),
        ):
            self._db.write(f"DELETE FROM {table} WHERE {key} = ?", url_id)
        self._note_change(url_id)
        for duplicate in self._duplicates_of(url_id):
            self._set_standing(duplicate, None, None)
            self._merge_duplicates(duplicate)

    def confirm(self, url_id: int, response: Response) -> None:
        """A revisit found the page unchanged."""
        self.history.note_revisit(url_id, response.fetched_at)
        self._db.write("UPDATE page SET fetched_at = ? WHERE id = ?", response.fetched_at, url_id)
        if response.status != 304:
            self.save_response(url_id, response)
        self._note_change(url_id)

    def note_changes(self, url_ids: Iterable[int]) -> None:
        """What readers make of these pages has changed, though their rows have not."""
        for url_id in url_ids:
            self._note_change(url_id)

    def _note_change(self, url_id: int) -> None:
        self._db.write("INSERT INTO change (url) VALUES (?)", url_id)

    def _set_standing(self, url_id: int, reason: Reason | None, same_as: int | None) -> None:
        self._db.write(
            "UPDATE url SET reason = ?, same_as = ? WHERE id = ?", reason, same_as, url_id
        )
        self._note_change(url_id)

    def _merge_duplicates(self, url_id: int) -> bool:
        """Leave one result for a text, the same one in whatever order its URLs were fetched.

        A canonical URL only chooses among the copies: sites give one to all of an article's parts.
        """
        first, *others = twins = self._db.rows(
            """SELECT twin.id, twin.position < new.position
               FROM page AS new, page AS twin JOIN url ON url.id = twin.id
               WHERE new.id = ? AND url.reason IS NULL
                     AND (twin.digest = new.digest OR twin.id IN (SELECT value FROM json_each(?)))
               ORDER BY url.url != twin.canonical, length(url.url), url.url""",
            *(url_id, json.dumps(self._near.add(url_id))),
        )
        for other, _ in others:
            self._near.remove(other)
            for repeat in (other, *self._duplicates_of(other)):
                self._set_standing(repeat, Reason.DUPLICATE, first[0])
        return not any(is_earlier for _, is_earlier in twins)

    def _duplicates_of(self, url_id: int) -> list[int]:
        query = "SELECT id FROM url WHERE same_as = ? AND reason = ?"
        return self._db.column(query, url_id, Reason.DUPLICATE)


def _evidence_row(evidence: PageEvidence) -> tuple[object, ...]:
    return *evidence[:-3], evidence.vector + evidence.words, json.dumps(evidence.signs)
