import errno
import gzip
import io
import os
import socket
import tarfile
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from semcrawl.records import Reason, Request
from semcrawl.web.http import connections
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.transport import FetchError, redirect_target
from tests.sites import Reply, redirect

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def get(url, transport=None, **options):
    return (transport or HttpTransport(**options)).get(Request(url, allow_private=True))


def failure(url, transport=None, **options):
    with pytest.raises(FetchError) as caught:
        get(url, transport, **options)
    return caught.value


def raw(start, repeated=b"", pause=0.0):
    """A route that writes `start`, then `repeated` until the client hangs up."""

    def write(handler):
        handler.wfile.write(start)
        while repeated:
            time.sleep(pause)
            handler.wfile.write(repeated)

    return {"*": write}


def tar_gz():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a"))
    return data.getvalue()


def test_one_hop_with_the_url_and_headers_as_given(serve):
    site = serve({"*": lambda handler: redirect(handler.requestline.split()[1])})
    path = "//a/%7e/100%/%c3?f[0]=|^&"
    request = Request(site.url(path), True, (("If-None-Match", '"1"'),))
    response = HttpTransport(contact="me@a.test").get(request)
    assert (response.url, response.status, redirect_target(response)) == (request.url, 302, path)
    (visit,) = site.visits
    assert "me@a.test" in visit.headers["User-Agent"] and visit.headers["If-None-Match"] == '"1"'


@pytest.mark.parametrize("status", [200, 204, 304, 404])
def test_a_connection_is_used_again(serve, status):
    site = serve({"*": lambda h: Reply("", status, {"Port": h.client_address[1]})})
    transport = HttpTransport()
    assert len({get(site.url(), transport).header("Port") for _ in range(3)}) == 1


def test_idle_connections_are_bounded(serve, monkeypatch):
    monkeypatch.setattr(connections, "MAX_POOLED_ORIGINS", 2)
    sites, transport = [serve({"/": "Hello"}) for _ in range(6)], HttpTransport()
    ports = {site.port for site in sites}

    def open_count():
        return sum(
            bool(c.raddr) and c.raddr.port in ports for c in psutil.Process().net_connections()
        )

    for site in sites:
        get(site.url(), transport)
    assert open_count() == 2
    transport.close()
    assert open_count() == 0


def test_threads_get_their_own_answers(serve):
    site, transport = serve({"*": lambda handler: handler.path * 500}), HttpTransport()
    with ThreadPoolExecutor(4) as pool:
        bodies = list(pool.map(lambda n: get(site.url(f"/{n}"), transport).body, range(200)))
    assert bodies == [b"/%d" % n * 500 for n in range(200)]


@pytest.mark.parametrize(("coding", "bits"), [("gzip", 31), ("deflate", 15), ("deflate", -15)])
def test_headers_stay_true_of_the_decoded_body(serve, coding, bits):
    text = os.urandom(400_000).hex().encode()
    packed = zlib.compress(text, 1, wbits=bits)
    head = CHUNKED[:-2] + b"Content-Encoding: %b\r\nA: 1\r\nA: 2\r\n\r\n" % coding.encode()
    response = get(serve(raw(head + b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed))).url())
    assert response.body == text
    assert response.headers == (("A", "1"), ("A", "2"), ("Content-Length", "800000"))


@pytest.mark.parametrize(
    "start",
    [
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK,
        b"HTTP/1.0 200\n",
        OK + b"A bad: line\r\nno colon\r\n",
        pytest.param(OK + b"Link: </a>\r\n" * 150, id="many"),
        OK + b"Content-Encoding: utf-8\r\n",
    ],
)
def test_sloppy_answers_that_browsers_read(serve, start):
    response = get(serve(raw(start + b"Last : a\r\n b\r\n\r\nHello")).url())
    assert (response.status, response.header("Last"), response.body) == (200, "a b", b"Hello")


def test_a_location_in_utf8(serve):
    site = serve(raw("HTTP/1.1 301 Moved\r\nLocation: /Åà\r\n\r\n".encode()))
    assert redirect_target(get(site.url())) == "/%C3%85%C3%A0"


