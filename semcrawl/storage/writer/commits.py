"""Commits for a running crawl, with the copying from SQLite's log left to another thread."""

import time
from concurrent.futures import Future
from contextlib import closing, suppress

from semcrawl.storage.database import Database, DatabaseError
from semcrawl.threads import ThreadPool

_MIN_GAP, _MAX_GAP = 0.5, 2.0  # seconds between commits
_SHARE_OF_TIME = 0.02  # that commits may take, within those bounds
_ROWS_BETWEEN_CHECKPOINTS = 20_000
_MAX_UNCOPIED = 4  # times as many
_MAX_LOG_PAGES = 60_000  # database pages
_EARLY_COMMITS = 3


class Committer:
    """A checkpoint waits for the disk, and at a million URLs took a fifth of the crawl's time.

    The log starts anew only if a checkpoint ends between two transactions, so now and then the
    crawl's own thread does one. So that it has little left to copy, the few commits before it are
    made as soon as the other thread has caught up.
    """

    def __init__(self, db: Database, threads: ThreadPool) -> None:
        self._db, self._threads = db, threads
        db.write("PRAGMA wal_autocheckpoint = 0")
        self._copying: Future[None] | None = None
        self._copied_rows = db.total_changes
        self._is_log_long, self._early_commits = False, 0
        self._gap, self._due_at = _MIN_GAP, time.monotonic() + _MIN_GAP

    @property
    def is_due(self) -> bool:
        """A fast crawl's pages share the blocks of the indexes, so rarer commits write less."""
        is_catching_up = self._is_log_long and not self._is_copying
        return time.monotonic() >= self._due_at or (is_catching_up and self._db.in_transaction)

    def commit(self) -> None:
        rows = self._db.total_changes - self._copied_rows
        if rows >= _MAX_UNCOPIED * _ROWS_BETWEEN_CHECKPOINTS:  # the disk is behind
            self.wait()
        # Asked first, since a checkpoint with nothing to copy could race a restart of the log.
        can_copy = self._db.in_transaction and not self._is_copying
        began = time.monotonic()
        self._db.commit()
        if not self._is_log_long:  # else this commit was early, and says nothing of the usual ones
            gap = (time.monotonic() - began) / _SHARE_OF_TIME
            self._gap = min(_MAX_GAP, max(_MIN_GAP, gap))
        self._due_at = time.monotonic() + self._gap
        if can_copy and (self._is_log_long or rows >= _ROWS_BETWEEN_CHECKPOINTS):
            self._copied_rows = self._db.total_changes
            self._early_commits += self._is_log_long
            if self._early_commits >= _EARLY_COMMITS:
                self._checkpoint(self._db)
                self._is_log_long, self._early_commits = False, 0
            else:
                self._copying = self._threads.submit(self._copy)

    def wait(self) -> None:
        """Until the other thread has done its copying."""
        if self._copying:
            self._copying.result()

    @property
    def _is_copying(self) -> bool:
        return self._copying is not None and not self._copying.done()

    def _copy(self) -> None:
        with suppress(DatabaseError), closing(Database(self._db.path)) as own:
            self._checkpoint(own)

    def _checkpoint(self, db: Database) -> None:
        with suppress(DatabaseError):  # the log keeps everything, and a commit reports a full disk
            self._is_log_long = db.row("PRAGMA wal_checkpoint(PASSIVE)")[1] > _MAX_LOG_PAGES
