"""Splits text into words, and reduces the spellings of a word to one."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate
from string import ascii_lowercase
from typing import NamedTuple

# Scripts written without spaces get a token for each character, so phrases still match.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{UNSPACED}]"
# No letters to Python, yet parts of a word: accents, vowel signs and points, the soft hyphen.
_MARKS = (
    "\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c2\u05c7\u064b-\u065f\u0670"
    "\u0900-\u0963\u0970-\u0dff\u200c\u200d"
)
PUNCTUATION = frozenset(".,;:!?()[]|\n•—。、，；：！？،؛؟।")
WORD = rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*"
_TOKEN = re.compile(
    rf"({WORD}(?:['’][sStT]\b)?|[{UNSPACED}{re.escape(''.join(sorted(PUNCTUATION)))}])"
)
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_LETTERS = re.compile(r"[^\W\d_]{2,30}")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]{1,30}|\d+")
ACRONYM = re.compile(r"[A-Z](?<!\w.)[A-Z\d]{0,4}")  # a leading \b would slow the search
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "’": "'", "\u00ad": ""})
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"^(?=.{6})(.*?)[ao]e(?=[a-z]{2}|a$)", r"\1e"),
        (r"([aeiou][a-z]*)our(?=(s|ed|al|ing|ite|ful|less)?$)", r"\1or"),
        (r"(?<=[a-z]{3})([iy])s(?=(e|es|ed|er|ers|ing|ation|ations)$)", r"\1z"),
        (r"(?<=[a-z]{2})([tb])re(?=s?$)", r"\1er"),
        (r"(?<=[a-z]{3})ogue(?=s?$)", "og"),
        (r"(?<=[a-z]{3})ell(?=(ed|er|ers|ing)$)", "el"),
        (r"^(def|off|lic)ence", r"\1ense"),
        (r"sulph", "sulf"),
        (r"^grey", "gray"),
        (r"^mould", "mold"),
        (r"^aluminium", "aluminum"),
        (r"^leuco", "leuko"),
        (r"gramme(?=s?$)", "gram"),
    ]
]
_MAYBE_BRITISH = re.compile(
    r"[ao]e|our|[iy]s[eia]|[tb]re|ogue|ell|ence|ulph|grey|ould|nium|uco|mme"
)
_IS_BRITISH = re.compile("|".join(pattern.pattern for pattern, _ in _BRITISH))

# The first that fits is taken. Each has the letters that must stay, and what takes its place:
# Greek and Latin stems change as they take a suffix, so those come in pairs.
_SUFFIXES = [
    (endings.split(), least, replacement)
    for endings, least, replacement in [
        ("plastic plasia plasy", 0, "plas"),
        ("osis otic osed", 3, "os"),
        ("itis itic", 3, "itis"),
        ("esis etic", 3, "es"),
        ("axia actic axic", 2, "ax"),
        ("omatous omata", 3, "om"),
        ("cular cle", 2, "cl"),
        ("ility le", 3, "l"),
        ("ency ence ent ancy ance ant", 3, "nt"),
        ("ization ized ation ated ating ative ally ical ment ness", 4, ""),
        ("ening ened ity ism ous ion ive ing ary ate ial eal", 4, ""),
        ("al ar ic ia ed ly um us is", 4, ""),
        ("a e i y", 4, ""),
    ]
]
_SUFFIXES_BY_END = {
    last: [
        (ending, least + len(ending), replacement)
        for endings, least, replacement in _SUFFIXES
        for ending in endings
        if ending[-1] == last
    ]
    for last in ascii_lowercase
}

ARTICLES = frozenset({"a", "an", "the"})
FUNCTION_WORDS = ARTICLES | frozenset(
    "about above after again against all also am and any are as at be because been before being "  # noqa: SIM905
    "below between both but by can could did do does down during each either few for from had has "
    "have he her here him his how i if in into is it its may me might more most much must my "
    "neither no none nor not of off on once one only or other others our out over own same shall "
    "she should so some such than that their them then there these they this those through to too "
    "under until up us very was we were what when where which while who whom why will with "
    "without would yes you your".split()
)


class Tokens(NamedTuple):
    """The words and punctuation of a text. Hyphens, slashes and quotes are not tokens."""

    texts: list[str]
    starts: list[int]
    ends: list[int]


def tokenize(text: str) -> Tokens:
    parts = _TOKEN.split(text)
    offsets = list(accumulate(map(len, parts)))
    return Tokens(parts[1::2], offsets[0:-1:2], offsets[1::2])


def token_texts(text: str) -> list[str]:
    """Far quicker than `tokenize`, where no offsets are needed."""
    return _TOKEN.findall(text)


def count_words(text: str, tokens: list[str]) -> int:
    """Punctuation too. In a script without spaces, a word is taken to be two characters."""
    return len(tokens) - (0 if text.isascii() else len(_UNSPACED_LETTER.findall(text)) // 2)


def bag_words(text: str, min_length: int = 2) -> list[str]:
    """For a bag of words, which needs no offsets: the runs of letters, in lower case."""
    words: list[str] = _LETTERS.findall(text.lower())
    return words if min_length == 2 else [word for word in words if len(word) >= min_length]


def words_and_numbers(text: str) -> list[str]:
    """For titles and URLs, in which a number or one letter tells something: "cs101" gives both."""
    return _LETTERS_OR_DIGITS.findall(text.lower())


def is_acronym(word: str) -> bool:
    """Longer words in capitals are mostly just that."""
    return ACRONYM.fullmatch(word) is not None


def plain(word: str) -> str:
    """A word in lower case, without accents or a possessive."""
    word = word.casefold()
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.translate(_LIGATURES))
        word = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return word.removesuffix("'s")


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """A key that British and American spellings share. It need not be a real word."""
    word = plain(word)
    if len(word) < 50 and _MAYBE_BRITISH.search(word) and _IS_BRITISH.search(word):
        for pattern, american in _BRITISH:
            word = pattern.sub(american, word)
    return word


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """A key that a folded singular shares with its derivations: hypoplasia, hypoplastic."""
    for _ in range(2):
        for ending, least, replacement in _SUFFIXES_BY_END.get(word[-1:], ()):
            if word.endswith(ending) and len(word) >= least:
                word = word.removesuffix(ending) + replacement
                break
    return word


def plurals(word: str) -> list[str]:
    """The regular plurals that a noun may have, the Latin and Greek ones included."""
    if len(word) < 3 or not word.isalpha():
        return []
    forms = [word + "es" if word.endswith(("s", "x", "z", "ch", "sh")) else word + "s"]
    if len(word) > 5:
        for ending, plural in [("is", "es"), ("us", "i"), ("um", "a"), ("a", "ae"), ("ma", "mata")]:
            if word.endswith(ending):
                forms.append(word.removesuffix(ending) + plural)
    if word.endswith("o"):
        forms.append(word + "es")
    if word.endswith("y") and word[-2] not in "aeiou":
        forms.append(word[:-1] + "ies")
    return forms
