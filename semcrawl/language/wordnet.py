"""NLTK's WordNet 3.0. Slow to load and not thread-safe, so only the topic compiler uses it."""

import json
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from semcrawl.language.data import data_folder, provide, wordnet_path

Synset = Any  # NLTK ships no types
Lemma = Any


class WordNet:
    def __init__(self) -> None:
        folder = wordnet_path()
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader

        class EnglishReader(WordNetCorpusReader):
            def map_wn(self, version: str = "wordnet") -> None:
                """Skip the map to other languages' wordnets: it takes seconds."""

        nltk.data.path.append(str(data_folder()))  # NLTK reads only below the folders listed there
        with warnings.catch_warnings(action="ignore"):
            self.reader = EnglishReader(str(folder), None)
        # Lemma.count() searches this file on every call.
        with (folder / "cntlist.rev").open(encoding="utf-8") as lines:
            self._counts = {key: int(count) for key, _, count in map(str.split, lines)}
        self.irregular_plurals: dict[str, list[str]] = {}
        self._singulars: dict[str, str] = {}
        with (folder / "noun.exc").open(encoding="utf-8") as lines:
            for plural, singular, *_ in map(str.split, lines):
                self.irregular_plurals.setdefault(singular, []).append(plural)
                self._singulars[plural] = singular
        self.nouns = frozenset(self.reader.all_lemma_names("n"))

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

    def senses(self, phrase: str, parts_of_speech: str = "nvar") -> list[Lemma]:
        """Every sense of a word or phrase, commonest first, with those of its base forms."""
        found = []
        name = phrase.lower().replace(" ", "_")
        for part in parts_of_speech:
            for base in self.reader._morphy(name, part):
                found += self.reader.lemmas(base, part)
        return _distinct(found)

    def noun_senses(self, phrase: str) -> list[Lemma]:
        """Quick for the many names that WordNet lacks."""
        *first, last = phrase.lower().split() or [""]
        names = dict.fromkeys("_".join([*first, word]) for word in (last, self.singular(last)))
        known = [name for name in names if name in self.nouns]
        return _distinct([lemma for name in known for lemma in self.reader.lemmas(name, "n")])

    def count(self, lemma: Lemma) -> int:
        """How often the word has this sense in WordNet's tagged texts."""
        return self._counts.get(lemma.key(), 0)

    def pertainyms(self) -> dict[str, str]:
        """Adjectives with the nouns that they pertain to: renal, kidney."""
        folder = provide(
            "pertainyms-1", "WordNet's adjectives", self._list_pertainyms, "free some disk"
        )
        return dict(json.loads((folder / "pairs.json").read_bytes()))

    def _list_pertainyms(self, scratch: Path) -> Path:
        pairs = {
            word: noun.name().lower()
            for word in sorted(filter(str.isalpha, self.reader.all_lemma_names("a")))
            for noun in self.reader.lemmas(word, "a")[0].pertainyms()[:1]
            if noun.name().isalpha()
        }
        folder = scratch / "pertainyms"
        folder.mkdir()
        (folder / "pairs.json").write_text(json.dumps(pairs), encoding="utf-8")
        return folder

    def find(self, key_or_name: str) -> Synset | None:
        """The synset with a sense key such as virus%1:05:00:: or a name such as virus.n.01."""
        from nltk.corpus.reader.wordnet import WordNetError

        try:
            if "%" in key_or_name:
                return self.reader.lemma_from_key(key_or_name).synset()
            return self.reader.synset(key_or_name)
        except (WordNetError, ValueError, KeyError, IndexError):
            return None


def _distinct(lemmas: list[Lemma]) -> list[Lemma]:
    # Lemmas compare equal by name alone.
    return list({lemma.key(): lemma for lemma in lemmas}.values())


@cache
def load_wordnet() -> WordNet:
    return WordNet()


def words_of(lemma: Lemma) -> str:
    return str(lemma.name()).replace("_", " ")


@cache
def broader(synset: Synset) -> tuple[Synset, ...]:
    return tuple(sorted(synset.hypernyms() + synset.instance_hypernyms()))


@cache
def narrower(synset: Synset) -> tuple[Synset, ...]:
    return tuple(sorted(synset.hyponyms() + synset.instance_hyponyms()))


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
    neighbours = [*broader(synset), *sorted(synset.topic_domains()), *narrower(synset)[:8]]
    names = [words_of(lemma) for near in [synset, *neighbours] for lemma in near.lemmas()[:3]]
    return " ".join([synset.definition(), *synset.examples()[:2], *names])
