import pytest

from semcrawl.ontology.locating import find_ontology
from semcrawl.topic.compile.cache import prepare_topic


@pytest.fixture(scope="session")
def health():
    return prepare_topic(find_ontology("health.owl")).load()
