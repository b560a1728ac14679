"""A page that an edit is said not to bear on is analysed just as before."""

import random
from dataclasses import replace

import pytest

from semcrawl.bundled import bundled_folder
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.records import Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile import senses
from semcrawl.topic.compile.compiler import compile_topic
from semcrawl.topic.edits import local_edit
from semcrawl.topic.scoring import wording

pytestmark = pytest.mark.slow

HTML = (("Content-Type", "text/html"),)
STEMS = ("malaria", "measles", "asthma", "influenza")  # the pages that the edits are about


def edited(concepts):
    """Each gives concepts to put in, and None for one to take out."""
    named = {each.label.lower(): each for each in concepts.values()}
    malaria, measles, asthma = named["malaria"], named["measles"], named["asthma"]
    names = tuple(Name(text, "en", NameKind.LABEL) for text in ("mosquito", "tropical illness"))
    yield {"urn:x:new": Concept("urn:x:new", "mosquito", names, parents=(malaria.iri,))}
    synonym = Name("rash", "en", NameKind.EXACT)
    yield {
        measles.iri: replace(measles, names=(*measles.names, synonym)),
        asthma.iri: replace(asthma, excluded=True),
    }
    yield {measles.iri: None, malaria.iri: replace(malaria, parents=asthma.parents)}


def test_ordinary_edits_leave_the_other_pages_as_they_were(monkeypatch):
    # With such small samples, this ontology behaves as a large one does.
    monkeypatch.setattr(senses, "_MAX_SAMPLED", 4)
    monkeypatch.setattr(senses, "_MIN_SAMPLED_WITH_SENSES", 2)
    monkeypatch.setattr(wording, "_MAX_CONCEPTS", 4)
    files = sorted(bundled_folder("examples").glob("site/health/*.html"))
    files = {*random.Random(0).sample(files, 10), *(f for f in files if f.stem in STEMS)}
    bodies = (file.read_bytes().replace(b"href=", b"name=") for file in files)  # links are slow
    responses = [Response("http://x.test/", 200, HTML, body, 0) for body in bodies]
    concepts = load_ontology(bundled_folder("ontologies") / "health.owl").concepts
    old = compile_topic(concepts)
    pages = list(map(Analyser(old).analyse, responses))
    outcomes = []
    for changes in edited(concepts):
        new = compile_topic({iri: each for iri, each in (concepts | changes).items() if each})
        edit, analyser = local_edit(old, new), Analyser(new)
        assert edit, changes
        for response, page in zip(responses, pages, strict=True):
            outcomes.append(is_touched := edit.bears_on(page.text))
            if not is_touched:
                assert analyser.analyse(response) == page
    assert min(outcomes.count(True), outcomes.count(False)) >= 3
