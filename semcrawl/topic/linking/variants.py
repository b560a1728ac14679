"""Finds names that a text has reworded: in another order, across "and", or in other words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count

from semcrawl.language.words import ARTICLES, FUNCTION_WORDS, PUNCTUATION
from semcrawl.topic.lexicon import (
    LINKING_WORDS,
    MAX_VARIANT_LENGTH,
    Lexicon,
    Method,
    Term,
    variant_key,
)
from semcrawl.topic.linking.abbreviations import Abbreviation
from semcrawl.topic.linking.matches import TermMatch

_CONJUNCTIONS = frozenset({"and", "or"})
_NEVER_FIRST = FUNCTION_WORDS - {"under", "over", "few", "down", "up", "one", "no"}
_LIST_MARKS = _CONJUNCTIONS | {","}
_BREAKS = FUNCTION_WORDS | PUNCTUATION
_LINKS = LINKING_WORDS | {"both", "his", "her", "its", "their"}
_WITHIN_A_NAME = _LINKS | {"("}
_MAX_COORDINATION_LENGTH = 8
_MAX_PARAPHRASE_LENGTH = 5
_MAX_ASIDE_LENGTH = 3


class Rewordings:
    """Of one text, whose words are given as lemmas. `root` has each lemma's."""

    def __init__(self, lemmas: list[str], root: Mapping[str, str], lexicon: Lexicon) -> None:
        self._lemmas, self._root, self._lexicon = lemmas, root, lexicon
        known = {w: root if root in lexicon.variant_stems else "" for w, root in self._root.items()}
        self._roots = list(map(known.__getitem__, lemmas))  # empty where no name has the word

    def variants(self, found: list[TermMatch]) -> list[TermMatch]:
        """The words of a name in another order or derivation, or shared across "and" or "or"."""
        return _new_matches(found, self._variants())

    def paraphrases(self, found: list[TermMatch]) -> list[TermMatch]:
        """Names with one word swapped for a near synonym, or added. The rarest must stay."""
        return _new_matches(found, self._paraphrases())

    def spelled_out(self, defined: list[Abbreviation], found: list[TermMatch]) -> list[TermMatch]:
        """Names of which a part is abbreviated: "ES cells", after "embryonic stem (ES)"."""
        lexicon, matches = self._lexicon, []
        for long_form, _, uses in defined:
            lemmas = [w for w in lexicon.lemmas_of(long_form) if w not in _LINKS]
            for first, last in uses:
                for span, other in (((first, last + 1), last + 1), ((first - 1, last), first - 1)):
                    if 0 <= other < len(self._roots) and self._roots[other]:
                        words = [*lemmas, self._lemmas[other]]
                        if terms := lexicon.variants.get(variant_key(map(lexicon.root, words))):
                            matches.append(
                                TermMatch(*span, terms, Method.VARIANT, "", " ".join(words))
                            )
        return _new_matches(found, matches)

    def _variants(self) -> Iterator[TermMatch]:
        lemmas, variants = self._lemmas, self._lexicon.variants
        resumptions = dict(_resumptions(lemmas))
        for first in compress(range(len(lemmas) - 1), self._roots):
            goes_on = self._roots[first + 1] or lemmas[first + 1] in _WITHIN_A_NAME
            if lemmas[first] in _NEVER_FIRST or not (goes_on or first in resumptions):
                continue
            for run in self._runs(first):
                last, is_linked = run[-1], len(run) <= run[-1] - first
                terms = variants.get(self._key(run)) if len(run) > 1 else None
                if terms and (not is_linked or self._ends_phrase(last)) and not self._is_verb(last):
                    yield self._match(run, terms, Method.VARIANT)
                for resume in resumptions.get(last, ()):
                    for rest in self._runs(resume):
                        terms = variants.get(self._key(run + rest))
                        if terms and self._ends_phrase(rest[-1]):
                            yield self._match(run + rest, terms, Method.COORDINATION)

    def _runs(self, first: int) -> Iterator[list[int]]:
        """Each stretch from `first` of words that names use. It steps over a short aside."""
        lemmas, run, at = self._lemmas, list[int](), first
        while at < min(len(lemmas), first + MAX_VARIANT_LENGTH + 3):
            if run and lemmas[at] == "(" and ")" in lemmas[at : at + _MAX_ASIDE_LENGTH + 2]:
                at = lemmas.index(")", at)
            elif lemmas[at] not in _LINKS:
                if not self._roots[at] or len(run) == MAX_VARIANT_LENGTH:
                    return
                run = [*run, at]
                yield run
            at += 1

    def _paraphrases(self) -> Iterator[TermMatch]:
        lemmas, substitutes = self._lemmas, self._lexicon.substitutes
        usable = {
            lemma
            for lemma, root in self._root.items()
            if (root in substitutes or root in self._lexicon.variant_stems)
            and lemma not in _BREAKS
            and lemma.isalpha()
        }
        for last in compress(count(), map(usable.__contains__, lemmas)):
            if not self._ends_phrase(last) or self._is_verb(last):
                continue
            run, strangers = [last], 0
            for at in range(last - 1, max(-1, last - _MAX_PARAPHRASE_LENGTH - 3), -1):
                if lemmas[at] in _LINKS:
                    continue
                strangers += not self._roots[at]
                if lemmas[at] in _BREAKS or strangers > 1 or len(run) == _MAX_PARAPHRASE_LENGTH:
                    break
                run = [at, *run]
                if lemmas[at] in usable and (terms := tuple(self._near_names(run))):
                    yield self._match(run, terms, Method.PARAPHRASE)

    def _near_names(self, run: list[int]) -> Iterator[Term]:
        lexicon, roots = self._lexicon, [self._root[self._lemmas[at]] for at in run]
        for at, root in enumerate(roots):
            others = roots[:at] + roots[at + 1 :]
            if not all(map(lexicon.variant_stems.__contains__, others)):
                continue
            if 0 < at < len(run) - 1 and run[at + 1] == run[at] + 1:  # an added modifier
                yield from lexicon.variants.get(variant_key(others), ())
            for name in ([near, *others] for near in lexicon.substitutes.get(root, ())):
                if (terms := lexicon.variants.get(variant_key(name))) and lexicon.rarest(
                    name
                ) != name[0]:
                    yield from terms

    def _key(self, run: Sequence[int]) -> str:
        return variant_key([self._roots[at] for at in run])

    def _match(self, run: Sequence[int], terms: tuple[Term, ...], method: Method) -> TermMatch:
        words = " ".join(self._lemmas[at] for at in run)
        return TermMatch(run[0], run[-1], terms, method, "", words)

    def _ends_phrase(self, last: int) -> bool:
        return not any(self._roots[last + 1 : last + 2]) or self._lemmas[last + 1] in _BREAKS

    def _is_verb(self, last: int) -> bool:
        """As in "the virus infected the host", which is not "virus infection"."""
        following = self._lemmas[last + 1 : last + 2]
        return self._lemmas[last].endswith("ed") and not ARTICLES.isdisjoint(following)


