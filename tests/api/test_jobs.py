"""What a job does, and what the page is told of it. The browser's tests have real processes."""

import os
import shutil

import pytest

from semcrawl.api import crawling, steering
from semcrawl.api.activity import Phase, activity
from semcrawl.api.job_process import JobRunner
from semcrawl.api.jobs import CrawlJob, JobRecord
from semcrawl.api.workspace import Workspace
from semcrawl.errors import BusyError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.workers import interface
from tests.crawl.pages import hub, numbered
from tests.crawl.runs import InlinePool, Runs
from tests.curate.starters import DISEASES, PREFIXES, write_ontology
from tests.ui.conftest import home  # noqa: F401 (a fixture)

pytestmark = pytest.mark.slow

MORE = PREFIXES.replace("<http://example.org/t> a", "<http://x.test/more> a")


@pytest.fixture
def begin(home, monkeypatch, tmp_path):  # noqa: F811
    def start_and_wait(job, record):
        job.folder.job.mkdir(exist_ok=True)
        (runner := JobRunner(job, record)).run()
        runner.end()

    def begin(seeds, **options):
        given = {
            "ontology": str(tmp_path / "topic.ttl"),
            "seeds": seeds,
            "delay": 0,
            "max_pages": 3,
        }
        return steering.begin(Workspace(CrawlFolder("crawl")), "Fevers", given, **options)

    monkeypatch.setattr(CrawlJob, "start", start_and_wait)
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)
    write_ontology(tmp_path, DISEASES + "<http://example.org/t> owl:imports <http://x.test/more> .")
    (tmp_path / "more.ttl").write_text(MORE)
    return begin


def test_a_dead_seed_is_named_and_the_budget_can_be_raised(begin, serve):
    site = serve(hub(numbered(4)))
    folder = begin([site.url("/gone"), site.url()])
    now = activity(folder)
    assert (now.phase, now.pages) == (Phase.BUDGET, 3)
    assert now.failed_seeds == {site.url("/gone"): "The server says that there is no such page."}
    steering.go_on(folder, {"max_pages": 50})
    assert (activity(folder).phase, activity(folder).pages) == (Phase.NO_LINKS, 6)


def test_a_job_that_fails_before_there_is_a_crawl_can_be_tried_again(begin, serve, tmp_path):
    (file := tmp_path / "topic.ttl").rename(away := tmp_path / "away")
    folder = begin([serve(hub(numbered(4))).url()])
    now = activity(folder)
    assert (now.phase, now.title) == (Phase.FAILED, "Fevers") and "no ontology file" in now.problem
    away.rename(file)
    steering.go_on(folder, {})
    assert (activity(folder).phase, activity(folder).problem) == (Phase.BUDGET, "")


def test_a_save_is_noticed_until_the_pages_are_rescored(begin, serve, tmp_path):
    folder = begin([serve(hub(numbered(4))).url()])
    os.utime(file := tmp_path / "topic.ttl")
    assert not activity(folder).is_ontology_saved
    (tmp_path / "more.ttl").write_text(MORE + "a typo")
    steering.rescore(folder)
    now = activity(folder)
    assert now.is_ontology_saved and "more.ttl" in now.problem and now.relevant
    (tmp_path / "more.ttl").write_text(MORE)
    assert not activity(folder).is_ontology_saved
    file.write_text(file.read_text() + ":Infection sc:excluded true .")
    assert activity(folder).is_ontology_saved
    crawling.rescore(folder, {})  # as the command does
    assert not activity(folder).is_ontology_saved
    moved = shutil.move(file, tmp_path / "moved.ttl")
    assert activity(folder).is_ontology_gone and not activity(folder).is_ontology_saved
    steering.rescore(folder, str(moved))
    assert not activity(folder).is_ontology_gone
    Runs(folder.path).change("DELETE FROM meta WHERE key = 'ontology_files'")  # as in format 1
    assert not activity(folder).is_ontology_saved
    moved.write_text(moved.read_text())
    assert activity(folder).is_ontology_saved


def test_the_example_site_is_served_again_at_the_same_address(begin):
    folder = begin([], is_example=True)
    steering.go_on(folder, {"max_pages": 5})
    assert activity(folder).pages == 5 and len(activity(folder).settings.seeds) == 1


def test_a_killed_job_and_a_command_at_work_are_told_apart(begin, serve):
    folder = begin([serve(hub(numbered(4))).url()])
    crawling.rescore(folder, {"max_pages": 10})
    CrawlJob(folder).save_record(JobRecord(crawls=True, is_fetching=True))
    assert activity(folder).phase is Phase.CUT_SHORT
    with folder.locked():
        assert activity(folder).phase is Phase.BUSY
        with pytest.raises(BusyError):
            steering.go_on(folder, {})
    assert folder.owns(folder.job / "job.json")
