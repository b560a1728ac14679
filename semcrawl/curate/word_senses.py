"""The WordNet senses that the compiler gave to a topic's ambiguous names."""

from collections import defaultdict
from collections.abc import Mapping

from semcrawl.curate.check.checkup import Choice, SenseReport
from semcrawl.language.wordnet import Synset, WordNet
from semcrawl.ontology.model import Concept
from semcrawl.topic.lexicon import Case, Method, Term
from semcrawl.topic.topic import Topic

_MAX_ADDED_WORDS = 6


def noun_choices(wordnet: WordNet, word: str) -> tuple[Choice, ...]:
    return tuple(Choice(s.key(), s.synset().definition()) for s in wordnet.noun_senses(word))


def report_senses(
    topic: Topic, concepts: Mapping[str, Concept], wordnet: WordNet
) -> list[SenseReport]:
    """The likeliest to mislead come first."""
    terms: dict[int, dict[str, Term]] = defaultdict(dict)
    for held in topic.english.phrases.values():
        for term in held:
            terms[term.node].setdefault(term.spelling, term)
    reports = []
    for node, by_spelling in terms.items():
        own, concept = list(by_spelling.values()), concepts[topic.nodes[node].iri]
        is_settled = bool(concept.senses or topic.nodes[node].entity_types)
        for term in filter(_is_listed, own):
            choices = noun_choices(wordnet, term.spelling)
            if term.ambiguity or (len(choices) > 1 and term.case is not Case.EXACT):
                key, synset = _chosen(term, own, concept, wordnet)
                added = [other.spelling for other in own if not _is_listed(other)]
                reports.append(
                    SenseReport(
                        concept.iri,
                        concept.label,
                        term.spelling,
                        key,
                        synset.definition() if synset else None,
                        is_settled,
                        round(term.ambiguity.prior, 3) if term.ambiguity else 1.0,
                        _rival(term),
                        tuple(added[:_MAX_ADDED_WORDS]),
                        choices,
                    )
                )
    return sorted(reports, key=lambda r: (r.settled, r.share, r.name, r.concept))


def _is_listed(term: Term) -> bool:
    return term.method in (Method.LABEL, Method.SYNONYM)


def _chosen(
    term: Term, own: list[Term], concept: Concept, wordnet: WordNet
) -> tuple[str | None, Synset | None]:
    """A concept may have its sense through another of its names."""
    through = [other.sense for other in own if other.method is not Method.WORDNET_HYPONYM]
    for key in filter(None, [term.sense, *concept.senses, *through]):
        if synset := wordnet.find(key):
            return key, synset
    return None, None


def _rival(term: Term) -> str:
    senses = term.ambiguity.senses if term.ambiguity else ()
    unfit = [sense for sense in senses if not sense.fits_topic]
    return max(unfit, key=lambda sense: (not sense.is_name, sense.share)).gloss if unfit else ""
