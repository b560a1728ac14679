"""The text of a list or table that a user has saved, in whatever encoding."""

import codecs
import re
from pathlib import Path

from semcrawl.errors import InputError

MAX_SEED_FILE_BYTES = 50 * 1024 * 1024
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")


def read_list_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SEED_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > MAX_SEED_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_SEED_FILE_BYTES >> 20} MB. Split it.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF", b"\x1f\x8b")):
        raise InputError(f"{path} is not plain text. Save it as a text or CSV file.")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return INVISIBLE.sub("", text).rstrip("\x1a\0")


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"
