import random

import pytest

from semcrawl.bundled import bundled_folder
from semcrawl.ontology.locating import find_ontology
from semcrawl.records import Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic

pytestmark = pytest.mark.slow


def test_a_pages_analysis_does_not_depend_on_the_pages_before_it():
    topic = prepare_topic(find_ontology("health.owl")).load()
    files = random.Random(1).sample(sorted(bundled_folder("examples").rglob("*.html")), 12)
    headers = (("Content-Type", "text/html"),)
    pages = [Response(f"http://site.test/{f.name}", 200, headers, f.read_bytes(), 0) for f in files]
    together = list(map(Analyser(topic).analyse, pages))
    assert together == [Analyser(topic).analyse(page) for page in pages]
    assert any(link.vector for page in together for link in page.links)
