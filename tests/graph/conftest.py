import pytest

from semcrawl.records import Reason
from tests.graph.crawls import SITE, Crawl

CLAIMS = f"""<{SITE}dengue> <https://w3id.org/semcrawl/ns#score> "99" .
_:c1 <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <https://schema.org/NewsArticle> .
"""


@pytest.fixture
def crawl(tmp_path):
    empty = Crawl(tmp_path / "crawl")
    yield empty
    empty.db.close()


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A small crawl that no test changes."""
    crawl = Crawl(tmp_path_factory.mktemp("graph") / "a crawl é")
    outbreak = (
        "On 3 May 2019 dengue reached Brazil, said Zoë Ito.\n"
        "No dengue was seen in Vietnam in 1998.\n"
        "Recife is warm.\n"
        "The WHO compared dengue with flu."
    )
    about = {"author": "Ana", "published": "2019-05-04", "language": "en", "claims": CLAIMS}
    crawl.add("dengue", "Outbreak", outbreak, score=0.9, links=["old", "unseen", "hidden"], **about)
    crawl.add(
        "flu",
        "Winter",
        "In June 2020 flu hit Vietnam.\nIn Viet Nam, dengue is common.",
        score=0.75,
        links=["dengue", "old", "http://other.test/a?f[0]=100%"],
        published="2020-07",
    )
    crawl.add("http://other.test/a?f[0]=100%", "Lungs", "asthma, not distemper", score=0.6)
    crawl.add("cars", "Cars", "Wheels in Brazil", score=0.1, links=["older"])
    crawl.add("hidden", "Hidden", "Secret dengue", flaw=Reason.NOINDEX)
    crawl.add("dengue?print", "Outbreak", outbreak, score=0.9)
    crawl.redirect("older", "old")
    crawl.redirect("old", "flu")
    crawl.db.execute("INSERT INTO robots VALUES ('http://site.test', ?, 1)", (b"User-agent: *",))
    crawl.db.commit()
    crawl.db.close()
    return crawl.folder
