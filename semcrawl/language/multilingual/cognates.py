"""Reduces the ways in which languages spell a learned word to one."""

import re

from semcrawl.language.words import plain

_FROM_CYRILLIC = str.maketrans(
    dict(zip("абвгдезиіклмнопрстуфхцыэє", "abvgdeziiklmnoprstufccyee", strict=True))
    | {"ж": "j", "ч": "c", "ш": "sc", "ю": "u", "я": "a", "ь": "", "ъ": ""}
)
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[\W_]", ""),
        (r"ph", "f"),
        (r"qu(?=[ei])|ch|k", "c"),
        (r"(?<=[tr])h|^h|^e(?=s[cpt])", ""),
        (r"[ao]e", "e"),
        (r"y|j(?=[ae]$)", "i"),
        (r"z", "s"),
        (r"x", "cs"),
        (r"(.)\1", r"\1"),
        (r"(?<=[aio]s)is$|(?<=it)is$|[iu]?[aeiou]s?$|um$", ""),
    ]
]


def skeleton(words: str) -> str:
    """The same for "schistosomiasis" and "esquistosomiasis", or for "cholera" and "холера"."""
    key = plain(words).translate(_FROM_CYRILLIC)
    for pattern, replacement in _RULES:
        key = pattern.sub(replacement, key)
    return key
