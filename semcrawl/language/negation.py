"""Whether a text denies the thing that some of its words name.

A denial reaches its own noun phrase and the list that this opens, and no further. It passes
through words that only say that the thing is there ("no cases of", "did not find"), and stops at
any other: "no cure for malaria" denies the cure, and "no dengue in Brazil" leaves Brazil alone.
"""

import re

_REACH = 200  # characters before and after
_MAX_LIST_LENGTH = 1800

_NOT = r"(?:\b(?:not|never|cannot|no longer)|n't)"
_EXCLUDING = r"(?:rul(?:e|es|ed|ing) out|exclud(?:e|es|ed|ing)|den(?:y|ies|ied|ying))"
_NO_DENIAL = re.compile(
    rf"(?:{_NOT}|\b(?:no|without|unable to|fail\w* to|impossible to|too early to|yet to|to))"
    rf"(?: \w+){{0,3}}? (?:{_EXCLUDING}|discount\w*|dismiss\w*)"
    r"|\bnot (?:only|just|merely|least|surprising\w*|uncommon|unusual|necessarily)"
    r"|\b(?:no|without(?: a)?) (?:doubt|wonder|question|matter|(?:fewer|less|more) than)"
    r"|\b(?:whether or|if) not"
)
_CUE = re.compile(
    rf"{_NOT}\b|\b(?:no|none|nobody|neither|nor|without|zero|absence|lack\w*|free|negative"
    rf"|rather than|instead of|fail\w* to|{_EXCLUDING})\b"
)

_BE = r"(?:is|are|was|were|be|been|being|remains?|remained)"
_AUXILIARY = rf"(?:{_BE}|has|have|had|do|does|did|can|could|will|would|may|might|should|must)"
_ADVERB = r"(?:\w+ly|yet|ever|all|both|also|now|later|then|since|still|so far)"
_STOP = (
    rf"(?:{_AUXILIARY}|of|in|on|at|for|from|with|to|by|about|against|among|after|before|during"
    r"|since|until|than|as|like|near|into|across|over|through|despite|and|or|nor|but|however|yet"
    r"|although|though|except|because|while|whereas|which|who|that|if|when|where|unless|so|only"
    r"|just|it|he|she|they|we|i|you|there|not|no)"
)
_WORD = rf"(?!{_STOP}\b(?!-))\w[\w'/-]*"
_PRESENT = (
    r"(?:found|seen|present|detected|observed|reported|recorded|confirmed|identified|diagnosed"
    r"|noted|shown|suspected|isolated|documented|evident|involved)"
)
# A word in -s or -ed before the name is a verb: "no drug cures malaria".
_MODIFIER = rf"(?:{_PRESENT} |{_WORD}(?<![^suia']s)(?<!ed)[ -]|\w+ly \w+ed )"
_OCCURRENCE = (
    r"(?:cases?|signs?|evidence|history|reports?|records?|traces?|symptoms?|outbreaks?|episodes?"
    r"|indications?|instances?|presence|diagnosis|findings?|features?|suspicion|sightings?"
    r"|kinds?|forms?|types?|deaths?|infections?|transmission|occurrences?|incidents?|any)"
)
_PHRASE = rf"(?:(?:an?|the|any) )?(?:\w+ed )?{_MODIFIER}{{0,3}}"
_THROUGH = rf"(?:{_PHRASE}(?:\w+ (?:or|and) )?{_OCCURRENCE} (?:of|for|from|with) ){{0,2}}"
_HAVING = (
    r"(?:ha(?:ve|s|d|ving)|g[eo]t(?:s|ten)?|catch|caught|finds?|sees?|saw|carr(?:y|ies|ied)"
    r"|(?:show|detect|report|record|confirm|reveal|develop|contract|contain|exhibit|suggest)\w*"
    r"|(?:experienc|observ|identif|indicat|demonstrat|includ|involv|caus|produc|us(?=e))\w*"
    rf"|{_PRESENT}|(?:suffer\w*|die[ds]?) (?:from|of)|(?:diagnosed|infected|ill|sick) with"
    r"|(?:test\w* )?positive for|(?:caused|affected) by|due to|complain\w* of|suffer\w*)"
)
_DENIAL = (
    r"(?:\b(?:no|neither|nor|without|zero|(?:absence|lack|devoid|instead) of|lack(?:s|ed|ing)?"
    rf"|free (?:of|from)|negative for|rather than|{_EXCLUDING}(?: having)?)"
    rf"|(?:{_NOT}|\bfail\w* to)(?: (?:{_AUXILIARY}|{_ADVERB}|(?:appear|seem|thought) to))*"
    rf"(?: {_HAVING}|(?= $))"
    rf"|\b(?:no(?: {_WORD}){{1,3}}|nobody|none(?: of(?: {_WORD}){{1,4}})?)"
    rf"(?: (?:{_AUXILIARY}|{_ADVERB}))* {_HAVING}"
    rf"|(?:(?:\b{_BE}|'s|,|\b(?:but|and)|^)(?: {_ADVERB})? ?\bnot|\b{_BE}n't)"
    r"(?= (?:an? |the )?(?:[\w-]+ )?$))"
)
_ITEM = rf"{_WORD}(?: {_WORD}){{0,3}}(?: \([^()]*\))?"
_JOINT = r"(?:,? (?:and/or|or|nor|and) |, )"
# The long patterns are compiled on first use, which many commands never come to.
_DENIED_BEFORE = (
    rf"{_DENIAL}:? {_THROUGH}(?P<items>(?:{_ITEM}{_JOINT})*){_THROUGH}{_PHRASE}[\"'(]?$"
)
# "No fever, and asthma is rare": with a verb of its own, a name is no item of the list.
_ENDS_ITEM = (
    rf"(?: {_OCCURRENCE})?(?:\s*(?:$|[^\w\s])| (?!{_AUXILIARY}\b){_STOP}\b"
    rf"|(?: {_AUXILIARY})* {_PRESENT})|(?: {_WORD}){{1,2}}(?:,| n?or\b)"
)
_MEANS = re.compile(r" (?:vaccin|treatment|cure|drug|medic|test|polic|program|research|expert)")
_ABSENT = r"(?:absent|negative|ruled out|excluded|denied)"
_DENIED_AFTER = (
    rf"-(?:free|negative)\b| free\b(?! \w)|(?: {_OCCURRENCE}| tests?| results?)*(?: \([^()]*\))?"
    rf"(?:(?:, {_ITEM})*,? (?:and|or) {_ITEM})?"
    rf"(?:(?: (?:{_AUXILIARY}|{_ADVERB}|came back|proved))+ {_ABSENT}\b(?! (?:from|by law))"
    rf"| {_ABSENT}\s*(?:$|[.,;)])"
    rf"|(?: {_AUXILIARY})* ?{_NOT}(?: (?:{_AUXILIARY}|{_ADVERB}))* (?:{_PRESENT}|occur\w*)\b)"
)
_ANSWER = rf"(?:no|none|nil|never|false|0|zero|neg|{_ABSENT}|not {_PRESENT})"
_DENIED_IN_FORM = (
    rf"(?: {_WORD}){{0,2}}(?:\s*[:=|?\t]\s*| [-–—] | \(|\n){_ANSWER}"
    rf"(?: (?:{_OCCURRENCE}|{_PRESENT}))* *(?:$|[\n|;)]|[.,](?!\d))"
)
_EMPTY_BOX = re.compile(r"(?:\[ ?\]|[☐✗✘]) ?$")
_LIST_HEADING = rf"(?:{_DENIAL}|{_ABSENT}|not {_PRESENT}) {_THROUGH}$"
_LIST_ITEM = re.compile(r"\W*[^\s.,:;!?]+(?: [^\s.,:;!?]+){0,3}\W*")
# Every pattern above needs one of these, and few sentences have any.
_HINT = re.compile(
    r"n['’]t|[☐✗✘]|\[ *\]|\b(?:no[rt]?\b|none|nobody|ne[vig]|nil|cannot|without|zero|0|false|absen"
    r"|lack|free|devoid|rather|instead|fail|rul|exclud|den[yi])",
    re.IGNORECASE,
)
_ANSWER_REACH = 20  # characters past a sentence, where a form may have its answer


