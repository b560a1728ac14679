"""A listing is known by its shape, in any language."""

import pytest

from semcrawl.records import LinkRole, Response
from semcrawl.web.documents.reading import read_document


@pytest.mark.parametrize(
    ("path", "headline", "date", "onward", "next_page"),
    [
        (
            "/jiankang/",
            "洪水过后疟疾蔓延",
            "2024年3月5日",
            "下一页",
            "/jiankang/index_2.html",
        ),
        ("/zdorove/", "Вспышка малярии на севере", "5 марта 2024", "Далее", "/zdorove/?PAGEN_1=2"),
        ("/salud/", "El paludismo avanza", "5 de septiembre de 2024", "Más", "/salud/pagina/2/"),
        ("/sihha/", "انتشار الملاريا بعد الفيضانات", "٥ مارس 2024", "التالي", "/sihha/2/"),
    ],
)
def test_entries_and_pagination(path, headline, date, onward, next_page):
    entries = "".join(f'<li><a href="/a/{n}.html">{headline} {n}</a> {date}</li>' for n in range(6))
    html = f'<title>1</title><main><ul>{entries}</ul><p><a href="{next_page}">{onward}</a>'
    headers = (("Content-Type", "text/html; charset=utf-8"),)
    document = read_document(Response(f"http://site.test{path}", 200, headers, html.encode(), 0))
    assert document.is_listing
    assert [a.role for a in document.anchors] == [LinkRole.ENTRY] * 6 + [LinkRole.PAGINATION]
