"""The map and the timeline, in a browser that can reach nothing but the server."""

import pytest

from tests.ui.servers import client
from tests.ui.test_browser import browser, tab  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.fixture
def reports(crawl):
    crawl.add("a", "A", "On 3 May 2019 dengue reached Recife.\nflu in Brazil <b>now</b>")
    crawl.add("b", "B", "In June 2020 flu hit Vietnam.")
    return crawl


def test_each_count_is_that_of_the_list_that_it_opens(reports, origin, tab):  # noqa: F811
    def places():
        return tab.locator(".events td:nth-child(3)").all_inner_texts()

    tab.goto(origin + "/events")
    assert places() == ["Vietnam", "Recife", "Brazil"] and not tab.locator(".events b").count()
    recife, vietnam = (tab.locator(".map a:has(circle)", has_text=name) for name in places()[1::-1])
    assert recife.bounding_box()["x"] < vietnam.bounding_box()["x"]
    assert recife.bounding_box()["y"] > vietnam.bounding_box()["y"]
    assert tab.locator(".map path").count() > 100
    tab.locator(".areas").get_by_role("link", name="South America 2").click()
    tab.get_by_role("heading", name="2 events").wait_for()
    assert places() == ["Recife", "Brazil"]
    tab.locator(".timeline a", has_text="2019: 1 event").click()
    tab.locator(".timeline a", has_text="2019-05: 1 event").wait_for()
    assert places() == ["Recife"]
    tab.goto(origin + "/events")
    vietnam.click()
    tab.get_by_role("heading", name="1 event").wait_for()
    assert places() == ["Vietnam"]


def test_a_filter_that_fits_nothing_says_so(reports):
    site = client(reports.folder)
    assert "1 event" in site.get("/events?concept=dengue").text
    assert "none like this" in site.get("/events?area=Atlantis&period=2019-02-30").text
    for query, problem in [("period=May", "A period is"), ("concept=dragon", "has no concept")]:
        answer = site.get(f"/events?{query}")
        assert answer.status_code == 400 and problem in answer.text
