"""Every export, as a download."""

from typing import NamedTuple

from flask import Blueprint, Response, abort, render_template, request, send_file

from semcrawl.ui.context import asked_since, served

views = Blueprint("downloads", __name__)


class ExportFile(NamedTuple):
    name: str
    media_type: str


_FILES = {
    "csv": ExportFile("pages.csv", "text/csv"),
    "jsonl": ExportFile("pages.jsonl", "application/jsonl"),
    "passages": ExportFile("passages.jsonl", "application/jsonl"),
    "warc": ExportFile("crawl.warc.gz", "application/gzip"),
    "owl": ExportFile("harvest.owl", "application/rdf+xml"),
    "turtle": ExportFile("crawl.ttl", "text/turtle"),
    "jsonld": ExportFile("crawl.jsonld", "application/ld+json"),
    "rdfxml": ExportFile("crawl.rdf", "application/rdf+xml"),
    "nquads": ExportFile("crawl.nq", "application/n-quads"),
}


@views.get("/download")
def download() -> Response | str:
    """With no format, the list of them."""
    from semcrawl.api.exporting import export_to_temporary

    if (format := request.args.get("format")) is None:
        return render_template("downloads.html", files=_FILES)
    if format not in _FILES:
        abort(404, f"The crawl can be downloaded as {', '.join(_FILES)}.")
    file = export_to_temporary(served().folder, format, "all" in request.args, asked_since())
    return send_file(file, _FILES[format].media_type, True, _FILES[format].name)
