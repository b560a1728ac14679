"""What runs in a worker process."""

import faulthandler
import gc
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from semcrawl.child import with_traceback
from semcrawl.errors import AnalysisError, SemcrawlError
from semcrawl.garbage import collector_paused
from semcrawl.records import Page, Response

if TYPE_CHECKING:
    from semcrawl.topic.topic import Topic


class TopicSource(Protocol):
    """What a worker process is sent."""

    def load(self) -> "Topic": ...


def start_analysing(topic: TopicSource, max_seconds: float) -> Callable[[Response], Page]:
    faulthandler.enable(all_threads=False)  # so that a crash in a library leaves a traceback
    with collector_paused():
        from semcrawl.topic.analysis import Analyser

        analyser = Analyser(topic.load())
        gc.freeze()
    gc.set_threshold(20_000)

    def analyse(response: Response) -> Page:
        faulthandler.dump_traceback_later(0.9 * max_seconds)  # where it hangs, before it is killed
        try:
            return analyser.analyse(response)
        except (SemcrawlError, ImportError):
            raise
        except Exception as error:
            # A missing library or file would fail every page. Nothing else may end a crawl.
            kind = SemcrawlError if isinstance(error, OSError) else AnalysisError
            raise with_traceback(kind(f"{type(error).__name__}: {error}"), error) from None
        finally:
            faulthandler.cancel_dump_traceback_later()

    return analyse
