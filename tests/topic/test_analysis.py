import random

import pytest

from semcrawl.bundled import bundled_folder
from semcrawl.ontology.locating import find_ontology
from semcrawl.records import Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic
from tests.topic.small_topics import concept, labels, topic_of

pytestmark = pytest.mark.slow


def test_a_pages_analysis_does_not_depend_on_the_pages_before_it():
    topic = prepare_topic(find_ontology("health.owl")).load()
    files = random.Random(1).sample(sorted(bundled_folder("examples").rglob("*.html")), 12)
    headers = (("Content-Type", "text/html"),)
    pages = [Response(f"http://site.test/{f.name}", 200, headers, f.read_bytes(), 0) for f in files]
    together = list(map(Analyser(topic).analyse, pages))
    assert together == [Analyser(topic).analyse(page) for page in pages]
    assert any(link.vector for page in together for link in page.links)


def test_a_concept_that_must_be_a_date_is_found_far_from_any_capital():
    topic = topic_of(concept("season"), concept("spring", "season", entity_types=("DATE",)))
    text = (
        "The people who live along the river say that the water came up to their doors last "
        "spring and that it took them all of the summer to dry out the floors and the walls."
    )
    assert labels(topic, text) == ["spring"]
