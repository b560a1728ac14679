"""A page's text and mentions give its facts. Pure, so an index can be updated page by page."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from semcrawl.facts import grammar
from semcrawl.facts.grammar import BE, MODALS, Word, is_adverb, without_asides, word_set
from semcrawl.facts.model import Classes, Cue, Fact, Relation
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import ARTICLES
from semcrawl.records import Mention

_DENIALS = word_set("no not never neither nor none nothing without unlike fail fails failed")
_DOUBTS = word_set(
    "if whether unless thought think thinks believe believed believes claim claimed claims myth "
    "wrongly falsely mistakenly incorrectly false untrue rumor suspected unlikely unproven denied "
    "doubt hope hoped try trying tried would"
)
_HEDGES = word_set("may might could possibly perhaps probably rarely")
_CONTRASTS = word_set("; but however although though whereas because")
_MEANS = word_set("by with using through via")
_NAMING = BE | word_set("include includes included including like :")
_OF = word_set("of for against")
_ANAPHORS = word_set("it they this these")
_LIST_LINES = re.compile(r"(?:\n[^\n]{1,80}(?<![.:?!])(?=\n|$)){1,20}")
_TITLE_END = re.compile(r"\n|:| [(|–—-]")
_HYPONYM = "wordnet-hyponym"
_BY_DEFINITION, _BY_REFERENCE, _HEDGED, _WITHOUT_CUE = 0.95, 0.8, 0.8, 0.6
_MAX_GAP = 5  # words in "spread *from person to person* by"
_MAX_REFERENCE_SENTENCES = 3  # sentences


class _Side(NamedTuple):
    mentions: Sequence[Mention]
    certainty: float = 1.0


class FactFinder:
    def __init__(self, relations: Sequence[Relation], lineage: Callable[[str], set[str]]) -> None:
        """`lineage` gives a concept with all its ancestors."""
        self.relations, self.lineage = relations, lineage
        self.cues: dict[str, list[tuple[Relation, Cue]]] = defaultdict(list)
        for relation in relations:
            for cue in relation.cues:
                self.cues[cue.words[0]].append((relation, cue))
        # "The disease" points back to something, where "the fever" may not.
        self.general = {iri for r in relations for group in r.domain + r.range for iri in group}

    def facts(self, text: str, mentions: Sequence[Mention]) -> list[Fact]:
        """`mentions` are in order, and the longest of those that start together is first."""
        page = _PageFacts(text, mentions, self.general)
        found = [fact for span in page.spans() for fact in self._in_sentence(page, span)]
        best = {fact[:5]: fact for fact in sorted(found, key=lambda fact: fact.confidence)}
        shortest: dict[tuple[str, str, str], list[Fact]] = defaultdict(list)
        for fact in sorted(best.values(), key=lambda fact: (fact.end, -fact.start)):
            same = shortest[fact.subject, fact.predicate, fact.object]
            if not same or same[-1].start < fact.start:  # else it is a list around such a line
                same.append(fact)
        return sorted(fact for same in shortest.values() for fact in same)

    def _in_sentence(self, page: "_PageFacts", span: tuple[int, int]) -> Iterator[Fact]:
        words = without_asides(page.words(*span))
        if not words or words[-1].text == "?":
            return
        sentence = _Sentence(page, span[0], words)
        for at, word in enumerate(words):
            readings = [
                (relation, cue.forward, cue.weight, sides)
                for relation, cue in self.cues.get(word.text, ())
                if tuple(w.text for w in words[at : at + len(cue.words)]) == cue.words
                for sides in sentence.sides(cue, at)
            ]
            if word.text in ("for", "against") and at:
                readings += self._purposes(sentence, at)
            for relation, forward, weight, (first, second) in readings:
                confidence = weight * first.certainty * second.certainty * sentence.certainty(at)
                subjects, objects = (first, second) if forward else (second, first)
                for pair in self._pairs(relation, subjects, objects) if confidence else ():
                    yield Fact(*span, pair[0], relation.iri, pair[1], round(confidence, 2))

    def _purposes(
        self, sentence: "_Sentence", at: int
    ) -> list[tuple[Relation, bool, float, tuple[_Side, _Side]]]:
        """ "A vaccine against polio" has no cue, and counts if only one property can be meant."""
        words, before = sentence.words, sentence.words[at - 1]
        means = _Side([before.mention] if before.mention else [])
        if before.text in ("used", "given", "taken"):
            means = sentence.subject(at)
        ends = _Side(grammar.listed_after(words[at + 1 :]))
        fitting = [r for r in self.relations if any(self._pairs(r, ends, means))]
        return [(fitting[0], True, _WITHOUT_CUE, (ends, means))] if len(fitting) == 1 else []

    def _pairs(
        self, relation: Relation, subjects: _Side, objects: _Side
    ) -> Iterator[tuple[str, str]]:
        for subject in subjects.mentions:
            # What is said of one kind of a concept is not said of the concept.
            if subject.method != _HYPONYM and self._fits(subject, relation.domain):
                for value in objects.mentions:
                    if self._fits(value, relation.range) and value.concept != subject.concept:
                        yield subject.concept, value.concept

    def _fits(self, mention: Mention, classes: Classes) -> bool:
        """The domain or range itself doesn't: "disease has symptom" says nothing new."""
        above = self.lineage(mention.concept)
        return not mention.negated and all(
            mention.concept not in group and not above.isdisjoint(group) for group in classes
        )