@pytest.mark.parametrize(
    ("answer", "reason", "transient"),
    [
        (b"", Reason.CONNECTION, True),
        (OK + b"Content-Length: 9\r\n\r\nHalf", Reason.CONNECTION, True),
        (CHUNKED + b"9\r\nHalf", Reason.CONNECTION, True),
        (CHUNKED + b"4\r\nHalf\r\n", Reason.CONNECTION, True),
        (OK + b"Content-Encoding: identity, br\r\n\r\nHello", Reason.BAD_RESPONSE, False),
        (b"SSH-2.0\r\n", Reason.BAD_RESPONSE, False),
        (OK + b"Content-Encoding: gzip\r\n\r\nHello", Reason.BAD_RESPONSE, False),
        (OK + b"Content-Length: 1, 2\r\n\r\nab", Reason.BAD_RESPONSE, False),
        (OK + b"Content-Length: 9999999999\r\n\r\n", Reason.TOO_LARGE, False),
    ],
)
def test_broken_answers(serve, answer, reason, transient):
    error = failure(serve(raw(answer)).url())
    assert (error.reason, error.transient, error.offline) == (reason, transient, False)


TEXT = b"<urlset>" + b"".join(b"<url><loc>/%d</loc></url>" % n for n in range(500))
PACKED = {
    "gzip": gzip.compress(TEXT),
    "x-gzip": gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:]),
    "deflate": zlib.compress(TEXT),
    "Deflate": zlib.compress(TEXT, wbits=-15),
    "deflate, gzip": gzip.compress(zlib.compress(TEXT)),
    "identity": gzip.compress(TEXT),  # a sitemap.xml.gz
}
FRAMINGS = {
    "until closed": lambda body: b"\r\n" + body,
    "length": lambda body: b"Content-Length: %d\r\n\r\n%b" % (len(body), body),
    "chunked": lambda body: CHUNKED[len(OK) :] + b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body),
}


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("coding", PACKED)
def test_a_compressed_body_that_is_cut_off_is_a_failed_fetch(serve, coding, framing):
    site, transport, packed = serve(), HttpTransport(), PACKED[coding]
    head = OK + b"Connection: close\r\nContent-Encoding: %b\r\n" % coding.encode()
    site.routes |= raw(head + FRAMINGS[framing](packed))
    assert get(site.url(), transport).body == (packed if coding == "identity" else TEXT)
    for end in (5, len(packed) // 2, -1):
        site.routes |= raw(head + FRAMINGS[framing](packed[:end]))
        error = failure(site.url(), transport)
        assert (error.detail, error.transient) == ("the answer was cut short", True)


def test_an_empty_body_needs_no_unpacking_and_an_error_page_may_be_cut_off(serve):
    gzipped = {"Content-Encoding": "gzip"}
    site = serve({"/": Reply("", 200, gzipped), "/no": Reply(PACKED["gzip"][:-8], 404, gzipped)})
    assert (get(site.url()).body, get(site.url("/no")).body) == (b"", TEXT)


def test_codings_within_codings_are_limited(serve):
    packed = gzip.compress(gzip.compress(b"Hello") + bytes(2_000_000))
    site = serve({"/": Reply(packed, 200, {"Content-Encoding": "gzip, gzip"})})
    assert failure(site.url(), max_bytes=100_000).reason == Reason.TOO_LARGE
    site.routes["/"].headers["Content-Encoding"] = "gzip," * 6
    assert failure(site.url()).reason == Reason.BAD_RESPONSE


@pytest.mark.parametrize("start", [OK + b"Slow: ", OK + b"\r\n", CHUNKED])
def test_a_trickle_meets_the_deadline(serve, start):
    assert failure(serve(raw(start, b"0", 0.02)).url(), timeout=0.3).reason == Reason.TIMEOUT


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        (OK + b"\r\n", b"text"),
        (OK, b"A: b\r\n"),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
        (OK + b"Content-Encoding: gzip\r\n\r\n", gzip.compress(b"", mtime=0)),
    ],
)
def test_an_endless_answer_is_cut_off(serve, start, repeated):
    site = serve(raw(start, repeated * 1000))
    assert failure(site.url(), max_bytes=100_000).reason == Reason.TOO_LARGE


