"""The pages that the user has marked as relevant or not.

Marks have a file of their own, since a running crawl holds the database's write lock.
"""

import json
from typing import TYPE_CHECKING

from semcrawl.errors import CrawlError
from semcrawl.files import replacing
from semcrawl.storage.folder import CrawlFolder

if TYPE_CHECKING:
    from filelock import BaseFileLock


def read_marks(folder: CrawlFolder) -> dict[str, bool]:
    """Whether each marked URL is relevant."""
    if not folder.marks.exists():
        return {}
    with _lock(folder):  # Windows can't replace a file that is being read
        return _read(folder)


def save_mark(folder: CrawlFolder, url: str, is_relevant: bool | None) -> None:
    """None takes the mark back."""
    with _lock(folder):
        marks = _read(folder)
        marks.pop(url, None)
        if is_relevant is not None:
            marks[url] = is_relevant
        with replacing(folder.marks) as partial:
            partial.write_text(json.dumps({"relevant": marks}, indent=2) + "\n", encoding="utf-8")


def _lock(folder: CrawlFolder) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(folder.marks.with_suffix(".lock"))


def _read(folder: CrawlFolder) -> dict[str, bool]:
    try:
        marks: dict[str, bool] = json.loads(folder.marks.read_bytes())["relevant"]
        if all(isinstance(mark, bool) for mark in marks.values()):
            return marks
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise CrawlError(f"{folder.marks} is damaged. Restore it, or delete it to forget your marks.")
