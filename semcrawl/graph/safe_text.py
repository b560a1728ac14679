"""Keeping crawled text harmless in terminals and spreadsheets."""

import codecs
import csv
import os
import re
import stat
from collections.abc import Iterable, Sequence
from typing import BinaryIO

MAX_CELL_LENGTH = 32_767  # Excel's limit, in UTF-16 code units

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
# Opened with another separator, a file loses its quoting, and a cell begins after each of these.
_INNER_FORMULA = re.compile(
    rf"(?<=[;\t\r\n])(?! *+(?>{_NUMBER.pattern}) *+[;\t\r\n])"
    r'(?=(?:[^\S\t\r\n]|")*+[=+\-@＝＋－＠])'
)


def printable(text: str) -> str:
    """One line of the same length, with nothing that a terminal would obey."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def escape_controls(syntax: str) -> str:
    """JSON, Turtle or N-Quads that means the same and that a terminal only shows."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04X}", syntax)


def escape_xml_controls(xml: str) -> str:
    """XML that means the same and that a terminal only shows."""
    return _CONTROLS.sub(lambda found: f"&#{ord(found[0])};", xml)


class TerminalWriter:
    """Applies `escape_controls` to UTF-8 that arrives in pieces."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._decoder = stream, codecs.getincrementaldecoder("utf-8")()

    def write(self, data: bytes) -> int:
        self._stream.write(escape_controls(self._decoder.decode(data)).encode())
        return len(data)

    def flush(self) -> None:
        self._stream.flush()


def write_csv(rows: Iterable[Sequence[str]], stream: BinaryIO) -> None:
    if _is_new_file(stream):  # without a BOM, Excel guesses another encoding
        stream.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(stream))
    writer.writerows([_cell(text) for text in row] for row in rows)


def _cell(text: str) -> str:
    text = _CONTROLS.sub("\ufffd", text)
    text = _INNER_FORMULA.sub("'", text)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    if len(text) > MAX_CELL_LENGTH // 2:
        units = text[: MAX_CELL_LENGTH + 1].encode("utf-16-le")
        if len(units) > 2 * MAX_CELL_LENGTH:
            return units[: 2 * MAX_CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…"
    return text


def _is_new_file(stream: BinaryIO) -> bool:
    try:
        status = os.fstat(stream.fileno())
        return stat.S_ISREG(status.st_mode) and status.st_size == stream.tell() == 0
    except (OSError, AttributeError):
        return False
