"""The journeys in a real browser."""

import pytest

from semcrawl.storage.marks import read_marks
from tests.ui.servers import serving
from tests.ui.test_browser import browser, expect, tab  # noqa: F401 (fixtures)

pytestmark = pytest.mark.slow


@pytest.fixture
def page(tab, crawl):  # noqa: F811
    with serving(crawl.folder, 0, 60) as url:
        tab.goto(url)
        yield tab


def next_load(page):
    """Not `expect_navigation`, for which a draft that is saved in the history would count."""
    page.wait_for_load_state()
    return page.expect_event("load")


def test_the_queue_is_worked_through_by_keyboard(page, crawl):
    def press(key):
        url = page.locator(".reading .url a").inner_text()
        with next_load(page):
            page.keyboard.press(key)
        return url

    page.get_by_role("link", name="Review").click()
    marks, highlighted = {}, {}
    for key in ("y", "s", "N"):
        words = page.locator(".reading mark").all_inner_texts()
        highlighted[url := press(key)] = words
        marks |= {url: key == "y"} if key != "s" else {}
    assert read_marks(crawl.folder) == marks and len(highlighted) == 3
    press("ArrowLeft")
    expect(page.get_by_role("button", name="Not relevant")).to_have_attribute(
        "aria-pressed", "true"
    )
    del marks[press("c")]
    assert read_marks(crawl.folder) == marks
    while page.locator(".reading").count():
        words = page.locator(".reading mark").all_inner_texts()
        highlighted[press("ArrowRight")] = words
    assert highlighted[crawl.site.url("/timetable")] == ["Cholera"]  # though it is off the topic
    expect(page.locator("main")).to_contain_text("No page is left")


def test_a_pages_findings_are_corrected_listed_and_undone(page, crawl):
    def click(within, name):
        with next_load(page):
            within.get_by_role("button", name=name).first.click()

    page.get_by_role("link", name="Malaria at the clinic").click()
    page.get_by_role("link", name="Correct them").click()
    click(page.locator("#mentions .quote", has_text="bus timetable"), "Not here")
    expect(page.locator("#mentions")).not_to_contain_text("bus timetable")
    click(page.locator("#mentions li", has_text="as typhoid"), "Never")
    click(page.locator("#entities"), "Never on any page: Chicago")
    click(page.locator("#facts"), "Not here")
    page.get_by_label("Maria Santos is the same as").fill("Jon Carter")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text('Did you mean "John Carter"')
    page.get_by_label("Maria Santos is the same as").fill("John Carter")
    click(page.locator("#entities li", has_text="Maria Santos"), "Merge")
    assert page.locator("#entities li b").all_inner_texts() == ["John Carter"]
    assert crawl.facts() == {("/ward", "malaria"), ("/ward", "cholera")}

    page.get_by_role("link", name="undo any correction").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as OWL").click()
    click(page, 'Undo: "typhoid" never')
    assert crawl.words("/clinic", "typhoid") == ["typhoid"]
    page.get_by_label("The file").set_input_files(download.value.path())
    click(page, "Add")
    expect(page.locator(".findings li")).to_have_count(5)
    assert crawl.words("/clinic", "typhoid") == []


def test_suggestions_are_accepted_elsewhere_or_rejected(page, crawl):
    page.get_by_role("link", name="Suggestions").click()
    page.get_by_role("checkbox", name="tularemia").check()
    with next_load(page):
        page.get_by_role("button", name="Reject for good").click()
    first, *others = page.locator(".suggestions b").all_inner_texts()
    assert first == "melioidosis" and "tularemia" not in others
    page.get_by_text("Put it elsewhere").first.click()
    page.get_by_label("How melioidosis stands").select_option("synonym")
    page.get_by_label("The concept for melioidosis").fill("typhoid")
    with next_load(page):
        page.keyboard.press("Enter")
    expect(page.locator("#news")).to_contain_text("Went over")
    assert crawl.words("/clinic", "typhoid") == ["melioidosis", "typhoid"]
