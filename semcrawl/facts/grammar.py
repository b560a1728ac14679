"""Finds the phrases on either side of a cue, by the small words of English.

A parser would cost every query seconds to load, and the mentions already mark the nouns.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from semcrawl.language.words import ARTICLES, FUNCTION_WORDS, fold, tokenize
from semcrawl.records import Mention


def word_set(words: str) -> frozenset[str]:
    return frozenset(map(fold, words.split()))


BE = word_set("is are was were be been being")
MODALS = word_set("can may might could will would must should")
DENIALS = word_set("no not never neither nor none nothing without unlike fail fails failed")
AUXILIARIES = BE | MODALS | word_set("has have had do does did")
_ADVERBS = word_set(
    "also often sometimes always almost most more best well only still now then even all both "
    "first either very much"
)
_BEFORE_A_VERB = (
    AUXILIARIES
    | _ADVERBS
    | word_set("to used help helps known given taken able need not never fail fails failed")
)
_RELATIVES = word_set("that which")
PREPOSITIONS = word_set(
    "in on at to by for from with without into through during after before against about around "
    "over under between among within across near per via than as"
)
CLAUSE_WORDS = _RELATIVES | word_set(
    "who whose where when while whereas if unless until because since so but although though "
    "however how what why whether not no never instead rather except . ; ! ? |"
)
_PRONOUNS = word_set("it they he she we you i there this")
SEPARATORS = word_set(", and or : ( ) — • like including especially called named") | {"\n"}
_MEASURES = word_set("type types kind kinds form forms case cases sort sorts strain strains")
_DETERMINERS = ARTICLES | word_set("this these some many most all certain several")
_MAX_ITEM_WORDS = 6  # words before its mention


class Word(NamedTuple):
    text: str  # folded
    mention: Mention | None = None  # the whole of a mention is one Word
    start: int = 0


def read_words(text: str, start: int, end: int, starting: Mapping[int, Mention]) -> list[Word]:
    """`starting` has the longest mention that starts at each offset."""
    tokens = tokenize(text[start:end])
    words, reached = [], start
    for token, offset in zip(tokens.texts, tokens.starts, strict=True):
        at = start + offset
        if at < reached:
            continue
        if mention := starting.get(at):
            reached = mention.end
            words.append(Word(fold(text[at:reached]), mention, at))
        elif token == "as" and words and words[-1].text == "such":
            words[-1] = Word("like", None, at)
        else:
            is_not = token.endswith(("n't", "n’t")) or token == "cannot"
            words.append(Word("not" if is_not else fold(token), None, at))
    return words


def is_adverb(word: Word) -> bool:
    return not word.mention and (word.text in _ADVERBS or word.text.endswith("ly"))


def without_asides(words: Sequence[Word]) -> list[Word]:
    kept, depth = [], 0
    for word in words:
        depth += word.text in ("(", "[")
        if not depth:
            kept.append(word)
        depth = max(0, depth - (word.text in (")", "]")))
    return kept


def listed_after(words: Sequence[Word]) -> list[Mention]:
    """The heads of the list that the words begin with: "a high fever, chills or a rash"."""
    items: list[list[Word]] = [[]]
    for word in without_asides(words):
        if word.mention or word.text not in SEPARATORS | CLAUSE_WORDS | AUXILIARIES | _PRONOUNS:
            items[-1].append(word)
        elif word.text in ("and", "or") and PREPOSITIONS.intersection(w.text for w in items[-1]):
            items[-1].append(word)  # "blood in urine and vomit" is one thing
        elif word.text in SEPARATORS:
            items.append([])
        else:
            if word.text in AUXILIARIES and len(items) > 1:
                items.pop()  # it is the subject of another clause
            break
    heads = []
    for number, item in enumerate(items):
        if number and len(item) > 1 and item[0].text in ("by", "with"):  # "by A or by B"
            item = item[1:]
        if number and _opens_a_clause(item):
            break
        heads += _head(item)
        if any(word.text == "to" for word in item):  # what follows belongs to another verb
            break
    return heads


def _opens_a_clause(item: Sequence[Word]) -> bool:
    """As "and prevents scurvy" and ", causing fever" do."""
    words = [word for word in item if not is_adverb(word)]
    if len(words) < 2 or words[0].mention or words[1].text in PREPOSITIONS | {"of"}:
        return False
    first = words[0].text
    looks_inflected = first.endswith("ing") or bool(re.search(r"[^sui]s$", first))
    return first not in FUNCTION_WORDS and (looks_inflected or words[1].text in ARTICLES)


def _head(item: Sequence[Word]) -> list[Mention]:
    """The mention that a phrase is about: "the bite of a mosquito", but not "mosquito nets"."""
    for at, word in enumerate(item[: _MAX_ITEM_WORDS + 1]):
        following = item[at + 1] if at + 1 < len(item) else Word(".")
        if word.mention and not following.mention and ends_a_phrase(following):
            return [word.mention]
        if word.mention and following.mention and at + 2 == len(item):  # "antibiotic drugs"
            return [following.mention]
        if word.text in PREPOSITIONS and not (at and word.text in ("from", "with", "by")):
            break
    return []


def ends_a_phrase(word: Word) -> bool:
    text = word.text
    return not text.isalnum() or text in FUNCTION_WORDS or text.endswith(("ed", "ly"))


def subject_end(words: Sequence[Word], verb: int) -> int:
    """Where the subject of the verb at this place ends: before "can also be used to"."""
    at = verb
    while at and not words[at - 1].mention:
        word = words[at - 1]
        if word.text in _BEFORE_A_VERB or is_adverb(word):
            at -= 1
        elif word.text in ("and", "or") and at == verb > 1 and _is_bare_verb(words, at - 2):
            at -= 2  # "is diagnosed and treated"
        else:
            break
    return at


def _is_bare_verb(words: Sequence[Word], at: int) -> bool:
    return not words[at].mention and bool(at) and words[at - 1].text in BE | MODALS | {"to"}


def listed_before(words: Sequence[Word]) -> list[Mention]:
    """The mentions that the words end with, as the subject of what follows."""
    is_relative = bool(words) and words[-1].text in _RELATIVES
    at = len(words) - is_relative
    at -= is_relative and at > 0 and words[at - 1].text == ","
    found: list[Mention] = []
    has_conjunction = False
    while at and (mention := words[at - 1].mention):
        found.append(mention)
        at -= 1
        while at and words[at - 1].text in _DETERMINERS:
            at -= 1
        joint = words[at - 1].text if at else ""
        has_conjunction |= joint in ("and", "or")
        if is_relative or not (has_conjunction and joint in ("and", "or", ",")):
            break
        if any(word.text in AUXILIARIES for word in words[:at]):  # it joins two clauses
            return found
        at -= 1 + (at > 1 and words[at - 2].text == ",")
    return found if is_relative or not _is_attached(words[:at]) else []


def _is_attached(words: Sequence[Word]) -> bool:
    """Whether what follows only describes another noun: "deaths from", but not "some kinds of"."""
    for back, word in enumerate(reversed(words[-3:]), 1):
        if word.text == "of":
            return back == len(words) or words[-back - 1].text not in _MEASURES
        if word.text in PREPOSITIONS:
            return word.text != "with"
        if word.text in SEPARATORS | CLAUSE_WORDS:
            break
    return False


def opening_subject(words: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """A sentence's words before its first auxiliary verb or comma, and the rest."""
    ends = (at for at, w in enumerate(words) if w.text in AUXILIARIES | {",", "or"} or is_adverb(w))
    end = next(ends, len(words))
    return list(words[:end]), list(words[end:])


def is_predicate(words: Sequence[Word]) -> bool:
    """Whether the words, which follow a subject, only say what it is: "is a disease that"."""
    texts = [word.text for word in words]
    verb = next((at for at, text in enumerate(texts) if text in BE), None)
    if verb is None or (verb and texts[0] not in (",", "or")):
        return False
    rest = texts[verb + 1 :]
    if rest[-1:] == ["and"]:
        return not (CLAUSE_WORDS | _PRONOUNS).intersection(rest)
    rest = rest[: -1 if rest and rest[-1] in _RELATIVES else None]
    stoppers = CLAUSE_WORDS | AUXILIARIES | _PRONOUNS | (PREPOSITIONS - {"in"})
    return bool(rest) and rest[0] in ARTICLES and stoppers.isdisjoint(rest)
