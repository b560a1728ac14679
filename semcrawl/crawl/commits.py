"""Commits for a running crawl, with the copying from SQLite's log left to another thread."""

import sqlite3
import threading
from contextlib import closing, suppress

_CACHE_KIB = 384 * 1024  # holds the indexes of a million URLs, which every page writes all over
_ROWS_BETWEEN_CHECKPOINTS = 20_000
_MOST_UNCOPIED = 4  # times as many
_LONGEST_LOG = 40_000  # database pages


class Committer:
    """A checkpoint waits for the disk, and at a million URLs took a fifth of the crawl's time.

    The log starts anew only if a checkpoint ends between two transactions, so now and then the
    crawl's own thread does one, with little left to copy.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._path: str = db.execute("PRAGMA database_list").fetchone()[2]
        (self._automatic,) = db.execute("PRAGMA wal_autocheckpoint").fetchone()
        db.execute("PRAGMA wal_autocheckpoint = 0")
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._copier = threading.Thread()
        self._copied_rows, self._log_length = db.total_changes, 0

    def commit(self) -> None:
        rows = self._db.total_changes - self._copied_rows
        is_due = self._db.in_transaction and rows >= _ROWS_BETWEEN_CHECKPOINTS
        is_overdue = self._log_length > _LONGEST_LOG
        if is_due and rows >= _MOST_UNCOPIED * _ROWS_BETWEEN_CHECKPOINTS:  # the disk is behind
            self._wait()
        # Asked first, since a checkpoint with nothing to copy could race a restart of the log.
        is_free = not self._copier.is_alive()
        self._db.commit()
        if is_due and is_free:
            self._copied_rows = self._db.total_changes
            if is_overdue:
                self._checkpoint(self._db)
                self._log_length = 0
            else:
                self._copier = threading.Thread(target=self._copy, daemon=True)
                self._copier.start()

    def close(self) -> None:
        self._wait()
        self._db.execute(f"PRAGMA wal_autocheckpoint = {self._automatic}")

    def _wait(self) -> None:
        if self._copier.is_alive():
            self._copier.join()

    def _copy(self) -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path)) as own:
            self._checkpoint(own)

    def _checkpoint(self, db: sqlite3.Connection) -> None:
        with suppress(sqlite3.Error):  # the log keeps everything, and a commit reports a full disk
            self._log_length = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()[1]
