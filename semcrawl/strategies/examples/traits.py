"""The named features by which pages and links of one kind are told from the rest."""

import re
from functools import lru_cache
from urllib.parse import unquote

from semcrawl.language.words import words_and_numbers
from semcrawl.web.urls import host_of, target_of

_SHAPES = [(re.compile(pattern), sign) for pattern, sign in [(r"[A-Z]+", "A"), (r"[a-z]+", "a")]]
_DIGITS = re.compile(r"\d")


def words(text: str) -> list[str]:
    return list(map(_reduced, words_and_numbers(text)))


@lru_cache(1 << 16)
def _reduced(word: str) -> str:
    """A number is known by its length, and a word by its start, which serves many languages."""
    if word.isdigit():
        return "0" * min(5, len(word))
    return word.removesuffix("s").removesuffix("e").removesuffix("s")[:7] or word


def shape(text: str) -> str:
    """Both "CS 302" and "EE 101" give "A 000"."""
    for pattern, sign in _SHAPES:
        text = pattern.sub(sign, text)
    return _DIGITS.sub("0", text)


def url_wording(url: str) -> list[str]:
    """What URLs of one kind of page share, on whatever host."""
    path = unquote(target_of(url))[:300]
    segments = path.strip("/").split("/")
    shapes = [shape(segment.lower()) for segment in segments]
    return [
        *(word for word in words(path) if len(word) > 1),
        *(f"/{each}" for each in shapes[-2:]),
        f"={shape(path.lower())}",
    ]


def url_places(url: str) -> list[str]:
    """Where on its host a URL lies: its directories, and the pattern that its neighbours fit."""
    host, segments = host_of(url), target_of(url).partition("?")[0].split("/")[1:8]
    depth = len(segments)
    places = [f"{host}/{'/'.join(segments[:length])}" for length in range(1, depth)]
    return [*(f"{place} {depth} {not segments[-1]}" for place in [host, *places]), *places]
