"""Small ontologies, and commands run in this process so that WordNet is loaded once."""

import contextlib
import io
import json

from semcrawl.cli.main import main

PREFIXES = """
@prefix : <http://example.org/t#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix schema: <https://schema.org/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix sc: <https://w3id.org/semcrawl/ns#> .
<http://example.org/t> a owl:Ontology .
"""
DISEASES = """
:Disease a owl:Class ; rdfs:label "disease" .
:Infection a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "infectious disease" .
:Malaria a owl:Class ; rdfs:subClassOf :Infection ; rdfs:label "malaria" .
:Cholera a owl:Class ; rdfs:subClassOf :Infection ; rdfs:label "cholera" .
:Measles a owl:Class ; rdfs:subClassOf :Infection ; rdfs:label "measles" .
:Stroke a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "stroke" .
"""


def write_ontology(folder, turtle, name="topic.ttl"):
    (folder / name).write_text(PREFIXES + turtle, encoding="utf-8")
    return folder / name


def command(*arguments, status=0, transport=None):
    """Standard output and standard error, with the line wrapping of the first left in."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        assert main(list(map(str, arguments)), transport=transport) == status, err.getvalue()
    return out.getvalue(), err.getvalue()


def as_json(*arguments, **options):
    return json.loads(command(*arguments, "--json", **options)[0])
