"""The relevant pages as a file."""

from flask import Blueprint, Response, abort, request, send_file

from semcrawl.ui.context import served

views = Blueprint("downloads", __name__)

_FILES = {
    "csv": ("pages.csv", "text/csv"),
    "jsonl": ("pages.jsonl", "application/jsonl"),
    "passages": ("passages.jsonl", "application/jsonl"),
}


@views.get("/download")
def download() -> Response:
    from semcrawl.api.exporting import export_to_temporary

    if (format := request.args.get("format", "")) not in _FILES:
        abort(404, f"The pages can be downloaded as {', '.join(_FILES)}.")
    name, media_type = _FILES[format]
    file = export_to_temporary(served().folder, format)
    return send_file(file, media_type, as_attachment=True, download_name=name)
