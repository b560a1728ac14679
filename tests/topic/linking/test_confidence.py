"""The kinds of false and missed mention, and how sure a mention is."""

import pytest

from semcrawl.ontology.model import Name, NameKind
from semcrawl.records import Document
from semcrawl.topic.analysis import Analyser
from tests.topic.small_topics import annotations, concept, labels, topic_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def anatomy():
    """Large enough for its synonyms to be doubted."""
    shell = concept("exoskeleton", "structure", names=[Name("test", "en", NameKind.RELATED)])
    names = ["retina", "limb", "limb bud", "embryonic stem cell", "germ cell", "myotonic dystrophy"]
    filler = (concept(f"zone q{number}", "structure") for number in range(2000))
    return topic_of(concept("structure"), shell, *(concept(n, "structure") for n in names), *filler)


@pytest.fixture(scope="module")
def sport():
    return topic_of(
        concept("sport"),
        *(concept(name, "sport") for name in ["gymnastics", "soccer", "tennis", "golf", "rugby"]),
        concept("rhythmic gymnastics", "gymnastics"),
        concept("clubs (rhythmic gymnastics)", "rhythmic gymnastics"),
    )


def test_a_loose_synonym_is_only_an_explained_hint(anatomy):
    text = "A test of the retina."
    assert labels(anatomy, text) == ["retina"]
    study = Analyser(anatomy).study(Document(text=text), text, anatomy.english, always_ner=True)
    hint = study.candidates[0]
    assert not hint.is_mention and (hint.doubt or hint.objection)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Retinal damage was slight.", ["retina"]),
        ("The limb bud grew.", ["limb bud"]),
        ("Embryonic stem (ES) cells grow. ES cells divide.", ["embryonic stem cell"] * 2),
        ("Myotonic dystrophy (DM) is rare. DM is inherited.", ["myotonic dystrophy"] * 3),
    ],
)
def test_rewordings_and_nested_names(anatomy, text, found):
    assert labels(anatomy, text) == found


def test_a_label_is_surer_than_its_rewording(anatomy):
    label, reworded = annotations(anatomy, "A limb bud grew. The bud of the limb shrank.")
    assert 0 < reworded.confidence < label.confidence < 1


def test_a_qualified_word_needs_its_context(sport):
    assert labels(sport, "The soccer club sacked its manager. Both clubs lost.") == ["soccer"]
    assert "clubs (rhythmic gymnastics)" not in labels(sport, "The golf club held its dinner.")
    assert "clubs (rhythmic gymnastics)" in labels(sport, "In gymnastics she dropped the clubs.")


@pytest.mark.parametrize(
    "text",
    [
        "The virus infected the company's servers.",
        "The band Anthrax played in London last night.",
        "Anthrax, a thrash metal band, toured Europe. Anthrax sold out every show.",
        "His horse Malaria won the race at Ascot.",
        "Cup fever has gripped the town before Saturday's match.",
        "Parking is a real headache for commuters.",
        "There has been an epidemic of bicycle thefts.",
        "Political paralysis has gripped the capital since the election.",
        "The government's paralysis frustrated investors.",
        "He has an allergy to taxes.",
        "A rash challenge left them with ten men, and the clip has gone viral.",
        "Choosing between two goalkeepers is the manager's only headache.",
        "Anthrax played a sold-out show in Leeds last night.",
    ],
)
def test_a_name_or_a_figure_of_speech_is_no_mention(health, text):
    assert labels(health, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "The company's workers caught the virus.",
        "The striker missed the match with a fever.",
        "The disease Anthrax is caused by spores.",
        "The singer has flu and cancelled the concert.",
        "He suffered a stroke last year.",
        "The rash began on Monday.",
        "The governor's asthma worsened.",
        "The government's malaria programme was cut.",
        "Prison tuberculosis is rising.",
        "Malaria plays havoc with the harvest.",
    ],
)
def test_the_same_words_in_earnest_are(health, text):
    assert labels(health, text)


def test_the_name_of_an_institution_is_not_taken_apart(health):
    assert "disease prevention" in labels(health, "She works in disease control and prevention.")
    named = labels(health, "She works at the Centers for Disease Control and Prevention.")
    assert "disease prevention" not in named
