"""The list of pages, one page with its mentions, and marking it."""

import json
from collections import Counter

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.crawl.marks import read_marks, save_mark
from semcrawl.records import Mention
from semcrawl.ui.context import Paging, coverage, database, served
from semcrawl.ui.highlights import highlighted_lines
from semcrawl.ui.page_lists import RESULTS, Listed, describe_pages, list_pages

views = Blueprint("pages", __name__)

_LISTS = {
    "relevant": ("relevant", "score DESC"),
    "other": ("NOT relevant", "score DESC"),
    "unsure": ("score BETWEEN 0.3 AND 0.7", "abs(score - 0.5)"),
    "marked": ("url IN (SELECT value FROM json_each(?))", "score DESC"),
}
_MARKS = {"relevant": True, "irrelevant": False, "none": None}
_PAGE = "<int(max=9007199254740991):page_id>"
_SHOWN_LINKS = 8


@views.get("/pages")
def index() -> str:
    chosen, paging = request.args.get("show", "relevant"), Paging.of_request(30)
    if chosen not in _LISTS:
        abort(404, "There is no such list of pages.")
    values = {"marked": [json.dumps(list(read_marks(served().folder)))]}
    counts = {
        name: database()
        .execute(f"SELECT count(*) FROM {RESULTS} AND {condition}", values.get(name, ()))
        .fetchone()[0]
        for name, (condition, _) in _LISTS.items()
    }
    pages = list_pages(*_LISTS[chosen], paging.size, paging.start, values.get(chosen, ()))
    return render_template("pages.html", chosen=chosen, counts=counts, pages=pages, paging=paging)


@views.get(f"/pages/{_PAGE}")
def show(page_id: int) -> str:
    db, page, tree = database(), _find(page_id), coverage().tree
    text, reason, fetched_at, author, published = db.execute(
        """SELECT text, reason, fetched_at, author, published
           FROM page JOIN url USING (id) JOIN content USING (id) WHERE id = ?""",
        (page_id,),
    ).fetchone()
    rows = db.execute(f"SELECT {', '.join(Mention._fields)} FROM mention WHERE page = ?", [page_id])
    mentions = [mention for row in rows if (mention := Mention(*row)).concept in tree.labels]
    title, *lines = highlighted_lines(text, mentions)
    return render_template(
        "page.html",
        page=page,
        tree=tree,
        title=title,
        lines=lines,
        concepts=Counter(mention.concept for mention in mentions).most_common(),
        facts={"reason": reason, "fetched": fetched_at, "author": author, "published": published},
        linked_from=_linked("source", "target", page_id),
        links_to=_linked("target", "source", page_id),
    )


@views.get("/pages/at")
def by_url() -> ResponseReturnValue:
    query = "SELECT id FROM url WHERE url = ?"
    (page_id,) = database().execute(query, (request.args.get("url"),)).fetchone() or (0,)
    return redirect(url_for(".show", page_id=_find(page_id).id))


@views.post(f"/pages/{_PAGE}/mark")
def mark(page_id: int) -> ResponseReturnValue:
    if request.form.get("mark") not in _MARKS:
        abort(400, "A page can be marked relevant or not relevant.")
    save_mark(served().folder, _find(page_id).url, _MARKS[request.form["mark"]])
    return redirect(url_for(".show", page_id=page_id), 303)


def _find(page_id: int) -> Listed:
    if not (found := describe_pages([page_id])):
        abort(404, "The crawl has no such page.")
    return found[0]


def _linked(wanted: str, known: str, page_id: int) -> list[Listed]:
    condition = f"id != ?1 AND id IN (SELECT {wanted} FROM link WHERE {known} = ?1)"
    return list_pages(condition, "score DESC", _SHOWN_LINKS, values=[page_id])
