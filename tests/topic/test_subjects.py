import pytest

from tests.topic.small_topics import analyse

pytestmark = pytest.mark.slow


def subjects(topic, title, body):
    return [iri.rpartition("#")[2] for iri, _ in analyse(topic, title, body).about]


def test_the_title_and_the_spread_outweigh_a_count(health):
    aside = "Measles, measles and more measles filled one ward that year. "
    rest = "Cholera spreads in water. " + "The wells of the town were closed one by one. " * 4
    assert subjects(health, "Cholera in the town", aside + rest * 2)[0] == "Cholera"


def test_a_denied_concept_is_no_subject(health):
    body = "There were no cases of dengue. Dengue was ruled out twice. The patients had malaria."
    found = subjects(health, "The clinic's report", body)
    assert "Malaria" in found and "Dengue" not in found
