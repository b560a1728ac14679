"""Puts the views together."""

import mimetypes
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from semcrawl.api.adding import place_of
from semcrawl.api.crawling import CrawlFolder
from semcrawl.api.formats import printable
from semcrawl.api.origins import parse_origins
from semcrawl.api.sparql_service import MAX_QUERY_BYTES, TEMPORARY_ERRORS
from semcrawl.api.workspace import Workspace
from semcrawl.errors import InputError, SemcrawlError
from semcrawl.language_codes import language_name
from semcrawl.ui import (
    access,
    concepts,
    context,
    control,
    corrections,
    documents,
    downloads,
    editor,
    endpoint,
    events,
    freshness,
    guards,
    overview,
    pages,
    pictures,
    report,
    search,
    start,
    suggestions,
)
from semcrawl.ui.forms import short_path, without_commands
from semcrawl.wording import counted

_VIEWS = (
    start,
    control,
    overview,
    report,
    concepts,
    pages,
    documents,
    downloads,
    corrections,
    pictures,
    events,
    search,
    suggestions,
    editor,
    endpoint,
    freshness,
)


def create_app(
    folder: CrawlFolder,
    timeout: float,
    allowed_origins: Iterable[str] = (),
    secret: access.Secret | None = None,
) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say text/plain
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.config["SECRET"] = secret or access.Secret()
    app.config["ALLOWED_ORIGINS"] = parse_origins(allowed_origins)
    app.config["MAX_FORM_MEMORY_SIZE"] = app.config["MAX_CONTENT_LENGTH"] = MAX_QUERY_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "finalize": _without_controls}
    app.jinja_env.filters.update(number="{:,}".format, counted=counted, day=_day, place=place_of)
    for wording in (language_name, short_path, without_commands):
        app.add_template_filter(wording)
    context.install(app, Workspace(folder), timeout)
    app.before_request(guards.check_request)
    app.before_request(access.check_request)
    app.after_request(guards.add_headers)
    app.add_template_global(_topic_title, "topic_title")
    for shared in (
        context.correction_news,
        context.shows_crawl,
        context.has_ontology,
        access.is_owner,
    ):
        app.add_template_global(shared)
    for expected in (HTTPException, SemcrawlError, OSError):
        app.register_error_handler(expected, _explain)
    for module in _VIEWS:
        app.register_blueprint(module.views)
    return app


def _without_controls(value: Any) -> Any:
    """Escaping leaves the characters that reverse the text around them."""
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return "\n".join(map(printable, value.split("\n")))
    return value


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _topic_title() -> str:
    with suppress(SemcrawlError, OSError):  # the error page has a title too
        return context.snapshot().title()
    return ""


def _explain(error: Exception) -> ResponseReturnValue:
    status, message, headers = 400 if isinstance(error, InputError) else 500, str(error), []
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or error.name
        headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    elif isinstance(error, TEMPORARY_ERRORS):
        status = 503
    elif not isinstance(error, SemcrawlError):
        message = f"The crawl's folder can't be used: {error}."
    is_foreign = status == 403 and not isinstance(error, access.NoSecretError)
    if request.blueprint in ("start", "control"):
        message = without_commands(message)
    if is_foreign or request.path.startswith("/sparql"):
        return Response(message + "\n", status, headers, mimetype="text/plain")
    return render_template("error.html", message=message), status, headers
