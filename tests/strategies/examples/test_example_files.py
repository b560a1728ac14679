import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.cli.main import main
from semcrawl.errors import InputError
from semcrawl.ontology.loading import load_ontology
from semcrawl.topic.compile.example_tree import ExampleTree
from semcrawl.web.seeds.bookmarks import Bookmark, read_bookmarks
from semcrawl.web.seeds.lists import read_url_file
from tests.owl_api import load_in_owl_api
from tests.strategies.examples.library import bookmarks

A, B, C, D = (f"https://example.org/{name}" for name in "abcd")
BROWSERS = {
    "chrome": f"""<DL><p><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Lesezeichenleiste</H3><DL><p>
        <DT><H3>Food</H3><DL><p><DT><H3>Pain &amp; pâte</H3><DL><p><DT><A HREF="{A}">a</A></DL><p>
        <DT><A HREF="{B}">b</A></DL><p></DL><p><DT><A HREF="{C}">c</A></DL><p>""",
    "firefox": f"""<DL><p><DT><A HREF="place:sort=8">Most visited</A><HR><DT><H3>Food</H3>
        <DD>A folder's description<DL><p><DT><H3>Pain &amp; pâte</H3><DL><p><DT><A HREF="{A}">a</A>
        <DD>A page's description</DL><p><DT><A HREF="{B}">b</A></DL><p><DT><H3>Empty</H3><DL><p>
        </DL><p><DT><H3 UNFILED_BOOKMARKS_FOLDER="true">Autres</H3><DL><p><DT><A HREF="{C}">c</A>
        </DL><p></DL>""",
    "safari": f"""<HTML><DT><H3 FOLDED>Favourites</H3><DL><p><DT><H3 FOLDED>Food</H3><DL><p>
        <DT><H3 FOLDED>Pain &amp; pâte</H3><DL><p><DT><A HREF="{A}">a</A></DL><p>
        <DT><A HREF="{B}">b</A></DL><p></DL><p><DT><A HREF="{C}">c</A></HTML>""",
}
NAMES = st.text("abé <&/#%\"'", min_size=1, max_size=6).map(lambda n: " ".join(n.split()) or "x")
URLS = st.lists(st.sampled_from([A, B, C, D]), max_size=3)
TREES = st.recursive(
    URLS.map(lambda urls: {None: urls}),
    lambda below: st.builds(lambda u, d: {None: u} | d, URLS, st.dictionaries(NAMES, below)),
    max_leaves=8,
)


def flattened(tree, path=()):
    yield from (Bookmark(url, path) for url in tree[None])
    for name in filter(None, tree):
        yield from flattened(tree[name], (*path, name))


@pytest.mark.parametrize("browser", BROWSERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_every_browser_gives_the_same_folders(tmp_path, browser, encoding):
    file = tmp_path / "bookmarks.html"
    file.write_text(f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n{BROWSERS[browser]}", encoding)
    assert read_url_file(file) == [(A, ("Food", "Pain & pâte")), (B, ("Food",)), (C, ())]


@given(TREES)
def test_any_tree_is_read_back_and_gives_each_folder_its_own_concept(tree):
    found = list(read_bookmarks(bookmarks(tree)))
    assert found == list(flattened(tree))
    concepts = ExampleTree(found, "file")
    assert len({concepts.iri(path) for path in concepts.urls}) == len(concepts.urls)
    assert sorted(concepts.in_turns()) == sorted({url for url, _ in found})
    assert concepts.turtle()


def test_a_browsers_own_json_is_refused_with_advice(tmp_path):
    (file := tmp_path / "Bookmarks").write_text('{\n  "checksum": "1", "roots": {}}')
    with pytest.raises(InputError, match="export the bookmarks as HTML"):
        read_url_file(file)


@pytest.fixture
def saved(tmp_path):
    tree = {"Hobbies": {None: [D], "Baking": {None: [A], "Bread & <buns>": [B]}, "Sailing": [C]}}
    (file := tmp_path / "marks.html").write_text(bookmarks(tree), encoding="utf-8")
    assert main(["init", "--examples", str(file), "--output", str(tmp_path / "tree.owl")]) == 0
    return tmp_path / "tree.owl"


@pytest.mark.slow
def test_init_saves_folders_as_concepts_with_their_pages_as_seeds(saved):
    concepts = load_ontology(saved).concepts
    assert {
        each.label: ([concepts[parent].label for parent in each.parents], each.seeds)
        for each in concepts.values()
    } == {
        "Hobbies": ([], (D,)),
        "Baking": (["Hobbies"], (A,)),
        "Bread & <buns>": (["Baking"], (B,)),
        "Sailing": (["Hobbies"], (C,)),
    }


@pytest.mark.slow
def test_the_saved_tree_is_owl_that_protege_opens(saved):
    report = load_in_owl_api([saved])[saved]
    assert not report["violation"] and not report["unparsed"]
    assert sum(axiom.startswith("SubClassOf") for axiom in report["axiom"]) == 3


def test_init_says_that_a_plain_list_has_no_tree(tmp_path, capsys):
    (file := tmp_path / "list.txt").write_text(A)
    assert main(["init", "--examples", str(file)]) != 0
    assert "no bookmark folders" in capsys.readouterr().err
