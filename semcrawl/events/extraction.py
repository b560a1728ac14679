"""A page's text, mentions and entities give its events. Pure, as the finding of facts is."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from semcrawl.events.atlas import Atlas
from semcrawl.events.clauses import CONCEPT, DATE, OCCURRENCE, PLACE, QUANTITY, MaskedSentence
from semcrawl.events.dates import find_dates
from semcrawl.events.model import Event
from semcrawl.events.places import PlaceMention, find_places
from semcrawl.events.quantities import find_quantities
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.records import Entity, Mention, by_sentence

_ACRONYM = re.compile(r"\b[A-Z][A-Z\d]{2,7}(?:-\w+)?\b")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_REFERENCE = re.compile(
    r"\b[Tt]h(?:e|is)(?: current| latest| deadly)? (?:outbreak|epidemic|disease|virus)\b(?! of)"
    r"|(?<=[\dwd] )(?:cases|deaths)\b(?! (?:of|from))"
)
_RIVAL = re.compile(r"\b(?:[Uu]nlike|[Ll]ike|than|compar\w+|similar|other|[A-Z]{4,})\b")
_NAMESAKE = re.compile(r" (?:River|Valley|Forest|Lake|Island|Street)\b")
_INSTITUTION = (
    r"(?:Cent(?:er|re)|Institut\w+|Agenc(?:y|ie)|Department|Ministry|Organi[sz]ation|Association"
    r"|Society|Foundation|Fund|Committee|Commission|Council|Office|Bureau|Division|School|College"
    r"|Hospital|Clinic|Laborator(?:y|ie)|Journal|Programme|Program|Service|Network|Alliance|Trust)s?"
)
_CAPITALISED = r"(?:(?:[A-Z][\w-]*,?|and|&) ){0,5}"
_INSTITUTION_BEFORE = re.compile(
    rf"\b{_INSTITUTION} (?:for|of|on|against) (?:the )?{_CAPITALISED}$"
)
_INSTITUTION_AFTER = re.compile(rf" {_CAPITALISED}{_INSTITUTION}\b")
_NAME_REACH = 90  # characters
_NEXT_WORD = re.compile(r"\w")
_MAX_MENTIONS_BACK = 12


class _Part(NamedTuple):
    start: int  # in its sentence
    end: int
    letter: str
    value: Any


def find_events(
    atlas: Atlas,
    text: str,
    published: str,
    mentions: Sequence[Mention],
    entities: Sequence[Entity],
    rejected: Collection[str] = (),
) -> list[Event]:
    """`mentions` are in order, the longest of those that start together first."""
    sentences = by_sentence(_things(atlas, text, mentions))
    places = find_places(atlas, text, mentions, entities, rejected) if sentences else []
    if places:
        sentences |= by_sentence(_references(text, sentences))
    starts = [place.start for place in places]
    found: list[Event] = []
    for (start, end), own in sorted(sentences.items()):
        if here := places[bisect_left(starts, start) : bisect_left(starts, end)]:
            found += _in_sentence(atlas, text[start:end], start, published, own, here)
    return list(dict.fromkeys(found))


def _things(atlas: Atlas, text: str, mentions: Sequence[Mention]) -> Iterator[Mention]:
    """All but places. "The disease" is the last narrower concept, if there is one near."""
    recent: deque[Mention] = deque(maxlen=_MAX_MENTIONS_BACK)
    for mention in mentions:
        if mention.concept in atlas.of_concept or mention.concept in atlas.place_classes:
            continue
        if _NAMESAKE.match(text, mention.end) or _is_in_an_institution(text, mention):
            continue
        if text.endswith(("the ", "The ", "this ", "This "), 0, mention.start):
            narrower = (m for m in reversed(recent) if atlas.is_broader(mention.concept, m.concept))
            mention = mention._replace(concept=next(narrower, mention).concept)
        recent.append(mention)
        yield mention


def _is_in_an_institution(text: str, mention: Mention) -> bool:
    """In its name, as in "Centers for Disease Control and Prevention" and "Malaria Institute"."""
    is_within = text[mention.start].isupper() and (
        _INSTITUTION_BEFORE.search(text, max(0, mention.start - _NAME_REACH), mention.start)
        or _INSTITUTION_AFTER.match(text, mention.end)
    )
    return bool(is_within) and _is_prose(text[mention.sentence_start : mention.sentence_end])


def _is_prose(sentence: str) -> bool:
    """A headline's capitals mark no names."""
    return any(word.islower() and word not in FUNCTION_WORDS for word in sentence.split())


