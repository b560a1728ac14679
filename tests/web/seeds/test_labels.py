import pytest

from semcrawl.errors import InputError
from semcrawl.web.seeds.labels import read_labels

A, B = "https://example.org/a", "https://example.org/b"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return read_labels(tmp_path / "labels.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"url,label\n{A},yes\n{B},no\nhttps://example.org/c,\n",
        f"Relevant?;Title;URL\r\nTRUE;1;{A}\r\nFALSE;1;{B}\r\n;;\r\n",
        f"{A}\t1\n{B}\t0",
        f"{A},1\n{B},0",
        f"{A},relevant\n{B},irrelevant\n",
        f"{A} yes\n{B} no\n",
        f'"url","good"\n"{A}","Y"\n"{B}"," n "\n',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(read, text, encoding):
    assert read(text, encoding) == {A: True, B: False}


def test_a_plain_list_names_the_relevant_pages(read):
    assert read(f"# good ones\n{A}\n{B},c\n") == {A: True, f"{B},c": True}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"url,label\n{A},yes\n{B},maybe", "line 3: 'maybe' is no label"),
        (f"url,label\n{A},yes\n{A},no", "line 3: an earlier line"),
        (f"url,label\n{A},yes\nnonsense,no", "line 3: 'nonsense' is not a URL"),
        ("", "holds no URLs"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