class _PageFacts:
    def __init__(self, text: str, mentions: Sequence[Mention], general: set[str]) -> None:
        self.text, self.general, self.sentences = text, general, Sentences(text)
        self.starting = {mention.start: mention for mention in reversed(mentions)}
        self.subject = [m for m in mentions[:1] if not m.start and _TITLE_END.match(text, m.end)]

    def spans(self) -> list[tuple[int, int]]:
        """The sentences with mentions. One that ends in a colon takes in the list below it."""
        spans = {(m.sentence_start, m.sentence_end) for m in self.starting.values()}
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


class _Sentence:
    def __init__(self, page: _PageFacts, start: int, words: list[Word]) -> None:
        self.page, self.start, self.words = page, start, words

    def certainty(self, cue: int) -> float:
        """0 where the cue's clause is denied, supposed, or only somebody's belief."""
        texts = [word.text if not word.mention else "" for word in self.words]
        first = max((at + 1 for at in range(cue) if texts[at] in _CONTRASTS), default=0)
        if first and texts[first - 1] != ";" and "," in texts[first:cue]:  # "Although ..., "
            first = texts.index(",", first)
        clause = set(texts[first:cue])
        if clause & _DENIALS or _DOUBTS.intersection(texts[:cue]):
            return 0
        return _HEDGED if clause & _HEDGES else 1

    def sides(self, cue: Cue, at: int) -> Iterator[tuple[_Side, _Side]]:
        after = self.words[at + len(cue.words) :]
        if cue.form == "noun":
            yield from self._around_noun(at, after)
        elif cue.form == "link":
            yield self.subject(at), _Side(grammar.listed_after(after))
        else:
            yield self.subject(at), _Side(grammar.listed_after(_agent(after)))

    def subject(self, verb: int) -> _Side:
        before = self.words[: grammar.subject_end(self.words, verb)]
        opening, rest = grammar.opening_subject(before)
        if grammar.is_predicate(rest):
            named = self._named(opening)
            if named.mentions or "the" not in (word.text for word in rest[:2]):
                return _Side(named.mentions, named.certainty * _BY_DEFINITION)
        if [word.text for word in before[-1:]] == ["but"]:  # "is caused by A, but also by B"
            return self._named(opening)
        if self.words[verb - 1].text == "," and self.words[verb].text.endswith("d"):
            return _Side(grammar.listed_before(before[:-1]))  # "malaria, spread by"
        return self._named(before)

    def _named(self, words: list[Word]) -> _Side:
        """What the words end with, or point back to."""
        for length in (2, 1):
            if self.page.is_reference(words[-length:]):
                earlier = [word.mention for word in words[:-length] if word.mention]
                if length == 1 and words[:-1]:  # "it" may be anything in its own sentence
                    return _Side(earlier if len(earlier) == 1 else [], _BY_REFERENCE)
                referent = self.page.referent(self.start, is_pronoun=length == 1)
                return _Side(referent, _BY_REFERENCE)
        return _Side(grammar.listed_before(words))

    def _around_noun(self, at: int, after: list[Word]) -> Iterator[tuple[_Side, _Side]]:
        before, texts = self.words[:at], [word.text for word in after]
        has_owner = bool(texts) and texts[0] in _OF
        naming = next((i for i, text in enumerate(texts) if text in _NAMING), None)
        if naming is not None:  # "symptoms of A include B"
            between = [w for w in after[:naming] if not (w.text in MODALS | {","} or is_adverb(w))]
            values = _Side(grammar.listed_after(_predicate(after[naming + 1 :])))
            if has_owner and len(between) <= 4:
                yield self._owner(between[1:]), values
            elif not between:
                yield self._implied_owner(before), values
        verbs = [i for i, word in enumerate(before) if word.text in BE]
        if has_owner and verbs and at - verbs[-1] <= _MAX_GAP + 1:  # "B is a symptom of A"
            owner = self._owner(after[1:3]) if self.page.is_reference(after[1:3]) else None
            yield owner or _Side(grammar.listed_after(after[1:])), self.subject(verbs[-1])

    def _owner(self, words: list[Word]) -> _Side:
        if self.page.is_reference(words):
            return _Side(self.page.referent(self.start, is_pronoun=False), _BY_REFERENCE)
        return _Side(grammar.listed_after(words))

    def _implied_owner(self, before: list[Word]) -> _Side:
        """ "Flu symptoms are", "flu has symptoms like", or just "the symptoms are"."""
        if named := [word.mention for word in before if word.mention]:
            return _Side(named if len(named) == 1 else [], _BY_DEFINITION)
        return _Side(self.page.referent(self.start, is_pronoun=False), _BY_REFERENCE)


def _agent(words: list[Word]) -> list[Word]:
    """What follows the "by" of a passive."""
    for at, word in enumerate(words[: _MAX_GAP + 1]):
        if word.text in _MEANS:
            return words[at + 1 :]
        is_detour = words[0].text in ("to", "from", "in", "and", "or") and word.text.isalpha()
        if word.text in _DENIALS or not (is_detour or is_adverb(word)):
            break
    return []


def _predicate(words: list[Word]) -> list[Word]:
    """What "is" names; nothing where it only helps another verb: "symptoms are eased by"."""
    rest = [word for word in words if not is_adverb(word)]
    is_passive = len(rest) > 1 and rest[0].text.endswith("ed") and rest[1].text in _MEANS
    if rest and rest[0].text in _MEANS:  # "treatment is with"
        return rest[1:]
    return [] if is_passive else rest