class Denials:
    """Of one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._has_hint: dict[tuple[int, int], bool] = {}  # by sentence
        self._covers: dict[tuple[int, int], bool] = {}
        self._opens_denial: dict[int, bool] = {}  # by the place of a colon

    def cover(self, start: int, end: int, sentence: tuple[int, int]) -> bool:
        if sentence not in self._has_hint:
            hint = _HINT.search(self._text, sentence[0], sentence[1] + _ANSWER_REACH)
            self._has_hint[sentence] = hint is not None
        if not self._has_hint[sentence]:
            return self._is_listed(start)
        if (start, end) not in self._covers:
            is_denied = _is_denied(self._text, start, end, sentence[0])
            self._covers[start, end] = self._is_listed(start) if is_denied is None else is_denied
        return self._covers[start, end]

    def _is_listed(self, start: int) -> bool:
        """As an item under "No history of:", on the same line or on a line of its own."""
        text, colon = self._text, self._text.rfind(":", max(0, start - _MAX_LIST_LENGTH), start)
        if colon not in self._opens_denial:
            heading = text[max(0, colon - _REACH) : max(0, colon)].rpartition("\n")[2]
            self._opens_denial[colon] = _denies_a_list(_plain(heading))
        if not self._opens_denial[colon]:
            return False
        end = text.find("\n", start, start + _REACH)
        items = text[colon + 1 : end if end > 0 else start + _REACH].strip().removesuffix(".")
        return all(map(_LIST_ITEM.fullmatch, re.split(r"\n+|[,;] ", items)))


def negates(words: str) -> bool:
    """Whether some words hold a negation, which "not only" and "cannot rule out" are not."""
    return bool(_CUE.search(_NO_DENIAL.sub("~", _plain(words))))


def _is_denied(text: str, start: int, end: int, sentence_start: int) -> bool | None:
    """None if its sentence says nothing either way."""
    before = _plain(text[max(sentence_start, start - _REACH) : start])
    after = _plain(text[end : end + _REACH])
    if re.match(_DENIED_IN_FORM, after) or _EMPTY_BOX.search(before):
        return True
    if re.match(_DENIED_AFTER, after) and not negates(before):
        return True
    if _CUE.search(before) and (found := re.search(_DENIED_BEFORE, _NO_DENIAL.sub("~", before))):
        is_sure_item = not found["items"] or found["items"].endswith("or ")
        return (is_sure_item or bool(re.match(_ENDS_ITEM, after))) and not _MEANS.match(after)
    return None


def _denies_a_list(heading: str) -> bool:
    if not _HINT.search(heading) or re.search(r": \w+$", heading):  # a form's answer
        return False
    return bool(re.search(_LIST_HEADING, _NO_DENIAL.sub("~", heading) + " "))


def _plain(words: str) -> str:
    return re.sub("  +", " ", words.lower().replace("’", "'"))
