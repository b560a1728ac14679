import select
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from semcrawl.errors import SetupError
from semcrawl.records import Reason, Request, Response
from semcrawl.web.browser import tab
from semcrawl.web.browser.chromium import find_browser
from semcrawl.web.browser.render import Renderer
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.transport import FetchError
from tests.sites import Reply

pytestmark = pytest.mark.slow

# Enough text that a page isn't waited on as empty.
FILLER = "<p>" + "Some words. " * 30 + "</p>"


def new_renderer(**options):
    try:
        return Renderer(**options)
    except SetupError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def renderer():
    renderer = new_renderer()
    yield renderer
    renderer.close()


@pytest.fixture
def site(serve):
    return serve()


def page(site, script, markup=FILLER, headers=(("Content-Type", "text/html"),)):
    show = "const show = text => document.body.append('[' + text + ']');"
    html = f"<!DOCTYPE html><body>{markup}<script>{show}{script}</script>"
    return Response(site.url("/app"), 200, headers, html.encode(), 5.0)


def answer(url, body="", media_type="text/plain", status=200, headers=()):
    return Response(url, status, (("Content-Type", media_type), *headers), body.encode(), 0)


def refuse(url):
    return None


def test_scripts_and_their_data_come_through_fetch(renderer, site):
    script = "fetch('/data').then(r => r.json()).then(d => show(d.name))"
    site.routes["/app.js"] = Reply(script, headers={"Content-Type": "text/javascript"})
    site.routes["/data"] = '{"name": "Ménière"}'
    transport, threads = HttpTransport(), set()

    def fetch(url):
        threads.add(threading.current_thread())
        return transport.get(Request(url, allow_private=True))

    markup = f"{FILLER}<noscript>Enable scripts</noscript><script defer src=/app.js></script>"
    result = renderer.render(page(site, "", markup, (("X-Robots-Tag", "nofollow"),)), fetch)
    assert "[Ménière]" in result.body.decode() and b"Enable scripts" not in result.body
    assert (result.url, result.fetched_at) == (site.url("/app"), 5.0)
    assert result.header("Content-Type") == "text/html; charset=utf-8"
    assert result.header("X-Robots-Tag") == "nofollow"
    assert site.paths == ["/app.js", "/data"]
    assert threads == {threading.current_thread()}


def test_a_legacy_encoding_becomes_utf8(renderer, site):
    body = f"<meta charset=shift_jis>{FILLER}<p>日本語".encode("shift_jis")
    result = renderer.render(Response(site.url(), 200, (), body, 0), refuse)
    assert "日本語" in result.body.decode() and b"shift_jis" not in result.body


def test_an_empty_page_is_given_time_for_its_timer(renderer, site):
    script = "setTimeout(() => show('late '.repeat(50) + 42), 900)"
    assert b"late 42]" in renderer.render(page(site, script, markup=""), refuse).body


def test_the_browser_reaches_no_socket_by_itself(renderer, site):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        at, udp_at = (f"127.0.0.1:{each.getsockname()[1]}" for each in (tcp, udp))
        markup = f"""{FILLER}<img src=//{at}/img><video src=//{at}/video autoplay></video>
            <iframe src=//{at}/frame></iframe><object data=//{at}/object></object>
            <link rel=preconnect href=//{at}><link rel=prefetch href=//{at}/prefetch>
            <link rel=stylesheet href=//{at}/style>
            <style>@font-face{{font-family:f;src:url(//{at}/font)}} p{{font-family:f}}</style>
            <script type=speculationrules>{{"prefetch": [{{"urls": ["http://{at}/next"]}}],
                "prerender": [{{"urls": ["/prerender"]}}]}}</script>"""
        script = f"""
            const inWorker = URL.createObjectURL(new Blob(["new WebSocket('ws://{at}/worker')"]));
            const tries = [
              () => new WebSocket('ws://{at}/socket'),
              () => new Worker(inWorker),
              () => new SharedWorker(inWorker),
              () => new EventSource('//{at}/events'),
              () => new WebTransport('https://{udp_at}/').ready,
              () => navigator.sendBeacon('//{at}/beacon', 'x'),
              () => navigator.serviceWorker.register('/worker.js'),
              () => fetch('//{at}/post', {{method: 'POST'}}),
              () => fetch('//{at}/redirect'),
              () => window.open('//{at}/popup'),
              () => {{
                const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{udp_at}'}}]}});
                peer.createDataChannel('x');
                return peer.setLocalDescription();
              }},
            ];
            tries.forEach(async attempt => {{ try {{ await attempt() }} catch {{}} }});
            show('tried ' + tries.length);"""
        asked = []

        def fetch(url):
            asked.append(url)
            return answer(url, status=302, headers=[("Location", f"http://{at}/moved")])

        assert b"[tried 11]" in renderer.render(page(site, script, markup), fetch).body
        assert select.select([tcp, udp], [], [], 0.2)[0] == []
    assert asked == [f"http://{at}/redirect"]
    assert site.visits == []