def test_the_inflated_size_is_limited(serve):
    site = serve({"/": Reply(gzip.compress(b" " * 5_000_000), 200, {"Content-Encoding": "gzip"})})
    assert failure(site.url(), max_bytes=4_999_999).reason == Reason.TOO_LARGE
    assert len(get(site.url(), max_bytes=5_000_000).body) == 5_000_000


def test_an_error_status_holds_whatever_its_body(serve):
    site = serve(raw(b"HTTP/1.1 404 No\r\n\r\n" + PNG, b"\0" * 10_000))
    response = get(site.url(), max_bytes=1000)
    assert (response.status, len(response.body)) == (404, 1000)


@pytest.mark.parametrize(
    ("start", "declared"),
    [
        (PNG, "text/html"),
        (b"PK\3\4\0\0", "application/pdf"),
        (b"\0\0\0\x18ftypmp42", ""),
        (tar_gz(), "application/gzip"),
        (b"\1\2\3unknown", "application/octet-stream"),
        (b"<?xml version='1.0'?>\n<svg>", "image/svg+xml"),
    ],
    ids=lambda value: ascii(value[:4]),
)
def test_other_files_are_refused_from_their_first_bytes(serve, start, declared):
    site = serve(raw(OK + f"Content-Type: {declared}\r\n\r\n".encode() + start, b"\0", 0.05))
    assert failure(site.url(), timeout=5).reason == Reason.UNSUPPORTED_TYPE


@pytest.mark.parametrize(
    "body",
    [
        b"<!DOCTYPE html><p>Hello\0",
        "<p>Hello".encode("utf-16"),
        b"%PDF-1.7\n\0\1\2",
        b"ID3 is an algorithm",
        gzip.compress(b"<urlset></urlset>"),
    ],
    ids=lambda value: ascii(value[:4]),
)
def test_documents_are_read_whatever_they_are_called(serve, body):
    assert get(serve({"/": Reply(body, 200, {"Content-Type": "image/png"})}).url()).body == body


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_close_ends_a_request_to_a_silent_server(scheme):
    transport = HttpTransport()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/"
        assert failure(url, timeout=0.2).reason == Reason.TIMEOUT
        threading.Timer(0.1, transport.close).start()
        assert "cancelled" in failure(url, transport).detail
        assert "cancelled" in failure(url, transport).detail


def test_a_hanging_look_up_meets_the_deadline(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: time.sleep(2) or [])
    assert failure("http://a.test/", timeout=0.1).reason == Reason.TIMEOUT


@pytest.mark.parametrize(
    ("code", "offline"), [(socket.EAI_NONAME, False), (socket.EAI_AGAIN, True)]
)
def test_failed_look_ups(monkeypatch, code, offline):
    def fail(*_, **__):
        raise socket.gaierror(code, "No answer")

    monkeypatch.setattr(socket, "getaddrinfo", fail)
    error = failure("http://a.test/")
    assert (error.reason, error.offline, error.transient) == (Reason.DNS, offline, offline)


def test_only_a_missing_ipv4_route_means_offline():
    no_route, refused = OSError(errno.ENETUNREACH, "No route"), ConnectionRefusedError()
    v4, v6 = socket.AF_INET, socket.AF_INET6
    assert connections.connection_failure([(v4, no_route), (v6, no_route)]).offline
    assert not connections.connection_failure([(v6, no_route)]).offline
    assert not connections.connection_failure([(v4, refused), (v6, no_route)]).offline


def test_a_server_that_has_stopped(serve):
    site = serve()
    site.close()
    error = failure(site.url())
    assert (error.reason, error.transient, error.offline) == (Reason.CONNECTION, True, False)
