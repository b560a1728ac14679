from pathlib import Path

import pytest

from semcrawl.records import LanguageData, Response
from semcrawl.topic.analysis import Analyser
from tests.languages.infections import ALL, PAGES, ontology_in


@pytest.fixture(scope="session")
def reader_of(tmp_path_factory):
    """`reader_of("de")("fr-outbreak")` is that page, as the ontology with German labels sees it."""
    from semcrawl.language.multilingual.data import model_path
    from semcrawl.topic.compile.cache import prepare_topic

    folder, analysers = tmp_path_factory.mktemp("ontologies"), {}

    def reader(*languages, model=True):
        if model:
            model_path()
        if languages not in analysers:
            topic = prepare_topic(ontology_in(folder, *languages)).load()
            analysers[languages] = Analyser(topic)

        def read(name):
            headers = (("Content-Type", "text/html"),)
            body = Path(PAGES, f"{name}.html").read_bytes()
            ready = dict.fromkeys(ALL, LanguageData(model))
            response = Response(f"http://site.test/{name}", 200, headers, body, 0, False, ready)
            return analysers[languages].analyse(response)

        return read

    return reader
