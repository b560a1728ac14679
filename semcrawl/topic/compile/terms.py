"""Builds the lexicon from the ontology's names and from WordNet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from statistics import median

from semcrawl.language import wordnet as wn
from semcrawl.language.wordnet import Lemma, Synset, WordNet
from semcrawl.language.words import FUNCTION_WORDS, fold, plain, plurals, token_texts
from semcrawl.ontology.model import Concept, NameKind
from semcrawl.topic.branches import Role, rounded_count
from semcrawl.topic.compile.adjectives import adjectives
from semcrawl.topic.compile.general_words import GeneralWords
from semcrawl.topic.compile.roots import NamingHabits
from semcrawl.topic.compile.senses import SenseChooser
from semcrawl.topic.compile.spellings import can_match, is_acronym, spellings
from semcrawl.topic.lexicon import Case, Lexicon, Method, Term

NAME_WEIGHTS = {
    NameKind.LABEL: 1.0,
    NameKind.EXACT: 1.0,
    NameKind.NARROW: 0.9,
    NameKind.RELATED: 0.6,
    NameKind.BROAD: 0.5,
}
_WORDNET_SYNONYM_WEIGHT = 0.9
_PART_WEIGHT = 0.85
_HYPONYM_WEIGHT = 0.8
_BUILDING_BLOCK = 10  # names
_RELATED = 0.2
_MAX_HYPONYMS = 3000
_HYPONYM_SIMILARITY = 0.55  # as a share of the concepts' own senses' nearness to the topic


def named_terms(concepts: Sequence[Concept], language: str) -> list[Term]:
    """The ontology's own names in a language, closest first. Untagged ones count as English."""
    terms = [
        Term(
            spelling,
            node,
            Method.LABEL if name.kind is NameKind.LABEL else Method.SYNONYM,
            NAME_WEIGHTS[name.kind] * (_PART_WEIGHT if _is_part(spelling, name.text) else 1),
            Case.EXACT if is_acronym(spelling) and spelling.isascii() else Case.ANY,
        )
        for node, concept in enumerate(concepts)
        for name in concept.names
        if (name.language or "en") == language
        for spelling in spellings(name.text)
    ]
    return sorted(terms, key=lambda term: (-term.weight, term.method is not Method.LABEL))


def _is_part(spelling: str, name: str) -> bool:
    """ "A/B of C" gives "A of C", which must give way to a concept of just that name."""
    return spelling != name and any(m in name and m not in spelling for m in ("/", " type "))


def english_lexicon(named: list[Term], senses: SenseChooser) -> Lexicon:
    terms = [_with_senses(term, senses) for term in named]
    # An ontology that builds many names on a word, such as "cavity", has its own use for it.
    uses = Counter(word for term in named for word in set(term.spelling.lower().split()))
    terms += [
        term
        for term in (*_synonyms(senses), *_hyponyms(senses))
        if uses[term.spelling.lower()] < _BUILDING_BLOCK
    ]
    terms = GeneralWords(senses).all_marked(terms)
    lexicon = Lexicon(lemmas=_inflections(terms, senses.wordnet))
    lemmas_of = cache(lexicon.lemmas_of)
    habits = NamingHabits(named, senses.nodes, lexicon, lemmas_of, senses.wordnet)
    lexicon.roots = habits.shared_roots()
    for term in (*terms, *adjectives(terms, senses)):
        lexicon.add(term, lemmas_of(term.spelling))
    for root, count in lexicon.variant_stems.items():
        lexicon.variant_stems[root] = rounded_count(count)
    lexicon.substitutes = habits.substitutes()
    lexicon.variants = habits.shortened() | lexicon.variants
    lexicon.variants = habits.narrower_variants() | lexicon.variants
    lexicon.adjectives = frozenset(filter(str.isalpha, senses.wordnet.words("a")))
    _add_foreign_compounds(lexicon, senses)
    return lexicon


def _with_senses(term: Term, senses: SenseChooser) -> Term:
    if term.case is Case.EXACT:
        return term
    chosen = senses.chosen[term.node]
    lemmas = senses.wordnet.noun_senses(term.spelling)
    own = next((lemma for lemma in lemmas if lemma.synset() in chosen), None)
    if own:
        return _from_lemma(own, term, senses)
    if " " in term.spelling and not lemmas:
        return term
    ambiguity = senses.ambiguity(term.spelling, term.node, chosen[0] if chosen else None)
    return term._replace(ambiguity=ambiguity)


def _from_lemma(lemma: Lemma, term: Term, senses: SenseChooser) -> Term:
    name = wn.words_of(lemma)
    ambiguity = senses.ambiguity(term.spelling, term.node, lemma.synset(), term.is_listed)
    case = Case.ANY
    if is_acronym(name) and is_acronym(term.spelling):
        case = Case.EXACT
    elif name[0].isupper() and ambiguity and not all(s.is_name for s in ambiguity.senses):
        case = Case.CAPITAL
    elif name.endswith("s") and " " not in name and senses.wordnet.singular(name) != name:
        case = Case.PLURAL
    return term._replace(case=case, sense=lemma.key(), ambiguity=ambiguity)


