"""Keeps the computer's other users from changing a crawl, starting one, or reading files.

The address that `serve` prints holds a secret of that launch, which becomes a cookie. No page
holds it. Without it, a request can do what it could before there was a secret.
"""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from flask import current_app, redirect, request
from werkzeug import Response
from werkzeug.exceptions import Forbidden

_PRIVATE_VIEWS = {"start", "control"}  # blueprints
_POSTS_THAT_ONLY_READ = {
    "endpoint.query",
    "editor.run",
    "suggestions.renew",
    "suggestions.download",
}


class NoSecretError(Forbidden):
    description = (
        "Only the person who started semcrawl can do this. Open the address with “secret” in it "
        "that semcrawl printed when it started. It is a new one at each start."
    )


class Secret:
    def __init__(self) -> None:
        self.value = secrets.token_urlsafe(24)
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """Stands in for the secret once. Any user can read the command line of a browser."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return ticket

    def redeem(self, ticket: str) -> bool:
        with suppress(KeyError):
            self._tickets.remove(ticket)
            return True
        return False

    def matches(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self.value.encode())


def check_request() -> Response | None:
    if "secret" in request.args and request.method == "GET":
        return _admit(request.args["secret"])
    if not (is_owner() or _is_open()):
        raise NoSecretError
    return None


def is_owner() -> bool:
    secret: Secret = current_app.config["SECRET"]
    bearer = request.authorization.token if request.authorization else None
    return secret.matches(request.cookies.get(_cookie_name())) or secret.matches(bearer)


def _admit(given: str) -> Response:
    """On to the same address without the secret, which so stays out of bookmarks and sight."""
    secret: Secret = current_app.config["SECRET"]
    rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "secret"])
    response = redirect(f"{request.base_url}?{rest}".removesuffix("?"), 303)
    if secret.matches(given) or secret.redeem(given):
        response.set_cookie(_cookie_name(), secret.value, httponly=True, samesite="Strict")
    return response


def _cookie_name() -> str:
    """A browser keeps one set of cookies for all the ports of a host."""
    return f"semcrawl-{request.environ['SERVER_PORT']}"


def _is_open() -> bool:
    """Only the crawl that was named with --crawl is, which has no prefix."""
    if request.endpoint == "static":
        return True
    if request.script_root or request.blueprint in _PRIVATE_VIEWS:
        return False
    if request.endpoint == "pages.mark":  # programs sent marks before there was a secret
        return not _is_from_another_user()
    return request.method != "POST" or request.endpoint in {None, *_POSTS_THAT_ONLY_READ}


def _is_from_another_user() -> bool:
    """Linux says whose each socket is. Other systems don't, in a way that Python can read."""
    port = int(request.environ.get("REMOTE_PORT", 0))
    if sys.platform != "linux" or not port:
        return False
    ends = f":{port:04X}", f":{int(request.environ['SERVER_PORT']):04X}"
    tables = [table for table in Path("/proc/net").glob("tcp*") if table.is_file()]
    rows = (line.split() for table in tables for line in table.read_text().splitlines())
    established = (row for row in rows if row[3] == "01" and (row[1][-5:], row[2][-5:]) == ends)
    return bool(tables) and {row[7] for row in established} != {str(os.geteuid())}
