"""WordNet 3.0, read on demand from the index that NLTK built. Methods have NLTK's names."""

import json
import mmap
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache

from semcrawl.language.data import provide

SENSE_KEY = re.compile(r"[^\s/%]+%[1-5]:\d\d:\d\d:\S*")
SYNSET_NAME = re.compile(r"(?!\w+:)([^\s%]+)\.([nvars])\.(\d{1,3})")  # and no IRI

_MAX_REMEMBERED = 1 << 16
_PARTS = dict(zip("12345", "nvara", strict=True))  # by their digit in a sense key


class Synset:
    """A meaning. There is one object for each, so they compare by identity."""

    def __init__(self, wordnet: "WordNet", line: str) -> None:
        self._wordnet = wordnet
        record = json.loads(line)
        self._name, self._pos, self._lexname, self._definition = map(str, record[:4])
        self._examples: list[str] = record[4]
        self._relations: dict[str, list[int]] = record[5]
        self._lemmas = [Lemma(self, *lemma) for lemma in record[6]]

    def __repr__(self) -> str:
        return f"Synset({self._name!r})"

    def __lt__(self, other: "Synset") -> bool:
        return self._name < other._name

    def name(self) -> str:
        return self._name

    def pos(self) -> str:
        return self._pos

    def lexname(self) -> str:
        return self._lexname

    def definition(self) -> str:
        return self._definition

    def examples(self) -> list[str]:
        return self._examples

    def lemmas(self) -> list["Lemma"]:
        return self._lemmas

    def lemma_names(self) -> list[str]:
        return [lemma.name() for lemma in self._lemmas]

    def related(self, *relations: str) -> list["Synset"]:
        """By the names of NLTK's methods that `wordnet_index.py` lists, such as "hypernyms"."""
        rows = (row for relation in relations for row in self._relations.get(relation, ()))
        return sorted(map(self._wordnet.synset_at, rows))

    def instance_hypernyms(self) -> list["Synset"]:
        return self.related("instance_hypernyms")

    def topic_domains(self) -> list["Synset"]:
        return self.related("topic_domains")


class Lemma:
    """A word in one of its meanings."""

    def __init__(
        self, synset: Synset, name: str, key: str, count: int, relations: dict[str, list[list[int]]]
    ) -> None:
        self._synset, self._name, self._key, self._count = synset, name, key, count
        self._relations = relations

    def __repr__(self) -> str:
        return f"Lemma({self._key!r})"

    def synset(self) -> Synset:
        return self._synset

    def name(self) -> str:
        return self._name

    def key(self) -> str:
        return self._key

    def count(self) -> int:
        """How often the word has this sense in WordNet's tagged texts."""
        return self._count

    def related(self, relation: str) -> list["Lemma"]:
        synset_at, places = self._synset._wordnet.synset_at, self._relations.get(relation, ())
        return [synset_at(row).lemmas()[place] for row, place in places]

    def derivationally_related_forms(self) -> list["Lemma"]:
        return self.related("derivationally_related_forms")


