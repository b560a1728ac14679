import pytest

from semcrawl.records import Response
from semcrawl.web.documents.reading import read_document


@pytest.fixture(scope="session")
def respond():
    def build(body, content_type="text/html", url="http://site.test/dir/page", headers=()):
        body = body.encode() if isinstance(body, str) else body
        return Response(url, 200, (("Content-Type", content_type), *headers), body, 0.0)

    return build


@pytest.fixture(scope="session")
def read(respond):
    return lambda *arguments, **options: read_document(respond(*arguments, **options))
