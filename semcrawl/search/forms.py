"""The forms in which a page may have a word that was typed: inflections, but no derivations.

A stemmer would take "organ" for "organization", and "AIDS" for "aid".
"""

import re
from functools import cache

from semcrawl.language.wordnet import load_wordnet
from semcrawl.language.words import is_acronym, plain, plurals

_ENDS_IN_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_VOWELS = re.compile(r"[aeiouy]+")
_POSSESSIVE = re.compile(r"['’][sS]$")
_MAX_ENDING = 4  # as in "stop-ping"
_MIN_BASE = 3


def exact_forms(word: str) -> list[str]:
    """Capitals mean the acronym. Anything else may stand in capitals too."""
    if is_acronym(word):
        return [word]
    return [word.lower(), _POSSESSIVE.sub("'s", word.upper())]


def inflected_forms(word: str) -> list[str]:
    """The word as typed comes first."""
    word = _POSSESSIVE.sub("", word)
    if is_acronym(word):
        return [word, *[word + "s"] * (len(word) > 1)]
    if is_acronym(word[:-1]) and word[2:].endswith("s"):
        return [word, word[:-1]]
    typed = plain(word)
    cuts = (typed[:-length] for length in range(1, _MAX_ENDING + 1))
    guesses = [cut + end for cut in cuts for end in ("", "e", "y") if len(cut + end) >= _MIN_BASE]
    bases = [base for base in guesses if typed in _regular_forms(base, "nv")]
    bases = [base for base in bases if typed in _known_forms(base)]
    # Of a word that WordNet lacks, such as a name or another language's, only the number changes.
    if not bases and not _parts_of_speech(typed):
        bases = [base for base in guesses if typed in _regular_forms(base, "")]
    bases += [base for base, form in _irregular_forms() if form == typed]
    forms = (
        form for base in (typed, *bases) for form in _known_forms(base) or _regular_forms(base, "")
    )
    acronyms = [base.upper() + "s" for base in (typed, *bases) if is_acronym(base.upper())]
    return list(dict.fromkeys([*exact_forms(word), *forms, *acronyms]))


def _known_forms(base: str) -> list[str]:
    if not (parts := _parts_of_speech(base)):
        return []
    irregular = [form for listed, form in _irregular_forms() if listed == base]
    return [*_regular_forms(base, parts), *irregular] if {"n", "v"} & set(parts) else [base]


def _regular_forms(base: str, parts: str) -> list[str]:
    forms = [base, *plurals(base), *[base + "es"] * (not parts and base[-1:] in "dlnrz")]
    if "v" not in parts:
        return forms
    stems = [base.removesuffix("e")]
    if _ENDS_IN_SHORT_SYLLABLE.search(base):  # one syllable always doubles: "rated" is no rat
        stems = [base + base[-1], *stems[: len(_VOWELS.findall(base)) > 1]]
    forms += [stem + ending for stem in stems for ending in ("ed", "ing")]
    return forms + [base[:-1] + "ied"] * base.endswith("y") + [base + "ing"] * base.endswith("ee")


def _parts_of_speech(word: str) -> str:
    """As letters, such as "nv". Empty for a word that WordNet lacks."""
    return "".join(part for part in "nvar" if word in load_wordnet().words(part))


@cache
def _irregular_forms() -> list[tuple[str, str]]:
    """Nouns and verbs, each with one of its forms."""
    listed = (each for part in "nv" for each in load_wordnet().exceptions(part).items())
    return [(base, form) for form, bases in listed for base in bases if form.isalpha()]
