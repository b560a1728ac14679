"""The text of an ontology file, however it was saved, and messages that point into it."""

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path

from semcrawl.errors import OntologyError

MAX_FILE_BYTES = 500_000_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"BZh9")
# What each byte that "surrogateescape" set aside means in windows-1252.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}
_CONFLICT = re.compile(r"^<{7}(?: .*)?$|^>{7} .*$", re.MULTILINE)


@dataclass
class Source:
    """Readers may rewrite `text`, but they keep every line on its number."""

    name: str
    text: str
    warnings: list[str] = field(default_factory=list)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def error(self, line: int | None, cause: str) -> OntologyError:
        return OntologyError(self._message(line, cause))

    def warn(self, line: int | None, cause: str) -> None:
        self.warnings.append(self._message(line, cause))

    def _message(self, line: int | None, cause: str) -> str:
        place = f"{self.name}, line {line}" if line else self.name
        return printable(f"{place}: {cause}")


def printable(text: str) -> str:
    """One line that is safe in a terminal, whatever the file held."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def quoted(text: str) -> str:
    """A piece of the user's file, short enough for a message."""
    text = printable(text).strip()
    return f'"{text[:80]}..."' if len(text) > 80 else f'"{text}"'


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise OntologyError(f"{path} is a folder. Name the ontology file inside it.")
        _check_size(path.stat().st_size, str(path))
        return path.read_bytes()
    except OSError as error:
        raise OntologyError(f"Can't read {path}: {error.strerror or error}.") from None


def decode(data: bytes, name: str) -> Source:
    _check_size(len(data), name)
    source = Source(name, "")
    if data.startswith(_ARCHIVES):
        raise source.error(None, "this is a compressed file. Unpack it first.")
    text = _as_text(data, source)
    source.text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if not source.text.strip():
        raise source.error(None, "the file is empty.")
    if "\0" in source.text[:200]:
        raise source.error(None, "this is a binary file, not an ontology.")
    if conflict := ("<<<<<<<" in text or ">>>>>>>" in text) and _CONFLICT.search(source.text):
        raise source.error(
            source.line_at(conflict.start()),
            f"unresolved merge conflict, marked {quoted(conflict[0])}. "
            "Keep one version of these lines and delete the markers.",
        )
    return source


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise OntologyError(
            f"{name} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB. "
            "Extract the branch that you need into a file of its own."
        )


def _as_text(data: bytes, source: Source) -> str:
    if wide := _wide_encoding(data):
        try:
            return data.decode(wide)
        except UnicodeDecodeError:
            raise source.error(None, f"damaged {wide.upper()} text. Save it as UTF-8.") from None
    # UTF-8 comes before the XML declaration, which editors leave stale when they convert a file.
    declared = _DECLARED_ENCODING.match(data)
    for encoding in ["utf-8", *([declared[1].decode()] if declared else [])]:
        try:
            if not encoding.lower().startswith(("utf-16", "utf-32")):
                return data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    text = data.decode("utf-8", "surrogateescape")
    stray = re.search("[\udc80-\udcff]", text)
    source.warn(
        text.count("\n", 0, stray.start()) + 1 if stray else None,
        "not UTF-8, so read as windows-1252. If accents look wrong, save the file as UTF-8.",
    )
    return text.translate(_STRAY_BYTES)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if re.match(rb"(?:[^\0]\0){2}", data):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){2}", data) else None
