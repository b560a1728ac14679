"""The web page as the user who started it has it."""

from functools import partial

from semcrawl.ui import server
from semcrawl.ui.access import Secret
from semcrawl.ui.app import create_app

SECRET = Secret()
OWNER = {"Authorization": f"Bearer {SECRET.value}"}

serving = partial(server.serving, secret=SECRET)


def client(folder, timeout=60):
    """Needs no port, and sends what the page's own forms do."""
    client = create_app(folder, timeout, secret=SECRET).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = OWNER["Authorization"]
    client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    return client
