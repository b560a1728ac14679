"""The review queue, correcting what a page gave, and the list of corrections."""

import io
import tempfile
from pathlib import Path

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from semcrawl.api import correcting
from semcrawl.errors import InputError
from semcrawl.ui.context import Paging, corrected, served, snapshot
from semcrawl.ui.highlights import highlighted_lines
from semcrawl.ui.pages import NO_SUCH_PAGE, PAGE

views = Blueprint("corrections", __name__)

_SECONDS_OF_A_POLL = 20
_MAX_REMEMBERED = 200  # pages that were gone through, since the address holds them


@views.get("/review")
def review() -> str:
    """`seen` has the pages that were marked or skipped, and `page` is one to go back to."""
    crawl, seen = snapshot(), request.args.getlist("seen", _page_id)[-_MAX_REMEMBERED:]
    page_id = request.args.get("page", type=_page_id) or crawl.next_to_review(seen)
    found = crawl.page(page_id, served().highlighter) if page_id else None
    return render_template(
        "review.html",
        seen=seen,
        marks=crawl.count_marks(),
        page=crawl.describe([found.stored.id])[0] if found else None,
        lines=highlighted_lines(found.text, found.mentions) if found else (),
        tree=crawl.coverage.tree,
    )


@views.get(f"/pages/{PAGE}/correct")
def page(page_id: int) -> str:
    found = snapshot().findings(page_id, served().highlighter) or abort(404, NO_SUCH_PAGE)
    return render_template("correct.html", page=snapshot().describe([page_id])[0], found=found)


@views.get("/corrections")
def index() -> str:
    listed, paging = correcting.list_corrections(served().folder)[::-1], Paging.of_request(50)
    return render_template("corrections.html", listed=listed, paging=paging)


@views.get("/corrections/news")
def news() -> str:
    """Answers when the corrections have been applied, or after a while."""
    served().corrector.wait(_SECONDS_OF_A_POLL)
    return render_template("news.html")


@views.post("/corrections/reject")
def reject() -> ResponseReturnValue:
    form = request.form
    amendment = correcting.rejecting(
        served().folder,
        served().highlighter,
        mention=form.get("mention"),
        wording=form.get("wording"),
        entity=form.get("entity"),
        fact=form.getlist("fact") or None,
        page=form.get("page") or None,
        concept=form.get("concept"),
        start=form.get("start", type=int),
    )
    return corrected(amendment)


@views.post("/corrections/merge")
def merge() -> ResponseReturnValue:
    return corrected(
        correcting.merging(served().folder, request.form["name"], request.form["into"])
    )


@views.post("/corrections/undo")
def undo() -> ResponseReturnValue:
    return corrected(correcting.undoing(served().folder, request.form.getlist("id")))


@views.get("/corrections.owl")
def download() -> ResponseReturnValue:
    stream = io.BytesIO()
    correcting.export_corrections(served().folder, stream)
    stream.seek(0)
    return send_file(stream, "application/rdf+xml", True, "corrections.owl")


@views.post("/corrections")
def upload() -> ResponseReturnValue:
    """A table of marks, or another crawl's corrections."""
    file, folder = request.files.get("file") or abort(400, "Choose a file."), served().folder
    with tempfile.TemporaryDirectory() as scratch:
        file.save(path := Path(scratch, secure_filename(file.filename or "")[-100:] or "file"))
        try:
            if path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"):
                amendment = correcting.marking(folder, correcting.read_marks_file(path).items())
            else:
                amendment = correcting.importing(folder, path)
        except InputError as error:
            abort(400, str(error).replace(str(path), path.name))
    return corrected(amendment)


def _page_id(text: str) -> int:
    if not 0 < (number := int(text)) < 2**53:
        raise ValueError(text)
    return number
