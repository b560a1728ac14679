import stat
import subprocess
import sys
from http.cookiejar import LWPCookieJar

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.records import Request
from semcrawl.web.http import cookie_file, cookies
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.http.cookies import Cookies
from tests.sites import Reply

A = "https://a.test/"
HEADER_TEXT = st.text(st.sampled_from('ab %20"\\,;=\t\x85é[]'), max_size=8)
KILLED = """
import os, pathlib, signal, sys
from semcrawl.records import Request
from semcrawl.web.http.client import HttpTransport

transport = HttpTransport(cookie_file=pathlib.Path(sys.argv[1]))
for url in sys.argv[2:]:
    transport.get(Request(url, True))
os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cookies.txt"


def get(url, transport):
    return transport.get(Request(url, allow_private=True))


def sent(jar, url=A):
    return sorted((jar.header_for(url) or "").split("; "))


def test_cookies_return_to_their_host_only(serve):
    site = serve({"*": Reply("", 302, {"Location": "/", "Set-Cookie": "seen=1; Path=/"})})
    other, transport = serve(host="127.0.0.2"), HttpTransport()
    for url in (site.url(), site.url("/again"), other.url()):
        get(url, transport)
    sent = [visit.headers.get("Cookie") for visit in site.visits + other.visits]
    assert sent == [None, "seen=1", None]


def test_cookies_are_scoped_and_bounded(monkeypatch):
    monkeypatch.setattr(cookies, "MAX_COOKIE_DOMAINS", 2)
    jar = cookies.Cookies()
    jar.remember("https://a.co.uk/", ["wide=1; Domain=co.uk", "own=1", "safe=1; Secure"])
    assert jar.header_for("http://b.co.uk/") is None
    assert "own" not in jar.header_for("http://x.a.co.uk/")
    assert "safe" not in jar.header_for("http://a.co.uk/")
    for n in range(200):
        jar.remember("http://b.test/", [f"c{n:03}={'x' * 300}"])
    assert "c199=" in jar.header_for("http://b.test/")
    assert len(jar.header_for("http://b.test/")) <= cookies.MAX_COOKIE_BYTES_PER_DOMAIN
    jar.remember("http://c.test/", ["a=1"])
    assert jar.header_for("http://a.co.uk/") is None


@pytest.mark.slow
def test_session_cookies_survive_a_kill(serve, file):
    site = serve({"*": lambda h: Reply("", 200, {"Set-Cookie": f"{h.path[1:]}=1"})})
    command = [sys.executable, "-c", KILLED, file, site.url("/a"), site.url("/b")]
    assert subprocess.run(command, check=False).returncode
    get(site.url("/c"), HttpTransport(cookie_file=file))
    assert site.visits[-1].headers["Cookie"] == "a=1; b=1"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_only_the_user_can_read_the_file_and_the_standard_library_can(file):
    file.touch(0o644)
    Cookies(file).remember(A, ["a=1"])
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    jar = LWPCookieJar()
    jar.load(file, ignore_discard=True)
    assert [(cookie.domain, cookie.name, cookie.value) for cookie in jar] == [("a.test", "a", "1")]


def test_scope_changes_and_deletions_are_kept(file):
    jar = Cookies(file)
    jar.remember(A, ["gone=1", "changed=1", "safe=1; Secure", "deep=1; Path=/x"])
    jar.remember(A, ["gone=; Max-Age=0", "changed=2", f"long=1; Max-Age={10**15}"])
    jar.remember("http://a.co.uk/", ["wide=1; Domain=co.uk; site=b.co.uk", "own=1"])
    jar.remember("http://localhost:80/", ["local=1"])
    jar.remember("http://[::1]:80/", ["six=1"])
    resumed = Cookies(file)
    assert sent(resumed) == ["changed=2", "long=1", "safe=1"]
    for host in ("a.test", "a.co.uk", "x.a.co.uk", "b.co.uk", "localhost", "[::1]"):
        assert sent(resumed, f"http://{host}/x") == sent(jar, f"http://{host}/x")


@given(st.lists(st.tuples(HEADER_TEXT, HEADER_TEXT, HEADER_TEXT), max_size=4))
def test_whatever_a_server_sets_is_sent_alike_after_a_resume(tmp_path_factory, parts):
    file = tmp_path_factory.mktemp("jar") / "cookies.txt"
    jar = Cookies(file)
    for name, value, attribute in parts:
        jar.remember(A, [f"{name}={value}; {attribute} domain=b.test"])
    assert sent(Cookies(file)) == sent(jar)


def test_cookies_wait_for_the_folder(tmp_path):
    file = tmp_path / "crawl" / "cookies.txt"
    jar = Cookies(file)
    jar.remember(A, ["a=1"])
    assert not file.parent.exists()
    file.parent.mkdir()
    jar.remember(A, [])
    assert sent(Cookies(file)) == ["a=1"]


@pytest.mark.parametrize(
    "damage",
    [b"\xff\0\n", b"Set-Cookie3: x=1\n", b'Set-Cookie3: x=1; domain="a.test"; site="a.test"'],
)
def test_damage_costs_only_its_own_line(file, damage):
    Cookies(file).remember(A, ["a=1"])
    file.write_bytes(damage + b"\n" + file.read_bytes() + damage)
    Cookies(file).remember(A, ["b=2"])
    assert sent(Cookies(file)) == ["a=1", "b=2"]


def test_a_file_that_cannot_be_written_stops_nothing_and_is_made_good_later(file, monkeypatch):
    monkeypatch.setattr(cookie_file, "_RETRY_SECONDS", 0)
    file.mkdir()
    jar = Cookies(file)
    jar.remember(A, ["a=1"])
    file.rmdir()
    jar.remember(A, [])
    assert sent(jar) == sent(Cookies(file)) == ["a=1"]


def test_what_is_written_is_in_proportion_to_the_changes(file, monkeypatch):
    written, lines = [], cookie_file._lines
    monkeypatch.setattr(cookie_file, "_MIN_APPENDED_BYTES", 1000)
    monkeypatch.setattr(cookie_file, "_lines", lambda c: written.append(lines(c)) or written[-1])
    jar = Cookies(file)
    for n in range(600):
        jar.remember(f"http://site{n % 100}.test/", [f"visit={n}"])
    assert b"".join(written).count(b"\n") < 3 * 600
    assert file.read_bytes().count(b"\n") < 3 * 100
    assert sent(Cookies(file), "http://site7.test/") == ["visit=507"]
