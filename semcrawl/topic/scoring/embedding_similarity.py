"""How like the topic a passage or a few words are, by embedding, whatever words they use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semcrawl.language.background import GLOSS_PIECES, load_background
from semcrawl.language.data import embedding_model_path
from semcrawl.language.embeddings import DIMENSIONS, Vectors, load_parallel_encoder, unit
from semcrawl.language.glossary import NounRatings
from semcrawl.language.vector_cache import remembered_vectors
from semcrawl.topic.sampling import stable_sample

if TYPE_CHECKING:
    from semcrawl.language.wordnet import Synset
    from semcrawl.topic.compile.senses import SenseChooser

_MAX_EXAMPLES = 500
_MAX_SENSES = 300
_NEIGHBOURS = 5
_ON_TOPIC = 3.5  # standard deviations; such a background gloss is no rival to the topic


class PageSimilarity(NamedTuple):
    lead: float  # of title and lead to the topic, in standard deviations
    other_subject: float  # their similarity to anything else
    wording: float  # the similarity of the whole text's words to the topic's
    topical_words: float  # the share of its words that are near a branch, as a logarithm


@dataclass(frozen=True)
class EmbeddingSimilarity:
    passage_direction: Vectors
    name_direction: Vectors
    names: Vectors
    word_centre: Vectors  # among word vectors, for a first look
    nouns: Mapping[str, float]  # WordNet's, by their glosses' deviations towards the topic

    @cached_property
    def _other_subjects(self) -> Vectors:
        passages = load_background().passages
        return passages[passages @ self.passage_direction < _ON_TOPIC]

    def of_passage(self, centred: Vectors) -> tuple[float, float]:
        """Standard deviations towards the topic, and nearness to any other subject."""
        rivals = mean_of_nearest(self._other_subjects @ centred)
        return float(centred @ self.passage_direction), float(rivals)


def fit_to_concepts(senses: "SenseChooser", hyponyms: Sequence["Synset"]) -> EmbeddingSimilarity:
    """Describe the topic by its concepts, by their WordNet senses, and by the hyponyms."""
    from semcrawl.language.wordnet import Synset, gloss

    background = load_background()
    owned = sorted(
        synset
        for synset, node in senses.owners.items()
        if senses.stands_for_topic(node) and senses.nodes[node].weight
    )
    groups = [
        [_description(node, senses) for node in senses.sampled],
        [gloss(synset) for synset in stable_sample(owned, _MAX_SENSES, Synset.name)],
        [gloss(synset) for synset in stable_sample(hyponyms, _MAX_SENSES, Synset.name)],
    ]
    passages = [unit(_embedded(g, GLOSS_PIECES) - background.passage_mean) for g in groups]
    headwords = [[text.partition(":")[0] for text in group] for group in groups]
    names = [unit(_embedded(group) - background.name_mean) for group in headwords]

    # Hyponyms stray, so only those as near the middle as most of the concepts count.
    core = np.vstack(passages[:2])
    if len(core):
        middle = _centre(passages[:2])
        near = passages[2] @ middle > np.quantile(core @ middle, 0.25)
        passages[2], names[2] = passages[2][near], names[2][near]
    word_centre = unit(senses.centre + unit(sum(map(senses.signature, owned), 0 * senses.centre)))
    return EmbeddingSimilarity(
        background.discriminant(_centre(passages), of_names=False),
        background.discriminant(_centre(names), of_names=True),
        np.vstack([*names, np.zeros((_NEIGHBOURS, DIMENSIONS), np.float32)]),
        word_centre,
        NounRatings(word_centre),
    )


def fit_to_examples(
    examples: Sequence[tuple[str, str]], word_centre: Vectors
) -> EmbeddingSimilarity:
    """Describe the topic by the titles and the leads of example pages."""
    from semcrawl.language.sentences import lead_start

    background = load_background()
    examples = stable_sample(examples, _MAX_EXAMPLES, " ".join)
    leads = [f"{title}: {text[lead_start(text) :]}" for title, text in examples]
    passages = unit(_embedded(leads, GLOSS_PIECES) - background.passage_mean)
    names = unit(_embedded([title or text for title, text in examples]) - background.name_mean)
    return EmbeddingSimilarity(
        background.discriminant(_centre([passages]), of_names=False),
        background.discriminant(_centre([names, passages]), of_names=True),
        np.vstack([names, np.zeros((_NEIGHBOURS, DIMENSIONS), np.float32)]),
        word_centre,
        NounRatings(word_centre),
    )


def _embedded(texts: Sequence[str], most_pieces: int = 48) -> Vectors:
    model = f"{embedding_model_path().name} {most_pieces}"
    return remembered_vectors(
        model, texts, partial(load_parallel_encoder().encode, most_pieces=most_pieces)
    )


def _description(node: int, senses: "SenseChooser") -> str:
    definition = senses.concepts[node].definition
    if not definition or "://" in definition[:12]:
        above = (senses.names[ancestor] for ancestor in senses.nodes[node].lineage[1:3])
        chosen = senses.chosen[node]
        definition = chosen[0].definition() if chosen else ", ".join(n[0] for n in above if n)
    return f"{', '.join(senses.names[node][:2])}: {definition}"


def _centre(groups: Sequence[Vectors]) -> Vectors:
    """A small group has less say, and hyponyms half as much."""
    weights = (1.0, 1.0, 0.5)
    largest = min(20, max(map(len, groups)) or 1)
    parts = [
        weight * min(1, len(group) / largest) * unit(group.sum(axis=0))
        for weight, group in zip(weights, groups, strict=False)
    ]
    return unit(np.sum(parts, axis=0))


def mean_of_nearest(similarities: Vectors) -> Vectors:
    return np.partition(similarities, -_NEIGHBOURS, axis=-1)[..., -_NEIGHBOURS:].mean(axis=-1)
