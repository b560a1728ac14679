"""Where the manual lists something, it lists all of it."""

import inspect
import re

import pytest

import semcrawl
import semcrawl.strategies
from semcrawl import Annotator, Crawl, Report
from semcrawl.graph.query.saved import saved_queries
from semcrawl.graph.statements import P
from semcrawl.records import Reason
from semcrawl.storage.folder import CrawlFolder
from semcrawl.strategies.catalogue import find_maker, strategy_names
from semcrawl.vocabulary import PREFIXES
from tests.api.test_public_surface import public
from tests.docs.manual import DOCS, text


def left_out(names, page):
    manual = text(page)
    return [name for name in names if not re.search(rf"`{re.escape(name)}[`(/]", manual)]


def test_every_reason():
    assert left_out(Reason, "reference/reasons.md") == []


def test_every_file_of_a_crawl_folder(tmp_path):
    names = [path.name for path in vars(CrawlFolder(tmp_path)).values() if path != tmp_path]
    assert left_out(names, "reference/crawl-folder.md") == []


def test_every_saved_query():
    manual = text("guide/queries.md")
    assert [n for n, about in saved_queries().items() if f"| `{n}` | {about} |" not in manual] == []


def test_every_property_of_the_graph():
    names = [
        next(f"{p}:{iri[len(start) :]}" for p, start in PREFIXES.items() if iri.startswith(start))
        for iri in (written[1:-1] for written in vars(P).values())
    ]
    assert left_out(names, "reference/graph.md") == []


def test_all_of_the_python_api():
    members = (name for kind in semcrawl.__all__ for name in public(getattr(semcrawl, kind)))
    assert left_out({*semcrawl.__all__, *members} - public(Report), "reference/python.md") == []


@pytest.mark.parametrize("kind", [Crawl, Annotator])
def test_the_signatures_are_the_manuals(kind):
    """Callers rely on the names, the order and the defaults."""
    calls = {kind.__name__: kind.__init__} | {name: getattr(kind, name) for name in public(kind)}
    written = []
    for name, call in calls.items():
        _, *parameters = inspect.signature(call).parameters.values()
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        written.append(f"`{name}{bare}`".replace("'", '"').replace("Ellipsis", "..."))
    assert [each for each in written if each not in text("reference/python.md")] == []


def test_every_strategy_with_its_options_and_their_defaults():
    rows = re.findall(
        r"^\| \[.*\]\((strategies/.*)\) \| (.*) \|", text("reference/strategies.md"), re.M
    )
    pages = {name: page for page, names in rows for name in re.findall(r"`(.*?)`", names)}
    assert ["semantic", *pages] == strategy_names()
    assert {DOCS / "reference" / page for page in pages.values()} == set(
        DOCS.glob("reference/strategies/*")
    )
    for name, page in pages.items():
        manual = text(f"reference/{page}")
        assert f"`{name}`" in manual
        for option in inspect.signature(find_maker(name)).parameters.values():
            key, value = option.name.replace("_", "-"), option.default
            value = ("off", "on")[value] if isinstance(value, bool) else value
            assert f"`{key}={value}`" in manual or f"| `{key}` | {value} |" in manual, (name, key)


def test_the_names_for_packages_that_add_a_strategy():
    manual = text("reference/strategies.md")
    assert [name for name in semcrawl.strategies.__all__ if name not in manual] == []
