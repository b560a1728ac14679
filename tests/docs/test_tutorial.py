"""Does what docs/guide/terminal.md says, and looks for the answers that it shows."""

import re
import shlex
import subprocess

import pytest
import requests
from rdflib import Graph

from tests.cli.terminal import command
from tests.commands import COMMAND
from tests.docs.manual import text

pytestmark = pytest.mark.slow

BASE = "https://w3id.org/semcrawl/id/ontology/diseases"
EDITS_IN_PROTEGE = f"""
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="{BASE}"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#"
    xmlns:sc="https://w3id.org/semcrawl/ns#">
  <owl:Class rdf:about="#asthma"><rdfs:subClassOf rdf:resource="#Disease"/></owl:Class>
  <owl:Class rdf:about="#Stroke"><sc:excluded>true</sc:excluded></owl:Class>
  <owl:ObjectProperty rdf:about="#spreadBy">
    <rdfs:label>spread by</rdfs:label>
    <rdfs:domain rdf:resource="#Disease"/>
    <rdfs:range rdf:resource="#Vector"/>
  </owl:ObjectProperty>
</rdf:RDF>"""


def edit(ontology):
    graph = Graph().parse(ontology, format="xml").parse(data=EDITS_IN_PROTEGE, format="xml")
    lines = sorted(graph.serialize(format="nt").splitlines())  # the same each time, so cached
    ontology.write_text("\n".join(lines), encoding="utf-8")


def assert_shows(printed, shown):
    """Each piece between "…" is there. Spacing may differ, and numbers as the page warns."""

    def loose(words):
        return re.sub(r"\d+", "0", " ".join(words.split()))

    for piece in re.split(r"[…\n]", shown):
        assert loose(piece) in loose(printed), printed


def concepts_view(arguments):
    with subprocess.Popen(
        [*COMMAND, *arguments, "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            return requests.get(f"{url}concepts", timeout=120).text
        finally:
            server.kill()


def test_the_tutorial(example_site, here, inline_workers):
    page = text("guide/terminal.md").replace("127.0.0.1:8000", example_site)
    done, printed = [], ""
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind == "txt":
            (here / "diseases.txt").write_text(block, encoding="utf-8")
        elif kind == "text":
            assert_shows(printed, block)
        else:
            program, name, *flags = shlex.split(block)
            assert program == "semcrawl"
            done.append(name)
            if name == "rescore":
                edit(here / "diseases.owl")
            if name == "demo":
                assert flags == ["--serve", "8000"]  # the fixture runs this, on a free port
            elif name == "serve":
                assert "infectious disease" in concepts_view([name, *flags])
            else:
                printed = command(name, *flags)[0]
    assert {"check", "run", "explain", "rescore", "suggest", "search", "serve"} <= set(done)
    assert "dengue,Brazil,2024" in (here / "dengue.csv").read_text("utf-8-sig")
    assert "breakbone fever" in (here / "suggestions.owl").read_text("utf-8")