@pytest.mark.parametrize("when", ["{}", "setTimeout(() => {}, 50)"])
def test_a_scripts_redirect_becomes_a_meta_refresh(renderer, site, when):
    result = renderer.render(page(site, when.format("location.replace('/new')")), refuse)
    assert f'content="0; url={site.url("/new")}"'.encode() in result.body
    assert site.visits == []


def test_requests_are_capped_and_not_repeated(renderer, site, monkeypatch):
    monkeypatch.setattr(tab, "MAX_SUBREQUESTS", 5)
    asked = []
    script = "alert('hello'); for (let i = 0; i < 20; i++) fetch('/' + (i >> 1))"
    renderer.render(page(site, script), lambda url: asked.append(url))
    assert len(asked) == len(set(asked)) == 5


def test_a_failed_fetch_fails_only_that_request(renderer, site):
    def fetch(url):
        raise FetchError(Reason.TIMEOUT)

    script = "fetch('/data').catch(() => show('no' + 'data'))"
    assert b"[nodata]" in renderer.render(page(site, script), fetch).body


def test_threads_render_at_once_and_share_no_storage(renderer, site):
    def run(number):
        script = f"show((localStorage.last ?? 'first') + {number}); localStorage.last = 'seen'"
        return renderer.render(page(site, script), refuse).body

    with ThreadPoolExecutor(4) as pool:
        for number, body in enumerate(pool.map(run, range(4))):
            assert f"[first{number}]".encode() in body


def test_the_deadline_ends_a_busy_page_but_does_not_count_fetching(renderer, site, monkeypatch):
    monkeypatch.setattr(renderer, "_timeout", 1.5)
    with pytest.raises(FetchError) as caught:
        renderer.render(page(site, "for (;;);"), refuse)
    assert caught.value.reason == Reason.TIMEOUT
    monkeypatch.setattr(renderer, "_timeout", 4)

    def slow(url):
        time.sleep(4.1)
        return answer(url, "patient")

    script = "fetch('/data').then(r => r.text()).then(show)"
    assert b"[patient]" in renderer.render(page(site, script), slow).body


def test_a_dead_browser_is_replaced_and_close_ends_everything(site):
    before = set(psutil.Process().children())
    renderer = new_renderer()
    renderer.render(page(site, ""), refuse)
    (driver,) = set(psutil.Process().children()) - before
    for browser in driver.children():
        browser.kill()
        browser.wait(10)
    time.sleep(0.3)
    assert b"[42]" in renderer.render(page(site, "show(6 * 7)"), refuse).body
    started = [driver, *driver.children()]
    with pytest.raises(FetchError, match="cancelled"):
        renderer.render(page(site, "fetch('/data')"), lambda url: renderer.close())
    assert psutil.wait_procs(started, 10)[1] == []


def test_a_program_that_is_no_browser_is_named(site):
    renderer = new_renderer(browser=Path(sys.executable))
    with pytest.raises(SetupError, match="can't be used to render"):
        renderer.render(page(site, ""), refuse)
    renderer.close()


def test_what_is_missing_is_named(monkeypatch, tmp_path):
    with pytest.raises(SetupError, match="nothing is not a program"):
        find_browser(tmp_path / "nothing")
    monkeypatch.setattr("shutil.which", lambda _: None)
    with pytest.raises(SetupError, match="Install Chromium"):
        find_browser(None)
    monkeypatch.setattr("semcrawl.libraries.find_spec", lambda _: None)
    with pytest.raises(SetupError, match="pip install"):
        Renderer()


def test_edge_is_found_where_windows_puts_it(monkeypatch, tmp_path):
    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path))
    monkeypatch.setattr("shutil.which", lambda path: path if path == str(edge) else None)
    assert find_browser(None) == edge
