import multiprocessing
import os
import runpy
from pathlib import Path

import pytest
from hypothesis import settings

from semcrawl import Crawl
from semcrawl.api.demo import serving
from semcrawl.bundled import bundled_folder
from tests.sites import Site

GUARD = Path(__file__).parent / "loopback_only"
SHARED = Path(__file__).parents[2] / "shared"

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure():
    multiprocessing.set_start_method("spawn", force=True)
    runpy.run_path(str(GUARD / "sitecustomize.py"))
    os.environ["PYTHONPATH"] = os.pathsep.join([str(GUARD), str(Path(__file__).parents[1])])
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def shared():
    """The reference data beside the checkout, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the ../shared folder of reference data is absent")
    return SHARED


@pytest.fixture
def serve():
    """`serve({"/": "<p>Hello"})` starts a Site that stops when the test ends."""
    sites = []

    def start(routes=None, host="127.0.0.1", **options):
        try:
            sites.append(Site({} if routes is None else routes, host, **options))
        except OSError:
            if host == "127.0.0.1":
                raise
            pytest.skip(f"this system has no loopback address {host}")
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture(scope="session")
def example_crawl(tmp_path_factory):
    """The folder of a crawl of the whole example site for health.owl. Copy it to change it."""
    folder = tmp_path_factory.mktemp("example") / "crawl"
    with serving(bundled_folder("examples") / "site") as seed:
        Crawl(folder).run("health.owl", seeds=[seed], delay=0)
    return folder
