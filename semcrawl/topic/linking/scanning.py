"""Finds every stretch of a text that could name a concept. Context is weighed later."""

from collections import Counter
from itertools import compress, count

from semcrawl.language.words import FUNCTION_WORDS, Tokens, plain
from semcrawl.topic.lexicon import Case, Lexicon, Term
from semcrawl.topic.linking.abbreviations import abbreviations, with_abbreviations
from semcrawl.topic.linking.matches import TermMatch
from semcrawl.topic.linking.variants import Rewordings


class TextScan:
    """`matches` are in order of position, the longest first; they may nest and overlap."""

    def __init__(self, text: str, tokens: Tokens, lexicon: Lexicon) -> None:
        self._uses = Counter(tokens.texts)
        self._lemma = {word: lexicon.lemma(word) for word in self._uses}
        self._root = {lemma: lexicon.root(lemma) for lemma in set(self._lemma.values())}
        lemmas = list(map(self._lemma.__getitem__, tokens.texts))
        self._rewordings = Rewordings(lemmas, self._root, lexicon)
        found = _phrases(tokens.texts, lemmas, lexicon)
        found += lexicon.more_matches(text, tokens, found)
        found += self._rewordings.variants(found)
        if defined := abbreviations(text, tokens, found):
            found = with_abbreviations(found, defined)
            found += self._rewordings.spelled_out(defined, found)
        self.matches = _in_order(found)

    def with_paraphrases(self) -> list[TermMatch]:
        return _in_order(self.matches + self._rewordings.paraphrases(self.matches))

    def root_counts(self) -> dict[str, int]:
        """How often the text uses each root of a telling word."""
        counts: dict[str, int] = {}
        for word, uses in self._uses.items():
            if len(word) > 2 and word.lower() not in FUNCTION_WORDS:
                root = self._root[self._lemma[word]]
                counts[root] = counts.get(root, 0) + uses
        return counts


def scan_name(name: str, tokens: Tokens, lexicon: Lexicon) -> list[TermMatch]:
    """A few words, such as a link's, are not searched for rewordings."""
    found = _phrases(tokens.texts, list(map(lexicon.lemma, tokens.texts)), lexicon)
    return _in_order(found + lexicon.more_matches(name, tokens, found))


def _in_order(found: list[TermMatch]) -> list[TermMatch]:
    return sorted(found, key=lambda match: (match.first, -match.last))


def _phrases(words: list[str], lemmas: list[str], lexicon: Lexicon) -> list[TermMatch]:
    phrases, prefixes, compounds = lexicon.phrases, lexicon.prefixes, lexicon.foreign_compounds
    found: list[TermMatch] = []
    covered: dict[int, str] = {}
    openers = {lemma for lemma in set(lemmas) if lemma in phrases or lemma in prefixes}
    for first in compress(count(), map(openers.__contains__, lemmas)):
        key = lemmas[first]
        for last in range(first, len(lemmas)):
            if last > first:
                key = f"{key} {lemmas[last]}"
            if key in phrases:
                if terms := _best_terms(phrases[key], words, first, last):
                    compound = covered.get(first, "") if first == last else ""
                    found.append(TermMatch(first, last, terms, terms[0].method, compound))
            elif key in compounds:
                covered.update(dict.fromkeys(range(first, last + 1), compounds[key]))
                if found and found[-1].first == found[-1].last == first:
                    found[-1] = found[-1]._replace(compound=compounds[key])
            if key not in prefixes:
                break
    return found


def _best_terms(
    terms: tuple[Term, ...], words: list[str], first: int, last: int
) -> tuple[Term, ...]:
    if len(terms) == 1:
        return terms if _case_fits(terms[0], words, first, last) else ()
    fitting = [term for term in terms if _case_fits(term, words, first, last)]
    return tuple(term for term in fitting if term.method is fitting[0].method)


def _case_fits(term: Term, words: list[str], first: int, last: int) -> bool:
    if term.case is Case.ANY:  # "can" is the singular of the label "cans" only to a dictionary
        return first < last or words[first].lower() not in FUNCTION_WORDS
    if term.case is Case.CAPITAL:
        return words[first][0].isupper()
    if term.case is Case.PLURAL:
        return plain(words[last]).endswith("s")
    written = "".join(words[first : last + 1])
    letters = "".join(filter(str.isalnum, term.spelling))
    if written.replace(".", "") not in (letters, letters + "s", letters + "'s", letters + "’s"):
        return False
    # Where everything is in capitals, "AS" is only a word.
    around = [word for word in words[max(0, first - 2) : last + 3] if word.isalpha()]
    return not (plain(written) in FUNCTION_WORDS and len(around) > 1 and "".join(around).isupper())
