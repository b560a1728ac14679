"""Pausing, continuing and rescoring a crawl, and the bar on every view that says how it stands."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api import crawling, steering
from semcrawl.api.activity import Activity, activity
from semcrawl.api.browsing import ListedPage
from semcrawl.api.jobs import CrawlJob
from semcrawl.api.workspace import is_begun
from semcrawl.ui.context import served, snapshot
from semcrawl.ui.forms import crawl_settings

views = Blueprint("control", __name__, url_prefix="/crawl")

MAX_MOVED = 200  # pages that are listed as having come, and as many as having gone


@views.before_app_request
def wait_for_crawl() -> ResponseReturnValue | None:
    """Its folder has none until the topic is compiled."""
    if request.blueprint in (None, "start", "control") or served().folder.has_crawl():
        return None
    is_coming = is_begun(served().folder)
    if request.blueprint == "endpoint" or request.method != "GET":
        abort(503 if is_coming else 404, f"There is no crawl here{' yet' * is_coming}.")
    return render_template("control/preparing.html") if is_coming else redirect("/start")


@views.app_template_global()
def crawl_activity() -> Activity:
    return activity(served().folder)


@views.get("/activity")
def bar() -> str:
    return render_template("control/bar.html")


@views.get("")
def settings() -> ResponseReturnValue:
    if not (now := crawl_activity()).settings:
        return redirect(url_for("overview.show"))
    passed_over = crawling.status(now.folder).often_passed_over
    return render_template("control/settings.html", now=now, passed_over=passed_over)


@views.post("/pause")
def pause() -> str:
    CrawlJob(served().folder).pause()
    return bar()


@views.post("/continue")
def go_on() -> str:
    budget = request.form.get("max_pages", type=int)
    given = {"max_pages": budget} if budget else {}
    steering.go_on(served().folder, given, retry_failed="retry" in request.form)
    return bar()


@views.post("")
def change_settings() -> ResponseReturnValue:
    steering.go_on(served().folder, crawl_settings(), retry_failed="retry" in request.form)
    return redirect(url_for("overview.show"), 303)


@views.post("/rescore")
def rescore() -> ResponseReturnValue:
    steering.rescore(served().folder, request.form.get("ontology", ""))
    return redirect(url_for(".rescored"), 303)


@views.get("/rescore")
def rescored() -> str:
    now, done = crawl_activity(), CrawlJob(served().folder).rescored()
    is_waiting = now.has_job and now.job.rescores
    moved = [done.joined, done.left] if done and not is_waiting else [[], []]
    joined, left = (_listed(urls[:MAX_MOVED]) for urls in moved)
    return render_template(
        "control/rescored.html", now=now, is_waiting=is_waiting, done=done, joined=joined, left=left
    )


def _listed(urls: list[str]) -> list[ListedPage]:
    return snapshot().describe([page.id for url in urls if (page := snapshot().page_at(url))])
