"""Tells where a text only borrows a concept's word: as a name, or as a figure of speech.

WordNet lacks most such uses, so they go by their construction.
"""

import re
from collections.abc import Sequence

from semcrawl.language.entities import NamedSpan
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Lexicon, Method, Term
from semcrawl.topic.linking.contexts import MatchContexts
from semcrawl.topic.linking.matches import TermMatch

_RELATED = 0.15  # the likeness of words that may be about the same things
_SAME_KIND = 0.3
_NARROW = 0.45  # specificity. A wider concept follows "is a" in definitions
_REACH = 80  # characters
_NAME_TYPES = frozenset({"PERSON", "ORG", "FAC", "WORK_OF_ART", "PRODUCT"})

_BEARER = (
    r"(?P<bearer>band|duo|trio|group|singer|rapper|musician|dj|artist|actor|wrestler|character"
    r"|villain|superhero|album|song|single|track|tour|film|movie|novel|book|poem|play|musical|opera"
    r"|show|series|episode|game|painting|magazine|newspaper|company|firm|brand|label|team|club"
    r"|restaurant|bar|pub|nightclub|shop|hotel|festival|ship|boat|yacht|horse|racehorse|dog|cat"
    r"|app|software|program|perfume|cocktail|operation|codename)"
)
_CAPITALS = r"(?:[A-Z][\w'’]* )*"
_BEARER_BEFORE = re.compile(
    rf"\b(?:[Tt]he|[Aa]n?|[Hh]is|[Hh]er|[Tt]heir|\w+['’]s) (?:[\w-]+ ){{0,3}}{_BEARER},? "
    rf"(?:(?:called|named|titled|entitled) )?[\"“‘']?{_CAPITALS}$"
)
_BEARER_AFTER = re.compile(
    rf"(?: [A-Z]\w*)*[\"”’']?(?: \(|['’]s? |(?:,| is| are| was| were) (?:an?|the) "
    rf"| \w+ed (?:their|his|her) )(?:(?!(?:of|in|for|that|and) )[\w-]+ ){{0,3}}{_BEARER}\b(?! of)"
)
_ANY_BEARER = re.compile(rf"\b(?:{_BEARER}|concert|gig)\b")
_PERFORMS = re.compile(
    r"(?:,? (?:and|&) [A-Z]\w*(?: [A-Z]\w*)*)?(?: (?:is|are|was|were|ha(?:s|ve|d)|will|\w+ly))*"
    r" (?:(?:play|perform)\w* (?:live|at|(?:[\w-]+ ){1,3}(?:show|set|festival|arena)s?)"
    r"|tour(?:s|ed|ing)?|headlin(?:ed|ing)|sang|sings?|disband\w+)\b"
)
_MASS_OF = re.compile(r"\b[Aa]n? (?:\w+ )?$"), re.compile(r" of ((?!an? |the )[a-z]+(?: [a-z]+)?)")
_CALLED_ONE = (
    re.compile(r"\b(?:is|are|was|were|be|been|becomes?|became) an? (?:\w+ )?$"),
    re.compile(r" (?:for|on|at|in) "),
)
_MODIFIED = re.compile(
    r"(?:^|[,;:\"“] ?|\b(?:[Tt]he|[Aa]n?|[Aa]s|by|in|when|while|that|[A-Z]\w+) )([A-Za-z]{3,}) $"
)
_TURNED = re.compile(r"\b(?:go(?:es|ne|ing)?|went) $")  # gone viral
_CHIEF = re.compile(r"(?:['’]s|\b(?:his|her|their|our)) (?:only|main|chief|biggest|latest) $")
# What a condition is ascribed to: "political paralysis", "an allergy to taxes".
_HOLDER_BEFORE = re.compile(r"([A-Za-z]{3,})(?:(?P<owns>['’]s?)| (?:is|was|has become) an?)? $")
_HOLDER_AFTER = re.compile(r" (?:of|to|for) (?:(?:the|our|small|big|local) )?([a-z]{3,})\b")
_NEXT_WORD = re.compile(r"[ -](\w+)")
_NO_NOUN = re.compile(
    r"\w+(?:s|ed|ly)|\w{4,}ing|began|begun|became|broke|brought|came|fell|gave|got|grew|hit|kept"
    r"|left|led|made|meant|put|ran|sent|spread|struck|swept|took|went|last|next|today|yesterday"
)
_CONDITION = "%1:26:"  # in a sense key
_AFFAIRS = "politics government bureaucracy economy finance business taxes corruption traffic"
_AN_AFFAIR = 0.42  # likeness
_AN_OWNER = 0.7  # more, since a governor is like a government, and may be ill
_HAVING = re.compile(r"\b(?:ha(?:ve|s|d|ving)|with|from|of|g[eo]ts?|caught|catch) (?:\w+ ){0,2}$")


