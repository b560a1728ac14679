import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import InputError
from semcrawl.textio import decode, first_windows_line, read_text

LIST = "url;título\r\nhttp://a.test/año;Niño’s “guide” – €5\r\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_file_is_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "list.csv").write_bytes(LIST.encode(encoding))
    assert read_text(tmp_path / "list.csv") == LIST


@given(st.text(st.characters(codec="utf-8", min_codepoint=10)), st.sampled_from("éñ’“€ß"))
def test_a_stray_windows_byte_leaves_the_rest_of_a_utf8_file_alone(text, stray):
    data = f"# {text} ".encode() + stray.encode("cp1252") + f"{text}.".encode()
    assert decode(data, "list") == f"# {text} {stray}{text}."
    assert first_windows_line(data) == text.count("\n") + 1


def test_marks_that_old_tools_leave_at_either_end_are_dropped():
    assert decode("\ufeff\ufeffa\n\x1a".encode(), "list") == "a\n"
    assert decode(b"", "list") == ""


def test_a_stray_nul_does_not_make_a_file_binary():
    assert decode(b"name\0,url", "list") == "name\0,url"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(b"a", mtime=0), "list is compressed"),
        (b"PK\x03\x04", "list is not plain text"),
        (b"{\\rtf1 a}", "list is not plain text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "list is a binary file"),
        ("a\nb\nc".encode("utf-16")[:-1], "list, line 3: damaged UTF-16"),
    ],
)
def test_what_is_no_text_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        decode(data, "list")


def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path):
    (tmp_path / "big").write_bytes(b"a" * 101)
    assert read_text(tmp_path / "big", 101) == "a" * 101
    for name, cause in [("big", "larger than the limit"), ("", "a folder"), ("no", "No such")]:
        with pytest.raises(InputError, match=cause) as raised:
            read_text(tmp_path / name, 100)
        assert str(tmp_path / name) in str(raised.value)
