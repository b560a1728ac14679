"""A crawl with a past: a week ago it had five pages, and a revisit has just been made."""

import time
from dataclasses import replace

import pytest

from semcrawl.storage.schema import State
from tests.graph.crawls import CONCEPTS, PLAIN_ONTOLOGY, SITE, Crawl, analysed

DAY = 86400
NOW = time.time()
HOSTILE = "<script>alert(1)</script> ]]> &amp; \x1b[31m\x00\u202e\uffff"
CAUSES = """:causes a owl:ObjectProperty ; rdfs:label "causes" ;
    rdfs:domain :Disease ; rdfs:range :Disease ."""


class Watched(Crawl):
    def __init__(self, path):
        super().__init__(path)
        self.set_topic(PLAIN_ONTOLOGY + CAUSES, CONCEPTS[:-1], "causes")
        self.pages = self.writer.pages

    def fetch(self, path, title, body, days_ago, relevant=True):
        page = replace(analysed(SITE + path, title, body), score=0.8 * relevant, relevant=relevant)
        url_id = self.url_id(path)
        self.db.execute("UPDATE url SET state = ? WHERE id = ?", (State.ANSWERED, url_id))
        self.pages.save(url_id, page, NOW - days_ago * DAY)
        self.db.commit()

    def vanish(self, path, days_ago):
        self.pages.retire(self.url_id(path), NOW - days_ago * DAY)
        self.db.execute("UPDATE url SET reason = 'vanished' WHERE url = ?", (SITE + path,))
        self.db.commit()


@pytest.fixture
def watched(tmp_path):
    return Watched(tmp_path / "crawl")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    crawl = Watched(tmp_path_factory.mktemp("watched") / "crawl")
    crawl.fetch("same", "Same", "A flu causes asthma.", 7)
    crawl.fetch("count", "Count", "There are 12 cases of dengue.\nIt is a quiet year.", 7)
    crawl.fetch("gone", "Gone", "The dengue causes asthma.", 7)
    crawl.fetch("drifted", "Drifted", "It is about flu.", 7)
    crawl.fetch("ferry", "Ferry", "It sails at nine.", 7, relevant=False)
    crawl.fetch("count", "Count", "There are 31 cases of dengue.\nIt is in Brazil now.", 0.5)
    crawl.fetch("drifted", "Drifted", "It is about boats.", 0.5, relevant=False)
    crawl.fetch("ferry", "Ferry", "It sails at ten.", 0.5, relevant=False)
    crawl.vanish("gone", 0.5)
    crawl.fetch("new", HOSTILE, f"A flu causes asthma.\nThe asthma causes flu.\n{HOSTILE}", 0.4)
    crawl.fetch("bus", "Bus", "It is late.", 0.4, relevant=False)
    return crawl.folder