class BorrowedUses:
    """Of one text."""

    def __init__(self, contexts: MatchContexts, lexicon: Lexicon, nodes: Sequence[Node]) -> None:
        self._contexts, self._lexicon, self._nodes = contexts, lexicon, nodes

    def as_name(self, match: TermMatch, term: Term) -> str:
        """What bears the name, as the band does in "the band Anthrax"."""
        before, after = self._around(match)
        found = _BEARER_BEFORE.search(before) or _BEARER_AFTER.match(after)
        bearer = found["bearer"] if found else "band" if _PERFORMS.match(after) else ""
        return bearer if bearer and self._likeness(bearer, term) < _SAME_KIND else ""

    def objection(self, match: TermMatch, term: Term, entity: NamedSpan | None) -> str:
        """To a common noun that has no other concept beside it."""
        before, after = self._around(match)
        if self._is_name(match, entity, before, after):
            objection = "the name of something else"
        elif self._is_figure(before, after, term) or self._ails_society(before, after, term):
            objection = "a figure of speech"
        else:
            return ""
        return objection if self._contexts.nearness(match, term) < _RELATED else ""

    def _is_name(self, match: TermMatch, entity: NamedSpan | None, before: str, after: str) -> bool:
        word = self._contexts.tokens.texts[match.first]
        if not word.istitle() or self._contexts.is_capital_anyway(match):
            return False
        is_part = entity and entity.label in _NAME_TYPES and entity.end - entity.start > len(word)
        is_quoted = before.endswith(('"', "“", "‘")) and after.startswith(('"', "”", "’"))
        return bool(is_part or is_quoted or _ANY_BEARER.search(f"{before} {after}"))

    def _is_figure(self, before: str, after: str, term: Term) -> bool:
        if (of := _MASS_OF[1].match(after)) and _MASS_OF[0].search(before):  # a rash of thefts
            return self._likeness(of[1], term) < _RELATED
        senses = term.ambiguity.senses if term.ambiguity else ()
        has_figure = any(sense.is_abstract and not sense.fits_topic for sense in senses)
        if _CALLED_ONE[1].match(after) and _CALLED_ONE[0].search(before):  # is a headache for
            return has_figure or self._nodes[term.node].specificity >= _NARROW
        is_adjective = term.method is Method.VARIANT
        if (is_adjective and _TURNED.search(before)) or (has_figure and _CHIEF.search(before)):
            return True
        if has_figure and (found := _MODIFIED.search(before)) and not _HAVING.search(before):
            word = found[1].lower()  # cup fever
            is_noun = looks_like_noun(word) and word not in self._lexicon.adjectives
            return is_noun and self._likeness(word, term) < _RELATED
        return False

    def _ails_society(self, before: str, after: str, term: Term) -> bool:
        """Politics, business and the like have a body's conditions only in a manner of speaking."""
        senses = term.ambiguity.senses if term.ambiguity else ()
        if _CONDITION not in term.sense and not any(s.is_abstract and s.fits_topic for s in senses):
            return False
        if (following := _NEXT_WORD.match(after)) and looks_like_noun(following[1]):
            return False  # "the government's malaria programme"
        if (found := _HOLDER_AFTER.match(after)) and self._is_affair(found[1], term, _AN_AFFAIR):
            return True
        if not (found := _HOLDER_BEFORE.search(before)) or _HAVING.search(before):
            return False
        return self._is_affair(found[1].lower(), term, _AN_OWNER if found["owns"] else _AN_AFFAIR)

    def _is_affair(self, word: str, term: Term, enough: float) -> bool:
        """And foreign to the concept, as it is not in an ontology of economics."""
        likeness = max(self._contexts.likeness(word, affair) for affair in _AFFAIRS.split())
        return likeness >= enough and self._likeness(word, term) < _SAME_KIND

    def _likeness(self, words: str, term: Term) -> float:
        labels = (self._nodes[above].label for above in self._nodes[term.node].lineage[:4])
        return max(self._contexts.likeness(words, label) for label in labels)

    def _around(self, match: TermMatch) -> tuple[str, str]:
        """Within its sentence."""
        sentences, tokens = self._contexts.sentences, self._contexts.tokens
        start, end = tokens.starts[match.first], tokens.ends[match.last]
        end -= len("'s") * sentences.text.endswith(("'s", "’s"), start, end)
        first, last = sentences.around(start, end)
        text = sentences.text
        return text[max(first, start - _REACH) : start], text[end : min(last, end + _REACH)]


def looks_like_noun(word: str) -> bool:
    """Beside another noun, a word in -s, -ed or -ing is more often a verb."""
    return word.isalpha() and word not in FUNCTION_WORDS and not _NO_NOUN.fullmatch(word)
