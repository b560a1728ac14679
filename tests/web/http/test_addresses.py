"""The address guard, certificates and proxies. Only our own loopback servers are connected to."""

import base64
import select
import socket
import ssl
import time

import pytest
import trustme

from semcrawl import certificates
from semcrawl.errors import InputError
from semcrawl.records import Reason, Request
from semcrawl.web.http import connections
from semcrawl.web.http.addresses import is_private, looks_private
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.http.proxies import Proxy
from semcrawl.web.transport import FetchError
from tests.sites import Handler, Reply

LOGIN = "Basic " + base64.b64encode(b"me:s#cret@").decode()
AUTHORITY = trustme.CA()
PRIVATE = """0.0.0.0 10.0.0.1 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.0.0.200 192.168.0.1
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1
    64:ff9b:1::1 2002:a00:1:: 2001::1 fc00::1 fe80::1%eth0 fec0::1 ff0e::1 junk"""


def get(url, allow_private=False, **options):
    return HttpTransport(**options).get(Request(url, allow_private))


def failure(url, allow_private=False, **options):
    with pytest.raises(FetchError) as caught:
        get(url, allow_private, **options)
    return caught.value


def tls_for(*names):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert(*names).configure_cert(context)
    return context


@pytest.fixture(autouse=True)
def no_bundle_from_outside(monkeypatch):
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def bundle(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    return tmp_path / "ca.pem"


@pytest.fixture
def names(monkeypatch):
    """A stand-in for DNS: a dict from a name to its addresses."""
    table, real = {}, socket.getaddrinfo

    def look_up(host, *args, **options):
        return [entry for each in table.get(host, [host]) for entry in real(each, *args, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return table


@pytest.fixture
def proxy(serve, monkeypatch):
    """Answers plain requests itself, and leads every tunnel to its `tunnel_port` on loopback."""

    def tunnel(handler):
        site = handler.server.site
        site.tunnels.append((handler.path, handler.headers["Proxy-Authorization"]))
        handler.close_connection = True
        handler.send_response(site.tunnel_status)
        handler.end_headers()
        if site.tunnel_status == 200:
            with socket.create_connection(("127.0.0.1", site.tunnel_port)) as target:
                relay(handler.connection, target)

    def start(tls=None):
        site = serve({"*": "From the proxy"}, tls=tls)
        site.tunnels, site.tunnel_status = [], 200
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, site.origin.replace("//", "//me:s#cret%40@"))
        return site

    monkeypatch.setattr(Handler, "do_CONNECT", tunnel, raising=False)
    return start


def relay(one, other):
    while ready := select.select([one, other], [], [], 5)[0]:
        if not (data := ready[0].recv(65536)):
            return
        (other if ready[0] is one else one).sendall(data)


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses(address):
    assert is_private(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2a00::1", "64:ff9b::11.0.0.1"])
def test_public_addresses(address):
    assert not is_private(address)


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.2",
        "2130706434",
        "0x7f.2",
        "0177.0.0.2",
        "[::ffff:127.0.0.2]",
        "１２７.0.0.2",
        "a.test",
    ],
)
@pytest.mark.parametrize("proxied", [False, True])
def test_every_spelling_is_refused_before_connecting(serve, names, proxy, host, proxied):
    serve(host="127.0.0.2")  # skips where that address is missing
    names["a.test"] = ["127.0.0.2"]
    visits = proxy().visits if proxied else []
    with socket.create_server(("127.0.0.2", 0)) as server:
        error = failure(f"http://{host}:{server.getsockname()[1]}/")
        assert (error.reason, error.transient) == (Reason.PRIVATE_ADDRESS, False)
        assert select.select([server], [], [], 0)[0] == visits == []


def test_a_pooled_connection_is_checked_again(serve):
    site, transport = serve({"*": "Hello"}), HttpTransport()
    transport.get(Request(site.url("/allowed"), allow_private=True))
    with pytest.raises(FetchError, match="private-address"):
        transport.get(Request(site.url("/refused")))
    assert site.paths == ["/allowed"]


def test_of_a_names_addresses_only_public_ones_are_used(serve, names, monkeypatch):
    monkeypatch.setattr(connections, "is_private", lambda address: address != "127.0.0.1")
    public = serve({"/": "Public"})
    private = serve({"/": "Private"}, host="127.0.0.2", port=public.port)
    names["a.test"] = ["127.0.0.2", "127.0.0.1"]
    assert get(f"http://a.test:{public.port}/").body == b"Public" and private.visits == []


def test_no_credentials_are_sent(serve, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret\n", encoding="utf-8")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site = serve()
    get(site.url().replace("//", "//me:secret@"), True)
    assert set(site.visits[0].headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


def test_certificates_are_verified(serve, bundle):
    site = serve({"/": "Hello"}, tls=tls_for("127.0.0.1"))
    assert get(site.url(), True, ca_bundle=bundle).body == b"Hello"
    assert failure(site.url(), True).reason == Reason.CERTIFICATE
    misnamed = serve(tls=tls_for("other.test"))
    error = failure(misnamed.url(), True, ca_bundle=bundle)
    assert (error.reason, error.transient) == (Reason.CERTIFICATE, False)


def test_the_native_store_of_windows_and_macos_verifies(serve, monkeypatch):
    monkeypatch.setattr(certificates, "_openssl_context", certificates._native_context)
    assert failure(serve(tls=tls_for("127.0.0.1")).url(), True).reason == Reason.CERTIFICATE


@pytest.mark.parametrize("name", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "der"])
def test_a_bundle_from_the_environment(serve, bundle, monkeypatch, name, encoding):
    pem = bundle.read_text(encoding="ascii")
    bundle.write_bytes(ssl.PEM_cert_to_DER_cert(pem) if encoding == "der" else pem.encode(encoding))
    monkeypatch.setenv(name, str(bundle))
    assert get(serve({"/": "Hello"}, tls=tls_for("127.0.0.1")).url(), True).body == b"Hello"


def test_a_bad_bundle_is_named(tmp_path):
    with pytest.raises(InputError, match="ca.pem can't be read"):
        HttpTransport(ca_bundle=tmp_path / "ca.pem")
    (tmp_path / "ca.pem").write_bytes(b"Hello")
    with pytest.raises(InputError, match="holds no certificate"):
        HttpTransport(ca_bundle=tmp_path / "ca.pem")


def test_the_proxy_itself_is_exempt(proxy):
    site = proxy()
    assert get("http://a.test/?f[0]=x").body == b"From the proxy"
    assert site.paths == ["http://a.test/?f[0]=x"]
    assert site.visits[0].headers["Proxy-Authorization"] == LOGIN


@pytest.mark.parametrize("secure_proxy", [False, True])
def test_a_tunnel_keeps_the_login_from_the_site(serve, proxy, bundle, secure_proxy):
    through = proxy(tls_for("127.0.0.1") if secure_proxy else None)
    site = serve({"/": lambda _: time.sleep(0.25) or "Hello"}, tls=tls_for("a.test"))
    through.tunnel_port = site.port
    assert get("https://a.test/", ca_bundle=bundle).body == b"Hello"
    assert through.tunnels == [("a.test:443", LOGIN)]
    assert "Proxy-Authorization" not in site.visits[0].headers
    assert failure("https://b.test/", ca_bundle=bundle).reason == Reason.CERTIFICATE


def test_no_proxy(serve, proxy, monkeypatch):
    proxy()
    monkeypatch.setenv("NO_PROXY", "a.test,127.0.0.0/8")
    site = serve({"/": "Direct"})
    assert get(site.url(), True).body == b"Direct"
    assert "Proxy-Authorization" not in site.visits[0].headers
    assert failure(site.url()).reason == Reason.PRIVATE_ADDRESS


def test_loopback_is_not_sent_to_another_machines_proxy():
    remote = Proxy("http://proxy.test:3128")
    assert remote.serves("http://a.test") and not remote.serves("http://127.0.0.1:8000")


def test_local_names_are_private_without_a_look_up():
    assert all(map(looks_private, ["localhost", "intranet", "printer.local.", "db.internal"]))


@pytest.mark.parametrize("url", ["http://a.test/", "https://a.test/"])
def test_proxy_failures_never_quote_the_password(proxy, url):
    site = proxy()
    site.routes["*"], site.tunnel_status = Reply(status=407), 407
    refused = failure(url)
    site.close()
    gone = failure(url)
    assert (refused.reason, refused.transient) == (Reason.PROXY, False)
    assert (gone.reason, gone.offline) == (Reason.PROXY, True)
    assert "cret" not in f"{refused!r}{gone!r}"


@pytest.mark.parametrize("setting", ["socks5://me:secret@proxy.test", "http://me:secret@:x"])
def test_an_unusable_proxy_setting_is_named(monkeypatch, setting):
    monkeypatch.setenv("HTTPS_PROXY", setting)
    with pytest.raises(InputError, match="HTTPS_PROXY") as caught:
        HttpTransport()
    assert "secret" not in str(caught.value)
