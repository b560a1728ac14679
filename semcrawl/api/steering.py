"""Starting a crawl as a job, going on with it, and rescoring it."""

from collections.abc import Mapping
from typing import Any

from semcrawl.api.contact import keep_contact
from semcrawl.api.jobs import CrawlJob, JobRecord
from semcrawl.api.workspace import Workspace
from semcrawl.errors import BusyError, InputError
from semcrawl.ontology.locating import find_ontology
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.web.transport import has_address

# Slow enough to be watched and paused.
_ON_THE_EXAMPLE_SITE = {"delay": 0.25, "workers": 1, "allow_hosts": ["127.0.0.1"]}


def begin(
    workspace: Workspace, title: str, given: Mapping[str, Any], *, is_example: bool = False
) -> CrawlFolder:
    """In a new folder, which is made only if the settings are sound."""
    given = {**given, **(_ON_THE_EXAMPLE_SITE if is_example else {})}
    _check(given)
    if "contact" in given and not is_example:
        keep_contact(given["contact"])
    folder = workspace.new_folder(f"{title} example" if is_example else title)
    CrawlJob(folder).start(JobRecord(given, title, crawls=True, is_example=is_example))
    return folder


def go_on(folder: CrawlFolder, given: Mapping[str, Any], *, retry_failed: bool = False) -> None:
    """A job that is running is started again, with these settings."""
    _check(given)
    record = _next_record(folder, given)
    record.crawls, record.retries_failed = True, retry_failed
    CrawlJob(folder).start(record)


def rescore(folder: CrawlFolder, ontology: str = "") -> None:
    """A job that is crawling goes on afterwards. `ontology` names the file if it has moved."""
    folder.require_crawl()
    job, given = CrawlJob(folder), {"ontology": str(find_ontology(ontology))} if ontology else {}
    record, running = _next_record(folder, given), job.record() if job.is_running() else None
    record.rescores = True
    record.crawls = bool(running and running.crawls and not job.pause_request.exists())
    job.start(record)


def typed_languages(text: str) -> list[str]:
    """Codes, from names or codes with commas between them."""
    from semcrawl.crawl.languages import parse_languages

    try:
        return list(parse_languages([text]))
    except InputError as error:
        raise InputError(str(error).replace("--language", "The box of languages")) from None


def _next_record(folder: CrawlFolder, given: Mapping[str, Any]) -> JobRecord:
    job = CrawlJob(folder)
    last = job.record() or JobRecord()
    if folder.is_busy() and not job.is_running():
        raise BusyError("Another task is at work on this crawl. Try again when it has ended.")
    if not folder.has_crawl():  # the first job ended before it had stored its settings
        return JobRecord({**last.given, **given}, last.title, is_example=last.is_example)
    return JobRecord(dict(given), is_example=job.is_on_example_site())


def _check(given: Mapping[str, Any]) -> None:
    Settings(**given)
    if (contact := given.get("contact")) and not has_address(contact):
        raise InputError(f"The contact “{contact}” is neither an email address nor a web address.")
