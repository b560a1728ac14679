"""The plain constructions in which a cue joins two mentions: "A causes B", "causes of B are A"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from semcrawl.facts import grammar
from semcrawl.facts.grammar import BE, MODALS, Word, is_adverb, without_asides, word_set
from semcrawl.facts.model import VAGUE, Cue
from semcrawl.facts.schema import RelationSchema
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import ARTICLES
from semcrawl.records import Mention, by_sentence

_MEANS = word_set("by with using through via")
_NAMING = BE | word_set("include includes included including like :")
_OF = word_set("of for against")
_ANAPHORS = word_set("it they this these")
_LIST_LINES = re.compile(r"(?:\n[^\n]{1,80}(?<![.:?!])(?=\n|$)){1,20}")
_TITLE_END = re.compile(r"\n|:| [(|–—-]")
_BY_DEFINITION, _BY_REFERENCE = 0.95, 0.8
_MAX_GAP = 5  # words in "spread *from person to person* by"
_MAX_REFERENCE_SENTENCES = 3  # sentences


class Side(NamedTuple):
    mentions: Sequence[Mention]
    certainty: float = 1.0


class Stated(NamedTuple):
    strength: float  # 1 for the property's own words, with both ends named
    cue: Word


class ReadPage:
    def __init__(self, text: str, mentions: Sequence[Mention], general: set[str]) -> None:
        self.text, self.general, self.sentences = text, general, Sentences(text)
        self.starting = {mention.start: mention for mention in reversed(mentions)}
        self.subject = [m for m in mentions[:1] if not m.start and _TITLE_END.match(text, m.end)]

    def spans(self, mentions: Iterable[Mention]) -> list[tuple[int, int]]:
        """Their sentences. One that ends in a colon takes in the list below it."""
        spans = set(by_sentence(mentions))
        for colon in re.finditer(r":(?=\n)", self.text):
            if lines := _LIST_LINES.match(self.text, colon.end()):
                own = self.sentences.around(*colon.span())
                spans.discard(own)
                spans.add((own[0], lines.end()))
        return sorted(spans)

    def words(self, start: int, end: int) -> list[Word]:
        return grammar.read_words(self.text, start, end, self.starting)

    def is_reference(self, words: Sequence[Word]) -> bool:
        """Whether the words are "it", "the disease" or the like."""
        if len(words) == 2 and words[0].text in ("the", "this") and words[1].mention:
            return words[1].mention.concept in self.general
        return len(words) == 1 and words[0].text in _ANAPHORS

    def referent(self, start: int, *, is_pronoun: bool) -> list[Mention]:
        """The subject of the sentences before this one, or else, but for "it", of the page."""
        for _ in range(_MAX_REFERENCE_SENTENCES):
            gap = self.text[max(0, start - 10) : start]
            if not gap.strip() or "\n" in gap[len(gap.rstrip()) :]:
                return self.subject
            last = start - len(gap) + len(gap.rstrip())
            start, end = self.sentences.around(last - 1, last)
            opening, _ = grammar.opening_subject(without_asides(self.words(start, end)))
            if not self.is_reference(opening):
                named = [word for word in opening if word.text not in ARTICLES][:1]
                if named and named[0].mention and named[0].mention.concept not in self.general:
                    return [named[0].mention]
                break
        return [] if is_pronoun else self.subject


class ReadSentence:
    def __init__(self, page: ReadPage, start: int, words: list[Word]) -> None:
        self.page, self.start, self.words = page, start, without_asides(words)

    def statements(self, schema: RelationSchema) -> dict[tuple[Mention, str, Mention], Stated]:
        """With those that run the wrong way, from the range to the domain."""
        found: dict[tuple[Mention, str, Mention], Stated] = {}
        for at, word in enumerate(self.words):
            for predicate, weight, (subjects, values) in self._readings(schema, at):
                stated = Stated(weight * subjects.certainty * values.certainty, word)
                for triple in product(subjects.mentions, [predicate], values.mentions):
                    if schema.joins(*triple) or schema.joins(*triple[::-1]):
                        found[triple] = max(stated, found.get(triple, stated), key=itemgetter(0))
        return found

    def _readings(
        self, schema: RelationSchema, at: int
    ) -> Iterator[tuple[str, float, tuple[Side, Side]]]:
        word = self.words[at].text
        for predicate, cue in schema.cues.get(word, ()):
            if tuple(each.text for each in self.words[at : at + len(cue.words)]) == cue.words:
                for first, second in self.sides(cue, at):
                    yield predicate, cue.weight, (first, second) if cue.forward else (second, first)
        if word in ("for", "against") and at:  # no cue, so only if one property can be meant
            end, means = self._purpose(at)
            triples = product(end.mentions, schema.keywords, means.mentions)
            if len(fitting := {triple[1] for triple in triples if schema.joins(*triple)}) == 1:
                yield fitting.pop(), VAGUE, (end, means)

    def _purpose(self, at: int) -> tuple[Side, Side]:
        """The end and the means, around the "for" or "against" of "a vaccine against polio"."""
        before = self.words[at - 1]
        means = Side([before.mention] if before.mention else [])
        if before.text in ("used", "given", "taken"):
            means = self.subject(at)
        return Side(grammar.listed_after(self.words[at + 1 :])), means

    def sides(self, cue: Cue, at: int) -> Iterator[tuple[Side, Side]]:
        after = self.words[at + len(cue.words) :]
        if cue.form == "noun":
            yield from self._around_noun(at, after)
        elif cue.form == "link":
            yield self.subject(at), Side(grammar.listed_after(after))
        else:
            yield self.subject(at), Side(grammar.listed_after(_agent(after)))

    def subject(self, verb: int) -> Side:
        before = self.words[: grammar.subject_end(self.words, verb)]
        opening, rest = grammar.opening_subject(before)
        if grammar.is_predicate(rest):
            named = self._named(opening)
            if named.mentions or "the" not in (word.text for word in rest[:2]):
                return Side(named.mentions, named.certainty * _BY_DEFINITION)
        if [word.text for word in before[-1:]] == ["but"]:  # "is caused by A, but also by B"
            return self._named(opening)
        if self.words[verb - 1].text == "," and self.words[verb].text.endswith("d"):
            return Side(grammar.listed_before(before[:-1]))  # "malaria, spread by"
        return self._named(before)

    def _named(self, words: list[Word]) -> Side:
        """What the words end with, or point back to."""
        for length in (2, 1):
            if self.page.is_reference(words[-length:]):
                earlier = [word.mention for word in words[:-length] if word.mention]
                if length == 1 and words[:-1]:  # "it" may be anything in its own sentence
                    return Side(earlier if len(earlier) == 1 else [], _BY_REFERENCE)
                referent = self.page.referent(self.start, is_pronoun=length == 1)
                return Side(referent, _BY_REFERENCE)
        return Side(grammar.listed_before(words))

    def _around_noun(self, at: int, after: list[Word]) -> Iterator[tuple[Side, Side]]:
        before, texts = self.words[:at], [word.text for word in after]
        has_owner = bool(texts) and texts[0] in _OF
        naming = next((i for i, text in enumerate(texts) if text in _NAMING), None)
        if naming is not None:  # "symptoms of A include B"
            between = [w for w in after[:naming] if not (w.text in MODALS | {","} or is_adverb(w))]
            values = Side(grammar.listed_after(_predicate(after[naming + 1 :])))
            if has_owner and len(between) <= 4:
                yield self._owner(between[1:]), values
            elif not between:
                yield self._implied_owner(before), values
        verbs = [i for i, word in enumerate(before) if word.text in BE]
        if has_owner and verbs and at - verbs[-1] <= _MAX_GAP + 1:  # "B is a symptom of A"
            owner = self._owner(after[1:3]) if self.page.is_reference(after[1:3]) else None
            yield owner or Side(grammar.listed_after(after[1:])), self.subject(verbs[-1])

    def _owner(self, words: list[Word]) -> Side:
        if self.page.is_reference(words):
            return Side(self.page.referent(self.start, is_pronoun=False), _BY_REFERENCE)
        return Side(grammar.listed_after(words))

    def _implied_owner(self, before: list[Word]) -> Side:
        """ "Flu symptoms are", "flu has symptoms like", or just "the symptoms are"."""
        if named := [word.mention for word in before if word.mention]:
            return Side(named if len(named) == 1 else [], _BY_DEFINITION)
        return Side(self.page.referent(self.start, is_pronoun=False), _BY_REFERENCE)


def _agent(words: list[Word]) -> list[Word]:
    """What follows the "by" of a passive."""
    for at, word in enumerate(words[: _MAX_GAP + 1]):
        if word.text in _MEANS:
            return words[at + 1 :]
        is_detour = words[0].text in ("to", "from", "in", "and", "or") and word.text.isalpha()
        if word.text in grammar.DENIALS or not (is_detour or is_adverb(word)):
            break
    return []


def _predicate(words: list[Word]) -> list[Word]:
    """What "is" names; nothing where it only helps another verb: "symptoms are eased by"."""
    rest = [word for word in words if not is_adverb(word)]
    is_passive = len(rest) > 1 and rest[0].text.endswith("ed") and rest[1].text in _MEANS
    if rest and rest[0].text in _MEANS:  # "treatment is with"
        return rest[1:]
    return [] if is_passive else rest
