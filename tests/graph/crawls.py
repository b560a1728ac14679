"""Crawl folders written straight through the Store, so that each fact in them is known."""

import io
import re
from dataclasses import replace

from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat
from pyoxigraph import Store as RdfStore

from semcrawl.graph.export.formats import export
from semcrawl.graph.index.store import current_index
from semcrawl.graph.query.running import run_query
from semcrawl.records import Document, Entity, EntityKind, Mention, Page, Reason, Response
from semcrawl.settings import Settings
from semcrawl.storage import migrations
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import StoredTopic
from semcrawl.storage.schema import State
from semcrawl.storage.writer.writer import CrawlWriter

EX = "http://example.org/health#"
SITE = "http://site.test/"
FETCHED = 1_700_000_000  # 2023-11-14T22:13:20Z
PLAIN_ONTOLOGY = f"""
@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <https://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
<http://example.org/health> a owl:Ontology .
:Disease a owl:Class ; rdfs:label "disease" .
:Infection a owl:Class ; rdfs:label "infection" ; rdfs:subClassOf :Disease ,
    [ a owl:Restriction ; owl:onProperty :cause ; owl:minCardinality "1"^^xsd:nonNegativeInteger ] .
:Dengue a owl:Class ; rdfs:label "dengue" ; skos:altLabel "breakbone fever" ;
    rdfs:subClassOf :Infection .
:Influenza a owl:Class ; rdfs:label "influenza" ; rdfs:subClassOf :Infection .
:Asthma a skos:Concept ; skos:prefLabel "asthma" ; skos:broader :Disease .
:Gout a owl:Class ; rdfs:label "gout" ; rdfs:subClassOf :Disease .
:Distemper a owl:Class ; rdfs:label "distemper" ; rdfs:subClassOf :Disease .
:Brazil a owl:NamedIndividual ; rdfs:label "Brazil" .
"""
ONTOLOGY = f"""{PLAIN_ONTOLOGY}:Brazil a schema:Place .
<{SITE}0> a owl:Class ; schema:name "A concept that is also a page" ; schema:author "Ontologist" .
"""
CONCEPTS = [
    (EX + "Disease", "disease", "topic", []),
    (EX + "Infection", "infection", "topic", [EX + "Disease"]),
    (EX + "Dengue", "dengue", "topic", [EX + "Infection"]),
    (EX + "Influenza", "influenza", "topic", [EX + "Infection"]),
    (EX + "Asthma", "asthma", "topic", [EX + "Disease"]),
    (EX + "Gout", "gout", "topic", [EX + "Disease"]),
    (EX + "Distemper", "distemper", "excluded", [EX + "Disease"]),
    (EX + "Brazil", "Brazil", "context", []),
    (SITE + "0", "zero", "outside", []),
]
TERMS = {
    "dengue": ("Dengue", "label", ""),
    "flu": ("Influenza", "wordnet-synonym", "flu%1:26:00::"),
    "asthma": ("Asthma", "label", ""),
    "distemper": ("Distemper", "label", ""),
    "Brazil": ("Brazil", "label", ""),
}
NAMES = {
    "Brazil": (EntityKind.COUNTRY, "BR", EX + "Brazil"),
    "Viet Nam": (EntityKind.COUNTRY, "VN", ""),
    "Vietnam": (EntityKind.COUNTRY, "VN", ""),
    "Recife": (EntityKind.PLACE, "recife", ""),
    "Zoë Ito": (EntityKind.PERSON, "zoë-ito", ""),
    "WHO": (EntityKind.ORGANIZATION, "who", ""),
    "3 May 2019": (EntityKind.DATE, "2019-05-03", ""),
    "June 2020": (EntityKind.DATE, "2020-06", ""),
    "1998": (EntityKind.DATE, "1998", ""),
}


def analysed(url, title, body, **document):
    """A line is a sentence, and one that starts with "No " is negated."""
    text, mentions, entities = f"{title}\n{body}", [], []
    for line in re.finditer(r".+", text):
        place = (line[0].startswith("No "), *line.span())
        for word in re.compile("|".join({**TERMS, **NAMES})).finditer(text, *line.span()):
            if word[0] in TERMS:
                concept, method, sense = TERMS[word[0]]
                mentions.append(Mention(*word.span(), EX + concept, method, sense, *place))
            if word[0] in NAMES:
                kind, key, concept = NAMES[word[0]]
                entities.append(Entity(*word.span(), kind, key, word[0], concept, *place))
    return Page(
        url,
        Document(title=title, **document),
        text,
        about=((mentions[0].concept, 1.0),) if mentions else (),
        mentions=tuple(mentions),
        entities=tuple(entities),
    )