def _references(text: str, sentences: dict[tuple[int, int], list[Mention]]) -> Iterator[Mention]:
    """ "The outbreak" and "40 cases" are of the one concept that the sentence before names."""
    boundaries = Sentences(text)
    for (_, end), own in sentences.items():
        following = _NEXT_WORD.search(text, end)
        if following and len({each.concept for each in own}) == 1 and not own[0].negated:
            span = boundaries.around(*following.span())
            for found in _REFERENCE.finditer(text, *span) if span not in sentences else ():
                if not _RIVAL.search(text, own[-1].end, found.start()):
                    is_denied = boundaries.is_negated(*found.span())
                    yield Mention(*found.span(), own[0].concept, "", "", is_denied, *span)


def _in_sentence(
    atlas: Atlas,
    sentence: str,
    start: int,
    published: str,
    mentions: list[Mention],
    places: list[PlaceMention],
) -> Iterator[Event]:
    parts = [_Part(m.start - start, m.end - start, CONCEPT, m) for m in mentions]
    # Beside another concept, "outbreak" is a plain word even if the ontology has it.
    parts = [
        p for p in parts if not re.fullmatch(OCCURRENCE, sentence[p.start : p.end], re.I)
    ] or parts
    parts += [_Part(p.start - start, p.end - start, PLACE, p.location) for p in places]
    parts += [_Part(*date[:2], DATE, date.iso) for date in find_dates(sentence, published)]
    parts += [_Part(*each[:2], QUANTITY, each) for each in find_quantities(sentence)]
    masked, values = _masked(sentence, parts + _other_names(sentence))
    found = [
        each for each in MaskedSentence(masked).groupings() if not values[each.concept].negated
    ]
    above = {key for each in found for key in atlas.keys(values[each.place])[1:]}
    found = [each for each in found if values[each.place].key not in above]  # "Dallas, Texas"
    for concept, place, date, quantity in found:
        sharing = {(each.concept, each.place) for each in found if each.quantity == quantity}
        # A total for several places or concepts is the number of none of them.
        number, unit = (
            values[quantity][2:] if quantity is not None and len(sharing) == 1 else (None, "")
        )
        when = "" if date is None else values[date]
        span = start, start + len(sentence)
        yield Event(*span, values[concept].concept, values[place], when, number, unit)


def _other_names(sentence: str) -> list[_Part]:
    """Any of them may be what the sentence is about, where the ontology lacks it."""
    patterns = [_ACRONYM] * (not sentence.isupper()) + [_NAME] * _is_prose(sentence)
    return [
        _Part(*found.span(), "N", None) for each in patterns for found in each.finditer(sentence)
    ]


def _masked(sentence: str, parts: list[_Part]) -> tuple[str, dict[int, Any]]:
    """With what each letter stands for, by its offset. Of parts that overlap, the first counts."""
    kept: list[_Part] = []
    for part in parts:
        if all(part.end <= other.start or other.end <= part.start for other in kept):
            kept.append(part)
    masked, values, reached = "", {}, 0
    for part in sorted(kept):
        masked += sentence[reached : part.start].lower()
        values[len(masked)] = part.value
        masked, reached = masked + part.letter, part.end
    return (masked + sentence[reached:].lower()).replace("’", "'"), values
