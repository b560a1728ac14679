"""Kept until the last callers have moved to the readers."""

from typing import Any

from semcrawl.records import Response
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.responses import ResponseReader


def read_meta(db: Any, key: str) -> Any:
    return MetaReader(db).get(key)


def read_response(db: Any, url_id: int) -> Response:
    return ResponseReader(db).response(url_id)
