"""The limits and reasons in the docs are the code's."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from semcrawl.records import Reason

DOCS = Path(__file__).parents[2] / "docs"
UNITS = {"": 1, "s": 1, "min": 60, "h": 3600, "KiB": 2**10, "MiB": 2**20, "MB": 1e6, "GB": 1e9}
LIMITS = {
    "Pages, by default": "settings:Settings.max_pages",
    "Pause between requests": "settings:Settings.delay",
    "Time for a request": "settings:Settings.timeout",
    "Irrelevant pages in a row": "strategies.semantic:MAX_TUNNEL_LENGTH",
    "URLs being fetched": "crawl.flight:FIRST_IN_FLIGHT",
    "Time to analyse": "crawl.pool:MAX_ANALYSIS_SECONDS",
    "Requests at once to a registrable": "crawl.politeness:MAX_REQUESTS_PER_DOMAIN",
    "Attempts at a URL": "crawl.responses:MAX_ATTEMPTS",
    "Rest that": "crawl.fetcher:MAX_REST",
    "Redirects in a row": "crawl.fetcher:MAX_REDIRECTS",
    "Age of a stored robots": "crawl.fetcher:ROBOTS_LIFETIME",
    "URLs in a row that a host blocks": "crawl.health:MAX_BLOCKS",
    "Rest for a host": "crawl.health:BLOCKED_REST",
    "Wait for a resting host": "crawl.health:MAX_WAIT",
    "Irrelevant pages of one series": "crawl.families:MAX_MISSES",
    "Pages of one series": "crawl.families:MAX_PAGES",
    "Sitemaps and feeds": "crawl.families:MAX_LISTINGS",
    "Size of a seed file": "web.list_files:MAX_SEED_FILE_BYTES",
    "Size of robots.txt": "web.robots:MAX_ROBOTS_BYTES",
    "Size of a body": "web.messages:MAX_BODY_BYTES",
    "Size of the headers": "web.messages:MAX_HEAD_BYTES",
    "Characters in a URL": "web.urls:MAX_URL_LENGTH",
    "Path segments": "web.traps:MAX_PATH_SEGMENTS",
    "Pages rendered": "web.render:MAX_TABS",
    "Depth of HTML": "web.documents.nesting:MAX_DEPTH",
    "Tags in a page": "web.documents.nesting:MAX_TAGS",
    "Links of a page": "web.documents.anchors:MAX_ANCHORS",
    "Pages of a PDF": "web.documents.pdf:MAX_PDF_PAGES",
    "URLs in a sitemap": "web.documents.listings:MAX_LISTED",
    "Triples of": "web.documents.claims:MAX_TRIPLES",
    "Characters that are matched": "topic.analysis:MAX_CHARACTERS",
    "Characters searched": "topic.analysis:MAX_CHARACTERS_FOR_NER",
    "Size of an ontology": "ontology.source:MAX_FILE_BYTES",
    "Imports": "ontology.imports:MAX_IMPORTS",
    "Nesting in OWL/XML": "ontology.nesting:MAX_NESTING",
    "Nesting in RDF/XML": "ontology.nesting:MAX_RDF_NESTING",
    "Time for `--reason`": "ontology.reasoning:MAX_REASONING_SECONDS",
    "Time for a query": "graph:DEFAULT_TIMEOUT",
    "Memory for the SPARQL engine": "graph.limits:MAX_MEMORY_BYTES",
    "Size of an answer": "graph.limits:MAX_ANSWER_BYTES",
    "Size of a query": "graph.saved:MAX_QUERY_BYTES",
    "Compiled topics": "topic.cache:_MAX_CACHED",
    "Characters in a label": "topic.spellings:MAX_NAME_LENGTH",
    "WordNet hyponyms": "topic.terms:_MAX_HYPONYMS",
    "Terms in a list": "curate.outline:MAX_TERMS",
    "Size of a file given": "web.documents.reading:MAX_FILE",
    "Links taken from": "crawl.discovery:MAX_LINKS",
    "Searches for seeds": "crawl.discovery:MAX_QUERIES",
    "Seeds from a search": "crawl.discovery:RESULTS_PER_QUERY",
    "Attempts at a busy": "web.search:MAX_ATTEMPTS",
    "Pause that a search": "web.search:MAX_PAUSE",
    "Examples that the default": "strategies.example_judge:MAX_EXAMPLES",
    "Time to reach a scheduler": "crawl.cluster_connection:MAX_CONNECT_SECONDS",
    "Wait for a first worker": "crawl.cluster_dispatch:WAIT_FOR_FIRST_WORKER",
    "Wait for a worker after": "crawl.cluster_dispatch:WAIT_FOR_NEW_WORKER",
    "Silence of a worker": "crawl.cluster_dispatch:MAX_SILENCE",
    "Tries for a page": "crawl.cluster_dispatch:MAX_LOSSES",
    "Queries at once": "ui.context:MAX_QUERIES",
    "Rows shown": "ui.editor:MAX_ROWS",
    "Concepts in a picture": "ui.pictures:MAX_CONCEPTS",
    "Pages in a picture": "ui.pictures:MAX_PAGES",
    "Words in a search": "curate.search_terms:MAX_WORDS",
    "Pages that `suggest`": "curate.suggestions:MAX_PAGES",
    "Sentences that `suggest`": "curate.suggestions:MAX_TAGGED_SENTENCES",
}


@pytest.mark.parametrize("row", LIMITS)
def test_a_documented_limit_is_the_codes(row):
    table = (DOCS / "reference/limits.md").read_text("utf-8")
    ((number, unit),) = re.findall(rf"^\| {row}[^|]*\| ([\d,]+) ?(\w*) \|", table, re.MULTILINE)
    assert int(number.replace(",", "")) * UNITS[unit] == resolve_name(f"semcrawl.{LIMITS[row]}")


def test_every_reason_is_explained():
    manual = (DOCS / "guide/crawling.md").read_text("utf-8")
    assert [reason for reason in Reason if f"`{reason}`" not in manual] == []
