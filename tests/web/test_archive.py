import gzip
import io
import random
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import InputError
from semcrawl.records import Reason, Request, Response
from semcrawl.web.archive import ReplayTransport, write_warc
from semcrawl.web.transport import FetchError, redirect_target
from tests.sites import Reply, redirect

SITE = "http://a.test"


def response(path, body=b"<p>Hello", status=200, headers=(("Content-Type", "text/html"),)):
    headers = (*headers, ("Content-Length", str(len(body))))
    return Response(SITE + path, status, headers, body, 1_700_000_000.25)


def warc(responses, compress=True):
    stream = io.BytesIO()
    assert write_warc(iter(responses), stream, compress=compress) == len(responses)
    return stream.getvalue()


def record(path, block, kind="response", fields=""):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{SITE}{path}>\r\n{fields}"
    head += f"WARC-Date: 2020-01-01T00:00:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "a.warc"

    def save_and_open(data):
        path.write_bytes(data)
        return ReplayTransport(path)

    return save_and_open


def reason(transport, url):
    with pytest.raises(FetchError) as caught:
        transport.get(Request(url))
    return caught.value.reason


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.slow
def test_our_archive_checks_clean_and_replays(tmp_path, compress):
    pages = [
        response("/robots.txt", b""),
        response("/old", b"", 301, [("Location", "/caf\xc3\xa0")]),
        response("/sitemap.gz", gzip.compress(b"<urlset/>")),
        response("/odd", b"WARC/1.1\r\n\r\n", 599),
    ]
    path = tmp_path / "a.warc"
    path.write_bytes(warc(pages, compress))
    command = [sys.executable, "-m", "warcio.cli", "check", "-v", path]
    assert (
        subprocess.run(command, capture_output=True, check=True).stdout.count(b"digest pass") == 5
    )
    text = gzip.decompress(path.read_bytes()) if compress else path.read_bytes()
    assert text.startswith(b"WARC/1.1\r\nWARC-Type: warcinfo")
    transport = ReplayTransport(path)
    assert [transport.get(Request(page.url)) for page in pages] == pages
    assert transport.first_url == f"{SITE}/old" and not transport.is_damaged


@given(st.binary(), st.booleans())
def test_any_body_survives(replay, data, compress):
    page = response("/", b"<p>" + data)
    assert replay(warc([page], compress)).get(Request(page.url)) == page


def test_what_is_not_archived(replay):
    transport = replay(warc([response("/%7Ea?utm_source=x")]))
    assert transport.get(Request(f"{SITE}/~a")).status == 200
    assert transport.get(Request(f"{SITE}/robots.txt")).status == 404
    assert reason(transport, f"{SITE}/b") == Reason.NOT_ARCHIVED


def test_the_last_success_is_preferred(replay):
    answers = [(b"", 302), (b"old", 200), (b"new", 200), (b"", 304), (b"", 503)]
    transport = replay(warc([response("/", *answer) for answer in answers]))
    assert transport.get(Request(f"{SITE}/")).body == b"new"


def test_revisits_and_other_archivers_habits(replay):
    ok, digest = b"HTTP/1.1 200 OK\r\n", "WARC-Payload-Digest: sha1:A\r\n"
    chunked = ok + b"Transfer-Encoding: chunked\r\n\r\n"
    transport = replay(
        record("/copy", ok + b"Own: 1\r\n\r\n", "revisit", digest)
        + record("/", ok + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"Hi"), fields=digest)
        + record("/unchunked", chunked + b"Hi")
        + record("/trailer", chunked + b"2\r\nHi\r\n0\r\nA: b\r\n\r\n")
        + record("/cut", ok + b"\r\nH", fields="WARC-Truncated: length\r\n")
    )
    for path in ("/copy", "/unchunked", "/trailer"):
        assert transport.get(Request(SITE + path)).body == b"Hi"
    assert transport.get(Request(f"{SITE}/copy")).header("Own") == "1"
    assert reason(transport, f"{SITE}/cut") == Reason.BAD_RESPONSE


