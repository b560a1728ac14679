"""The labelled texts on which the confidence of facts is fitted and checked."""

import csv
import json
import lzma
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from judges import BENCH, SHARED, crawl_once, ontology_topics

from semcrawl.facts.model import Relation
from semcrawl.facts.properties import compile_relations
from semcrawl.facts.relations import read_relations
from semcrawl.language.sentences import Sentences
from semcrawl.records import Document, Mention
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.topic.annotation import DocumentAnnotator
from semcrawl.topic.compile.cache import prepare_topic

CASES = Path(__file__).with_name("facts-cases.txt")
LABELS = Path(__file__).with_name("facts-labels.csv")
HEALTH = "https://w3id.org/semcrawl/ontologies/health#"
PAGES = 3000

Triple = tuple[str, ...]


class LabelledText(NamedTuple):
    corpus: str
    name: str
    text: str
    mentions: list[Mention]
    relations: Sequence[Relation]
    lineage: Callable[[str], set[str]]
    right: set[Triple]
    wrong: set[Triple] | None = None  # None for all that isn't right


def bc5cdr_dev() -> Iterator[LabelledText]:
    topic = prepare_topic(SHARED / "ontologies" / "gold" / "bc5cdr.ttl", ())
    annotator, relations = DocumentAnnotator(topic.load()), read_relations(topic.ontology)
    lineage = {iri: {iri, *parents} for iri, _, _, parents in topic.tree()}.__getitem__
    with lzma.open(BENCH / "gold" / "bc5cdr-dev.jsonl.xz", "rt", encoding="utf-8") as lines:
        for each in map(json.loads, lines):
            read = annotator.annotate(Document(text=each["text"], media_type="text/plain"))
            right = set(map(tuple, each["facts"]))
            yield LabelledText(
                "BC5CDR", each["id"], read.text, read.mentions, relations, lineage, right
            )


def written_cases() -> Iterator[LabelledText]:
    """Each property is a corpus. Its mentions are given, so this judges facts alone."""
    for section in CASES.read_text(encoding="utf-8").split("\n## ")[1:]:
        heading, *texts = section.strip().split("\n\n")
        label, *classes = heading.split(" | ")
        domain, range_ = (f"x:{name.replace(' ', '_')}" for name in classes)
        relations, _ = compile_relations(
            f"""@prefix : <http://www.w3.org/2000/01/rdf-schema#> .
            <x:p> a <http://www.w3.org/2002/07/owl#ObjectProperty> ; :label "{label}" ;
                :domain <{domain}> ; :range <{range_}> .
            <{domain}> :label "{classes[0]}" . <{range_}> :label "{classes[1]}" .""".encode()
        )
        for number, written in enumerate(texts):
            marked, _, facts = written.rpartition("\n= ")
            text, mentions, lineages = _unmarked(marked, {"<": domain, "[": range_})
            right = {
                tuple(fact.replace(" > ", "|x:p|").split("|")) for fact in facts.lower().split("; ")
            }
            yield LabelledText(
                label, str(number), text, mentions, relations, lineages.__getitem__, right
            )


def _unmarked(
    marked: str, classes: dict[str, str]
) -> tuple[str, list[Mention], dict[str, set[str]]]:
    text, spans, lineages = "", [], {}
    for part in re.split(r"([<\[].*?[>\]])", marked):
        words = part
        if part[:1] in classes:
            words, _, concept = part[1:-1].partition("=")
            concept = (concept or words).lower()
            lineages[concept] = {concept, classes[part[0]]}
            spans.append(((len(text), len(text) + len(words)), concept))
        text += words
    sentences = Sentences(text)
    mentions = [
        Mention(*span, concept, "label", "", sentences.is_negated(*span), *sentences.around(*span))
        for span, concept in spans
    ]
    return text, mentions, lineages


def wiki_pages(work: Path) -> list[LabelledText]:
    """Only some of their facts have a label. The corpus is "wiki", or "wiki, held out"."""
    folder = CrawlFolder(work / "facts")
    crawl_once(folder.path, "health.owl", ontology_topics()["disease"]["seeds"]["near"], PAGES)
    labels: dict[tuple[str, str], set[Triple]] = defaultdict(set)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for page, *names, verdict in list(csv.reader(file))[1:]:
            labels[page, verdict].add(tuple(HEALTH + name for name in names))
    relations, texts = read_relations(folder.ontology), []
    with folder.reading() as db:
        pages, concepts = PageReader(db), ConceptReader(db)
        lineage = {iri: concepts.lineage(iri) for iri in concepts.labels()}.__getitem__
        for page in pages.results(only_relevant=True):
            name = urlsplit(page.url).path[1:]
            corpus = "wiki, held out" if zlib.crc32(name.encode()) % 4 else "wiki"
            read = pages.text(page.id), pages.mentions(page.id), relations, lineage
            texts.append(
                LabelledText(corpus, name, *read, labels[name, "right"], labels[name, "wrong"])
            )
    return texts
