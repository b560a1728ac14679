"""A text as the recognizer was trained to see it: spaCy's tokens, each with four hashed traits."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

Token = tuple[str, str]  # its text, and its normal form where a special case gives one

_RUN = re.compile(r"(.)\1{4,}", re.DOTALL)
_URL = re.compile(r"\w+://|www\.")
_MAX_WORD_LENGTH = 100  # spaCy's rules take quadratic time on a longer run of punctuation
_MULTIPLIER, _64_BITS = 0xC6A4A7935BD1E995, (1 << 64) - 1


class SpacyTokenizer:
    """The algorithm of spacy.io/usage/linguistic-features#how-tokenizer-works."""

    def __init__(self, rules: Mapping[str, Any]) -> None:
        self._prefix, self._suffix, self._infix = (
            re.compile(rules[kind]) for kind in ("prefix", "suffix", "infix")
        )
        self._special: dict[str, list[list[str]]] = rules["special_cases"]
        self._norms: dict[int, str] = dict(rules["norms"])
        self._symbols: dict[str, int] = rules["symbols"]

    def split(self, word: str) -> list[Token]:
        """A stretch with no space in it, or of nothing but spaces."""
        before: list[Token] = []
        after: list[Token] = []
        while word not in self._special:
            if not word or word.isalpha() or len(word) > _MAX_WORD_LENGTH:
                return before + [(word, "")] * bool(word) + after
            prefix = self._prefix.match(word)
            start = prefix.end() if prefix else 0
            suffix = word[start:] not in self._special and self._suffix.search(word[start:])
            end = start + suffix.start() if suffix else len(word)
            if not prefix and not suffix:
                return before + self._split_inside(word) + after
            before += [(word[:start], "")] * bool(prefix)
            after[:0] = [(word[end:], "")] * bool(suffix)
            word = word[start:end]
        return before + [(text, norm) for text, norm in self._special[word]] + after

    def _split_inside(self, word: str) -> list[Token]:
        infixes = () if _URL.match(word) else self._infix.finditer(word, 1)
        cuts = sorted({0, len(word), *(cut for infix in infixes for cut in infix.span())})
        return [(word[start:end], "") for start, end in zip(cuts, cuts[1:], strict=False)]

    def traits(self, token: Token) -> list[int]:
        """NORM, PREFIX, SUFFIX and SHAPE, by spaCy's ids."""
        text, norm = token
        norm = norm or self._norms.get(_murmur64(text), text.lower())
        traits = (norm, text[0], text[-3:], _shape(text))
        return [self._symbols.get(trait) or _murmur64(trait) for trait in traits]


def _shape(text: str) -> str:
    if len(text) >= _MAX_WORD_LENGTH:
        return "LONG"
    kinds = ("xX"[c.isupper()] if c.isalpha() else "d" if c.isdigit() else c for c in text)
    return _RUN.sub(lambda run: run[1] * 4, "".join(kinds))


@lru_cache(1 << 14)
def _murmur64(text: str) -> int:
    """MurmurHash64A with seed 1. spaCy's library for it has no Python interface."""
    data = text.encode("utf-8", "replace")
    state = 1 ^ (len(data) * _MULTIPLIER & _64_BITS)
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * _MULTIPLIER & _64_BITS
            block = (block ^ block >> 47) * _MULTIPLIER & _64_BITS
        state = (state ^ block) * _MULTIPLIER & _64_BITS
    state = (state ^ state >> 47) * _MULTIPLIER & _64_BITS
    return state ^ state >> 47
