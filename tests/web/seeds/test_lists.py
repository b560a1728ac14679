import pytest

from semcrawl.errors import InputError
from semcrawl.web.seeds.lists import parse_seed, read_seed_file

SEEDS = ["https://a.test/caf%C3%A9", "https://b.test/x,y;z"]
A, B = "https://a.test/café", "b.test/x,y;z"


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, encoding="utf-8"):
        (tmp_path / "seeds").write_bytes(text.encode(encoding))
        return read_seed_file(tmp_path / "seeds")

    return save_and_read


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("A.test", "https://a.test/"),
        (" <a.test:8443/b c> ", "https://a.test:8443/b%20c"),
        ("\u200bhttp://a.test\xa0", "http://a.test/"),
        ("bücher.test", "https://xn--bcher-kva.test/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.2/a", "http://127.0.0.2/a"),
        ("[::1]:81", "http://[::1]:81/"),
        ("a.test/2020/https://b.test/", "https://a.test/2020/https://b.test/"),
    ],
)
def test_seeds_as_typed(text, url):
    assert parse_seed(text) == url


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a URL"),
        ("dengue fever", "not a URL"),
        ("3.14", "not a URL"),
        ("me@a.test", "not a URL"),
        ("seeds.txt", "not a URL"),
        ("ftp://me:secret@a.test", "only http and https"),
        ("https://a.test:99999", "host name and port"),
        ("https://https://a.test", "twice"),
        ("https://a.test/ https://b.test/", "several"),
        pytest.param("https://a.test/" + "a" * 8000, "longer than", id="long"),
        ("\x1b[2J", "not a URL"),
    ],
)
def test_a_bad_seed_is_explained(text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_seed(text)
    assert str(caught.value).isprintable() and "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_however_a_list_was_saved(read, encoding, end):
    assert read(end.join(["# Mine", "", f" {A}#top  # good", B, A, ""]), encoding) == SEEDS


@pytest.mark.parametrize(
    "text",
    [
        f"URL\n{A}\n{B}",
        f'url\n"{A}"\n"{B}"',
        f'name,url\n"One, two",{A}\n,\nb.example,"{B}"',
        f'sep=;\nName;URL;Note\nOne, two;{A};"two\nlines"\nB;"{B}";',
        f'My seeds;\n;\nNom;Adresse\nUn;{A}\nDeux;"{B}"',
        f'#,name,url\n1,Issue #1,{A}\n2,Room # 2,"{B}"',
        f"Nom\tAdresse\nUn\t{A}\nDeux\t{B}",
        f'{A},The first\n"{B}",The second',
        f'source,url\nhttp://c.test/,{A}\nhttp://c.test/,"{B}"',
    ],
)
def test_tables(read, text):
    assert read(text) == SEEDS


def test_commas_in_a_plain_list_are_part_of_the_urls(read):
    urls = ["https://a.test/Paris,_Texas", "https://a.test/?tags=a,url"]
    assert read("\n".join(urls)) == urls


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\n\n# note\nnot a url", "line 4: 'not a url'"),
        (f"htp:/a\n{A}", "line 1"),
        (f"name,url\nOne,{A}\nTwo,oops", "line 3: 'oops'"),
        (f"name,url\nOne,{A}\nTwo,", "line 3"),
        (f"{A},https://b.test/", "line 1: several"),
        (f'url,name\n{A},"One\nhttps://b.test/,Two\n', "line 2: .*quotation mark"),
        ("# nothing\n", "holds no URLs"),
        ("url\n", "holds no URLs"),
        ("PK\x03\x04", "Save it as a text or CSV"),
    ],
)
def test_a_bad_list_is_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="Can't read .*absent"):
        read_seed_file(tmp_path / "absent")


BOOKMARKS = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<!-- This is an automatically generated file. -->
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<DL><p>
    <DT><H3>Reading</H3>
    <DL><p>
        <DT><A HREF="https://a.test/café" ICON_URI="https://a.test/i.ico">Café, "one"</A>
        <DD>See https://c.test/ too
        <DT><A HREF="place:sort=8">Recent</A><DT><A HREF="javascript:go('https://c.test/')">Go</A>
        <DT><A HREF="chrome://settings/">Settings</A><DT><A>Nothing</A>
    </DL><p>
    <DT><A HREF="https://b.test/x&#44;y;z#part">Two</A>
</DL><p>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_bookmarks(read, encoding):
    assert read(BOOKMARKS.replace("\n", "\r\n"), encoding) == SEEDS


def test_thousands_of_bookmarks_and_none(read):
    many = "".join(f'<DT><A HREF="https://a.test/{n}">{n}</A>\n' for n in range(3000))
    assert len(read(f"<DL><p>{many}</DL>")) == 3000
    with pytest.raises(InputError, match="holds no URLs"):
        read("<!DOCTYPE NETSCAPE-Bookmark-file-1><DL></DL>")


def test_a_bookmarks_bare_ampersand_starts_no_entity(read):
    bookmark = '<DL><DT><A HREF="https://a.test/?a=1&copy=2&amp;b=3">One</A>'
    assert read(bookmark) == ["https://a.test/?a=1&copy=2&b=3"]
