"""Finds the results that a page nearly repeats: MinHash gives candidates, and the texts decide."""

import zlib
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from semcrawl.storage.database import Database
from semcrawl.storage.readers.documents import IS_LOCAL

MAX_DIFFERENCE = 0.05  # of the longer text's pairs of words. One changed word is always allowed.
MIN_WORDS = 20
MIN_WORDS_UNDER_ANOTHER_TITLE = 200  # short pages from one template differ in little but the title
_BANDS, _ROWS = 5, 3  # texts that are 95% alike share a band 998 times in 1,000
_MAX_HASHED_WORDS = 2000
_MAX_OF_A_BAND = 10  # a site's boilerplate may put thousands in one
_MAX_COMPARED = 3
_SAME_CANONICAL = f"""
    SELECT twin.id FROM page AS new JOIN page AS twin USING (canonical, title)
    JOIN url ON url.id = twin.id WHERE new.id = ? AND twin.id != new.id AND url.reason IS NULL
    LIMIT {_MAX_COMPARED}"""

_OF_A_BAND = f"""SELECT * FROM (
    SELECT page FROM fingerprint WHERE band = ? ORDER BY page DESC LIMIT {_MAX_OF_A_BAND})"""
_SHARING_MOST_BANDS = f"""
    SELECT page FROM ({" UNION ALL ".join([_OF_A_BAND] * _BANDS)})
    GROUP BY page ORDER BY count(*) DESC, page DESC LIMIT {_MAX_COMPARED}"""
_ADD_BANDS = "INSERT OR IGNORE INTO fingerprint VALUES " + ", ".join(
    f"(?{2 + band}, ?1)" for band in range(_BANDS)
)


class _ComparedText(NamedTuple):
    title: str  # for a file its type, since its title is often only its name
    body: bytes


class NearDuplicates:
    """Only the page that stands for a group is kept here, so a large group costs no more."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, page: int) -> list[int]:
        """Gives the pages that it nearly repeats."""
        own = self._wording(page)
        bands = _bands(own.body)
        candidates = set(self._db.column(_SAME_CANONICAL, page))
        if bands:
            candidates.update(self._db.column(_SHARING_MOST_BANDS, *bands))
            self._db.write(_ADD_BANDS, page, *bands)
        return [other for other in candidates if _are_alike(own, self._wording(other))]

    def remove(self, page: int) -> None:
        """While its text is still stored."""
        rows = [(band, page) for band in _bands(self._wording(page).body)]
        self._db.write_each("DELETE FROM fingerprint WHERE band = ? AND page = ?", rows)

    def _wording(self, page: int) -> _ComparedText:
        """Empty for the user's own document: two weeks' reports may differ in a single figure."""
        query = f"""SELECT text, media_type FROM content JOIN page USING (id) JOIN url USING (id)
                    WHERE id = ? AND NOT {IS_LOCAL}"""
        text, media_type = self._db.row(query, page) or ("", "")
        title, _, body = text.partition("\n")
        return _ComparedText(title if "html" in media_type else media_type, body.encode().lower())


def _are_alike(one: _ComparedText, other: _ComparedText) -> bool:
    least = MIN_WORDS if one.title == other.title else MIN_WORDS_UNDER_ANOTHER_TITLE
    words = [each.body.split() for each in (one, other)]
    if min(map(len, words)) < least:
        return False
    pairs = [set(pairwise(each)) for each in words]
    most = max(map(len, pairs))
    return most - len(pairs[0] & pairs[1]) <= max(2, MAX_DIFFERENCE * most)


def _bands(body: bytes) -> list[int]:
    """Not by datasketch, which hashes each pair in Python: this is on the crawl's one thread."""
    import numpy as np

    words = body.split(maxsplit=_MAX_HASHED_WORDS)[:_MAX_HASHED_WORDS]
    if len(words) < MIN_WORDS:
        return []
    hashes = np.fromiter(map(zlib.crc32, words), np.uint64, len(words))
    pairs = hashes[:-1] << np.uint64(32) | hashes[1:]
    least = (_multipliers() * pairs).min(axis=1).reshape(_BANDS, _ROWS)
    bands: list[int] = (least.sum(axis=1) >> np.uint64(16)).tolist()
    return bands


@cache
def _multipliers() -> Any:
    """Odd, and the same in every version: a folder keeps what they gave."""
    import numpy as np

    odd = [pow(0x9E3779B97F4A7C15, power, 2**64) for power in range(1, _BANDS * _ROWS + 1)]
    return np.array(odd, np.uint64)[:, None]
