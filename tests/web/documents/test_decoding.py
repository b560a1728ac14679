import codecs
import json

import pytest
import webencodings

from semcrawl.web.documents.decoding import choose_encoding, decode

FRENCH = "Le café est “très” bon à 5 €."
SAMPLES = {
    "cp1252": FRENCH,
    "cp1251": "Малярия передаётся человеку через укусы комаров и сопровождается лихорадкой.",
    "cp932": "マラリアは蚊によって人にうつる病気です。早く見つければ薬で治すことができます。",
    "gb18030": "疟疾是一种由蚊子传播的疾病，如果发现得早，可以用药物治疗，大多数人都能恢复健康。",
}


def test_bom_then_header_then_meta():
    page = '<meta charset="koi8-r">яд'
    assert decode(codecs.BOM_UTF8 + page.encode(), "text/html; charset=latin1") == page
    assert decode(page.encode("cp1251"), 'text/html; Charset="windows-1251"') == page
    assert decode(page.encode("koi8-r"), "text/html; charset=nonsense") == page


def test_labels_mean_what_browsers_take_them_to():
    assert decode(b"\x80\x93", "text/html; charset=latin1") == "€“"
    assert decode("①".encode("cp932"), "text/html; charset=Shift_JIS") == "①"
    assert decode("😀".encode("gb18030"), "text/html; charset=gb2312") == "😀"


@pytest.mark.parametrize("encoding", SAMPLES)
def test_detection(encoding):
    page = f"<html><body><p>{SAMPLES[encoding]}</p>"
    assert decode(page.encode(encoding)) == page


def test_a_stray_byte_does_not_spoil_utf8():
    assert decode(FRENCH.encode() + b"\xc3<p>") == FRENCH + "\ufffd<p>"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("declared", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_page_is_the_same_however_it_was_saved(read, encoding, declared, line_end):
    page = f'<meta charset="{declared}">\n<title>Café</title>\n<p><a\nhref="/é">{FRENCH}</a>\nOui.'
    document = read(page.replace("\n", line_end).encode(encoding))
    assert document == read(page)
    assert document.text == FRENCH + " Oui."


def test_html5lib_cases(shared):
    differences, count = [], 0
    for path in sorted((shared / "conformance" / "encoding-html5lib").glob("*.dat")):
        for case in path.read_bytes().split(b"#data\n")[1:]:
            page, _, label = case.partition(b"\n#encoding\n")
            count += 1
            if choose_encoding(page) != webencodings.lookup(label.decode().strip()).name:
                differences.append((path.name, choose_encoding(page)))
    assert count > 70
    assert differences == [("test-yahoo-jp.dat", "utf-8")]  # it declares EUC-JP, but is UTF-8


def test_every_whatwg_label(shared):
    path = shared / "conformance" / "encoding-whatwg" / "encodings.json"
    for group in json.loads(path.read_text(encoding="utf-8")):
        for encoding in group["encodings"]:
            for label in encoding["labels"]:
                header = f"text/html; charset={label.upper()}"
                assert choose_encoding(b"", header) == encoding["name"].lower()
                assert decode(bytes(range(1, 256)), header)
