import pickle

import pytest

from semcrawl.records import Reason, Response
from semcrawl.web.transport import FetchError, has_address, redirect_target, retry_after, user_agent

NOW = 1_000_000_000  # Sun, 09 Sep 2001 01:46:40 GMT


def response(status, headers):
    return Response("http://a.test/", status, tuple(headers.items()), b"", NOW)


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("120", 120),
        ("Sun, 09 Sep 2001 01:47:40 GMT", 60),
        ("Sunday, 09-Sep-01 01:47:40 GMT", 60),
        ("Sun Sep  9 01:47:40 2001", 60),
        ("Sat, 08 Sep 2001 00:00:00 GMT", 0),
        *((value, None) for value in ("", "soon", "-5", "nan", "²", "31 Feb 2001 00:00 GMT")),
    ],
)
def test_retry_after(value, seconds):
    assert retry_after(response(429, {"retry-after": value}), NOW) == seconds


def test_a_date_is_read_by_the_servers_clock():
    headers = {"Date": "1 Jan 1999 00:00:00 GMT", "Retry-After": "1 Jan 1999 00:00:30 GMT"}
    assert retry_after(response(503, headers), NOW + 10) == 20


@pytest.mark.parametrize(
    ("status", "location", "target"),
    [(308, "../a%20b", "../a%20b"), (302, "/\xe9", "/%E9"), (201, "/a", None), (301, "", None)],
)
def test_redirect_target(status, location, target):
    assert redirect_target(response(status, {"Location": location})) == target


@pytest.mark.parametrize(
    ("contact", "written", "is_address"),
    [
        ("", "", False),
        ("me+web@a.test", "; me+web@a.test", True),
        (" mailto:me@a.test", "; me@a.test", True),
        ("https://a.test/~me", "; +https://a.test/~me", True),
        ("+https://a.test/@me", "; +https://a.test/@me", True),
        ("www.a.test/lab", "; +https://www.a.test/lab", True),
        ("http://a.test/, me@a.test", "; +http://a.test/; me@a.test", True),
        ("Zoë (lab)\r\n<me@a.test>", "; Zo%C3%AB %28lab%29; me@a.test", True),
        ("Dr. A. Smith", "; Dr. A. Smith", False),
    ],
)
def test_each_form_of_contact_makes_a_valid_header(contact, written, is_address):
    product, comment = user_agent(contact).split(" ", 1)
    assert product.startswith("semcrawl/") and has_address(contact) == is_address
    assert comment == f"(ontology-driven research crawler{written})"


def test_an_error_survives_a_process_boundary():
    error = pickle.loads(pickle.dumps(FetchError(Reason.DNS, "no server", offline=True)))
    assert (str(error), error.transient, error.offline) == ("dns-error: no server", True, True)
