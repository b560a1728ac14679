"""Derives the words that state a property from its names, with WordNet."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from semcrawl.facts.kinds import KINDS
from semcrawl.facts.model import DERIVED, OWN, SYNONYM, VAGUE, Cue
from semcrawl.language import wordnet as wn
from semcrawl.language.embeddings import TextVectors
from semcrawl.language.wordnet import Synset, WordNet
from semcrawl.language.words import ARTICLES, FUNCTION_WORDS, fold, plurals, tokenize

_COPULAS = ARTICLES | {"is", "are", "was", "be", "can", "may"}
_LEAD = 0.1

Words = tuple[str, ...]


def name_words(name: str) -> Words:
    words = [word.lower() for word in tokenize(name).texts if word.isalnum()]
    while words[1:] and words[0] in _COPULAS:
        del words[0]
    return tuple(words)


def literal_cue(name: str, forward: bool) -> Cue:
    return Cue(tuple(map(fold, name_words(name))), "link", forward, OWN)


class CueMaker:
    def __init__(self, wordnet: WordNet, vectors: TextVectors, context: str) -> None:
        """`context` describes the domain and the range, and chooses among a word's senses."""
        self.wordnet, self.vectors, self.context = wordnet, vectors, vectors.encode(context)

    def cues(self, name: str, forward: bool) -> Iterator[Cue]:
        for cue in self._cues(name_words(name), forward):
            yield cue._replace(words=tuple(map(fold, cue.words)))

    def kind_of(self, cues: Iterable[Cue]) -> tuple[str, bool, list[Cue]]:
        """The kind that shares a property's best cue, whether it is reversed, and its cues."""
        for cue in sorted(cues, key=lambda cue: (-cue.weight, cue)):
            for name, kind in KINDS.items():
                theirs = self._kinds_cues[name]
                same = [each for each in theirs if each[:2] == cue[:2] and each.weight == OWN]
                if same and cue.weight > VAGUE:
                    is_reversed = same[0].forward != cue.forward
                    gained = [
                        each._replace(forward=each.forward != is_reversed, weight=SYNONYM)
                        for each in theirs
                        if kind.has_synonyms
                    ]
                    return name, is_reversed, gained
        return "", False, []

    @cached_property
    def _kinds_cues(self) -> dict[str, list[Cue]]:
        return {
            name: [
                cue
                for wordings, forward in zip(kind.names, (True, False), strict=True)
                for wording in filter(None, wordings.split(", "))
                for cue in (literal_cue(wording, forward), *self.cues(wording, forward))
                if cue.weight == OWN
            ]
            for name, kind in KINDS.items()
        }

    def _cues(self, words: Words, forward: bool) -> Iterator[Cue]:
        first, rest = words[0], words[1:]
        verb = self._verb(first)
        is_participle = bool(verb) and first != verb and not first.endswith(("s", "ing"))
        is_participle |= bool(verb) and rest == ("by",) and first in self._past_forms(verb)
        if first in ("has", "have") and rest:
            yield from self._noun_cues(tuple(w for w in rest if w not in ARTICLES), forward)
            yield from (Cue((form,), "link", forward, VAGUE) for form in ("has", "have"))
        elif is_participle and rest == ("by",):
            yield from self._verb_cues(verb, not forward)
        elif rest[-1:] in (("of",), ("for",)) and not is_participle and not first.endswith("s"):
            yield from self._noun_cues(words[:-1], not forward)
        elif not verb or (first == verb and first in self.wordnet.nouns and not rest):
            if words[-1] in self.wordnet.nouns and words[-1] not in FUNCTION_WORDS:
                yield from self._noun_cues(words, forward)
        elif not rest:
            yield from self._verb_cues(verb, forward)
        else:  # "grows in", "located in"
            forms = self._past_forms if is_participle else self._forms
            for base, weight in [(verb, OWN), *self._synonyms(verb, "v")]:
                yield from (Cue((form, *rest), "link", forward, weight) for form in forms(base))

    def _verb_cues(self, verb: str, forward: bool) -> Iterator[Cue]:
        """`forward` if the property's subject is the one that acts."""
        for base, weight in [(verb, OWN), *self._synonyms(verb, "v")]:
            yield from self._inflected(base, forward, weight)
        for noun in self._derived(verb, "v", "n"):
            yield from self._numbered((noun,), not forward, DERIVED)

    def _noun_cues(self, words: Words, forward: bool) -> Iterator[Cue]:
        noun = " ".join([*words[:-1], self.wordnet.singular(words[-1])]) if words else ""
        for name, weight in [(noun, OWN), *self._synonyms(noun, "n")] if noun else []:
            yield from self._numbered(tuple(name.split()), forward, weight)
        for verb in self._derived(noun, "n", "v") if noun else []:
            yield from self._inflected(verb, not forward, SYNONYM)

    def _inflected(self, verb: str, forward: bool, weight: float) -> Iterator[Cue]:
        yield from (Cue((form,), "link", forward, weight) for form in self._forms(verb))
        yield from (Cue((form,), "passive", not forward, weight) for form in self._past_forms(verb))

    def _numbered(self, words: Words, forward: bool, weight: float) -> Iterator[Cue]:
        *first, last = words
        for form in [last, *plurals(last), *self.wordnet.irregular_plurals.get(last, [])]:
            yield Cue((*first, form), "noun", forward, weight)

    def _verb(self, word: str) -> str:
        """The base of a verb form, or ""."""
        bases = self.wordnet.bases(word, "v")
        return str(max(bases, key=self._uses, default=""))

    def _uses(self, verb: str) -> int:
        return sum(map(self.wordnet.count, self.wordnet.lemmas(verb, "v")))

    def _irregular(self, verb: str) -> list[str]:
        exceptions = self.wordnet.exceptions("v")
        return [form for form, bases in exceptions.items() if verb in bases]

    def _past_forms(self, verb: str) -> list[str]:
        listed = [form for form in self._irregular(verb) if not form.endswith(("ing", "s"))]
        # WordNet doesn't list the verbs that never change, which all end so: spread, hit.
        unchanged = [verb] if verb.endswith(("ead", "it", "ut", "et", "st", "rt")) else []
        return [*listed, verb.removesuffix("e") + "ed", *unchanged]

    def _forms(self, verb: str) -> list[str]:
        regular = [verb, *plurals(verb)[:1], verb.removesuffix("e") + "ing"]
        regular += [verb[:-1] + "ies"] if verb.endswith("y") else []
        return [*regular, *self._irregular(verb), *self._past_forms(verb)]

    def _sense(self, word: str, part: str) -> Synset | None:
        """The sense whose gloss is nearest to the context, with a lead for the commoner ones."""
        senses = [lemma.synset() for lemma in self.wordnet.senses(word, part)]
        fits = [
            float(self.vectors.encode(wn.signature(synset)) @ self.context) + _LEAD / rank
            for rank, synset in enumerate(senses, 1)
        ]
        return senses[fits.index(max(fits))] if senses else None

    def _synonyms(self, word: str, part: str) -> list[tuple[str, float]]:
        """With a verb's narrower verbs, since to cure is to treat. Each mostly means just that."""
        own = self._sense(word, part)
        synsets = [own, *(wn.narrower(own) if part == "v" else ())] if own else []
        return [
            (name, SYNONYM)
            for synset in synsets
            for name in map(wn.words_of, synset.lemmas())
            if name != word and name.isalpha() and name not in FUNCTION_WORDS
            if synset
            in [s.synset() for s in self.wordnet.senses(name, part)[: 1 + (synset == own)]]
        ]

    def _derived(self, word: str, part: str, wanted: str) -> list[str]:
        related = (
            other
            for lemma in self.wordnet.senses(word, part)
            for other in lemma.derivationally_related_forms()
        )
        return sorted(
            {r.name() for r in related if r.synset().pos() == wanted and r.name().isalpha()}
        )
