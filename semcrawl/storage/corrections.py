"""The expert's corrections, as they were made. The database holds those that it has followed.

They have files of their own, since a running crawl holds the database's write lock.
"""

import json
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semcrawl.corrections import KINDS, AnyCorrection, Mark
from semcrawl.errors import CrawlError
from semcrawl.files import replacing
from semcrawl.storage.folder import CrawlFolder

if TYPE_CHECKING:
    from filelock import BaseFileLock

Dated = dict[AnyCorrection, float]  # in the order in which they were made, with the time of each


def read_corrections(folder: CrawlFolder) -> Dated:
    """All but the marks."""
    return _read(folder, folder.corrections)


def read_dated_marks(folder: CrawlFolder) -> Dated:
    return _read(folder, folder.marks)


def save_corrections(
    folder: CrawlFolder,
    made: Iterable[AnyCorrection] | Mapping[AnyCorrection, float] = (),
    undone: Collection[AnyCorrection] = (),
) -> None:
    """`undone` ones go by their subject. Those without a time were made now."""
    new = dict(made) if isinstance(made, Mapping) else dict.fromkeys(made, time.time())
    with _lock(folder):
        for path in {_file_of(folder, each) for each in (*new, *undone)}:
            held = _parse(folder, path)
            own = {each: at for each, at in new.items() if _file_of(folder, each) == path}
            changed = combined(held, own, undone)
            if changed != held:
                with replacing(path) as partial:
                    data = _marks_data(changed) if path == folder.marks else _data(changed)
                    partial.write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")


def combined(held: Dated, new: Dated, undone: Iterable[AnyCorrection] = ()) -> Dated:
    """One that is made again keeps its time and its place."""
    latest = {each.subject: each for each in (*held, *new)}
    for each in undone:
        latest.pop(each.subject, None)
    return {
        each: at for each, at in (held | new | held).items() if latest.get(each.subject) == each
    }


def to_record(correction: AnyCorrection) -> dict[str, Any]:
    return {"kind": correction.kind, **asdict(correction)}


def from_record(record: Mapping[str, Any]) -> AnyCorrection:
    fields = {name: value for name, value in record.items() if name not in ("kind", "made_at")}
    if not all(isinstance(value, str) for value in fields.values()):
        raise TypeError(record)
    return KINDS[record["kind"]](**fields)


def _file_of(folder: CrawlFolder, correction: AnyCorrection) -> Path:
    return folder.marks if isinstance(correction, Mark) else folder.corrections


def _data(corrections: Dated) -> dict[str, Any]:
    return {"corrections": [to_record(each) | {"made_at": at} for each, at in corrections.items()]}


def _marks_data(corrections: Dated) -> dict[str, Any]:
    marks = {each: at for each, at in corrections.items() if isinstance(each, Mark)}
    return {
        "relevant": {mark.url: mark.is_relevant for mark in marks},
        "made_at": {mark.url: at for mark, at in marks.items()},
    }


def _read(folder: CrawlFolder, path: Path) -> Dated:
    if not path.exists():
        return {}
    with _lock(folder):  # Windows can't replace a file that is being read
        return _parse(folder, path)


def _lock(folder: CrawlFolder) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(folder.marks.with_suffix(".lock"))


def _parse(folder: CrawlFolder, path: Path) -> Dated:
    try:
        data = json.loads(path.read_bytes())
        if path == folder.corrections:
            return {from_record(each): float(each["made_at"]) for each in data["corrections"]}
        marks, times = data["relevant"], data.get("made_at", {})
        if all(isinstance(mark, bool) for mark in marks.values()):
            latest = path.stat().st_mtime  # format 1 kept no times
            return {Mark(url, mark): float(times.get(url, latest)) for url, mark in marks.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise CrawlError(f"{path} is damaged. Restore it, or delete it to forget your {path.stem}.")
