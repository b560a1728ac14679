"""Finds every stretch of a text that could name a concept. Context is weighed later."""

from semcrawl.language.words import FUNCTION_WORDS, Tokens, plain
from semcrawl.topic.lexicon import Case, Lexicon, Term
from semcrawl.topic.linking.abbreviations import abbreviations, with_abbreviations
from semcrawl.topic.linking.matches import TermMatch
from semcrawl.topic.linking.variants import Rewordings


def scan(text: str, tokens: Tokens, lexicon: Lexicon, *, variants: bool = True) -> list[TermMatch]:
    """Candidates in order of position, the longest first; they may nest and overlap."""
    lemmas = _lemmas(tokens, lexicon)
    found = _phrases(tokens.texts, lemmas, lexicon)
    found += lexicon.more_matches(text, tokens, found)
    if variants:
        rewordings = Rewordings(lemmas, lexicon)
        found += rewordings.variants(found)
        if defined := abbreviations(text, tokens, found):
            found = with_abbreviations(found, defined)
            found += rewordings.spelled_out(defined, found)
    return _in_order(found)


def with_paraphrases(tokens: Tokens, lexicon: Lexicon, found: list[TermMatch]) -> list[TermMatch]:
    return _in_order(found + Rewordings(_lemmas(tokens, lexicon), lexicon).paraphrases(found))


def _lemmas(tokens: Tokens, lexicon: Lexicon) -> list[str]:
    distinct = {word: lexicon.lemma(word) for word in set(tokens.texts)}
    return list(map(distinct.__getitem__, tokens.texts))


def _in_order(found: list[TermMatch]) -> list[TermMatch]:
    return sorted(found, key=lambda match: (match.first, -match.last))


def _phrases(words: list[str], lemmas: list[str], lexicon: Lexicon) -> list[TermMatch]:
    phrases, prefixes, compounds = lexicon.phrases, lexicon.prefixes, lexicon.foreign_compounds
    found: list[TermMatch] = []
    covered: dict[int, str] = {}
    for first in [i for i, key in enumerate(lemmas) if key in phrases or key in prefixes]:
        key = lemmas[first]
        for last in range(first, len(lemmas)):
            if last > first:
                key = f"{key} {lemmas[last]}"
            if key in phrases:
                terms = [term for term in phrases[key] if _case_fits(term, words, first, last)]
                if terms:
                    best = tuple(term for term in terms if term.method is terms[0].method)
                    compound = covered.get(first, "") if first == last else ""
                    found.append(TermMatch(first, last, best, terms[0].method, compound))
            elif key in compounds:
                covered.update(dict.fromkeys(range(first, last + 1), compounds[key]))
                if found and found[-1].first == found[-1].last == first:
                    found[-1] = found[-1]._replace(compound=compounds[key])
            if key not in prefixes:
                break
    return found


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
