"""Every passage of a page that may join two concepts by a relation, with the signs for and against.

The two are in one sentence, or one is and the other is understood: from the sentence before, the
row of a table, a heading or the title. docs/reference/facts.md lists the signs.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from operator import ne
from typing import NamedTuple

from semcrawl.facts.outline import MAX_ITEM_LENGTH, OutlineLine, PageOutline
from semcrawl.facts.patterns import ReadPage, ReadSentence
from semcrawl.facts.schema import ENDS, OBJECT, SUBJECT, RelationSchema, Role
from semcrawl.facts.signs import Pair, SignReader, Signs
from semcrawl.records import Mention

MAX_SENTENCE_MENTIONS = 40  # more is a dump of keywords
_MAX_ROW_LENGTH = 4 * MAX_ITEM_LENGTH
_MIN_SENTENCES_FOR_TITLE = 3
_LINKS = ("row", "sentence_before", "from_title", "from_heading")
_FEW_PAIRS = 6
_MAX_IN_TITLE = 3
_MIN_TURNS, _MAX_MENTIONS_A_TURN = 3, 4


Triple = tuple[str, str, str]


class FactCandidate(NamedTuple):
    start: int
    end: int
    triple: Triple
    signs: Signs
    denied: bool


def find_candidates(
    schema: RelationSchema, text: str, mentions: Sequence[Mention]
) -> list[FactCandidate]:
    """`mentions` are in order, and the longest of those that start together is first."""
    roles = set[Role]().union(*(schema.roles(mention.concept) for mention in mentions))
    predicates = sorted(iri for iri, end in roles if end == SUBJECT and (iri, OBJECT) in roles)
    return _PageCandidates(schema, text, mentions, predicates).all() if predicates else []


def _ends(triple: Triple) -> list[tuple[Role, str]]:
    subject, predicate, value = triple
    return [((predicate, SUBJECT), subject), ((predicate, OBJECT), value)]


class _PageCandidates:
    def __init__(
        self, schema: RelationSchema, text: str, mentions: Sequence[Mention], predicates: list[str]
    ) -> None:
        self.schema, self.predicates = schema, predicates
        self.page, self.outline = ReadPage(text, mentions, schema.general), PageOutline(text)
        self.named: dict[Role, list[Mention]] = defaultdict(list)
        self.first: dict[str, Mention] = {}
        reached = 0
        for mention in mentions:
            if mention.start >= reached:  # else it is within a longer one
                reached = mention.end
                self.first.setdefault(mention.concept, mention)
                for role in schema.roles(mention.concept):
                    self.named[role].append(mention)
        self.counts = {role: Counter(m.concept for m in own) for role, own in self.named.items()}
        self.most = {role: max(counts.values()) for role, counts in self.counts.items()}
        starts = self.page.sentences.starts
        self.title_end = starts[1] if len(starts) > _MIN_SENTENCES_FOR_TITLE else 0
        self._first_columns = cache(self._find_first_columns)

    def all(self) -> list[FactCandidate]:
        named = sorted({m for p in self.predicates for end in ENDS for m in self.named[p, end]})
        found = [each for span in self.page.spans(named) for each in self._in_sentence(*span)]
        attested: Counter[Triple] = Counter()  # by sentences with a word of the property
        for _, _, triple, signs, denied in found:
            attested[triple] += not denied and bool(
                signs.get("keyword_between") or "stated" in signs
            )
        best: Counter[tuple[Role, str]] = Counter()
        for triple, count in attested.items():
            for end in _ends(triple):
                best[end] = max(best[end], count)
        claims = Counter(predicate for _, predicate, _ in attested)
        for _, _, triple, signs, _ in found:
            ends = _ends(triple)
            signs["in_title"] = any(self._is_in_title(concept) for _, concept in ends)
            signs["prominence"] = min(self.counts[role][c] / self.most[role] for role, c in ends)
            # A thing may be in many places, but a text seldom tells of many causes and effects.
            if not self.schema.keywords[triple[1]].is_state:
                signs["many_pairs"] = math.log(max(1, claims[triple[1]] / _FEW_PAIRS))
                signs["outdone"] = sum(best[end] > attested[triple] for end in ends)
        return found

    def _in_sentence(self, start: int, end: int) -> Iterator[FactCandidate]:
        words, roles, joins = self.page.words(start, end), self.schema.roles, self.schema.joins
        reader = SignReader(words)
        named = [mention for mention in reader.places if roles(mention.concept)]
        if not 0 < len(named) <= MAX_SENTENCE_MENTIONS:
            return
        statements = ReadSentence(self.page, start, words).statements(self.schema)
        spoken_for = {pair for s, _, o in statements for pair in ((s, o), (o, s))}
        for predicate in self.predicates:
            keywords = self.schema.keywords[predicate]
            ends = [[each for each in named if (predicate, e) in roles(each.concept)] for e in ENDS]
            if not any(ends):
                continue
            stated = {
                (s, o): how
                for (s, p, o), how in statements.items()
                if p == predicate and joins(s, p, o)
            }
            unstated = (p for p in self._pairs(predicate, ends, start) if p not in spoken_for)
            for pair in (*stated, *unstated):
                if reader.is_doubted(pair):
                    continue
                first, signs = self._signs(reader, predicate, pair, ends, start)
                if how := stated.get(pair):
                    signs["stated"] = how.strength
                    signs["stated_apart"] = "apart" in signs
                elif self._is_undecided(reader, predicate, pair, signs):
                    continue
                else:
                    signs["other_stated"] = any(s == pair[0] or o == pair[1] for s, o in stated)
                if denied := reader.is_denied(keywords, pair, how.cue if how else None):
                    signs["negation"] = 0
                concepts = pair[0].concept, pair[1].concept
                subject, value = sorted(concepts) if keywords.is_symmetric else concepts
                yield FactCandidate(first, end, (subject, predicate, value), signs, denied)

    def _signs(
        self, reader: SignReader, predicate: str, pair: Pair, ends: list[list[Mention]], start: int
    ) -> tuple[int, Signs]:
        """With where the evidence starts."""
        keywords = self.schema.keywords[predicate]
        outside = next((each for each in pair if each not in reader.places), None)
        if outside is None:
            return start, reader.together(keywords, pair, ends[SUBJECT] + ends[OBJECT])
        line = self.outline.line_at(start)
        signs = reader.apart(keywords, pair) | self._link(predicate, outside, start, line)
        if signs["row"] or signs["sentence_before"]:
            return outside.sentence_start, signs
        is_near_heading = signs["under_heading"] and start - line.run_start < _MAX_ROW_LENGTH
        return line.run_start if is_near_heading else start, signs

    def _is_undecided(self, reader: SignReader, predicate: str, pair: Pair, signs: Signs) -> bool:
        """Whether nothing joins the two, or tells it from a rival property or its own reverse."""
        if reader.is_unconnected(pair) if "together" in signs else not any(map(signs.get, _LINKS)):
            return True
        keywords, allows = self.schema.keywords[predicate], self.schema.allows
        subject, value = pair[0].concept, pair[1].concept
        is_told = "together" in signs and reader.has_direction(keywords, pair)
        if allows(value, predicate, subject) and not keywords.is_symmetric:
            return not is_told
        others = (other for other in self.predicates if other != predicate)
        is_misnamed = "together" in signs and reader.has_between(
            self.schema.names - keywords.all, pair
        )
        if is_misnamed and not signs["keyword_between"] and not signs["preposition"]:
            return True  # "bees attack roses" says nothing of pollinating
        has_rival = any(allows(subject, p, value) or allows(value, p, subject) for p in others)
        return has_rival and not (is_told or signs.get("under_heading"))

    def _pairs(self, predicate: str, ends: list[list[Mention]], start: int) -> Iterator[Pair]:
        """Each that the sentence has, or else what it has of one with what is understood."""
        subjects, values = ends
        if values and not subjects:
            subjects = self._understood((predicate, SUBJECT), start)
        elif subjects and not values:
            values = self._understood((predicate, OBJECT), start)
        for subject, value in product(subjects, values):
            # The items of a list go with the sentence above them, but not with each other.
            is_of_items = min(subject.sentence_start, value.sentence_start) > start
            if not is_of_items and self.schema.joins(subject, predicate, value):
                yield subject, value

    def _understood(self, role: Role, start: int) -> list[Mention]:
        """What a sentence that leaves it out may mean: the last one named, or the title's."""
        if not (last := self._last_before(role, start)):
            return []
        titled = [each for each in self.named[role][:_MAX_IN_TITLE] if each.start < self.title_end]
        likely = [*titled, last]
        earlier = {each.concept: each for each in likely if each.start < start and not each.negated}
        return list(earlier.values())

    def _is_in_title(self, concept: str) -> bool:
        return concept in self.first and self.first[concept].start < self.title_end

    def _link(self, predicate: str, outside: Mention, start: int, line: OutlineLine) -> Signs:
        """How a sentence stands to the mention that it leaves out."""
        starts, earliest = self.page.sentences.starts, max(self.title_end, start - _MAX_ROW_LENGTH)
        back = bisect_right(starts, start) - bisect_right(starts, outside.start)
        column = self._first_columns(predicate).get(line.run_start) if line.is_item else None
        is_row = column is not None and outside == self._last_before(column, start)
        is_headed = not self.schema.keywords[predicate].own.isdisjoint(line.heading)
        return {
            "row": is_row and outside.start >= line.run_start,
            "under_heading": is_headed and line.is_item and (is_row or not column),
            "sentence_before": not line.is_item and back == 1 and outside.start >= earliest,
            "from_title": not column and self._is_in_title(outside.concept),
            "from_heading": line.is_item
            and self.outline.line_at(outside.start).start == line.run_start,
            "stray_item": line.is_item and not is_headed and not is_row,
        }

    def _find_first_columns(self, predicate: str) -> dict[int, Role]:
        """Of each table, by its start: a run of lines in which the two ends take turns."""
        runs: dict[int, list[Role]] = defaultdict(list)
        roles = [(predicate, end) for end in ENDS]
        for mention, role in sorted((m, each) for each in roles for m in self.named[each]):
            line = self.outline.line_at(mention.start)
            if line.is_item and len({*roles} & self.schema.roles(mention.concept)) == 1:
                runs[line.run_start].append(role)
        return {
            start: run[0]
            for start, run in runs.items()
            if sum(map(ne, run, run[1:])) >= max(_MIN_TURNS, len(run) / _MAX_MENTIONS_A_TURN)
        }

    def _last_before(self, role: Role, offset: int) -> Mention | None:
        before = bisect_left(self.named[role], offset, key=lambda mention: mention.start)
        return self.named[role][before - 1] if before else None
