"""The numbers of a sentence that count or measure something: "40 new cases"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semcrawl.events.clauses import OCCURRENCE
from semcrawl.language.words import FUNCTION_WORDS

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split(), 1)}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_WORD = "|".join(_VALUES)
_NUMBER = re.compile(
    rf"(?<![\w$£€.,/:–-])(?P<number>\d{{1,3}}(?:[, \u00a0\u202f]\d{{3}}){{1,4}}"
    rf"|\d{{1,12}}(?:\.\d{{1,4}})?"
    rf"|(?:{_WORD})(?:-(?:{_WORD}))?)(?: (?P<scale>{'|'.join(_SCALES)}))?(?= )",
    re.IGNORECASE,
)
_FOLLOWING = re.compile(r"(?:,? [^\W\d][\w.-]*){1,6}")
_PLURAL = re.compile(r".*[^sui.]s|people|children|(?:wo)?men|staff|dead|cattle|sheep|fish|deer")
_SINGULAR = re.compile(rf"{OCCURRENCE}|person|child")  # no ending tells another from a verb
_SYMBOLS = {"km", "m", "mm", "cm", "ha", "kg", "t", "kW", "MW", "GW", "mph"}
_NO_UNIT = re.compile(
    r"(?:second|minute|hour|day|week|month|year|decade|time|thing|way|reason)s?|countries|per ?cent"
)


class Quantity(NamedTuple):
    start: int
    end: int  # of the number alone
    number: float
    unit: str


def find_quantities(sentence: str) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(sentence):
        words = found["number"].lower()
        if words[0].isdigit():
            number = float(re.sub(r"[^\d.]", "", words))
        else:
            number = sum(_VALUES.get(word, 0) for word in words.split("-"))
        number = round(number * _SCALES.get((found["scale"] or "").lower(), 1), 4)
        following = _FOLLOWING.match(sentence, found.end())
        if unit := _unit(following[0].split() if following else [], number):
            yield Quantity(*found.span(), number, unit)


def _unit(words: list[str], number: float) -> str:
    """The head of "suspected and confirmed Ebola cases"."""
    previous = ""
    for written in words:
        word = written.rstrip(".,").lower()
        is_between_modifiers = word in ("and", "or") and previous.endswith(("ed", "ble", "w"))
        if written.rstrip(".,") in _SYMBOLS:
            return written.rstrip(".,")
        if _NO_UNIT.fullmatch(word):
            return ""
        if word in FUNCTION_WORDS - {"more", "other"} and not is_between_modifiers:
            break
        if (_SINGULAR if number == 1 else _PLURAL).fullmatch(word):
            return word
        previous = word
    return ""