def _resumptions(lemmas: list[str]) -> Iterator[tuple[int, list[int]]]:
    """Each word at which a name may stop before other conjuncts, with where it may go on.

    That is "nails" in "aplastic or hypoplastic nails", and "feet" in "small hands and feet".
    """
    for conjunction in compress(range(len(lemmas) - 1), map(_CONJUNCTIONS.__contains__, lemmas)):
        items, words_in_item = [conjunction + 1], 0
        for last in reversed(range(max(0, conjunction - _MAX_COORDINATION_LENGTH), conjunction)):
            if lemmas[last + 1] not in _LIST_MARKS:
                yield last, items
            elif lemmas[conjunction + 1] not in _BREAKS:
                yield last, [conjunction + 2]
            word = lemmas[last]
            if word == ",":
                items, words_in_item = [last + 1, *items], 0
                continue
            words_in_item += word not in LINKING_WORDS
            if words_in_item > 1 or word in PUNCTUATION or word in _CONJUNCTIONS:
                break


def _new_matches(held: list[TermMatch], reworded: Iterable[TermMatch]) -> list[TermMatch]:
    """Those that add to what the closer matches already say."""
    if not (reworded := list(reworded)):
        return []
    spans = {(match.first, match.last) for match in held}
    taken = {(i, c.terms[0].node) for c in held for i in range(c.first, c.last + 1)}
    whole = (c for c in held if c.method is not Method.COORDINATION)
    joints = {i for c in whole for i in range(c.first, c.last)}  # between token i and the next
    new = []
    for match in sorted(
        reworded, key=lambda m: (m.method is Method.COORDINATION, m.last - m.first)
    ):
        tokens = range(match.first, match.last + 1)
        # "small" and "head" are no variant in "a small head circumference".
        cuts_a_name = match.last in joints and match.method is not Method.COORDINATION
        cuts_a_name |= match.first - 1 in joints
        is_said = any((i, term.node) in taken for i in tokens for term in match.terms)
        if (match.first, match.last) not in spans and not cuts_a_name and not is_said:
            taken.update((i, match.terms[0].node) for i in tokens)
            new.append(match)
    return new