class Crawl:
    def __init__(self, path):
        self.folder = CrawlFolder(path)
        path.mkdir(exist_ok=True)
        self.folder.create(Settings())
        migrations.create(self.folder.database)
        self.db = Database(self.folder.database)
        self.writer = CrawlWriter(self.folder, self.db)
        self.writer.save_meta("id", "test")
        self.set_topic(ONTOLOGY, CONCEPTS, "first")

    def set_topic(self, turtle, concepts, digest, prefixes=None):
        self.folder.ontology.write_text(turtle, encoding="utf-8")
        topic = {"digest": digest, "iri": EX[:-1], "title": "Health", "roots": [], "concepts": ""}
        topic["prefixes"] = prefixes or {"": EX, "ex": EX}
        self.writer.save_topic(StoredTopic(**topic), concepts)
        self.db.commit()

    def url_id(self, path):
        url = path if "://" in path else SITE + path
        self.db.execute(
            "INSERT OR IGNORE INTO url (url, host, state, depth, distance) VALUES (?, 1, 0, 0, 0)",
            (url,),
        )
        return self.db.execute("SELECT id FROM url WHERE url = ?", (url,)).fetchone()[0]

    def add(self, path, title, body="", *, score=0.8, links=(), claims="", flaw=None, **document):
        url_id = self.url_id(path)
        url = path if "://" in path else SITE + path
        page = analysed(url, title, body, **document)
        page = replace(page, score=score, relevant=score >= 0.5, structured_data=claims, flaw=flaw)
        headers = (("Content-Type", "text/plain"),)
        self.db.execute("UPDATE url SET state = ? WHERE id = ?", (State.ANSWERED, url_id))
        self.writer.pages.save_response(
            url_id, Response(url, 200, headers, page.text.encode(), FETCHED)
        )
        self.writer.pages.save(url_id, page, FETCHED)
        self.writer.pages.save_links(url_id, [self.url_id(link) for link in links])
        self.db.commit()

    def redirect(self, path, target):
        url_id, target_id = self.url_id(path), self.url_id(target)
        self.writer.pages.discard(url_id)
        self.db.execute(
            "UPDATE url SET state = ?, reason = NULL, same_as = ? WHERE id = ?",
            (State.REDIRECTED, target_id, url_id),
        )
        self.db.commit()

    def retire(self, path):
        url_id = self.url_id(path)
        self.writer.pages.discard(url_id)
        self.db.execute(
            "UPDATE url SET reason = 'vanished', same_as = NULL WHERE id = ?", (url_id,)
        )
        self.db.commit()

    def indexed(self):
        with current_index(self.folder) as path:
            return contents(RdfStore.read_only(str(path)))


def in_memory(folder):
    """The graph as it is exported, which is quicker to query than by an index and a process."""
    stream, store = io.BytesIO(), RdfStore()
    export(folder, "nquads", stream)
    store.load(stream.getvalue(), RdfFormat.N_QUADS)
    return store


def contents(store):
    """Every statement and graph name, with blank nodes named alike."""
    dataset = Dataset(store)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return {str(each) for each in (*dataset, *store.named_graphs())}


def change_something(crawl, chance, paths, most_words=8):
    path, words = chance.choice(paths), [*TERMS, *NAMES, "\nNo", "\n", "\ndengue in", "flu in"]
    action = chance.choice(["add", "add", "add", "repeat", "redirect", "retire"])
    if action == "add":
        crawl.add(
            path,
            chance.choice(["A", "B"]),
            " ".join(chance.choices(words, k=chance.randrange(most_words))),
            score=chance.choice([0.2, 0.7, 0.9]),
            links=chance.sample(paths, 3),
            claims=chance.choice(["", f'_:c{paths.index(path)} <a:says> "{chance.random()}" .\n']),
            published=chance.choice(["", "2019", "2019-05", "2020-07-01"]),
            author=chance.choice(["", "Ana"]),
            flaw=chance.choice([None] * 6 + [Reason.NOINDEX]),
        )
    elif action == "repeat":
        crawl.add(path, "Same", "dengue in Viet Nam", links=chance.sample(paths, 2))
    elif action == "redirect":
        crawl.redirect(path, chance.choice(paths))
    else:
        crawl.retire(path)


def rows(folder, query, **options):
    return [tuple(row.values()) for row in run_query(folder, query, **options)]
