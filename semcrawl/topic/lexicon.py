"""The words and phrases that stand for a topic's concepts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.language.embeddings import Vectors
from semcrawl.language.words import ARTICLES, FUNCTION_WORDS, PUNCTUATION, fold, stem, token_texts
from semcrawl.language_codes import ENGLISH
from semcrawl.records import LanguageData

if TYPE_CHECKING:
    from semcrawl.language.words import Tokens
    from semcrawl.topic.linking.matches import TermMatch

LINKING_WORDS = ARTICLES | {"of", "in", "on", "to"}  # may come and go as word order changes
MAX_VARIANT_LENGTH = 6
LOOSE = 0.7  # the weight below which a synonym is only related, and its variants too far off


class Method(StrEnum):
    """How a mention was found. The RDF graph and `annotate` show these names."""

    LABEL = "label"
    SYNONYM = "synonym"
    WORDNET_SYNONYM = "wordnet-synonym"
    WORDNET_HYPONYM = "wordnet-hyponym"
    VARIANT = "variant"
    PARAPHRASE = "paraphrase"
    COORDINATION = "coordination"
    ABBREVIATION = "abbreviation"
    ENTITY = "entity"
    COMPOUND = "compound"
    TRANSLATION = "translation"


class Case(Enum):
    ANY = 0
    CAPITAL = 1  # a proper name that is also an ordinary word: Mars
    EXACT = 2  # an acronym
    PLURAL = 3  # another word in the singular: shingles


class Sense(NamedTuple):
    """One meaning of an ambiguous word."""

    gloss: str
    share: float  # of the word's uses in general English
    fits_topic: bool
    is_name: bool
    is_noun: bool
    entity_type: str  # what spaCy would call it, or ""
    is_abstract: bool = False  # a feeling, a thought or a state, as figures of speech become


class Ambiguity(NamedTuple):
    """The meanings that a term competes with. The first is the concept's own."""

    senses: tuple[Sense, ...]
    vectors: Vectors  # a row for each sense

    @property
    def prior(self) -> float:
        """The chance that the word, in lower case and out of context, is about the topic."""
        senses = [self.senses[0], *(sense for sense in self.senses[1:] if not sense.is_name)]
        return sum(s.share for s in senses if s.fits_topic) / sum(s.share for s in senses)


class NeededContext(NamedTuple):
    """What a text must be about for a general word to mean a concept: "clubs", gymnastics."""

    name: str
    vector: Vectors


class Term(NamedTuple):
    spelling: str
    node: int
    method: Method
    weight: float  # how closely it names the concept
    case: Case = Case.ANY
    sense: str = ""  # a WordNet sense key
    ambiguity: Ambiguity | None = None
    familiarity: int = 0  # of a single word: its senses and its uses in WordNet's tagged texts
    is_common: bool = False  # a single word that WordNet writes in lower case
    branch_share: float = 0  # of the names that have that word, those in the concept's branch
    needs: NeededContext | None = None

    @property
    def is_listed(self) -> bool:
        """Whether the ontology itself gives this name."""
        return self.method in (Method.LABEL, Method.SYNONYM)


@dataclass
class Lexicon:
    """Phrases are keyed by their words' lemmas, and variants by their sorted stems."""

    lemmas: dict[str, str] = field(default_factory=dict)  # folded inflection to folded lemma
    roots: dict[str, str] = field(default_factory=dict)  # stem to the stem it stands for
    phrases: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    prefixes: set[str] = field(default_factory=set)
    variants: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    variant_stems: Counter[str] = field(default_factory=Counter)  # about how many names have each
    substitutes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # a root's near synonyms
    foreign_compounds: dict[str, str] = field(default_factory=dict)  # "computer virus" to gloss
    adjectives: frozenset[str] = frozenset()  # to tell "high fever" from "cup fever"
    language: str = ENGLISH
    data: LanguageData = LanguageData()

    def lemma(self, word: str) -> str:
        folded = fold(word)
        return self.lemmas.get(folded, folded)

    def more_matches(
        self, text: str, tokens: "Tokens", found: list["TermMatch"]
    ) -> list["TermMatch"]:
        """Other languages have further ways to name a concept."""
        return []

    def root(self, lemma: str) -> str:
        reduced = stem(lemma)
        return self.roots.get(reduced, reduced)

    def root_of(self, word: str) -> str:
        return self.root(self.lemma(word))

    def rarest(self, roots: Iterable[str]) -> str:
        """The word that tells most of a name."""
        return min(roots, key=self.variant_stems.__getitem__)

    def lemmas_of(self, spelling: str) -> list[str]:
        return list(map(self.lemma, token_texts(spelling)))

    def add(self, term: Term, lemmas: list[str]) -> None:
        """Add terms best first: a later one stays only where it ties or differs in case."""
        words = [lemma for lemma in lemmas if lemma not in PUNCTUATION]
        for key in map(self.add_prefixes, [lemmas] if words == lemmas else [lemmas, words]):
            held = self.phrases.get(key, ())
            if not held or not any(_outranks(rival, term) for rival in held):
                self.phrases[key] = (*held, term)
        roots = [self.root(word) for word in words if word not in LINKING_WORDS]
        if (
            2 <= len(roots) <= MAX_VARIANT_LENGTH
            and term.is_listed
            and LINKING_WORDS.isdisjoint(
                words[-1:] + words[:1] * (words[0] != "the")
            )  # "vitamin A"
            and term.weight > LOOSE
            and term.case is Case.ANY
            and not all(word in FUNCTION_WORDS or len(word) < 3 for word in words[1:])
        ):
            rivals = self.variants.get(key := variant_key(roots), ())
            if all(rival.node != term.node for rival in rivals):
                self.variants[key] = (*rivals, term)
                for root in roots:
                    self.variant_stems[root] += 1

    def add_prefixes(self, lemmas: Sequence[str]) -> str:
        """Let the scanner walk this phrase, and return its key."""
        *prefixes, key = accumulate(lemmas or [""], "{} {}".format)
        self.prefixes.update(prefixes)
        return key


def variant_key(roots: Iterable[str]) -> str:
    return " ".join(sorted(roots))


def _outranks(held: Term, term: Term) -> bool:
    if held.case is not term.case or (held.case is Case.EXACT and held.spelling != term.spelling):
        return held.case is Case.ANY and held.node == term.node
    are_labels = held.method is term.method is Method.LABEL
    return not (are_labels and held.node != term.node and held.weight == term.weight)
