"""The connection through which all SQL passes, and the errors that it gives."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from semcrawl.errors import CrawlError

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_LACK_OF_ACCESS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)


class DatabaseError(CrawlError):
    """SQLite failed on the file at `path`. The message says what to do."""

    def __init__(self, path: Path, cause: Exception) -> None:
        self.path = path
        self.code: int = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if self.code in _LACK_OF_ACCESS:
            message = (
                f"Could not write to {path} ({cause}). What was saved before is safe: "
                "if the disk is full, free some space and run the same command again."
            )
        elif self.code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            message = f"Another program is holding {path}. Close it, and run the command again."
        else:
            message = (
                f"{path} can't be read: {cause}. Restore it from a backup, or start again in "
                "another folder with --crawl."
            )
        super().__init__(message)

    @property
    def is_damage(self) -> bool:
        """Whether the file itself is broken, as opposed to the statement or the disk."""
        return self.code in _DAMAGE


class Database(sqlite3.Connection):
    """An SQLite file. Code outside `storage` only hands it to a reader or the writer."""

    def __init__(self, path: Path, **options: Any) -> None:
        self.path = path
        try:
            super().__init__(path, timeout=30, **options)
        except sqlite3.Error as error:
            raise DatabaseError(path, error) from error

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            self._fail(error)

    def row(self, sql: str, *values: object) -> Any:
        """The first row, or None."""
        try:
            return self.execute(sql, values).fetchone()
        except sqlite3.Error as error:
            self._fail(error)

    def value(self, sql: str, *values: object) -> Any:
        """The first row's first column, or None."""
        row = self.row(sql, *values)
        return row[0] if row else None

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def stream(self, sql: str, *values: object) -> Iterator[Any]:
        """As `rows`, for more than should be in memory at once."""
        try:
            for row in self.execute(sql, values):  # noqa: UP028 (it would close the cursor late)
                yield row
        except sqlite3.Error as error:
            self._fail(error)

    def write(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        try:
            return self.execute(sql, values).rowcount
        except sqlite3.Error as error:
            self._fail(error)

    def write_each(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        try:
            return self.executemany(sql, rows).rowcount
        except sqlite3.Error as error:
            self._fail(error)

    def script(self, sql: str) -> None:
        try:
            self.executescript(sql)
        except sqlite3.Error as error:
            self._fail(error)

    def commit(self) -> None:
        try:
            super().commit()
        except sqlite3.Error as error:
            self._fail(error)

    def _fail(self, error: sqlite3.Error) -> NoReturn:
        if isinstance(error, sqlite3.ProgrammingError):  # ours, and no fault of the file
            raise error
        raise DatabaseError(self.path, error) from error
