"""Makes a crawl's database, and brings one of an earlier format up to date.

A later format only adds tables. So a reader needs no migration, and can open a folder that it may
not write to: it has temporary ones in place of those that are missing.
"""

from contextlib import closing
from pathlib import Path

from semcrawl.storage.database import Database
from semcrawl.storage.schema import ADDED_SINCE_FORMAT_1, FORMAT, FORMAT_1


def create(path: Path) -> None:
    """The caller holds the folder's lock."""
    unfinished = path.with_name(f"{path.name}.partial")
    unfinished.unlink(missing_ok=True)
    with closing(Database(unfinished)) as db:
        db.script(f"PRAGMA journal_mode = OFF; BEGIN; {FORMAT_1} COMMIT;")
        migrate(db)
        db.commit()
    unfinished.replace(path)


def migrate(db: Database) -> bool:
    """Within the transaction that follows. False if there was nothing to do."""
    if _format_of(db) >= FORMAT:
        return False
    db.write("BEGIN")
    for statement in ADDED_SINCE_FORMAT_1:
        db.write(statement)
    db.write(f"PRAGMA user_version = {FORMAT}")
    return True


def stand_in_for_missing_tables(db: Database) -> None:
    if _format_of(db) < FORMAT:
        db.write("PRAGMA temp_store = MEMORY")
        for statement in ADDED_SINCE_FORMAT_1:
            if statement.startswith(("CREATE TABLE", "INSERT")):
                db.write(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))


def _format_of(db: Database) -> int:
    number: int = db.value("PRAGMA user_version")
    return number
