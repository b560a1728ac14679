"""Looks a sense or word up in WordNet's files: in milliseconds, where NLTK takes seconds."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from semcrawl.language.data import wordnet_path

SENSE_KEY = re.compile(r"[^\s/%]+%[1-5]:\d\d:\d\d:\S*")
SYNSET_NAME = re.compile(r"([^\s/%]+)\.([nvars])\.(\d{1,3})")

_PARTS = " nvars"  # by their digit in a sense key
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "s": "adj"}


class Meaning(NamedTuple):
    name: str  # such as virus.n.01
    gloss: str
    keys: tuple[str, ...]  # of all the words that have this meaning


class _Lemma(NamedTuple):
    key: str
    part: str
    offset: int  # of its synset in the data file of its part of speech
    number: int


@lru_cache(maxsize=4096)
def find_synset(sense: str) -> Meaning | None:
    """By a sense key such as virus%1:05:00::, or by its name."""
    sense = sense.lower()
    if named := SYNSET_NAME.fullmatch(sense):
        wanted = named[2], int(named[3])
        lemmas = [lemma for lemma in _lemmas(named[1]) if (lemma.part, lemma.number) == wanted]
    else:
        lemmas = [lemma for lemma in _lemmas(sense.partition("%")[0]) if lemma.key == sense]
    return _synset(lemmas[0]) if lemmas else None


@lru_cache(maxsize=4096)
def parts_of_speech(word: str) -> str:
    """As letters, such as "nv". Empty for a word that WordNet lacks."""
    return "".join({lemma.part for lemma in _lemmas(word)})


@cache
def irregular_forms() -> list[tuple[str, str]]:
    """Nouns and verbs, each with one of its forms."""
    files = (wordnet_path() / f"{part}.exc" for part in ("noun", "verb"))
    lines = (line.split() for file in files for line in file.read_text("utf-8").splitlines())
    return [(base, form) for form, *bases in lines for base in bases if form.isalpha()]


def _synset(lemma: _Lemma) -> Meaning:
    with (wordnet_path() / f"data.{_FILES[lemma.part]}").open("rb") as data:
        data.seek(lemma.offset)
        head, _, gloss = data.readline().decode().partition("|")
    fields = head.lower().split()
    words = [word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
    same = [
        other
        for word in words
        for other in _lemmas(word)
        if (other.part, other.offset) == (lemma.part, lemma.offset)
    ]
    name = f"{words[0]}.{lemma.part}.{same[0].number:02}"
    return Meaning(name, gloss.partition('"')[0].strip("; \r\n"), tuple(one.key for one in same))


def _lemmas(word: str) -> list[_Lemma]:
    lines = re.findall(rf"\n({re.escape(word)}%(\d)\S*) (\d+) (\d+)", _sense_index())
    return [_Lemma(key, _PARTS[int(part)], int(at), int(number)) for key, part, at, number in lines]


@cache
def _sense_index() -> str:
    return "\n" + (wordnet_path() / "index.sense").read_text(encoding="utf-8")
