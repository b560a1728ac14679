from datetime import date

import pytest
from rdflib.plugins.sparql import prepareQuery

from semcrawl.graph.query.saved import query_text, saved_queries
from semcrawl.vocabulary import PREFIXES, SCHEMA
from tests.graph.crawls import EX, SITE, rows

DENGUE, FLU, LUNGS = SITE + "dengue", SITE + "flu", "http://other.test/a?f[0]=100%"
MAY = date(2019, 5, 4)
COMPARED = "The WHO compared dengue with flu."
FLU_SENSE = ("wordnet-synonym", "flu%1:26:00::")
VIETNAM = ("Vietnam", "Southeast Asia", 16.166667, 107.833333)
FLU_EVENT = (
    *("influenza", "Vietnam", "2020-06", None, None, "In June 2020 flu hit Vietnam."),
    *(FLU, "2020-07", *VIETNAM),
)
DENGUE_EVENT = (
    *("dengue", "Brazil", "2019-05-03", None, None),
    *("On 3 May 2019 dengue reached Brazil, said Zoë Ito.", DENGUE, MAY),
    *("Brazil", "South America", -10, -55),
)
UNDATED_EVENT = (
    *("dengue", "Vietnam", None, None, None, "In Viet Nam, dengue is common."),
    *(FLU, "2020-07", *VIETNAM),
)

# For each query: its answer with no concept, a concept, and its answer with that.
ANSWERS = {
    "facts": ([], "dengue", []),  # it has no object properties; see tests/facts
    "facts-merged": ([], "dengue", []),
    "facts-denied": ([], "dengue", []),
    "events": ([FLU_EVENT, DENGUE_EVENT, UNDATED_EVENT], "Brazil", [DENGUE_EVENT]),
    "claimed-types": ([(SCHEMA + "NewsArticle", 1)], "asthma", []),
    "countries": ([("Brazil", "BR", 1), ("Vietnam", "VN", 1)], "influenza", [("Vietnam", "VN", 1)]),
    "denials": ([("dengue", "No dengue was seen in Vietnam in 1998.", DENGUE)], "asthma", []),
    "most-linked": (
        [(2, "Winter", FLU), (1, "Lungs", LUNGS), (1, "Outbreak", DENGUE)],
        "asthma",
        [(1, "Lungs", LUNGS)],
    ),
    "pages-about": (
        [
            (0.9, "Outbreak", "dengue", DENGUE),
            (0.75, "Winter", "influenza", FLU),
            (0.6, "Lungs", "asthma", LUNGS),
        ],
        "infection",
        [(0.9, "Outbreak", "dengue", DENGUE), (0.75, "Winter", "influenza", FLU)],
    ),
    "recent-pages": (
        [("2020-07", "Winter", None, FLU), (MAY, "Outbreak", "Ana", DENGUE)],
        "Brazil",
        [(MAY, "Outbreak", "Ana", DENGUE)],
    ),
    "related-concepts": ([("dengue", "influenza", 1)], "influenza", [("influenza", "dengue", 1)]),
    "sentences": (
        [
            ("dengue", "On 3 May 2019 dengue reached Brazil, said Zoë Ito.", DENGUE),
            ("dengue", COMPARED, DENGUE),
            ("influenza", COMPARED, DENGUE),
            ("influenza", "In June 2020 flu hit Vietnam.", FLU),
            ("dengue", "In Viet Nam, dengue is common.", FLU),
            ("asthma", "asthma, not distemper", LUNGS),
        ],
        "distemper",
        [("distemper", "asthma, not distemper", LUNGS)],
    ),
    "timeline": ([(2019, 1), (2020, 1)], "dengue", [(2019, 1)]),
    "top-concepts": (
        [
            ("dengue", 2, EX + "Dengue"),
            ("influenza", 2, EX + "Influenza"),
            ("asthma", 1, EX + "Asthma"),
        ],
        "infection",
        [("dengue", 2, EX + "Dengue"), ("influenza", 2, EX + "Influenza")],
    ),
    "top-pages": (
        [(0.9, "Outbreak", DENGUE), (0.75, "Winter", FLU), (0.6, "Lungs", LUNGS)],
        "infection",
        [(0.9, "Outbreak", DENGUE), (0.75, "Winter", FLU)],
    ),
    "top-sites": (
        [("site.test", 2, 0.9), ("other.test", 1, 0.6)],
        "asthma",
        [("other.test", 1, 0.6)],
    ),
    "uncovered-concepts": ([("gout", EX + "Gout")], "infection", []),
    "where-and-when": (
        [
            ("dengue", "Brazil", "2019-05-03", 1, DENGUE),
            ("influenza", "Vietnam", "2020-06", 1, FLU),
            ("dengue", "Vietnam", None, 1, FLU),
        ],
        "dengue",
        [("dengue", "Brazil", "2019-05-03", 1, DENGUE), ("dengue", "Vietnam", None, 1, FLU)],
    ),
    "who": (
        [("WHO", SCHEMA + "Organization", 1), ("Zoë Ito", SCHEMA + "Person", 1)],
        "influenza",
        [("WHO", SCHEMA + "Organization", 1)],
    ),
    "wordings": (
        [
            ("dengue", "dengue", "label", None, 4),
            ("influenza", "flu", *FLU_SENSE, 2),
            ("asthma", "asthma", "label", None, 1),
        ],
        "influenza",
        [("influenza", "flu", *FLU_SENSE, 2)],
    ),
}


@pytest.mark.parametrize("name", saved_queries())
@pytest.mark.slow
def test_a_saved_query_gives_the_right_answer(folder, name):
    whole, concept, narrowed = ANSWERS[name]
    assert rows(folder, name) == whole
    assert rows(folder, name, concept=concept) == narrowed


@pytest.mark.parametrize("name", saved_queries())
def test_a_saved_query_is_standard_sparql(name):
    assert prepareQuery(query_text(name), initNs=PREFIXES).algebra.name == "SelectQuery"
