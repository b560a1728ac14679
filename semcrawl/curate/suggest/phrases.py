"""Reduces a sentence to its noun phrases and the words between them, with spaCy's tagger."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from semcrawl.language.data import spacy_model_path
from semcrawl.language.words import ARTICLES
from semcrawl.records import Mention

# Words that patterns look for, or that never belong to a term.
_APART = frozenset(
    "such other another many several most few more same various different certain own only "  # noqa: SIM905
    "kind kinds type types sort sorts form forms example examples called known including like "
    "etc e.g. i.e.".split()
)
_UNSAID = frozenset("the some these those its their his her our your \" “ ” ' ‘ ’".split())  # noqa: SIM905
_NOUNS = ("NOUN", "PROPN")


class NounPhrase(NamedTuple):
    start: int  # in the page's text
    end: int
    adjectives: tuple[int, ...]  # where the word after each leading adjective starts
    head: Mention | None  # the longest mention that ends where the phrase does


class ChunkedSentence(NamedTuple):
    """The sentence "Diseases such as the flu" has the shape "@0 such as @1 "."""

    shape: str
    phrases: list[NounPhrase]

    def named_in(self, part: str) -> list[NounPhrase]:
        return [self.phrases[int(number)] for number in re.findall(r"@(\d+)", part)]


@cache
def _load_tagger() -> Any:
    import spacy

    return spacy.load(spacy_model_path(), exclude=["parser", "senter", "ner", "lemmatizer"])


def chunk_sentences(
    text: str, spans: Sequence[tuple[int, int]], mentions: Sequence[Mention]
) -> Iterator[ChunkedSentence]:
    """One for each sentence's span."""
    tagged = _load_tagger().pipe(text[start:end] for start, end in spans)
    for (start, end), tokens in zip(spans, tagged, strict=True):
        yield _chunk(tokens, start, [m for m in mentions if start <= m.start and m.end <= end])


def _chunk(tokens: Any, offset: int, mentions: list[Mention]) -> ChunkedSentence:
    inside = {at - offset for mention in mentions for at in range(mention.start, mention.end)}
    for token in tokens[1:-1]:  # the tagger guesses at new words, which are what we are after
        is_alone = token.nbor(-1).lower_ in ARTICLES and token.nbor().text in (".", ")", ";")
        if is_alone and token.is_alpha and token.pos_ != "PROPN":
            token.pos_ = "NOUN"
    words: list[str] = []
    phrases: list[NounPhrase] = []
    run: list[Any] = []
    for token in [*tokens, None]:
        if token is not None and (token.idx in inside or _goes_on(token, run)):
            run.append(token)
            continue
        nouns = [i for i, word in enumerate(run) if word.idx in inside or _can_end(word)]
        length = nouns[-1] + 1 if nouns else 0
        if length:
            words.append(f"@{len(phrases)}")
            phrases.append(_phrase(run[:length], offset, mentions))
        rest = run[length:] if token is None else [*run[length:], token]
        words += [word.lower_.replace("@", "at") for word in rest if _is_said(word)]
        run = []
    return ChunkedSentence("".join(word + " " for word in words), phrases)


def _goes_on(token: Any, run: list[Any]) -> bool:
    if token.lower_ in _APART or not (token.text in ("-", "'s", "’s") or token.text[0].isalnum()):
        return False
    if token.text == "-":
        return bool(run) and not run[-1].whitespace_ and not token.whitespace_
    if token.tag_ == "POS":
        return bool(run) and run[-1].is_title
    return token.pos_ in (*_NOUNS, "ADJ") or (bool(run) and run[-1].text == "-")


def _can_end(token: Any) -> bool:
    return token.pos_ in _NOUNS and token.text != "-"


def _is_said(token: Any) -> bool:
    return not token.is_space and token.lower_ not in _UNSAID


def _phrase(run: list[Any], offset: int, mentions: list[Mention]) -> NounPhrase:
    start, end = offset + run[0].idx, offset + run[-1].idx + len(run[-1])
    adjectives = []
    for word, following in zip(run, run[1:], strict=False):
        if word.pos_ != "ADJ" or not word.whitespace_:
            break
        adjectives.append(offset + following.idx)
    head = min((mention for mention in mentions if mention.end == end), default=None)
    return NounPhrase(start, end, tuple(adjectives), head)
