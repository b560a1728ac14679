import csv
import io
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from itertools import pairwise

import pytest

from semcrawl.cli.main import main
from semcrawl.compare import analyses
from tests.commands import semcrawl
from tests.crawl.pages import FEVERS, in_turn, irrelevant, numbered, relevant
from tests.crawl.runs import InlinePool
from tests.sites import TDM_PATH, Reply, redirect

pytestmark = pytest.mark.slow


def two_roads():
    """The dull links come first, and only the default strategy reads that the others are good."""
    good = {f"/malaria-{name}": relevant(name) for name in ("nets", "drugs", "cure")}
    dull = numbered(3, irrelevant)
    return {"/": relevant("home", *dull, *good), **dull, **good}


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.setattr(analyses, "WorkerPool", InlinePool)
    monkeypatch.chdir(tmp_path)

    def run(site, *flags, status=0):
        arguments = ["compare", "--ontology", FEVERS, "--seed", site.url(), "--delay", 0]
        arguments += ["--strategy", "breadth-first", "semantic", *flags]
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            assert main(list(map(str, arguments))) == status, printed.getvalue()
        return printed.getvalue()

    return run


def table(name="table", folder="comparison"):
    with open(f"{folder}/{name}.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def harvests(**where):
    return {row["strategy"]: float(row["harvest"]) for row in table(**where)}


def test_the_command_writes_a_table_and_a_chart_and_fetches_each_page_once(serve, tmp_path):
    site = serve(two_roads())
    done = semcrawl(
        *("compare", "--ontology", FEVERS, "--seed", site.url(), "--max-pages", 4, "--delay", 0),
        *("--strategy", "breadth-first,semantic"),
        cwd=tmp_path,
    )
    folder = tmp_path / "comparison"
    assert list(harvests(folder=folder).items()) == [("semantic", 1.0), ("breadth-first", 0.25)]
    assert [row["semantic"] for row in table("curves", folder)] == ["1", "2", "3", "4"]
    assert (folder / "harvest.png").read_bytes().startswith(b"\x89PNG")
    assert done.stdout.index("semantic") < done.stdout.index("breadth-first")
    assert Counter(visit.path for visit in site.visits) == Counter(
        [*two_roads(), "/robots.txt", TDM_PATH]
    )


def test_labels_typed_into_the_list_of_pages_judge_the_next_run_and_are_kept(serve, compare):
    site = serve(two_roads() | {"/p0": redirect("/moved"), "/moved": irrelevant("moved")})
    compare(site, "--max-pages", 4)
    pages, fetched = table("pages"), len(site.paths)
    with open("comparison/pages.csv", "w", encoding="cp1252", newline="") as file:
        rows = [(p["url"], p["title"], "YES" if "ferry" in p["title"] else "") for p in pages]
        csv.writer(file, delimiter=";").writerows([("url", "title", "label"), *rows])
    assert "your labels" in compare(site, "--max-pages", 4, "--labels", "comparison/pages.csv")
    assert harvests() == {"breadth-first": 0.75, "semantic": 0}
    assert len(site.paths) == fetched
    compare(site, "--max-pages", 1)
    assert sum(page["label"] == "yes" for page in table("pages")) == 3


def test_a_label_holds_for_the_page_that_its_url_redirects_to(serve, compare, tmp_path):
    site = serve({"/": relevant("home", "/old"), "/old": redirect("/new"), "/new": irrelevant("n")})
    (tmp_path / "good.txt").write_text(site.url("/old"), encoding="utf-8")
    compare(site, "--labels", "good.txt")
    assert set(harvests().values()) == {0.5}


def test_every_strategy_meets_the_same_failures(serve, compare):
    flaky = in_turn(Reply(status=500), relevant("flaky"))
    site = serve({"/": relevant("home", "/flaky", "/gone"), "/flaky": flaky})
    compare(site)
    assert Counter(site.paths) == {"/": 1, "/flaky": 2, "/gone": 1}
    assert {(row["pages"], row["relevant"]) for row in table()} == {("3", "2")}


@pytest.mark.parametrize("asked_by", ["flag", "robots"])
def test_the_delay_holds_from_one_strategy_to_the_next(serve, compare, asked_by):
    rules = Reply("User-agent: *\nCrawl-delay: 0.1", headers={"Content-Type": "text/plain"})
    moved = {"/robots.txt": redirect("/rules"), "/rules": rules} if asked_by == "robots" else {}
    site = serve(two_roads() | moved)
    compare(site, "--max-pages", 3, "--delay", 0 if moved else 0.1)
    times = [visit.at for visit in site.visits if visit.path != "/robots.txt"]
    assert len(times) >= 5
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.1


def test_mistakes_are_refused_before_any_request(serve, compare, tmp_path):
    site = serve(two_roads())
    assert 'no strategy "sharks"' in compare(site, "sharks", status=1)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "table.csv").write_text("mine", encoding="utf-8")
    assert "holds no comparison" in compare(site, "--output", "notes", status=1)
    assert "Can't read none.csv" in compare(site, "--labels", "none.csv", status=1)
    assert not site.visits
