"""The text of an ontology file, and messages that point into it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from semcrawl import textio
from semcrawl.errors import InputError, OntologyError

MAX_FILE_BYTES = 500_000_000

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")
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
    advice = "Extract the branch that you need into a file of its own."
    try:
        return textio.read_bytes(path, MAX_FILE_BYTES, advice)
    except InputError as error:
        raise OntologyError(str(error)) from None


def decode(data: bytes, name: str) -> Source:
    source = Source(name, "")
    if declared := _DECLARED_ENCODING.match(data):
        from bs4 import UnicodeDammit

        # UTF-8 comes before XML's declaration, which editors leave stale when they convert a file.
        text = UnicodeDammit(data, ["utf-8", declared[1].decode()]).unicode_markup or ""
    else:
        try:
            text = textio.decode(data, name)
        except InputError as error:
            raise OntologyError(printable(str(error))) from None
        if line := textio.first_windows_line(data):
            advice = "If accents look wrong, save the file as UTF-8."
            source.warn(line, f"not UTF-8, so read as windows-1252. {advice}")
    source.text = text.rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if not source.text.strip():
        raise source.error(None, "the file is empty.")
    if conflict := ("<<<<<<<" in text or ">>>>>>>" in text) and _CONFLICT.search(source.text):
        raise source.error(
            source.line_at(conflict.start()),
            f"unresolved merge conflict, marked {quoted(conflict[0])}. "
            "Keep one version of these lines and delete the markers.",
        )
    return source
