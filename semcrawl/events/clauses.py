"""Which concept, place, date and number of a sentence belong together.

Each is masked as one capital letter in the sentence's lower-case words, so that a rule is a short
pattern: "Q cases of C were confirmed in P on D". N is any other name. docs/reference/events.md
gives the rules.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from semcrawl.language.negation import negates

CONCEPT, PLACE, DATE, QUANTITY = "CPDQ"

OCCURRENCE = r"(?:outbreak|epidemic|case|death|infection|patient|victim|crisis|attack|incident)s?"
_QUALIFIERS = (
    r"(?:(?:the|(?:north|south|east|west)[\w-]*|central|rural|remote|neighbou?ring|nearby|both"
    r"|following|(?:parts?|areas?|city|town|village|state|district|region|province|nations?"
    r"|countr(?:y|ies)|capital|island|much|most)(?: of|[,:])?|N,?"
    r"|what is|now|known as) )*"
)
_PLACES = re.compile(rf"P(?:(?:,|,? and|,? or|:| in| \w+ of) (?:in )?{_QUALIFIERS}P| \([NP]\))*")
_CONCEPTS = re.compile(r"C(?:(?:,|,? and|,? or) C| \([CN]\))*")
_DATES = re.compile(r"D(?:(?:,|,? and) (?:in )?D)*")

# A place is a site if the words before it say so, or if it reports or has the thing.
_SITE = re.compile(
    r"\b(?:in|at|across|throughout|within|inside|near|around|into"
    r"|(?:spread|spill|introduc|import)\w*(?: C| \w+ly)? to|C(?: has)? (?:c[ao]me|return|mov)\w* to"
    r"|(?:br(?:ing|ought)|carri)\w* C to|spread\w* from P to|on the island of"
    r"|reach\w*|hits?|strikes?|struck|affect\w*|swe(?:pt|ep\w*)(?: through)?|ravag\w+|devastat\w+"
    rf"|(?:in|at|across) (?:an?|the|Q)(?: [\w-]+){{1,3}} of|(?:in|at) an?) {_QUALIFIERS}$"
)
_IDIOMS = re.compile(
    r"C(?: \w+){0,2} imported from (?:the )?(P)|from (P) with C|(?<=D, and )(P) in D"
)
_NO_SITE = re.compile(r"-|(?: C)? (?:species|strain|virus|government|official|authorit)")
_REPORTS = re.compile(
    r"(?: (?:has|have|had|also|both|each|now|alone|D|on|\w+ly))*"
    r" (?:report|confirm|record|declar|announc"
    r"|s[ae][we]|suffer|endur|experienc|battl|detect|count|identif|ha(?:s|d|ve)\b)"
    r"(?=[^,;]{0,60}[QC])|:? ?\(?Q"
)
_MODIFIERS = r"(?: (?:first|second|third|latest|worst|Q|D|\w+ed|new))*"
_HAS = re.compile(rf"'s?{_MODIFIERS} C|{_MODIFIERS} C {OCCURRENCE}")

# What is done or said about a thing, and not the thing.
_RESPONSE = (
    r"(?:vaccin\w*|drug|cure|respon\w+|research\w*|stud(?:y|ies)|trial|test\w*(?! positive)\b|scare"
    r"|screen\w*|fear|risk|threat|concern|coverage|conference|training|team|expert|prepar\w+|plan"
    r"|polic(?:y|ies)|fund\w*|guid\w+|protocol|question|panic|awareness|protect\w*|prevent\w*"
    r"|monitor\w*|control|restriction|travel|strateg(?:y|ies)|effort|volunteer|mission"
    r"|unit|educator|treatment (?:trial|cent\w+))s?"
)
_TOPICAL_BEFORE = re.compile(
    rf"\b(?:{_RESPONSE}(?: \w+){{0,2}} (?:of|for|against|on|over|from|to)|about|prevent"
    r"|(?:un)?like|than|as with|(?:compared|similar) (?:to|with))"
    r"(?: an?| the| any)? $|\b(?:possible|potential|future|any) $"
)
_TOPICAL_AFTER = re.compile(rf"(?:[ -](?:virus|disease|N))?[ -](?:{_RESPONSE}|like|free|related)\b")
_UNREAL = re.compile(
    r"\b(?:if|in the event|unless|whether|would|could|might|may|should|will|must|can"
    r"|(?:un)?likel\w+|chances?"
    r"|probability|imagine|expected to|prepar\w+ (?:for|to)"
    r"|designated|named|called)\b|'ll\b"
)

_AMOUNT = r"(?:(?:more|less|fewer) than|at least|about|nearly|almost|over|some) "
_BREAK = re.compile(
    r"[;\"“”|—–]|--|\b(?:but|while(?! \w+ing| in)|whereas|although|though|because|unless|until"
    r"|however|than(?! Q)|unlike|like|compared|similar|versus|as with|as did|sa(?:id|ys?)|told"
    rf"|according|before|outside|(?:and|or)(?= )"
    rf"(?! (?:in |the |on the \w+ of |{_AMOUNT})?[QPDC]| \w+ed\b"
    r"| (?:has|had|have|is|was)\b))\b"
)
_SUBORDINATE = re.compile(
    r"\b(?:who|whom|whose|(?:which|that)(?! began| started)|where|when|after|as(?! of)|following)\b"
    r"(?<!known as)"
)
_GOES_ELSEWHERE = re.compile(
    r"P|\b(?:after|from|returned)\b(?<!died from)(?<!suffer from)"
    r"|\bto (?!test|ha|di|be|get|catch|contract|succumb|report|confirm)"
)
_RIVAL = re.compile(
    rf"\bN (?:{OCCURRENCE}|virus)|(?<!at )(?<!C )N in (?:D in )?P|\b{OCCURRENCE} of N|^, N \w"
)

_NOT_ITS_DATE = re.compile(
    r"\b(?:until|before|after|than|unlike|since|between|next|to)(?: \w+){0,3}(?<! in)(?<! on) $"
    r"|\b(?:to|will) [a-z]+ (?:in|on) $"
)
_DATE_ELSEWHERE = re.compile(rf"(?:-| to )[D\d]| in {_QUALIFIERS}P")
_OPENING = re.compile(r"\W*(?:(?:in|on|as of|by|early|late|earlier|during) )*$")
_ENDS_ASIDE = re.compile(r", (?:which|who) [^,]*D,$")
_SAID_ON = re.compile(r"\b(?:said|reported|announced|confirmed)(?: on)? D")
_ANOTHER_VERB = re.compile(r"\b(?:and(?! Q)|or|\w+ing)\b.+\w")
_ADDS_NUMBER = re.compile(r"[^,:]*|.*\b(?:with|and|\w+ing)\b[^,:]*")
# Outside the two, a number must count the thing itself or those whom it befell.
_COUNTS_IT = re.compile(
    rf"Q(?: [\w-]+){{0,3}}? (?:of )?(?:C|{OCCURRENCE}|people|persons|children|lives|dead|fatalit)"
    r"|Q(?: [\w-]+){1,4} (?:\w+ed|with|of) C"
)
_PART_OF_NUMBER = re.compile(
    r"\b(?:including|majority|mainly|mostly|most|of (?:them|these|whom))\b"
)
_NUMBER_IN_PLACE = re.compile(rf"Q(?: [\w-]+){{1,5}} in {_QUALIFIERS}P")

_NONE: list[int | None] = [None]
_MAX_WORDS = 14  # between two parts
_MAX_WORDS_BESIDE = 7  # between a date or number and what it is of


class Grouping(NamedTuple):
    """Offsets in the masked sentence."""

    concept: int
    place: int
    date: int | None
    quantity: int | None


class _Stretch(NamedTuple):
    """A list, such as "P, P and P", or any stretch."""

    start: int
    end: int


class MaskedSentence:
    def __init__(self, text: str) -> None:
        self.text = text

    def groupings(self) -> Iterator[Grouping]:
        if self.text.rstrip("\"”' ").endswith("?"):
            return
        concepts = self._runs(_CONCEPTS)
        for place in filter(self._is_site, self._runs(_PLACES)):
            earlier = [each for each in concepts if each < place][-1:]
            later = [each for each in concepts if each > place][:1]
            if concept := next((c for c in earlier + later if self._occurs(c, place)), None):
                core = _Stretch(min(concept, place).start, max(concept, place).end)
                dates = self._dates(core, place)
                numbers = self._numbers(core, place) if len(dates) < 2 else []
                dates = dates or self._day_of_report(bool(numbers))
                parts = self._offsets(CONCEPT, concept), self._offsets(PLACE, place), dates, numbers
                yield from map(Grouping._make, product(*(each or _NONE for each in parts)))

    def _is_site(self, place: _Stretch) -> bool:
        """Not where somebody comes from or goes to, nor "the P strain" or "P officials"."""
        text = self.text
        is_origin = re.search(r"\b(?:from|to) (?:the )?$", text[: place.start])
        if _HAS.match(text, place.end) or (_REPORTS.match(text, place.end) and not is_origin):
            return True
        if any(
            found.start(found.lastindex or 0) == place.start for found in _IDIOMS.finditer(text)
        ):
            return True
        return bool(_SITE.search(text, 0, place.start)) and not _NO_SITE.match(text, place.end)

    def _occurs(self, concept: _Stretch, place: _Stretch) -> bool:
        text, (first, last) = self.text, sorted((concept, place))
        between, opening = self._gap(first, last), self._clause_before(first.start)
        return not (
            _TOPICAL_BEFORE.search(text, 0, concept.start)
            or _TOPICAL_AFTER.match(text, concept.end)
            or _is_far(between)
            or _RIVAL.search(between + PLACE * (first == concept))
            or (
                first == place
                and (_RIVAL.search(opening + PLACE) or _GOES_ELSEWHERE.search(between))
            )
            or _UNREAL.search(opening + between)
            or negates(opening + between)
        )

    def _dates(self, core: _Stretch, place: _Stretch) -> list[int]:
        """The nearest within or beside the two, in their clause; else the sentence's opening."""
        text, fitting = self.text, []
        for date in self._runs(_DATES):
            gap, to_place = self._gap(date, core), self._gap(date, place)
            if _NOT_ITS_DATE.search(text, 0, date.start):
                continue
            if _OPENING.match(text, 0, date.start):
                clause = text[date.end : core.end].replace(" that ", " ")
                if not (_SUBORDINATE.search(clause) or DATE in clause):
                    fitting.append((_MAX_WORDS, date))
            elif not (
                _is_far(to_place)
                or re.search(r"[PD]", to_place)
                or _SUBORDINATE.search(gap + to_place * (date < place))
                or len(gap.split()) > _MAX_WORDS_BESIDE
                or (date < place and _ENDS_ASIDE.search(text, 0, date.end + 1))
                or (date > place and _DATE_ELSEWHERE.match(text, date.end))
                or (date > core and gap and self._is_past_clause(core, gap))
            ):
                fitting.append((len(to_place.split()), date))
        return self._offsets(DATE, min(fitting)[1]) if fitting else []

    def _day_of_report(self, has_number: bool) -> list[int]:
        """A count holds as of that day, and so does what "has been confirmed"."""
        text = self.text
        is_current = has_number or ("has been" in text and not _SUBORDINATE.search(text))
        return [
            said.end() - 1
            for said in _SAID_ON.finditer(text)
            if is_current and text.count(DATE) == 1
        ]

    def _is_past_clause(self, core: _Stretch, gap: str) -> bool:
        """As the date of "a nurse who caught C in P flew home on D" is."""
        is_relative = re.search(r"\bwho\b", self._clause_before(core.end)) and len(gap.split()) > 1
        return bool(is_relative or _ANOTHER_VERB.search(gap))

    def _numbers(self, core: _Stretch, place: _Stretch) -> list[int]:
        """Those for which this place is the nearest."""
        text, found = self.text, []
        for at in self._offsets(QUANTITY, _Stretch(0, len(text))):
            number, own_place = _Stretch(at, at + 1), _NUMBER_IN_PLACE.match(text, at)
            gap, to_place = self._gap(number, core), self._gap(number, place)
            if not (
                (own_place and own_place.end() - 1 not in range(*place))
                or not (core.start < at < place.start or _COUNTS_IT.match(text, at))
                or _is_far(to_place)
                or PLACE in to_place
                or _SUBORDINATE.search(gap)
                or len(re.sub(_AMOUNT, "", gap).split()) > _MAX_WORDS_BESIDE
                or (at >= core.end and not _ADDS_NUMBER.fullmatch(gap) and gap.strip(" :("))
                or (at < place.start and _PART_OF_NUMBER.search(text, max(0, at - 10), place.start))
            ):
                found.append(at)
        return found

    def _gap(self, one: _Stretch, other: _Stretch) -> str:
        """The words between two, or none if one is within the other."""
        return self.text[min(one.end, other.end) : max(one.start, other.start)]

    def _clause_before(self, offset: int) -> str:
        ends = (found.end() for found in _BREAK.finditer(self.text) if found.end() <= offset)
        return self.text[max(ends, default=0) : offset]

    def _runs(self, pattern: re.Pattern[str]) -> list[_Stretch]:
        return [_Stretch(*found.span()) for found in pattern.finditer(self.text)]

    def _offsets(self, letter: str, run: _Stretch) -> list[int]:
        return [at for at in range(*run) if self.text[at] == letter]


def _is_far(between: str) -> bool:
    # The part that follows is put back, so that "and P" goes on with the clause.
    return len(between.split()) > _MAX_WORDS or bool(_BREAK.search(between + QUANTITY))
