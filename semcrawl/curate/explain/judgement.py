"""Reads a stored page again, to show how its score came about."""

from dataclasses import dataclass, field, replace

from semcrawl.curate.explain.in_crawl import InCrawl, LearnedSign, SimilarPage
from semcrawl.records import Response
from semcrawl.topic.analysis import MAX_CHARACTERS, Analyser, Study
from semcrawl.topic.compile.example_tree import in_english
from semcrawl.topic.linking.mentions import SenseCandidate
from semcrawl.topic.scoring.relevance import Parts, Relevance
from semcrawl.topic.topic import Topic
from semcrawl.web.documents.reading import read_document

_PART_WORDS = {
    "density": "how much of the text mentions the topic's concepts",
    "own_names": "how much of it uses the ontology's own names for them",
    "filing": "it is filed under a section or tag that names a concept",
    "topical_words": "how many of its words are near the topic, or one of its branches, in meaning",
    "title": "how much of the title names concepts",
    "opening": "concepts in the opening sentence",
    "lead_similarity": "how near the title and lead are to the topic in meaning",
    "other_subject": "how near they are to some other subject",
    "wording": "how near the words of the whole text are to the topic's",
    "vocabulary": "how near its words are to the examples' in meaning",
    "heading": "the same for its title and first words",
    "shared_words": "how many words it shares with the examples",
    "uniformity": "how alike the examples are, which raises the bar",
    "example": "its text is that of an example",
    "length": "the length of the page",
    "constant": "what every page starts with",
    "no_concepts": "it mentions no concept of the topic",
    "one_mention": "it mentions the topic only once, in passing",
    "genre": "weighing it like most pages of its site, as a reference entry or as other prose",
    "peers": "how relevant the pages like it in this crawl are",
    "marks": "what your marks of pages like it teach",
}
# The parts of a page that is only just relevant, by whether it is an entry.
_BORDERLINE = {
    True: Parts(-3.5, 0, 0.3, 1, 0, 3, 0.4, 0.4, 0, 5.5),
    False: Parts(-4.6, -4.7, lead_similarity=2, topical_words=-3.2),
}
_PRINTED_NAMES = {"lead_similarity": "likeness"}  # scripts read these from --json


@dataclass(frozen=True)
class ScorePart:
    name: str
    meaning: str
    value: float  # as measured
    contribution: float  # to the log-odds of the score


@dataclass(frozen=True)
class ConceptShare:
    concept: str
    label: str
    share: float


@dataclass(frozen=True)
class Quote:
    """A candidate in its sentence."""

    text: str
    start: int  # in the page's text
    concept: str
    label: str
    role: str
    method: str
    sense: str
    negated: bool
    sentence: str
    sentence_start: int
    objection: str  # why it was rejected, or ""


@dataclass(frozen=True)
class Judgement:
    score: float  # of all the parts
    own_score: float  # without those that the crawl adds
    parts: list[ScorePart]
    veto: str
    concepts: list[ConceptShare]
    mentions: list[Quote]
    rejected: list[Quote]
    nearest_examples: list[str]  # their titles, in a topic by example
    similar_pages: list[SimilarPage] = field(default_factory=list)
    signs: list[LearnedSign] = field(default_factory=list)

    def within(self, crawl: InCrawl) -> "Judgement":
        added = [_shift(name, amount) for name, amount in crawl.shifts.items() if amount]
        return replace(
            self,
            score=crawl.score if added else self.score,
            parts=[*self.parts, *added],
            similar_pages=crawl.similar_pages,
            signs=crawl.signs,
        )


def judge_again(topic: Topic, response: Response) -> Judgement | None:
    """None if this topic has no names in the page's language."""
    document = read_document(response)
    if (lexicon := topic.lexicon(document.language)) is None:
        return None
    text = f"{document.title}\n{document.text}"[:MAX_CHARACTERS]
    study = Analyser(topic).study(document, text, lexicon, always_ner=True, url=response.url)
    relevance, examples = study.relevance, topic.example_similarity
    body = document.text
    if examples and lexicon.data.model:
        body = in_english(document.title, body, lexicon.language)
    total = sum(relevance.evidence.values())
    quotes = [_quote(topic, study, candidate) for candidate in study.candidates]
    contributions = _from_borderline(relevance)
    parts = [
        ScorePart(
            _PRINTED_NAMES.get(name, name),
            _PART_WORDS[name],
            round(float(getattr(relevance.parts, name)), 4),
            round(float(amount), 4),
        )
        for name, amount in contributions.items()
        if amount or name != "filing"
    ]
    held_back = relevance.odds - sum(contributions.values())
    if not (relevance.veto or examples) and (held_back < -1e-6 or not relevance.evidence):
        parts.append(_shift("one_mention" if relevance.evidence else "no_concepts", held_back))
    return Judgement(
        relevance.score,
        relevance.score,
        parts,
        relevance.veto,
        [
            ConceptShare(topic.nodes[node].iri, topic.nodes[node].label, round(amount / total, 4))
            for node, amount in relevance.evidence.items()
        ],
        [quote for quote in quotes if not quote.objection],
        [quote for quote in quotes if quote.objection],
        examples.nearest(document.title, body) if examples else [],
    )


def _from_borderline(relevance: Relevance) -> dict[str, float]:
    """The same sum, in parts whose sign says for or against."""
    contributions = relevance.contributions()
    if isinstance(relevance.weights, Parts):
        for name, weight, usual in zip(
            Parts._fields, relevance.weights, _BORDERLINE[relevance.is_entry], strict=True
        ):
            if weight:
                contributions[name] -= weight * usual
                contributions["constant"] += weight * usual
    return contributions


def _shift(name: str, amount: float) -> ScorePart:
    return ScorePart(name, _PART_WORDS[name], round(amount, 4), round(amount, 4))


def _quote(topic: Topic, study: Study, candidate: SenseCandidate) -> Quote:
    node, text = topic.nodes[candidate.node], study.sentences.text
    first, last = study.sentences.around(candidate.start, candidate.end)
    return Quote(
        text[candidate.start : candidate.end],
        candidate.start,
        node.iri,
        node.label,
        node.role.value,
        candidate.method.value,
        candidate.sense,
        study.sentences.is_negated(candidate.start, candidate.end),
        text[first:last],
        first,
        candidate.objection or (candidate.doubt and f"only a hint of the topic: {candidate.doubt}"),
    )
