import hashlib
import logging
import random
import ssl

import pytest
import trustme

from semcrawl.language import downloads
from semcrawl.language.downloads import download
from tests.sites import Reply, redirect

BODY = random.Random(0).randbytes(100_000)
SHA256 = hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "_PAUSES", (0, 0))
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def file_server(body=BODY, *, most=None, etag=None, has_ranges=True):
    """Hangs up after `most` bytes of each answer."""

    def answer(request):
        wanted = request.headers["Range"] if has_ranges else None
        start = int(wanted[6:-1]) if wanted else 0
        if start >= len(body):
            return Reply(status=416)
        request.close_connection = True
        headers = {"Content-Length": len(body) - start, "ETag": etag}
        return Reply(body[start:][:most], 206 if wanted else 200, headers)

    return answer


def interrupted(serve, scratch, sha256=None, etag=None):
    """A site from which an earlier run got 60,000 bytes."""
    site = serve()
    part = file_server(most=60_000, etag=etag)
    site.routes["/f"] = lambda request: Reply(status=403) if site.visits[1:] else part(request)
    with pytest.raises(OSError, match="403"):
        download(site.url("/f"), scratch, sha256)
    site.visits.clear()
    return site


def test_a_connection_that_keeps_breaking_sends_each_byte_once(serve, scratch):
    site = serve({"/model.bin": redirect("/store"), "/store": file_server(most=20_000)})
    file = download(site.url("/model.bin"), scratch, SHA256)
    assert (file.name, file.read_bytes()) == ("model.bin", BODY)
    ranges = [visit.headers.get("Range") for visit in site.visits if visit.path == "/store"]
    assert ranges == [None, *(f"bytes={n}0000-" for n in (2, 4, 6, 8))]
    assert list(scratch.parent.iterdir()) == [scratch]


@pytest.mark.parametrize(("sha256", "etag"), [(SHA256, None), (None, '"1"')])
def test_the_next_run_goes_on_where_one_stopped(serve, scratch, sha256, etag):
    site = interrupted(serve, scratch, sha256, etag)
    site.routes["/f"] = file_server(etag=etag)
    assert download(site.url("/f"), scratch, sha256).read_bytes() == BODY
    assert [visit.headers["Range"] for visit in site.visits] == ["bytes=60000-"]


@pytest.mark.parametrize(
    ("etag", "body", "later"),
    [
        ('"1"', BODY[::-1], {"etag": '"2"'}),
        ('"1"', b"shorter", {"etag": '"2"'}),
        ('"1"', BODY, {"etag": '"1"', "has_ranges": False}),
        (None, BODY[::-1], {}),
    ],
    ids=["changed", "shrunk", "no ranges", "nothing to tell by"],
)
def test_parts_of_two_files_are_never_joined(serve, scratch, etag, body, later):
    site = interrupted(serve, scratch, etag=etag)
    site.routes["/f"] = file_server(body, **later)
    assert download(site.url("/f"), scratch).read_bytes() == body


def test_a_portal_s_login_page_is_refused_and_not_built_on(serve, scratch):
    site = serve({"/f": "<h1>Sign in to the Wi-Fi"})
    with pytest.raises(OSError, match="not f, by its checksum"):
        download(site.url("/f"), scratch, SHA256)
    site.routes["/f"] = file_server()
    assert download(site.url("/f"), scratch, SHA256).read_bytes() == BODY


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (Reply(status=404), "it answers 404 Not Found", 1),
        (Reply(status=503), "it answers 503 Service Unavailable", 3),
        (file_server(most=10, has_ranges=False), "the connection keeps breaking", 3),
    ],
)
def test_a_failure_is_named_after_a_bounded_number_of_tries(serve, scratch, reply, cause, tries):
    site = serve({"/f": reply})
    with pytest.raises(OSError, match=f"^127.0.0.1: {cause}$"):
        download(site.url("/f"), scratch, SHA256)
    assert len(site.visits) == tries


def test_the_environment_s_proxy_is_used_with_its_password(serve, scratch, monkeypatch):
    origin, proxy = serve(), serve({"*": file_server()})
    monkeypatch.setenv("http_proxy", f"http://me:secret@127.0.0.1:{proxy.port}")
    assert download(origin.url("/f"), scratch).read_bytes() == BODY
    assert (origin.paths, proxy.paths) == ([], [origin.url("/f")])
    assert proxy.visits[0].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"


def test_an_organisation_s_certificate_is_trusted_once_it_is_named(serve, scratch, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    site = serve({"/f": file_server()}, tls=tls)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    with pytest.raises(OSError, match="certificate isn't trusted; SSL_CERT_FILE"):
        download(site.url("/f"), scratch)
    authority.cert_pem.write_to_path(scratch / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(scratch / "ca.pem"))
    assert download(site.url("/f"), scratch).read_bytes() == BODY


def test_progress_is_lines_in_a_log_and_a_bar_in_a_terminal(
    serve, scratch, caplog, capsys, monkeypatch
):
    site = serve({"/f": file_server()})
    with caplog.at_level(logging.INFO):
        download(site.url("/f"), scratch)
    assert caplog.messages[0].startswith("Downloading f: ")
    assert caplog.messages[0].endswith("% of 0.1 MB")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    download(site.url("/f"), scratch)
    assert "100.0/100.0 kB" in capsys.readouterr().err
