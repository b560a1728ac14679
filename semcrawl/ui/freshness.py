"""Lets a view that is open, or is gone back to, know that the crawl has changed."""

from contextlib import suppress

from flask import Blueprint, Response

from semcrawl.errors import SemcrawlError
from semcrawl.ui.context import snapshot

views = Blueprint("freshness", __name__)


@views.app_template_global()
def crawl_version() -> str:
    with suppress(SemcrawlError, OSError):  # the page that explains a damaged crawl has none
        return snapshot().version
    return ""


@views.get("/version")
def version() -> str:
    return snapshot().version


@views.after_app_request
def keep_no_view(response: Response) -> Response:
    """On Back, a browser shows a view that it has stored, however old."""
    if response.mimetype == "text/html":
        response.headers["Cache-Control"] = "no-store"
    return response
