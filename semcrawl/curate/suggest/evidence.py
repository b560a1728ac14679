"""Finds what one page says about terms that the ontology may lack."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from semcrawl.curate.suggest.phrases import ChunkedSentence, NounPhrase, chunk_sentences
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language.sentences import Sentences, lead_start
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.records import Entity, EntityKind, Mention
from semcrawl.topic.lexicon import Method


class EvidenceKind(Enum):
    """Each has a name and the chance that one such piece of evidence, alone, is right."""

    DEFINITION = "definition", 0.7  # "X is a C", where X is the page's title
    KIND_OF = "kind of", 0.55
    SUCH_AS = "such as", 0.45
    IS_A = "is a", 0.3
    APPOSITION = "apposition", 0.3  # "the planet Neptune"
    HYPONYM = "WordNet hyponym", 0.45
    RELATIVE = "WordNet sibling of concepts", 0.3
    COMPOUND = "compound", 0.08  # "bass clarinet"
    LISTED_COMPOUND = "compound on its own", 0.4  # as a title or an item of a list
    SIBLING = "listed with concepts", 0.25
    LINE = "a line in a list of concepts", 0.5
    TITLE = "title", 0.15
    ENTITY = "entity type", 0.2
    ALSO_CALLED = "also called", 0.6
    ABBREVIATION = "abbreviation", 0.7
    SYNONYM = "WordNet synonym", 0.25

    @property
    def strength(self) -> float:
        return self.value[1]

    @property
    def gives_synonym(self) -> bool:
        return self in (EvidenceKind.ALSO_CALLED, EvidenceKind.ABBREVIATION, EvidenceKind.SYNONYM)


class Evidence(NamedTuple):
    """One sign that a term is a kind of a concept, or another name for it."""

    text: str
    concept: str  # or "", where it only shows that the term belongs to the topic
    kind: EvidenceKind
    sentence: str
    url: str
    is_name: bool  # by spaCy's entities, or by a capital within a sentence
    is_initial: bool  # so its capital says nothing
    is_person: bool  # by spaCy's entities
    sense: str = ""
    siblings: tuple[str, ...] = ()  # for a term in a list: the concepts next to it


class AnalysedPage(NamedTuple):
    url: str
    text: str
    mentions: Sequence[Mention]
    entities: Sequence[Entity]


_NP = r"(?:an? )?@\d+ "
_ASIDE = r"(?:\( [^()]*\) )?"
_LIST = rf"{_NP}{_ASIDE}(?:, {_NP}{_ASIDE})*(?:(?:, )?(?:and|or) {_NP})?"
_KINDS = r"(?:kinds?|types?|sorts?|forms?|examples?) of "
_IS = rf"{_ASIDE}(?:, [^,]*, |or {_NP})?(?:is|are|was|were) (?:also )?"
_OPENING = r"(?:^|[,;:] |that |because )"
_OFTEN = r"(?:also|sometimes|often|commonly|usually|formerly|better|more|simply|just) "
_CALLED = r"(?:called|named|known as|referred to as|termed) "
# Hearst patterns, over the shape of a ChunkedSentence.
_HYPONYMY = [
    (kind, re.compile(pattern))
    for kind, pattern in [
        (
            EvidenceKind.SUCH_AS,
            r"(?P<concept>@\d+ )(?:[,(] )?(?:such as|like|including|especially|e\.g\.|"
            rf"for (?:example|@\d+)(?: ,)?|include) (?:: )?(?P<terms>{_LIST})",
        ),
        (EvidenceKind.SUCH_AS, rf"such (?P<concept>@\d+ )as (?P<terms>{_LIST})"),
        (
            EvidenceKind.SUCH_AS,
            rf"(?P<terms>{_LIST})(?:, )?(?:and|or) (?:many )?other (?:{_KINDS})?(?P<concept>@\d+ )",
        ),
        (
            EvidenceKind.SUCH_AS,
            rf"(?:{_KINDS}|other )(?P<concept>@\d+ )(?:are|is|:) (?:: |called )?(?P<terms>{_LIST})",
        ),
        (
            EvidenceKind.KIND_OF,
            rf"{_OPENING}(?P<terms>{_LIST}){_IS}(?:[a-z]+ ){{0,3}}{_KINDS}(?P<concept>{_NP})",
        ),
        (
            EvidenceKind.IS_A,
            rf"{_OPENING}(?P<terms>{_LIST}){_IS}(?:(?:an?|one of) (?:[a-z]+ (?:, )?){{0,2}}?)?"
            r"(?P<concept>@\d+ )",
        ),
        (EvidenceKind.IS_A, rf"(?P<concept>@\d+ )(?:called|named|known as) (?P<terms>{_LIST})"),
        (EvidenceKind.IS_A, r"(?P<terms>@\d+ )[,(] an? (?P<concept>@\d+ )(?=[)]|that|which)"),
    ]
]
_ALIASES = re.compile(
    rf"{_OPENING}(?P<one>{_NP})(?:(?:[,(] (?:or |which )?)?(?:is |are )?(?:{_OFTEN})+{_CALLED}"
    rf"|\( or )(?P<others>{_LIST})"
)
_SERIES = re.compile(rf"{_NP}(?:, {_NP})+(?:(?:, )?(?:and|or) {_NP})?")
_SHORT_FORM = re.compile(r"(?P<long>@\d+ )\( (?:or )?(?P<short>@\d+ )\)")
_WORTH_TAGGING = re.compile(
    r"\b(?:such|like|includ\w+|especially|examples?|other|kinds?|types?|forms?|called|named|known"
    r"|is|are|was an?)\b|[(:]|,.*(?:,| and | or )"
)
_WORD_BEFORE = re.compile(r"(?<![\w'’-])([^\W\d_][\w'’-]+) $")
_INNER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w-]+")
_LINES = re.compile(r"(?:^[^\n]{1,100}(?<![.:])(?:\n|\Z)){3,}", re.MULTILINE)
_ITEM = re.compile(r"^(\w[\w'’ -]*?)(?: [(–—-].*|[,:].*)?$", re.MULTILINE)
_LIFE = re.compile(r"\([^()]*(?:\bborn\b|\d{4} ?[-–] ?[^()]*\d{4})")
_WORDS = re.compile(r"(?=\b(([^\W\d_][\w'-]+)(?: [^\W\d_][\w'-]+)?))(?<!['-])")
_MIN_INVENTORY = 5  # concepts in a list, for its other lines to be of their kind
_NEIGHBOURS = 6  # on each side of an item
_ENTITY_TYPES = {
    EntityKind.PERSON: "PERSON",
    EntityKind.ORGANIZATION: "ORG",
    EntityKind.COUNTRY: "GPE",
    EntityKind.PLACE: "LOC",
}
_METHODS: dict[str, EvidenceKind] = {
    Method.WORDNET_HYPONYM: EvidenceKind.HYPONYM,
    Method.WORDNET_SYNONYM: EvidenceKind.SYNONYM,
}
_EVERYDAY_ADJECTIVE = 10  # uses in WordNet's sample
_MAX_SENTENCES = 150  # tagged on one page


class EvidenceFinder:
    def __init__(self, known: Terminology, page: AnalysedPage) -> None:
        self.known, self.page, self.text = known, page, page.text
        self.sentences = Sentences(page.text)
        self.heading = page.text.partition("\n")[0]
        self.title = re.sub(r"\s*\(.*\)$", "", self.heading)
        self.names = {page.text[entity.start : entity.end] for entity in page.entities}
        self.names.update(_INNER_NAME.findall(page.text))
        self.people = {each.name for each in page.entities if each.kind is EntityKind.PERSON}
        if _LIFE.search(page.text, 0, 300):
            self.people.add(self.title)
        self.tagged = 0

    def find(self, max_sentences: int) -> Iterator[Evidence]:
        """`max_sentences` bounds the work of the tagger, which is the slow step."""
        yield from self._from_title()
        yield from self._from_mentions()
        yield from self._from_wordnet()
        yield from self._from_entities()
        yield from self._from_lines()
        spans = {(m.sentence_start, m.sentence_end) for m in self.page.mentions}
        telling = sorted(span for span in spans if _WORTH_TAGGING.search(self.text, *span))
        telling = telling[: min(max_sentences, _MAX_SENTENCES)]
        self.tagged = len(telling)
        for chunked in chunk_sentences(self.text, telling, self.page.mentions):
            yield from self._hyponyms(chunked)
            yield from self._siblings(chunked)
            yield from self._aliases(chunked)

    def _at(
        self, start: int, end: int, concept: str, kind: EvidenceKind, sense: str = ""
    ) -> Evidence:
        """Evidence for the term that stands at this place in the text."""
        first, last = self.sentences.around(start, end)
        text = re.sub(r"['’]s$", "", self.text[start:end])
        is_name = text in self.names or text.partition(" ")[0] in self.names
        is_initial = not any(map(str.isalpha, self.text[first:start]))
        sentence = self.text[first:last]
        signs = is_name, is_initial, text in self.people and " " in text
        return Evidence(text, concept, kind, sentence, self.page.url, *signs, sense)

    def _from_title(self) -> Iterator[Evidence]:
        """An entry's title is a term, which its text repeats. A headline is none."""
        if not self.title or self.title.lower() not in self.text[len(self.heading) :].lower():
            return
        heads = [m for m in self.page.mentions if m.end == len(self.title) and m.start]
        item = self._at(0, len(self.title), "", EvidenceKind.TITLE)
        body = len(self.heading) + 1
        if (lead := body + lead_start(self.text[body:])) < len(self.text):
            item = item._replace(sentence=self.text[slice(*self.sentences.around(lead, lead + 1))])
        yield item
        if heads:
            yield item._replace(concept=min(heads).concept, kind=EvidenceKind.LISTED_COMPOUND)

    def _from_mentions(self) -> Iterator[Evidence]:
        reached = 0
        for mention in self.page.mentions:
            start, end = mention.start, mention.end
            if end <= reached:  # within a longer name
                continue
            reached = end
            if kind := _METHODS.get(mention.method):
                yield self._at(start, end, mention.concept, kind, mention.sense)
                continue
            before = _WORD_BEFORE.search(self.text, max(0, start - 40), start)
            if before and self._is_modifier(before[1], self.text[start:end]):
                yield self._at(before.start(), end, mention.concept, EvidenceKind.COMPOUND)

    def _from_wordnet(self) -> Iterator[Evidence]:
        """The first use of each word, or pair of words, that WordNet files among the concepts."""
        seen, reached = set(FUNCTION_WORDS), 0
        taken = {at for mention in self.page.mentions for at in range(mention.start, mention.end)}
        for found in _WORDS.finditer(self.text):
            for words in dict.fromkeys(found.groups()):
                start, end = found.start(), found.start() + len(words)
                if start < reached or not self.known.wordnet.noun_senses(words):
                    continue
                reached = end
                if words.lower() not in seen and not (start in taken and end - 1 in taken):
                    seen.add(words.lower())
                    if sense := self.known.sense_among_concepts(words):
                        yield self._at(start, end, "", EvidenceKind.RELATIVE, sense.name())

    def _is_modifier(self, word: str, head: str) -> bool:
        if word.lower() in FUNCTION_WORDS:
            return False
        if self.known.wordnet.noun_senses(f"{word} {head}"):
            return True
        if word in self.names or word.isupper():  # whose it is, and not what kind
            return False
        familiarity = self.known.familiarity
        is_verb = word.endswith(("ing", "ed", "ly")) or familiarity(word, "vr") > 3
        is_plural = self.known.wordnet.singular(word.lower()) != word.lower()
        return not (is_verb or is_plural) and familiarity(word) < _EVERYDAY_ADJECTIVE

    def _from_entities(self) -> Iterator[Evidence]:
        ends = {m.end: m for m in reversed(self.page.mentions)}
        for entity in self.page.entities:
            if entity.concept or entity.kind not in _ENTITY_TYPES:
                continue
            before = ends.get(entity.start - 1)
            if before and self.text[before.start].islower() and self.text[before.end] == " ":
                yield self._at(entity.start, entity.end, before.concept, EvidenceKind.APPOSITION)
            if concept := self.known.entity_classes.get(_ENTITY_TYPES[entity.kind]):
                item = self._at(entity.start, entity.end, concept, EvidenceKind.ENTITY)
                yield item._replace(text=entity.name)

    def _hyponyms(self, chunked: ChunkedSentence) -> Iterator[Evidence]:
        for kind, pattern in _HYPONYMY:
            for found in pattern.finditer(chunked.shape):
                (parent,) = chunked.named_in(found["concept"])
                if parent.head is None or parent.head.negated:
                    continue
                for term in chunked.named_in(re.sub(r"\([^()]*\)", "", found["terms"])):
                    item = self._term(term, parent.head.concept, kind)
                    is_title = self.known.key(item.text) == self.known.key(self.title)
                    yield item._replace(kind=EvidenceKind.DEFINITION) if is_title else item

    def _siblings(self, chunked: ChunkedSentence) -> Iterator[Evidence]:
        for found in _SERIES.finditer(chunked.shape):
            yield from self._among(chunked.named_in(found[0]), EvidenceKind.SIBLING)

    def _from_lines(self) -> Iterator[Evidence]:
        """Lists that have an item to a line."""
        ends = {mention.end: mention for mention in reversed(self.page.mentions)}
        for block in _LINES.finditer(self.text):
            items = _ITEM.finditer(self.text, *block.span())
            spans = [
                item.span(1) for item in items if len(item[1]) > 1
            ]  # and no letter of an index
            lines = [NounPhrase(*span, (), ends.get(span[1])) for span in spans]
            named = sum(map(bool, map(self._concept, lines)))
            is_inventory = named >= max(_MIN_INVENTORY, len(lines) / 3)
            yield from self._among(
                lines, EvidenceKind.LINE if is_inventory else EvidenceKind.SIBLING
            )

    def _among(self, items: list[NounPhrase], kind: EvidenceKind) -> Iterator[Evidence]:
        concepts = list(map(self._concept, items))
        for at, phrase in enumerate(items):
            around = slice(max(0, at - _NEIGHBOURS), at + _NEIGHBOURS + 1)
            siblings = tuple(sorted(set(concepts[around]) - {""}))
            if len(siblings) < 2 or concepts[at]:
                continue
            yield self._term(phrase, siblings[0], kind)._replace(siblings=siblings)
            if (
                phrase.head
                and phrase.head.start > phrase.start
                and not phrase.head.method.startswith("wordnet")
            ):
                yield self._term(phrase, phrase.head.concept, EvidenceKind.LISTED_COMPOUND)

    def _aliases(self, chunked: ChunkedSentence) -> Iterator[Evidence]:
        for found in _ALIASES.finditer(chunked.shape):
            names = chunked.named_in(found["one"] + re.sub(r"\([^()]*\)", "", found["others"]))
            yield from self._same(names, EvidenceKind.ALSO_CALLED)
        for found in _SHORT_FORM.finditer(chunked.shape):
            pair = chunked.named_in(found[0])
            short, long = sorted((self.text[each.start : each.end] for each in pair), key=len)
            if _abbreviates(short, long):
                yield from self._same(pair, EvidenceKind.ABBREVIATION)

    def _same(self, names: list[NounPhrase], kind: EvidenceKind) -> Iterator[Evidence]:
        listed = [name for name in names if self.known.has(self.text[name.start : name.end])]
        if concept := next(filter(None, map(self._concept, listed)), ""):
            for name in names:
                yield self._at(name.start, name.end, concept, kind)

    def _concept(self, phrase: NounPhrase) -> str:
        """The concept that the whole phrase names, if any."""
        head = phrase.head
        if head and head.start <= phrase.start and head.method != Method.WORDNET_HYPONYM:
            return head.concept if head.concept in self.known.concepts else ""
        return ""

    def _term(self, phrase: NounPhrase, concept: str, kind: EvidenceKind) -> Evidence:
        """Without adjectives that only describe it: "large", but not "black" of "black hole"."""
        start = phrase.start
        for following in phrase.adjectives:
            whole, adjective = self.text[start : phrase.end], self.text[start:following].strip()
            if (
                self.known.wordnet.noun_senses(whole)
                or self.known.has(whole)
                or self.known.key(whole) == self.known.key(self.title)
                or self.known.familiarity(adjective, "a") < _EVERYDAY_ADJECTIVE
            ):
                break
            start = following
        return self._at(start, phrase.end, concept, kind)


def _abbreviates(short: str, long: str) -> bool:
    """Whether the short form's letters come in order in the long one (Schwartz and Hearst)."""
    letters = iter(long.lower())
    return (
        2 <= sum(map(str.isupper, short)) <= len(short) <= 10
        and short[0].lower() == long[0].lower()
        and all(letter in letters for letter in short.lower() if letter.isalnum())
    )
