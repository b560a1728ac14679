import shutil
from dataclasses import fields
from datetime import datetime

import pytest

from semcrawl import Crawl, SemcrawlError
from semcrawl.api import RunOptions
from semcrawl.settings import Settings


def test_run_takes_every_setting():
    assert {"ontology", *RunOptions.__annotations__} == {field.name for field in fields(Settings)}


@pytest.mark.slow
def test_answers_are_python_values(example_crawl, tmp_path):
    crawl = Crawl(shutil.copytree(example_crawl, tmp_path / "crawl"))
    result = crawl.query(
        """SELECT (COUNT(*) AS ?n) (MAX(?score) AS ?best) (MIN(?time) AS ?first) (?no AS ?unbound)
           { ?page sc:relevant true ; sc:score ?score ; prov:generatedAtTime ?time } GROUP BY ?no"""
    )
    (row,) = result
    assert result.variables == ("n", "best", "first", "unbound")
    assert row["n"] == crawl.status().relevant > 20 and crawl.status().stopped is None
    assert 0.5 < row["best"] <= 1 and isinstance(row["first"], datetime) and row["unbound"] is None
    assert crawl.query("ASK { ?page sc:score 7 }").boolean is False


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda crawl: crawl.run(), "needs"),
        (lambda crawl: crawl.run("absent.owl"), "no ontology file absent.owl"),
        (lambda crawl: crawl.run("health.owl", maxpages=3), 'no setting "maxpages"'),
        (lambda crawl: crawl.run("health.owl", max_pages="many"), "must be a number"),
        (lambda crawl: crawl.status(), "no crawl"),
        (lambda crawl: crawl.query("top-pages"), "no crawl"),
        (lambda crawl: crawl.graph(), "no crawl"),
    ],
)
def test_a_mistake_raises_our_error_and_leaves_nothing(here, mistake, message):
    with pytest.raises(SemcrawlError, match=message):
        mistake(Crawl())
    assert list(here.iterdir()) == []
