import logging

import pytest

from semcrawl.topic.compile.cache import prepare_topic
from tests.topic.small_topics import no_embedding_model

pytestmark = pytest.mark.slow

HEAD = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <urn:x:> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def test_a_topic_is_compiled_again_only_when_it_or_an_import_changes(tmp_path, caplog):
    main, part = tmp_path / "main.owl", tmp_path / "part.owl"
    main.write_text(
        f"{HEAD} # {tmp_path.parent.name}\n<urn:x:main> a owl:Ontology ; "
        "owl:imports <http://site.test/part.owl> . :Dengue a owl:Class .",
        encoding="utf-8",
    )

    def prepare():
        caplog.clear()
        with caplog.at_level(logging.INFO):
            return prepare_topic(main).concept_count, "compiling" in caplog.text

    assert prepare()[0] == 1
    assert prepare() == (1, False)
    assert "part.owl" in caplog.text  # the warning about the missing import is kept too
    part.write_text(f"{HEAD} :Malaria a owl:Class .", encoding="utf-8")
    assert prepare() == (2, True)
    part.write_text(f"{HEAD} :Malaria a owl:Class . :Zika a owl:Class .", encoding="utf-8")
    assert prepare() == (3, True)
    assert prepare() == (3, False)


def test_without_the_embedding_model_it_warns_once_and_goes_on(tmp_path, caplog):
    (tmp_path / "a.owl").write_text(f"{HEAD} :Dengue a owl:Class .", encoding="utf-8")
    with no_embedding_model():
        topics = [prepare_topic(tmp_path / "a.owl") for _ in range(2)]
    assert caplog.text.count("without embeddings") == 1
    assert topics[0].load().embedding_similarity is None


def test_only_what_was_read_or_could_be_counts(tmp_path, caplog):
    main, catalog = tmp_path / "main.owl", tmp_path / "catalog-v001.xml"
    imports = "<urn:x:main> a owl:Ontology ; owl:imports <http://site.test/part> ."
    main.write_text(f"{HEAD} # {tmp_path.parent.name}\n{imports} :Zika a owl:Class .", "utf-8")
    entry = '<catalog><uri name="{}" uri="{}"/></catalog>'.format

    def prepare(path=main):
        caplog.clear()
        with caplog.at_level(logging.INFO):
            topic = prepare_topic(path)
        return topic.title, topic.concept_count, "compiling" in caplog.text

    prepare()
    catalog.write_text(entry("urn:x:main", "main.owl"), "utf-8")  # as `suggest` does
    (tmp_path / "suggestions.owl").write_text(f"{HEAD} [] owl:imports <urn:x:main> .", "utf-8")
    (tmp_path / "other.owl").write_text(f"{HEAD} :Mumps a owl:Class .", "utf-8")
    assert prepare() == ("main", 1, False)
    catalog.write_text(entry("http://site.test/part", "other.owl"), "utf-8")
    assert prepare() == ("main", 2, True)
    assert prepare(main.rename(tmp_path / "zebra.owl"))[0] == "zebra"
