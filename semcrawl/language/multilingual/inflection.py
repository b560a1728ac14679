"""Tells which of an ontology's words a page's word is a form of, or holds as a part."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache

import Stemmer

from semcrawl.language.words import plain

MAX_WORD_LENGTH = 60

_MAX_ENDING = 3  # letters; with more, a shared stem is mostly another word: "salud", "saludable"
_MAX_STACKED_ENDINGS = 8
_STACKS_ENDINGS = frozenset(["az", "et", "eu", "fi", "hu", "kk", "ko", "ta", "tr", "uz"])
_SURE_STEM = 6  # letters; shorter stems are often shared by chance
_MIN_STEM, _MIN_PART = 3, 4
_FORM_SIMILARITY, _PART_SIMILARITY = 0.5, 0.3
_JOINS_WORDS = frozenset(["af", "da", "de", "et", "fi", "hu", "is", "lb", "nl", "no", "sv"])
_JOINTS = ("", "s", "n", "e", "es", "en", "er")
# Conjunctions, prepositions and articles that are written as one word with the next.
_PROCLITICS = {
    "ar": re.compile("(?:[وف]?(?:[بك]?ال|لل|[بكل])?)"),
    "he": re.compile("ו?(?:כ?ש)?[בכלמ]?ה?"),
}
_ARTICLES = {"ar": "ال"}
_VOWEL_POINTS = re.compile("[\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_VARIANT_LETTERS = str.maketrans("ىیةکı", "ييهكi")
_LAST_VOWELS = re.compile("(?<=...)[aeiouyаеиіоуыьэюя]$")

Similarity = Callable[[str, str], float]


class Inflections:
    """`similarity` is of two words' meanings, and settles the cases that spelling leaves open."""

    def __init__(
        self,
        language: str,
        words: Iterable[str],
        similarity: Similarity | None = None,
        english: Container[str] = (),
    ) -> None:
        self._english = english
        self._language, self._similarity = language, similarity
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self._stemmer = None
        self._max_ending = _MAX_STACKED_ENDINGS if language in _STACKS_ENDINGS else _MAX_ENDING
        self._min_stem = 2 if language == "ko" else _MIN_STEM  # a Korean letter is a syllable
        self._lemmas: dict[str, str] = {}  # the ontology's words, to the one that stands for each
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for word in sorted(set(words), key=lambda word: (len(word), word)):
            self._learn(self._without_article(_unpointed(word)))
        self.lemma = lru_cache(1 << 16)(self._lemma)

    def parts(self, word: str) -> Iterator[str]:
        """The lemmas that begin or end a compound: "Grippe" in "Grippewelle" and "Vogelgrippe"."""
        if self._language not in _JOINS_WORDS or len(word) > MAX_WORD_LENGTH:
            return
        for cut in range(_MIN_STEM, len(word) - _MIN_STEM + 1):
            first, last = word[:cut], word[cut:]
            heads = [first.removesuffix(joint) for joint in _JOINTS if first.endswith(joint)]
            for part in (*heads, first + "e"):  # "Schule" gives "Schulbuch"
                if _key(part) in self._lemmas and self._is_part(part, word, _SURE_STEM - 1):
                    yield self._lemmas[_key(part)]
            last = last.title() if word.istitle() else last
            if self._known(last) and self._is_part(last, word, _SURE_STEM):
                yield self.lemma(last)

    def _is_part(self, part: str, word: str, sure_length: int) -> bool:
        """There is no sport in "Transport"."""
        if len(part) < _MIN_PART:
            return False
        if self._similarity and len(part) <= _SURE_STEM:
            return self._similarity(part, word) >= _PART_SIMILARITY
        return len(part) >= sure_length

    def _learn(self, word: str) -> None:
        if _key(word) not in self._lemmas:
            self._lemmas[_key(word)] = self._known(word) or _key(word)
            # What ends a borrowed name is no ending: "Medicaid" is no form of "médico".
            is_whole = _key(word) in self._english and _key(word)[-1] not in "aeiouys"
            for stem in {_key(word), _key(word) if is_whole else self._stem(word)}:
                self._by_stem[stem].append(word)

    def _lemma(self, word: str) -> str:
        word = _unpointed(word)
        forms = [self._without_article(word)]
        if proclitics := _PROCLITICS.get(self._language):
            cuts = (cut for cut in range(1, 5) if proclitics.fullmatch(word, 0, cut))
            forms += [word[cut:] for cut in cuts if len(word) - cut >= _MIN_STEM - (cut > 1)]
        return next(filter(None, map(self._known, forms)), _key(word))

    def _known(self, word: str) -> str:
        """The lemma of the ontology's word that this is a form of, or nothing."""
        key = _key(word)
        if key in self._lemmas or not self._min_stem <= len(key) <= MAX_WORD_LENGTH:
            return self._lemmas.get(key, "")
        stems = [key, self._stem(word)]
        if not self._stemmer or self._language in _STACKS_ENDINGS:
            stems += [key[:-n] for n in range(1, self._max_ending + 1) if key[self._min_stem : -n]]
            stems += [key[: self._min_stem]] * (self._language == "ko")
        forms = (form for stem in stems for form in self._by_stem.get(stem, ()))
        return next((self._lemmas[_key(form)] for form in forms if self._are_forms(word, form)), "")

    def _are_forms(self, word: str, other: str) -> bool:
        keys = [_key(word), _key(other)]
        shared = len(os.path.commonprefix(keys))
        if shared < self._min_stem or max(map(len, keys)) - shared > self._max_ending:
            return False
        if shared >= _SURE_STEM or not self._similarity:
            return True
        return self._similarity(word, other) >= _FORM_SIMILARITY

    def _stem(self, word: str) -> str:
        if self._stemmer:
            return _key(self._stemmer.stemWord(word.lower()))
        return _LAST_VOWELS.sub("", _key(word))

    def _without_article(self, word: str) -> str:
        bare = word.removeprefix(_ARTICLES.get(self._language, ""))
        return bare if len(bare) >= 2 else word


def _unpointed(word: str) -> str:
    return word if word.isascii() else _VOWEL_POINTS.sub("", unicodedata.normalize("NFKC", word))


def _key(word: str) -> str:
    """The same in any case, and with or without accents."""
    if word.isascii():
        return plain(word)
    return unicodedata.normalize("NFC", _VOWEL_POINTS.sub("", plain(word))).translate(
        _VARIANT_LETTERS
    )