@pytest.mark.parametrize("compress", [True, False])
def test_a_file_cut_anywhere_gives_whole_pages_or_none(replay, compress):
    first, last = (
        response("/first"),
        response("/last", random.Random(0).randbytes(200).hex().encode()),
    )
    data = warc([first, last], compress)
    lost = 0
    for end in range(len(warc([first], compress)) + 20, len(data), 3):
        transport = replay(data[:end])
        assert transport.get(Request(first.url)) == first
        try:
            assert transport.get(Request(last.url)) == last
        except FetchError:
            assert transport.is_damaged
            lost += 1
    assert lost > 100


def test_a_corrupt_file_keeps_what_came_before(replay, capsys):
    pages = [response(f"/{n}", random.Random(n).randbytes(20_000).hex().encode()) for n in range(4)]
    data = bytearray(warc(pages))
    data[len(data) * 3 // 8] ^= 0xFF
    transport = replay(bytes(data))
    assert transport.is_damaged and capsys.readouterr().err == ""
    assert transport.get(Request(pages[0].url)) == pages[0]
    assert reason(transport, pages[1].url) in (Reason.BAD_RESPONSE, Reason.NOT_ARCHIVED)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a WARC file"),
        (b"<html>Hello", "not a WARC file"),
        (gzip.compress(warc([response("/a"), response("/b")], False)), "compressed as a whole"),
    ],
    ids=["empty", "html", "one-member"],
)
def test_an_unusable_file_is_explained(replay, data, message):
    with pytest.raises(InputError, match=message):
        replay(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="Can't read .*absent"):
        ReplayTransport(tmp_path / "absent")


@pytest.mark.skipif(not shutil.which("wget"), reason="wget is not installed")
@pytest.mark.slow
def test_wgets_archives(serve, tmp_path):
    packed = gzip.compress(b"<p>Packed")
    coded = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked", "Content-Length": None}
    site = serve(
        {
            "/": "<a href=/packed></a><a href=/old></a><a href='/a b'></a><img src=/image>",
            "/packed": Reply(b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed), 200, coded),
            "/old": redirect("/new"),
            "/new": "<p>New",
            "/image": Reply(b"\x89PNG\r\n\x1a\n\0\0"),
        }
    )
    wget = ["wget", "--no-config", "--no-proxy", "-qr", "--delete-after", site.url()]
    for options in (["--warc-file=a", "--warc-cdx"], ["--warc-file=b", "--warc-dedup=a.cdx"]):
        subprocess.run(wget + options, cwd=tmp_path, timeout=60, check=False)
    site.close()
    first, second = tmp_path / "a.warc.gz", tmp_path / "b.warc.gz"
    assert b"WARC-Type: revisit" in gzip.decompress(second.read_bytes())
    assert reason(ReplayTransport(second), site.url("/new")) == Reason.NOT_ARCHIVED
    (tmp_path / "both").write_bytes(first.read_bytes() + second.read_bytes())
    for transport in map(ReplayTransport, (first, tmp_path / "both")):
        assert transport.first_url == site.url() and not transport.is_damaged
        assert transport.get(Request(site.url("/packed"))).body == b"<p>Packed"
        assert transport.get(Request(site.url("/new"))).body == b"<p>New"
        assert redirect_target(transport.get(Request(site.url("/old")))) == "/new"
        assert transport.get(Request(site.url("/a%20b"))).status == 404
        assert reason(transport, site.url("/image")) == Reason.UNSUPPORTED_TYPE


@pytest.mark.parametrize("header", [b"Content-Encoding: gzip", b"Content-Type: application/gzip"])
def test_a_compressed_body_that_was_archived_cut_off_is_a_failure_for_good(replay, header):
    block = b"HTTP/1.1 200 OK\r\n%b\r\n\r\n%b" % (header, gzip.compress(b"<urlset>" * 99))
    transport = replay(record("/whole", block) + record("/cut", block[:-9]))
    assert transport.get(Request(SITE + "/whole")).body
    assert reason(transport, SITE + "/cut") == Reason.BAD_RESPONSE
