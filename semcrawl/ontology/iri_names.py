"""Read the last part of an IRI as words, for a concept that has no English label."""

import re

_OPAQUE = re.compile(
    r"""
      [\W\d_]*                                                # no letters
    | .*\d{5}.*                                               # HP_0000118
    | [A-Za-z][_-]?\d{2,} | [A-Za-z]{2}[_-]?\d{3,}            # Q42, c_1234
    | [A-Z][A-Za-z]*[_:]\d{3,} | [A-Z]+-?\d{4}                # NCBITaxon_9606
    | (?i:(?:owl)?(?:class|concept|term|id|node|item|individual|entity|genid)[_-]?\d+)
    | (?i:.*[0-9a-f]{8}[_-][0-9a-f]{4}[_-].*)                 # a UUID
    | (?i:(?:[a-z]+[_-])?(?=[a-f]*\d)[0-9a-f]{8,})            # a hash
    """,
    re.VERBOSE | re.DOTALL,
)
# The shapes of letters: A for upper case, a for lower case, 0 for a digit.
_WORD_START = re.compile(r"(?<=aa)(?=A|0)|(?<=Aa)(?=Aa{2}|AA$)|(?<=[A0])(?=Aa{2})")


def is_opaque(name: str) -> bool:
    return bool(_OPAQUE.fullmatch(name)) or _is_random(name)


def _is_random(name: str) -> bool:
    """WebProtégé's identifiers, such as R7JQFDgovebdB54lgZjyv90, fall into scraps, not words."""
    if len(name) < 16 or not (name.isascii() and name.isalnum()) or name.isupper():
        return False
    pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)
    unspeakable = [piece for piece in pieces if re.fullmatch("[^AEIOUY][^aeiouyA-Z0-9]+", piece)]
    oddities = len(unspeakable) + len(re.findall(r"\d[a-z]|[a-z]\d+[A-Z]{2}", name))
    return len(name) < 2.5 * len(pieces) or oddities > 1


def split_name(name: str) -> str:
    """CheeseyPizza is "Cheesey Pizza" and HIVInfection "HIV Infection"; mRNA and NaCl stay."""
    shape = "".join(map(_shape, name))
    starts = [0, *(found.start() for found in _WORD_START.finditer(shape)), len(name)]
    pieces = (name[start:end] for start, end in zip(starts, starts[1:], strict=False))
    return " ".join(re.sub(r"[_\x00-\x1f\x7f-\x9f]", " ", " ".join(pieces)).split())


def _shape(letter: str) -> str:
    if letter.isdigit():
        return "0"
    return "A" if letter.isupper() else "a" if letter.islower() else " "