def _wordnet_terms(synset: Synset, model: Term, senses: SenseChooser) -> Iterator[Term]:
    for lemma in synset.lemmas():
        spelling = wn.words_of(lemma)
        # WordNet's shortest names, such as "Ms" and "go", mostly mean something else.
        is_telling = (
            len(spelling) > 2 and can_match(spelling) and plain(spelling) not in FUNCTION_WORDS
        )
        if is_telling and not senses.is_overshadowed(lemma, model.node):
            yield _from_lemma(lemma, model._replace(spelling=spelling), senses)


def _synonyms(senses: SenseChooser) -> Iterator[Term]:
    for synset, node in sorted(senses.owners.items(), key=lambda owned: owned[1]):
        model = Term("", node, Method.WORDNET_SYNONYM, _WORDNET_SYNONYM_WEIGHT)
        yield from _wordnet_terms(synset, model, senses)


def _hyponyms(senses: SenseChooser) -> Iterator[Term]:
    """Each hyponym goes to the nearest concept above it."""
    taken = set(senses.owners)
    lowest_first = sorted(senses.owners, key=lambda s: (-len(wn.ancestors(s)), s.name()))
    owned = [each for each in senses.owners.items() if each[1] in senses.sampled_for_senses]
    usual = max(0.05, median([senses.centrality(*each) for each in owned] or [0]))
    for synset in lowest_first:
        node = senses.owners[synset]
        below = list(islice(wn.descendants(synset), _MAX_HYPONYMS + 1))
        if not below or len(below) > _MAX_HYPONYMS or senses.nodes[node].entity_types:
            continue
        # Under a word as wide as "process", most hyponyms have nothing to do with the topic.
        sample = below[:: len(below) // 30 + 1]
        typical = sum(senses.centrality(hyponym, node) for hyponym in sample) / len(sample)
        is_sure = senses.concepts[node].senses or senses.nodes[node].role is Role.EXCLUDED
        for hyponym in (each for each in below if each not in taken):
            fit = 1.0 if is_sure else (typical + senses.centrality(hyponym, node)) / 2 / usual
            if fit >= _HYPONYM_SIMILARITY:
                taken.add(hyponym)
                weight = _HYPONYM_WEIGHT * min(1.0, fit) ** 2
                yield from _wordnet_terms(
                    hyponym, Term("", node, Method.WORDNET_HYPONYM, weight), senses
                )


def _inflections(terms: list[Term], wordnet: WordNet) -> dict[str, str]:
    written = dict.fromkeys(" ".join(term.spelling for term in terms).split())
    words = dict.fromkeys(map(plain, token_texts(" ".join(written))))
    singulars = {word: wordnet.singular(word) for word in words if word not in FUNCTION_WORDS}
    lemmas = {}
    for singular in singulars.values():
        for plural in plurals(singular) + wordnet.irregular_plurals.get(singular, []):
            # "colonies" is no plural of "colonis", nor "basilica" of "basilicum".
            if plural not in wordnet.nouns or wordnet.singular(plural) == singular:
                lemmas[fold(plural)] = fold(singular)
    lemmas.update((fold(word), fold(singular)) for word, singular in singulars.items())
    for acronym in (plain(term.spelling) for term in terms if term.case is Case.EXACT):
        if acronym + "s" not in FUNCTION_WORDS:
            lemmas.setdefault(acronym + "s", lemmas.get(acronym, acronym))
    return lemmas


def _add_foreign_compounds(lexicon: Lexicon, senses: SenseChooser) -> None:
    """Phrases such as "computer virus", in which an ambiguous term has another meaning."""
    keys = {key for key, terms in lexicon.phrases.items() if terms[0].ambiguity}
    for compound in senses.wordnet.compounds(keys):
        words = compound.split("_")
        ambiguous = [lexicon.phrases[fold(word)][0] for word in words if fold(word) in keys]
        lemmas = [lexicon.lemma(word) for word in words]
        if " ".join(lemmas) in lexicon.phrases:
            continue
        synsets = [lemma.synset() for lemma in senses.wordnet.senses(compound, "n")]
        if synsets and not any(_keeps_meaning(s, t, senses) for s in synsets for t in ambiguous):
            lexicon.foreign_compounds[lexicon.add_prefixes(lemmas)] = wn.gloss(synsets[0])


def _keeps_meaning(compound: Synset, term: Term, senses: SenseChooser) -> bool:
    assert term.ambiguity
    if not wn.ancestors(compound).isdisjoint(senses.chosen[term.node]):
        return True
    closeness = term.ambiguity.vectors @ senses.signature(compound)
    is_nearest = term.ambiguity.senses[closeness.argmax()].fits_topic
    return (is_nearest and closeness.max() > _RELATED) or senses.is_on_topic(compound, term)
