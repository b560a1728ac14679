"""Goes through the tutorial in Chromium, and saves the pictures of docs/images.

python docs/make_pictures.py    (needs the extra `render`, and Chromium, Chrome or Edge)
"""

import io
import os
import re
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright
from rdflib import OWL, RDF, RDFS, Graph, Literal, URIRef

from semcrawl.api.crawling import CrawlFolder
from semcrawl.language.data import data_folder
from semcrawl.ui.access import Secret
from semcrawl.ui.server import serving
from semcrawl.vocabulary import SC
from semcrawl.web.browser.chromium import find_browser

DOCS = Path(__file__).resolve().parent


def save(tab: Page, name: str) -> None:
    """With a palette, which makes the file smaller."""
    tab.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    few_colours = picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    few_colours.save(DOCS / "images" / f"{name}.png", optimize=True)


def edit_as_in_protege(file: Path) -> None:
    graph = Graph().parse(file, format="xml")
    stroke = graph.value(None, RDFS.label, Literal("stroke", lang="en"))
    graph.add((stroke, URIRef(SC + "excluded"), Literal(True)))
    graph.add((cancer := URIRef(stroke.replace("Stroke", "cancer")), RDF.type, OWL.Class))
    graph.add((cancer, RDFS.subClassOf, URIRef(stroke.replace("Stroke", "Disease"))))
    graph.serialize(file, format="xml")


def tutorial(tab: Page, home: Path) -> None:
    text = (DOCS / "guide" / "tutorial.md").read_text("utf-8")
    save(tab, "start")
    tab.get_by_role("link", name="type your own terms").click()
    tab.get_by_label("Name of the topic").fill("Diseases")
    tab.locator("[name=terms]").fill(re.search(r"```txt\n(.*?)```", text, re.DOTALL)[1])
    tab.get_by_role("button", name="Make the ontology").click()
    expect(tab.locator("#findings")).to_contain_text("The meanings chosen")
    tab.get_by_label("Concepts under infectious disease").click()
    expect(tab.locator("#outline")).to_contain_text("dengue")
    save(tab, "check")
    tab.get_by_role("button", name="Next").click()
    tab.get_by_label("On the example site").check()
    tab.get_by_label("Budget").fill("70")
    tab.get_by_role("button", name="Start crawling").click()
    expect(tab.locator("#fetched")).to_have_text(re.compile(r"[3-6]\d"))
    save(tab, "harvest")
    expect(tab.locator(".phase")).to_have_text("No links left")
    tab.get_by_role("link", name="Concepts", exact=True).click()
    tab.get_by_label("Concepts under infectious disease").click()
    tab.locator(".node a", has_text="dengue").click()
    expect(tab.locator("#concept h1")).to_have_text("dengue")
    save(tab, "serve")
    edit_as_in_protege(home / "semcrawl-crawls" / "diseases.owl")
    tab.get_by_role("button", name="Rescore").click()
    expect(tab.locator("#went")).to_contain_text("stroke")
    expect(tab.locator(".phase")).to_have_text("No links left")
    save(tab, "rescore")


def main() -> None:
    expect.set_options(timeout=300_000)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_browser(None))
        tab, secret = browser.new_page(viewport={"width": 1280, "height": 740}), Secret()
        # So that no crawl or path of yours is in a picture.
        os.environ |= {"SEMCRAWL_DATA": str(data_folder()), "HOME": home, "USERPROFILE": home}
        os.chdir(home)
        with serving(CrawlFolder("crawl"), 0, 60, secret=secret) as url:
            tab.goto(f"{url}?secret={secret.value}")
            tutorial(tab, Path(home))
        os.chdir(DOCS)


if __name__ == "__main__":
    main()
