"""What is new, changed or gone, and a page's versions."""

import io

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api import reporting
from semcrawl.errors import InputError
from semcrawl.ui.context import asked_since, served

views = Blueprint(
    "report", __name__, static_folder=reporting.STYLE_SHEET.parent, static_url_path="/report"
)

_DOWNLOADS = {
    "html": ("text/html", "html"),
    "json": ("application/json", "json"),
    "atom": ("application/atom+xml", "atom"),
    "text": ("text/plain", "txt"),
}


@views.get("/report")
def show() -> ResponseReturnValue:
    since, update = asked_since(), served().update
    if update.is_running and "format" not in request.args:
        return render_template("report.html", since=since, is_updating=True)
    try:
        report = reporting.report(served().folder, since)
    except InputError as error:
        return render_template("report.html", since=since, problem=str(error)), 400
    if format := request.args.get("format"):
        data, (media_type, ending) = reporting.written(report, format), _DOWNLOADS[format]
        return send_file(io.BytesIO(data), media_type, True, f"report.{ending}")
    with_versions = {page.url for page in (*report.changed, *report.gone)}

    def link(url: str) -> str:
        return url_for(".versions" if url in with_versions else "pages.by_url", url=url)

    body = reporting.report_html(report, link)
    return render_template("report.html", since=since, outcome=update.outcome, body=body)


@views.post("/report/update")
def start_update() -> ResponseReturnValue:
    served().update.start()
    return redirect(url_for(".show"), 303)


@views.get("/report/versions")
def versions() -> str:
    url = request.args.get("url", "")
    try:
        found = reporting.versions(served().folder, url)
    except InputError as error:
        abort(404, str(error))
    body = reporting.versions_html(found)
    return render_template("versions.html", url=url, latest=found[-1], body=body)
