"""Text as a Document holds it: one block to a line, single spaces, no control characters."""

import re
import unicodedata

# Controls, soft hyphens, direction marks and non-characters. Joiners stay: Persian needs them.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ITEM = re.compile(r"\s*(?:[-*+•·▪◦–]|\(?\d{1,3}[.)]|\[\d{1,3}\])\s")
_RULE = re.compile(r"[-=_*~#\s]*")
_MARK = re.compile(r"\s*(?:\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*,?|,|[a-g]|[ivx]{1,4}|TM)\s*")
# After a number, a variable, an element or a unit, a raised number is a power: 10⁶, x², Fe³, km².
_CITING = re.compile(r"(?:[^\W\d_]{3}|[A-Z]{2}|[^\W\d_]-?\d+|[.,;:!?”\"])\)?$")
_RAISED_MARK = re.compile(r"[¹²³⁰⁴-⁹](?<=[A-Za-z]{3}.)(?:[,⁻–]?[¹²³⁰⁴-⁹])*")
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 200


def one_line(raw: str) -> str:
    line = " ".join(raw.split())
    if not line.isprintable():
        line = " ".join(_INVISIBLE.sub("", line).split())
    return line if line.isascii() else unicodedata.normalize("NFC", _RAISED_MARK.sub("", line))


def is_citation_mark(before: str, raised: str, after: str) -> bool:
    """As in malaria<sup>2,3</sup>. One in brackets is no part of a word anyway, and stays."""
    is_fraction = after.startswith(("/", "⁄"))
    return bool(_MARK.fullmatch(raised) and _CITING.search(before[-8:])) and not is_fraction


def paragraphs(text: str) -> list[str]:
    """Rejoin hard-wrapped lines. A line runs on if the next word would not have fitted on it."""
    lines = [line.rstrip() for line in text.splitlines()]
    width = _wrap_width(lines)
    found: list[list[str]] = []
    previous = ""
    for line in lines:
        if _RULE.fullmatch(line):
            line = ""
        elif previous and _runs_on(previous, line, width):
            found[-1].append(line.lstrip() if previous.endswith(("-", "\xad")) else " " + line)
        else:
            found.append([line])
        previous = line
    return [line for parts in found if (line := one_line("".join(parts)))]


def _wrap_width(lines: list[str]) -> int:
    lengths = sorted(len(line) for line in lines if line)
    return lengths[len(lengths) * 3 // 4] if lengths else 0


def _runs_on(previous: str, line: str, width: int) -> bool:
    if _ITEM.match(line) or not _NARROWEST_WRAP <= len(previous) <= _WIDEST_WRAP:
        return False
    next_word = line.split(None, 1)[0]
    ends_sentence = previous.endswith((".", "!", "?", ":"))
    if next_word[0].islower() and not ends_sentence:
        return True
    # Proportional type makes full lines differ in length.
    return len(previous) + len(next_word) + 1 >= width * (0.95 if ends_sentence else 0.85)
