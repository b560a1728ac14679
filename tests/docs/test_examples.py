"""The manual's examples do what it says."""

import re

import pytest

from semcrawl import Crawl, Status
from semcrawl.cli.main import main
from tests.cli.terminal import command
from tests.crawl.pages import hub, numbered, relevant
from tests.curate.starters import as_json
from tests.docs.manual import text
from tests.graph.conftest import folder
from tests.graph.crawls import rows
from tests.strategies.webs import crawl_order

__all__ = ["folder"]

pytestmark = pytest.mark.slow


def test_the_query_of_your_own(folder):
    manual = text("guide/queries.md")
    example = manual.partition("```sparql")[2].partition("```")[0]
    assert [row[:2] for row in rows(folder, example, concept="disease")] == [
        ("dengue", 2019),
        ("influenza", 2020),
    ]


def test_the_python_program_and_going_on_from_it(example_site, here, capsys, request, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", text("reference/python.md"), re.DOTALL)
    names = {}
    exec(example.replace("127.0.0.1:8000", example_site), names)
    first, best, *_, last = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"(9|1[012]) of 12 pages are relevant\.", first)
    assert re.fullmatch(r"[01]\.\d\d \w.*", best) and int(last.split()[0]) > 5
    assert (here / "places.csv").read_text("utf-8-sig").startswith("what,where,when")
    assert names["status"].stopped == "budget"

    request.getfixturevalue("inline_workers")  # the real ones have just been tried
    monkeypatch.setattr("semcrawl.crawl.status._SECONDS_BETWEEN_REPORTS", 0)
    seen = []
    status = Crawl("health-crawl").run(max_pages=13, on_progress=seen.append)
    assert status.pages == as_json("status", "--crawl", "health-crawl")["pages"] == 13
    assert seen and all(isinstance(each, Status) for each in seen)


def test_annotating_a_file(here):
    manual = text("reference/matching.md")
    notes, shown = re.search(r'For "(.*)", that prints:\n\n((?: .*\n)+)', manual).groups()
    (here / "notes.txt").write_text(notes, encoding="utf-8")
    printed = command("annotate", "--ontology", "health.owl", "notes.txt")[0]
    assert re.sub(r"0\.\d\d", "", printed).split() == re.sub(r"0\.\d\d", "", shown).split()


def test_the_strategy_works_as_an_installed_package(serve, tmp_path, monkeypatch, capsys):
    manual = text("reference/strategies.md")
    (tmp_path / "my_package.py").write_text(
        re.findall(r"(?s)```python(.*?)```", manual)[0], "utf-8"
    )
    (info := tmp_path / "my_package-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-package\nVersion: 1\n", "utf-8")
    (info / "entry_points.txt").write_text(
        "[semcrawl.strategies]\nshort-urls = my_package:short_urls\nbroken = no_such:thing\n",
        "utf-8",
    )
    monkeypatch.syspath_prepend(tmp_path)
    site = serve(hub({"/longest": relevant("a"), **numbered(1), "/long": relevant("b")}))
    order = crawl_order(site, tmp_path / "crawl", "short-urls:tunnel=1")
    assert order == ["/", "/p0", "/long", "/longest"]
    assert main(["strategies"]) == 0
    listed = capsys.readouterr().out
    assert re.search(r"short-urls +The shortest URL first", listed)
    assert re.search(r"broken +.*No module named 'no_such'", listed)
