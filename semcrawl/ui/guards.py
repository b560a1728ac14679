"""Keeps other web sites, open in the same browser, from reading or changing the crawl."""

import re

from flask import Response, abort, current_app, request

_LOOPBACK_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with "no-referrer", our own forms would lose their Origin
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_FOR_READERS = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Accept, Content-Type, X-Requested-With",
    "Access-Control-Allow-Private-Network": "true",  # Chrome asks before a public site calls us
}


def check_request() -> None:
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not _LOOPBACK_HOST.fullmatch(host):  # a name that was rebound to this machine
        abort(403, "This server answers only to 127.0.0.1 and localhost.")
    if _is_allowed_reader():
        return
    is_endpoint = request.blueprint == "endpoint"
    # An image or a link sends no Origin. A link may open a view, but not start a query.
    is_link = request.headers.get("Sec-Fetch-Dest") == "document" and not is_endpoint
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if origin not in (None, f"http://{host}") or (is_foreign and not is_link):
        advice = " To let one send queries, start with --allow-origin." if is_endpoint else ""
        abort(403, f"Requests from other web sites are refused.{advice}")
    if request.method == "POST" and origin is None and not is_endpoint:
        abort(403, "This form can be sent only from semcrawl's own page.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    if _is_allowed_reader():
        response.headers.update(_FOR_READERS | {"Access-Control-Allow-Origin": request.origin})
        response.vary.add("Origin")
    return response


def _is_allowed_reader() -> bool:
    """Only the endpoint is opened, since nothing can be changed through it."""
    allowed = current_app.config["ALLOWED_ORIGINS"]
    return request.blueprint == "endpoint" and request.origin in allowed
