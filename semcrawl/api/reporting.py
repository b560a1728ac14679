"""What is new, changed or gone in a crawl, and a page's earlier versions."""

from semcrawl.api.since import Since, moment_of
from semcrawl.report.formats import STYLE_SHEET, report_html, versions_html, write_report, written
from semcrawl.report.making import make_report
from semcrawl.report.model import PageVersion, Report
from semcrawl.report.versions import page_versions
from semcrawl.storage.folder import CrawlFolder

__all__ = ["STYLE_SHEET", "Report", "report_html", "versions_html", "write_report", "written"]


def report(folder: CrawlFolder, since: Since = None) -> Report:
    """By default, of the last run."""
    return make_report(folder, moment_of(folder, "last" if since is None else since))


def versions(folder: CrawlFolder, url: str) -> list[PageVersion]:
    from semcrawl.web.seeds.lists import page_address

    with folder.reading() as db:
        return page_versions(db, page_address(url))
