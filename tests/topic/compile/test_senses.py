"""Context decides an ambiguous word. The sentences are model-written and model-labelled."""

import pytest

from semcrawl.errors import OntologyError
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.locating import find_ontology
from semcrawl.topic.branches import Role
from semcrawl.topic.compile.compiler import compile_topic
from tests.topic.small_topics import annotations, concept, labels, topic_of

pytestmark = pytest.mark.slow

OTHER_MEANINGS = [
    "A computer virus wiped the disk.",
    "The virus spread by email and deleted files on thousands of laptops.",
    "Install software that scans your PC for viruses.",
    "The Tropic of Cancer crosses Mexico.",
    "Her star sign is Cancer, and her horoscope promises luck.",
    "Cancer is a faint constellation between Gemini and Leo.",
    "The butterfly is the hardest stroke in swimming.",
    "She improved her stroke in the pool and won the race.",
    "He won the golf tournament by one stroke.",
    "With one stroke of the brush, the painter finished the sky.",
    "It was a stroke of luck.",
    "She strokes the cat.",
    "Mr Parkinson opened the meeting.",
    "Mr. Parkinson's car is red.",
    "Michael Parkinson interviewed the actor on television.",
    "Parkinson said that the council would meet on Monday.",
    "Parkinson's law says that work expands to fill the time.",
    "A vector has magnitude and direction.",
    "Vector graphics scale without losing detail.",
    "It was a cold morning in January.",
    "The Great Depression ruined many banks.",
    "Teaching aids help pupils.",
    "The beach is all shingle.",
    "The military operation began at dawn.",
    "Energy consumption rose last year.",
]
OUR_MEANINGS = {
    "The virus spreads through coughs and sneezes.": "virus",
    "Scientists isolated the virus in 1933.": "virus",
    "Cancer is a leading cause of death.": "cancer",
    "She died of cancer in 1990.": "cancer",
    "He had a stroke and was taken to hospital.": "stroke",
    "She suffered a stroke last year.": "stroke",
    "My grandfather died of a stroke.": "stroke",
    "High blood pressure raises the risk of stroke.": "stroke",
    "She was diagnosed with Parkinson's at sixty.": "Parkinson's disease",
    "Parkinson's causes tremor and stiffness.": "Parkinson's disease",
    "Her doctor says it is Parkinson disease.": "Parkinson's disease",
    "Chikungunya reached Italy in 2007.": "chikungunya",
    "West Nile was found in New York in 1999.": "West Nile fever",
    "Zika spread through Brazil.": "Zika virus disease",
    "The mosquito is the main vector of dengue.": "vector",
    "Ticks are vectors.": "vector",
    "I caught a cold and have a runny nose.": "common cold",
    "Depression is treated with therapy and medication.": "depression",
    "He died of AIDS.": "AIDS",
}


def topic_labels(topic, text):
    wanted = {node.label for node in topic.nodes if node.role is Role.TOPIC}
    return [label for label in labels(topic, text) if label in wanted]


@pytest.mark.parametrize("text", OTHER_MEANINGS)
def test_another_meaning_is_no_mention(health, text):
    assert topic_labels(health, text) == []


@pytest.mark.parametrize(("text", "label"), OUR_MEANINGS.items())
def test_the_topics_meaning_is_a_mention(health, text, label):
    assert label in labels(health, text)


def test_each_sentence_of_a_mixed_text_is_read_for_itself(health):
    text = (
        "A computer virus hit the office. We sailed across the Tropic of Cancer. Her best stroke "
        "in swimming is the crawl. Mr Parkinson came to tea. I had the flu, and he had lockjaw."
    )
    assert topic_labels(health, text) == ["influenza", "tetanus"]


def test_wordnet_gives_synonyms_and_hyponyms_with_their_sense(health):
    found = annotations(health, "She had flu, then lockjaw, then glossitis.")
    assert [(each.label, each.method, each.sense) for each in found] == [
        ("influenza", "wordnet-synonym", "flu%1:26:00::"),
        ("tetanus", "wordnet-synonym", "lockjaw%1:26:00::"),
        ("inflammation", "wordnet-hyponym", "glossitis%1:26:00::"),
    ]


def test_a_rare_wordnet_sense_gives_way_to_the_common_one(health):
    assert "disease" not in labels(health, "It is never too late to have a missed dose.")


def test_the_rest_of_the_ontology_chooses_the_sense():
    birds = topic_of(concept("bird"), *(concept(name, "bird") for name in ("crane", "heron")))
    machines = topic_of(
        concept("lifting device"), *(concept(n, "lifting device") for n in ("crane", "hoist"))
    )
    text = "The whooping crane nests in marshes. A derrick swung its boom and lifted the load."
    assert [found.text for found in annotations(birds, text)] == ["whooping crane"]
    assert [found.text for found in annotations(machines, text)] == ["derrick"]


def test_a_few_concepts_are_enough_to_choose_by():
    topic = topic_of(concept("disease"), *(concept(n, "disease") for n in ("stroke", "cancer")))
    assert labels(topic, "He had a stroke and was taken to hospital.") == ["stroke"]
    assert labels(topic, "Apoplexy killed him.") == ["stroke"]
    assert labels(topic, "The crawl is the fastest stroke in swimming.") == []


def test_clear_uses_of_a_word_settle_its_doubtful_ones(health):
    doubtful = "The virus was first seen in March. "
    assert labels(health, doubtful) == ["virus"]
    assert labels(health, doubtful + "This computer virus hides in software. " * 3) == []


def test_a_pinned_sense_overrules_the_choice():
    pinned = topic_of(concept("disease"), concept("virus", "disease", senses=("virus.n.03",)))
    assert labels(pinned, "The computer virus wiped the files.") == ["virus"]
    assert labels(pinned, "An arbovirus replicates in living cells.") == []
    unpinned = topic_of(concept("influenza", senses=("none",)))
    assert labels(unpinned, "Influenza, or flu.") == ["influenza"]


def test_an_unknown_pinned_sense_lists_the_real_ones():
    with pytest.raises(OntologyError, match=r"(?s)virus\.n\.09.*virus%1:05:00::"):
        topic_of(concept("virus", senses=("virus.n.09",)))


def test_an_expected_entity_type_decides_an_ambiguous_name(health):
    assert labels(health, "Cases were reported in Turkey and Iran.")[0] == "Turkey"
    assert labels(health, "We ate turkey with cranberries.") == []


def test_senses_are_still_told_apart_without_the_embedding_model():
    concepts = load_ontology(find_ontology("health.owl")).concepts
    topic = compile_topic(concepts, with_model=False)
    for text in OTHER_MEANINGS[:1] + OTHER_MEANINGS[4:5] + OTHER_MEANINGS[7:8]:
        assert topic_labels(topic, text) == []
    assert labels(topic, "Flu and lockjaw are rare here.") == ["influenza", "tetanus"]
    assert "stroke" in labels(topic, "A stroke happens when a blood vessel in the brain bursts.")
