import inspect
import re
import shutil
from dataclasses import fields
from datetime import datetime
from pathlib import Path

import pytest

import semcrawl
from semcrawl import Crawl, QueryResult, SemcrawlError, Status
from semcrawl.api import RunOptions
from semcrawl.settings import Settings
from tests.api.test_public_surface import public
from tests.curate.starters import as_json

MANUAL = (Path(__file__).parents[2] / "docs" / "reference/python.md").read_text("utf-8")


def test_the_manual_names_all_of_it():
    names = {*semcrawl.__all__, *public(Crawl), *public(QueryResult), *public(Status)}
    assert {name for name in names if not re.search(rf"`{name}[`(]", MANUAL)} == set()
    (signature,) = re.findall(r"`run\((.*?)\)`", MANUAL)
    parameters = list(inspect.signature(Crawl.run).parameters)[1:]
    assert re.findall(r"(\w+)(?:=\w+|$)", signature) == parameters


def test_run_takes_every_setting():
    assert {"ontology", *RunOptions.__annotations__} == {field.name for field in fields(Settings)}


@pytest.mark.slow
def test_the_manuals_example_and_going_on_from_it(example_site, here, capsys, request):
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    names = {}
    exec(example.replace("127.0.0.1:8000", example_site), names)
    first, best, *_, last = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"(9|1[012]) of 12 pages are relevant\.", first)
    assert re.fullmatch(r"[01]\.\d\d \w.*", best) and int(last.split()[0]) > 5
    assert (here / "places.csv").read_text("utf-8-sig").startswith("what,where,when")
    assert names["status"].stopped == "budget"

    request.getfixturevalue("inline_workers")  # the real ones have just been tried
    seen = []
    status = Crawl("health-crawl").run(max_pages=13, on_progress=seen.append)
    assert status.pages == as_json("status", "--crawl", "health-crawl")["pages"] == 13
    assert seen and all(isinstance(each, Status) for each in seen)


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