class WordNet:
    """A part of speech is "n", "v", "a" or "r". A word is in lower case, with "_" for a space."""

    def __init__(self) -> None:
        from semcrawl.language.wordnet_index import build_index

        self._folder = provide("wordnet-index-2", "WordNet's index", build_index, "free some disk")
        with (self._folder / "synsets.jsonl").open("rb") as file:
            self._lines = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._starts = array("I", (self._folder / "starts").read_bytes())
        self._tables = json.loads((self._folder / "tables.json").read_bytes())
        self._synsets: dict[int, Synset] = {}
        self.words = cache(self._words)
        self.senses = lru_cache(_MAX_REMEMBERED)(self._senses)
        self.noun_senses = lru_cache(_MAX_REMEMBERED)(self._noun_senses)
        self._singulars: dict[str, str] = dict(self._tables["plurals"])
        self.irregular_plurals: dict[str, list[str]] = {}
        for plural, singular in self._tables["plurals"]:
            self.irregular_plurals.setdefault(singular, []).append(plural)

    def _words(self, part: str) -> Mapping[str, str]:
        """In alphabetical order, each with the rows of its synsets."""
        files = (self._folder / f"{part}.{kind}" for kind in ("txt", "rows"))
        words, rows = (file.read_text(encoding="utf-8").split("\n") for file in files)
        return dict(zip(words, rows, strict=True))

    @cached_property
    def nouns(self) -> Mapping[str, str]:
        return self.words("n")

    def noun_rows(self) -> range:
        return range(self._tables["sizes"]["n"])

    def synset_at(self, row: int) -> Synset:
        if row not in self._synsets:
            line = self._lines[self._starts[row] : self._starts[row + 1]].decode()
            self._synsets.setdefault(row, Synset(self, line))  # another thread may have been first
        return self._synsets[row]

    def exceptions(self, part: str) -> Mapping[str, list[str]]:
        """Irregular forms, each with its bases."""
        forms: dict[str, list[str]] = self._tables["exceptions"][part]
        return forms

    def bases(self, word: str, part: str) -> list[str]:
        """The word itself and what it may be a form of, as far as WordNet has them."""
        guesses = self.exceptions(part).get(word) or [
            word.removesuffix(ending) + base
            for ending, base in self._tables["endings"][part]
            if word.endswith(ending)
        ]
        return [base for base in dict.fromkeys([word, *guesses]) if base in self.words(part)]

    def synsets(self, word: str, part: str, most: int | None = None) -> list[Synset]:
        """Of just this form, commonest first."""
        rows = self.words(part).get(word, "").split()[:most]
        return [self.synset_at(int(row)) for row in rows]

    def lemmas(self, word: str, part: str) -> list[Lemma]:
        """Of just this form, commonest first."""
        lemmas = (lemma for synset in self.synsets(word, part) for lemma in synset.lemmas())
        return [lemma for lemma in lemmas if lemma.name().lower() == word]

    def singular(self, word: str) -> str:
        """The singular of a lower-case word, or the word itself."""
        if word in self._singulars:
            return self._singulars[word]
        if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
            return word
        guesses = [word[:-1]]
        if word.endswith("ies"):
            guesses.insert(len(word) < 6, word[:-3] + "y")
        elif word.endswith(("ses", "xes", "ches", "shes", "oes")):
            guesses.insert(word.endswith("sses"), word[:-2])
        known = [guess for guess in guesses if guess in self.nouns]
        if known:
            return known[0]
        return word if word in self.nouns else guesses[0]

    def _senses(self, phrase: str, parts_of_speech: str = "nvar") -> Sequence[Lemma]:
        """Every sense of a word or phrase, commonest first, with those of its base forms."""
        found = []
        name = phrase.lower().replace(" ", "_")
        for part in parts_of_speech:
            for base in self.bases(name, part):
                found += self.lemmas(base, part)
        return _distinct(found)

    def _noun_senses(self, phrase: str) -> Sequence[Lemma]:
        """Quick for the many names that WordNet lacks."""
        first, joint, last = "_".join(phrase.lower().split()).rpartition("_")
        name, singular = first + joint + last, first + joint + self.singular(last)
        if name not in self.nouns and singular not in self.nouns:
            return []
        return _distinct(self.lemmas(name, "n") + self.lemmas(singular, "n"))

    def count(self, lemma: Lemma) -> int:
        return lemma.count()

    def compounds(self, words: Iterable[str]) -> list[str]:
        """The nouns of several words, one of which folds to one of these. In alphabetical order."""
        holding: dict[str, str] = json.loads((self._folder / "compounds.json").read_bytes())
        return sorted({noun for word in words for noun in holding.get(word, "").split()})

    def pertainyms(self) -> Mapping[str, str]:
        """Adjectives with the nouns that they pertain to: renal, kidney."""
        pairs: dict[str, str] = self._tables["pertainyms"]
        return pairs

    def find(self, key_or_name: str) -> Synset | None:
        """The synset with a sense key such as virus%1:05:00:: or a name such as virus.n.01."""
        wanted = key_or_name.lower()
        if named := SYNSET_NAME.fullmatch(wanted):
            word, part, number = named[1], named[2], int(named[3])
            synsets = self.synsets(word, part.replace("s", "a"))
            if part == "s":  # NLTK numbers satellite adjectives among themselves
                synsets = [synset for synset in synsets if synset.pos() == "s"]
            return synsets[number - 1] if 0 < number <= len(synsets) else None
        word, _, sense = wanted.partition("%")
        lemmas = self.lemmas(word, _PARTS.get(sense[:1], "n"))
        return next((lemma.synset() for lemma in lemmas if lemma.key() == wanted), None)


def _distinct(lemmas: list[Lemma]) -> list[Lemma]:
    # "Earth" and "earth" may share a key.
    return list({lemma.key(): lemma for lemma in lemmas}.values())


@cache
def load_wordnet() -> WordNet:
    return WordNet()


def words_of(lemma: Lemma) -> str:
    return lemma.name().replace("_", " ")


@cache
def broader(synset: Synset) -> tuple[Synset, ...]:
    return tuple(synset.related("hypernyms", "instance_hypernyms"))


@cache
def narrower(synset: Synset) -> tuple[Synset, ...]:
    return tuple(synset.related("hyponyms", "instance_hyponyms"))


@cache
def ancestors(synset: Synset) -> frozenset[Synset]:
    if synset.pos() != "n":  # WordNet 3.0's verbs have a cycle
        return frozenset(broader(synset))
    return frozenset(broader(synset)).union(*map(ancestors, broader(synset)))


def descendants(synset: Synset) -> Iterator[Synset]:
    """Breadth first, each once."""
    queue, seen = [synset], {synset}
    for parent in queue:
        for child in narrower(parent):
            if child not in seen:
                seen.add(child)
                queue.append(child)
                yield child


def gloss(synset: Synset) -> str:
    """The synset as the opening of an encyclopedia entry."""
    return f"{words_of(synset.lemmas()[0])}: {synset.definition()}"


def signature(synset: Synset) -> str:
    """The words that go with a sense: its own, and its neighbours' names."""
    neighbours = [*broader(synset), *synset.topic_domains(), *narrower(synset)[:8]]
    names = [words_of(lemma) for near in [synset, *neighbours] for lemma in near.lemmas()[:3]]
    return " ".join([synset.definition(), *synset.examples()[:2], *names])
