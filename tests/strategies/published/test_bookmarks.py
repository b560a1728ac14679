import pytest

from semcrawl.crawl.session import open_session
from semcrawl.storage.folder import CrawlFolder
from tests.crawl.pages import html, irrelevant, relevant
from tests.crawl.runs import InlinePool
from tests.strategies.published.schools import both_classes, link

pytestmark = pytest.mark.slow

CHESS = "A gambit gives up a pawn, so that the bishop and the rook can trap the king. "
BREAD = "Knead flour, yeast and salt into a dough, and bake the loaf in a hot oven. "
MALARIA = "Malaria is carried by mosquitoes, and nets or quinine keep malaria from children. "
CHOLERA = "Cholera is spread by sewage in wells, and boiling or chlorine prevents cholera. "
FERRIES = {f"/bad{n}": irrelevant(n) for n in range(4)}


def about(name, text, *targets):
    return html(f"Part {name}", text * 3 + "".join(map(link, targets)))


def last_two(site, folder, strategy, examples, seeds):
    """Of a crawl with no ontology."""
    given = {"examples": str(examples), "seeds": list(map(site.url, seeds)), "strategy": strategy}
    with open_session(
        CrawlFolder(folder), {**given, "delay": 0}, workers=InlinePool, concurrency=1
    ) as session:
        session.crawl()
    return site.paths[-2:]


def bookmarks(site, folders):
    def marks(paths):
        return "".join(f'<DT><A HREF="{site.url(path)}">Page</A>\n' for path in paths)

    lists = (f"<DT><H3>{name}</H3>\n<DL><p>\n{marks(paths)}</DL><p>\n" for name, paths in folders)
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{''.join(lists)}</DL>"


@pytest.mark.parametrize("strategy", ["toro", "bingo"])
def test_a_page_that_fits_one_folder_beats_a_blend_of_them_all(serve, tmp_path, strategy):
    def crawl(name, folders):
        examples = {f"/chess{n}": about(n, CHESS) for n in range(3)}
        examples |= {f"/bread{n}": about(n, BREAD) for n in range(3, 6)}
        seeds = {f"/bad{n}": irrelevant(n) for n in range(6)}
        seeds |= {"/blend": about("7", CHESS + BREAD, "/x"), "/pure": about("8", BREAD, "/y")}
        site = serve({**examples, **seeds})
        file = tmp_path / f"{name}.html"
        file.write_text(bookmarks(site, folders), encoding="utf-8")
        return last_two(site, tmp_path / name, strategy, file, seeds)

    chess, bread = ["/chess0", "/chess1", "/chess2"], ["/bread3", "/bread4", "/bread5"]
    assert crawl("tree", [("Chess", chess), ("Bread", bread)]) == ["/y", "/x"]
    assert crawl("flat", [("Pastimes", chess + bread)]) == ["/x", "/y"]


def test_an_ontologys_concepts_stand_in_for_folders(order):
    pages = dict(FERRIES)
    for n in range(5):
        pages[f"/malaria{n}"] = html(f"Malaria {n}", MALARIA * 3)
        pages[f"/cholera{n}"] = html(f"Cholera {n}", CHOLERA * 3)
    pages["/blend"] = about("blend", MALARIA + CHOLERA, "/x")
    pages["/pure"] = about("pure", CHOLERA, "/y")
    assert order("toro", pages) == ["y", "x"]
    assert order("svm", pages) == ["x", "y"]


def test_the_query_is_toros_first_training_document(order):
    # The ontology scores neither page, so only a classifier that has read the query can choose.
    pages = {f"/bad{n}": irrelevant(n) for n in range(6)}
    pages |= {"/bread": about("1", BREAD, "/x"), "/chess": about("2", CHESS, "/y")}
    assert order("toro", pages, query="gambit pawn bishop rook") == ["y", "x"]
    assert order("toro", pages, query="flour yeast dough oven") == ["x", "y"]


def widening(serve, tmp_path, strategy, middle):
    """One example about chess, then `middle`, then two pages whose words the example lacks."""
    # The fourteenth page is the last before a training, so neither of the two is trained on.
    seeds = {**FERRIES, "/bad4": irrelevant(4), **middle}
    seeds |= {"/cloth": about("a", "Weavers dye wool and linen for the loom. ", "/x")}
    seeds |= {"/bread": about("b", BREAD, "/y")}
    site = serve({"/example": about("c", CHESS), **seeds})
    file = tmp_path / "examples.txt"
    file.write_text(site.url("/example"), encoding="utf-8")
    return last_two(site, tmp_path / strategy, strategy, file, seeds)


def test_toro_retrains_on_the_pages_that_it_has_accepted(serve, tmp_path):
    middle = {f"/p{n}": about(n, CHESS * 3 + BREAD) for n in range(8)}
    assert widening(serve, tmp_path, "toro", middle) == ["/y", "/x"]
    assert widening(serve, tmp_path, "svm", middle) == ["/x", "/y"]


def test_bingo_also_retrains_on_an_authority_that_it_is_less_sure_of(serve, tmp_path):
    middle = {"/authority": about("d", CHESS * 3 + BREAD + "Take the ferry. ")}
    middle |= {f"/p{n}": about(n, CHESS, "/authority") for n in range(7)}
    assert widening(serve, tmp_path, "bingo", middle) == ["/y", "/x"]
    assert widening(serve, tmp_path, "toro", middle) == ["/x", "/y"]


def test_bingo_prefers_the_links_of_a_hub(order):
    pages = both_classes(4)
    pages["/list"] = relevant("list", *(f"/good{n}" for n in range(4)))
    pages |= both_classes(1, "/more")
    pages["/plain"] = relevant("1", "/x")
    pages["/hub"] = relevant("2", "/y", *(f"/good{n}" for n in range(4)))
    assert order("bingo", pages) == ["y", "x"]
    assert order("toro", pages) == ["x", "y"]


def test_bingo_tunnels_through_two_rejected_pages(order):
    pages = {**both_classes(4), "/exam": relevant("exam", "/1")}
    unseen = {f"/{n}": irrelevant(f"deep {n}", f"/{n + 1}") for n in range(1, 5)}
    assert order("bingo", pages, unseen) == ["1", "2", "3"]
