"""The start page, and the three steps to a new crawl. The address holds what has been chosen."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from semcrawl.api import choosing, previewing, seeds, steering
from semcrawl.api.activity import activity
from semcrawl.api.contact import usual_contact
from semcrawl.api.previewing import Preview, Previews
from semcrawl.errors import InputError, SemcrawlError
from semcrawl.settings import Settings
from semcrawl.ui.context import address_of, workspace
from semcrawl.ui.forms import crawl_settings

views = Blueprint("start", __name__, url_prefix="/start")

MAX_SIBLINGS = 100  # that are shown at once

_EXAMPLE_BUDGET = 45


@views.record_once
def _install(state: BlueprintSetupState) -> None:
    state.app.extensions["previews"] = Previews()


@views.get("")
def show() -> str:
    return render_template("start/start.html", bundled=choosing.bundled_ontologies(), **_crawls())


@views.get("/crawls")
def crawls() -> str:
    return render_template("start/crawls.html", **_crawls())


@views.post("/open")
def open_crawl() -> ResponseReturnValue:
    return redirect(address_of(workspace().open(request.form["path"])), 303)


@views.post("/example")
def try_example() -> ResponseReturnValue:
    ontology = choosing.own_copy(workspace(), "health.owl")
    given = {"ontology": str(ontology), "max_pages": _EXAMPLE_BUDGET}
    return redirect(address_of(steering.begin(workspace(), "Health", given, is_example=True)), 303)


@views.get("/files")
def files() -> ResponseReturnValue:
    """The server lists them: a browser's own dialog hides a file's place, and so its imports."""
    typed, path, entries, problem = request.args.get("path", "~"), Path.home(), [], ""
    try:
        path = choosing.typed_path(typed)
        if os.path.isfile(path):
            return _on_to_check(path)
        entries = choosing.list_folder(path)
    except InputError as error:
        problem = str(error)
    shown = [it for it in entries if it.kind != "other" or "all" in request.args]
    return render_template(
        "start/files.html",
        path=path,
        places=choosing.usual_places(workspace()),
        entries=shown[: choosing.MAX_ENTRIES],
        unlisted=len(shown[choosing.MAX_ENTRIES :]),
        others=len(entries) - len(shown),
        problem=problem,
    )


@views.get("/word")
def word() -> str:
    typed = request.args.get("word", "").strip()
    senses, similar = choosing.senses_of(typed) if typed else ([], [])
    return render_template("start/word.html", word=typed, senses=senses, similar=similar)


@views.post("/ontology")
def new_ontology() -> ResponseReturnValue:
    form = request.form
    if "bundled" in form:
        return _on_to_check(choosing.own_copy(workspace(), form["bundled"]))
    if "sense" in form:
        return _on_to_check(choosing.begin_from_sense(workspace(), form["sense"]))
    return _on_to_check(choosing.begin_from_terms(workspace(), form["title"], form["terms"]))


@views.get("/check")
def check() -> str:
    step = _step()
    if not (outline := step["outline"]):
        return render_template("start/reading.html", **step)
    wanted = request.args.get("name", "").strip()
    found = [concept.iri for concept in outline.find(wanted)] if wanted else None
    step |= _checked(step, ())
    return render_template("start/check.html", wanted=wanted, found=found, **step)


@views.get("/findings")
def findings() -> str:
    step = _step()
    return render_template("start/findings.html", **step | _checked(step, ()))


@views.get("/branch")
def branch() -> str:
    if not (step := _step())["outline"]:
        abort(409, "The ontology has changed. Reload the page.")
    parent, start = request.args.get("iri", ""), max(0, request.args.get("start", 0, int))
    return render_template("start/branch.html", parent=parent, start=start, **step)


@views.get("/seeds")
def choose_seeds() -> str:
    step = _step()
    step |= _checked(step, step["roots"])
    if not step["checkup"]:
        return render_template("start/reading.html", **step)
    settings = Settings(contact=usual_contact() or "")
    return render_template("start/seeds.html", settings=settings, **step)


@views.post("/seeds/file")
def read_seeds() -> str:
    file = request.files.get("file") or abort(400, "Choose a file.")
    return _seed_list(seeds.uploaded_seeds(file.filename or "The file", file.read()))


@views.post("/seeds/search")
def find_seeds() -> str:
    form = request.form
    given = _topic_settings() | {name: form.get(name, "").strip() for name in ("contact", "search")}
    return _seed_list(previewing.find_seeds(given))


@views.post("/crawl")
def begin() -> ResponseReturnValue:
    source, given = request.form.get("source"), _topic_settings()
    given |= crawl_settings(with_seeds=source == "own")
    if source == "own" and not given["seeds"]:
        abort(400, "Give at least one page to start from, or let semcrawl find some.")
    step = _step()
    if "stay" in request.form:
        checkup = _checked(step, step["roots"])["checkup"]
        given["allow_hosts"] = seeds.sites_of(given["seeds"] or (checkup.seeds if checkup else []))
    title = step["outline"].title(step["roots"]) if step["outline"] else step["preview"].path.stem
    folder = steering.begin(workspace(), title, given, is_example=source == "example")
    return redirect(address_of(folder), 303)


def _crawls() -> dict[str, Any]:
    found = sorted(map(activity, workspace().folders().values()), key=lambda it: -it.changed_at)
    return {"crawls": [(address_of(each.folder), each) for each in found], "home": workspace().home}


def _on_to_check(path: Path) -> ResponseReturnValue:
    """What failed before, such as a download, is tried again."""
    current_app.extensions["previews"].of(str(path), afresh=True)
    return redirect(url_for(".check", ontology=str(path)), 303)


def _preview() -> Preview:
    previews: Previews = current_app.extensions["previews"]
    return previews.of(request.values.get("ontology", ""))


def _step() -> dict[str, Any]:
    """What the second and third steps show. A branch that was deleted since is left out."""
    preview, outline, problem = _preview(), None, ""
    try:
        outline = preview.outline()
    except (SemcrawlError, OSError) as error:
        problem = str(error)
    roots = dict.fromkeys(request.values.getlist("root"))
    return {
        "preview": preview,
        "outline": outline,
        "problem": problem,
        "roots": [iri for iri in roots if not outline or iri in outline.concepts],
        "most": MAX_SIBLINGS,
    }


def _checked(step: dict[str, Any], roots: Sequence[str]) -> dict[str, Any]:
    try:
        return {"checkup": step["outline"] and step["preview"].checkup(roots)}
    except (SemcrawlError, OSError) as error:
        return {"checkup": None, "problem": str(error)}


def _topic_settings() -> dict[str, Any]:
    return {
        "ontology": str(_preview().path),
        "roots": request.form.getlist("root"),
        "fetch_imports": "fetch_imports" in request.form,
    }


def _seed_list(found: list[str]) -> str:
    return render_template("start/seed_list.html", seeds=found)
