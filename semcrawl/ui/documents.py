"""The user's own documents. They come by upload: no request makes the server open a path."""

from flask import Blueprint, abort, render_template, request

from semcrawl.api import adding
from semcrawl.ui.context import Paging, served

views = Blueprint("documents", __name__)

MAX_UPLOAD = 200 * 1024 * 1024  # all the files of one request
MAX_UPLOADED_FILES = 1_000


@views.get("/documents")
def index(**outcome: object) -> str:
    paging = Paging.of_request(30)
    total, pages = adding.list_documents(served().folder, paging.start, paging.size)
    return render_template("documents.html", total=total, pages=pages, paging=paging, **outcome)


@views.post("/documents")
def change() -> str:
    request.max_content_length, request.max_form_parts = MAX_UPLOAD, MAX_UPLOADED_FILES
    if url := request.form.get("remove"):
        if not url.startswith("file:"):
            abort(400, "Only a document that you added can be taken out.")
        return index(removed=adding.remove_documents(served().folder, [url]))
    uploads = [(file.filename or "", file.stream) for file in request.files.getlist("files")]
    return index(added=adding.add_uploads(served().folder, uploads))
