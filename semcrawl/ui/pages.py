"""The list of pages, one page with its mentions, and marking it."""

from collections import Counter

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api.browsing import LinkList, ListedPage
from semcrawl.api.confidence import at_least, checked_confidence
from semcrawl.api.correcting import marking
from semcrawl.ui.context import Paging, served, snapshot
from semcrawl.ui.highlights import highlighted_lines

views = Blueprint("pages", __name__)

NO_SUCH_PAGE = "The crawl has no such page."
_MARKS = {"relevant": True, "irrelevant": False, "none": None}
_WAYS = {"in": "Linked from", "out": "Links to"}
_FIRST_LINKS = Paging(0, 8)
PAGE = "<int(max=9007199254740991):page_id>"


@views.get("/pages")
def index() -> str:
    chosen, paging = request.args.get("show", "relevant"), Paging.of_request(30)
    counts = snapshot().list_sizes()
    if chosen not in counts:
        abort(404, "There is no such list of pages.")
    pages = snapshot().page_list(chosen, paging.start, paging.size)
    return render_template("pages.html", chosen=chosen, counts=counts, pages=pages, paging=paging)


@views.get(f"/pages/{PAGE}")
def show(page_id: int) -> str:
    found = snapshot().page(page_id, served().highlighter) or abort(404, NO_SUCH_PAGE)
    least = checked_confidence(request.args.get("confidence", 0.0, float))
    mentions = at_least(least, found.mentions)
    title, *lines = highlighted_lines(found.text, mentions)
    return render_template(
        "page.html",
        page=_find(page_id),
        tree=snapshot().coverage.tree,
        title=title,
        lines=lines,
        concepts=Counter(mention.concept for mention in mentions).most_common(),
        least=least,
        hidden=len(found.mentions) - len(mentions),
        facts=found.stored,
        ways={way: (words, _links(page_id, way, _FIRST_LINKS)) for way, words in _WAYS.items()},
    )


@views.get(f"/pages/{PAGE}/links")
def links(page_id: int) -> str:
    way = "in" if request.args.get("way") == "in" else "out"
    page, paging = _find(page_id), Paging.of_request(100)
    found = _links(page_id, way, paging)
    return render_template("links.html", page=page, heading=_WAYS[way], links=found, paging=paging)


@views.get("/pages/at")
def by_url() -> ResponseReturnValue:
    page = snapshot().page_at(request.args.get("url", "")) or abort(404, NO_SUCH_PAGE)
    return redirect(url_for(".show", page_id=page.id))


@views.post(f"/pages/{PAGE}/mark")
def mark(page_id: int) -> ResponseReturnValue:
    if request.form.get("mark") not in _MARKS:
        abort(400, "A page can be marked relevant or not relevant.")
    verdict = _find(page_id).url, _MARKS[request.form["mark"]]
    served().corrector.submit(marking(served().folder, [verdict]))
    onward = request.form.get("next", "")
    is_review = onward.startswith(f"{url_for('corrections.review')}?") and onward.isprintable()
    return redirect(onward if is_review else url_for(".show", page_id=page_id), 303)


def _find(page_id: int) -> ListedPage:
    return (snapshot().describe([page_id]) or abort(404, NO_SUCH_PAGE))[0]


def _links(page_id: int, way: str, paging: Paging) -> LinkList:
    return snapshot().links(page_id, incoming=way == "in", start=paging.start, size=paging.size)
