"""The one way to read a text file that a user has saved: a list, a query, an ontology."""

import codecs
import json
import re
from pathlib import Path

from semcrawl.errors import InputError

MAX_TEXT_BYTES = 50 * 1024 * 1024

_MAX_STRAY_NULS = 2
_COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"BZh9")
_OFFICE_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The text, with its line ends as they are. Raises InputError, which names the file."""
    return decode(read_bytes(path, max_bytes), str(path))


def read_bytes(path: Path, max_bytes: int = MAX_TEXT_BYTES, advice: str = "Split it.") -> bytes:
    """`advice` says what to do about a file that is too large."""
    try:
        if path.is_dir():
            raise InputError(f"Can't read {path}: it is a folder. Name a file inside it.")
        with path.open("rb") as file:
            # A pipe has no size, so what is read is counted too.
            may_fit = path.stat().st_size <= max_bytes
            if may_fit and len(data := file.read(max_bytes + 1)) <= max_bytes:
                return data
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from None
    limit = f"{max_bytes >> 20} MiB" if max_bytes % 2**20 == 0 else f"{max_bytes / 1e6:g} MB"
    raise InputError(f"{path} is larger than the limit of {limit}. {advice}")


def decode(data: bytes, name: str) -> str:
    """Reads UTF-8, UTF-16 and UTF-32, with or without a BOM, and windows-1252.

    Nothing is guessed from statistics: detectors misread short lists, and take a UTF-8 file with
    one stray byte for another encoding.
    """
    encoding = json.detect_encoding(data)  # the standard library's test for the forms of Unicode
    if data.startswith(_COMPRESSED):
        raise InputError(f"{name} is compressed, and so not plain text. Unpack it first.")
    if data.startswith(_OFFICE_DOCUMENTS):
        unpack = ", or unpack it if it is a zip file" * data.startswith(b"PK")
        raise InputError(f"{name} is not plain text. Save it as a text or CSV file{unpack}.")
    if data[:200].decode(encoding, "replace").rstrip("\0").count("\0") > _MAX_STRAY_NULS:
        raise InputError(f"{name} is a binary file, not plain text.")
    try:
        text = data.decode(encoding, "semcrawl-windows-1252")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise InputError(
            f"{name}, line {line}: damaged {encoding.upper()} text. Save it as UTF-8."
        ) from None
    return text.lstrip("\ufeff").rstrip("\x1a\0")


def first_windows_line(data: bytes) -> int | None:
    """The first line with a byte that `decode` takes for windows-1252."""
    try:
        data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return None


def visible(text: str) -> str:
    """Without the zero-width marks that come along when a URL is copied from a page."""
    return _INVISIBLE.sub("", text)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """A byte that is no UTF-8 means what it does on Windows, and leaves the rest as it is."""
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("semcrawl-windows-1252", _as_windows_1252)
