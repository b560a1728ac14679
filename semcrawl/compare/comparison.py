"""Runs the strategies in turn, on the same seeds and budget."""

import tempfile
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from semcrawl.compare.analyses import SharedAnalyses
from semcrawl.compare.recording import Recording
from semcrawl.compare.results import ResultsFolder
from semcrawl.compare.trials import Trial, run_trial
from semcrawl.crawl.inputs import make_transport, merge_settings
from semcrawl.crawl.status import Status
from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.web.transport import Transport, has_address

Display = Callable[[str, int], AbstractContextManager[Callable[[Status], None] | None]]


def run_trials(
    strategies: Sequence[str],
    given: Mapping[str, Any],
    folder: ResultsFolder,
    display: Display,
    transport: Transport | None = None,
) -> Generator[Trial, None, None]:
    if not given.keys() & {"ontology", "examples", "query"}:
        raise InputError("A comparison needs a topic: give --ontology FILE or --examples FILE.")
    settings = merge_settings(None, given)
    for strategy in strategies:
        make_strategy(strategy, settings.classifier)
    folder.prepare()
    with ExitStack() as resources:
        delay = None if settings.replay else settings.delay
        transport = transport or make_transport(settings)
        recording = Recording(transport, delay, folder.answers, not has_address(settings.contact))
        resources.callback(recording.end)
        scratch = resources.enter_context(tempfile.TemporaryDirectory(prefix="semcrawl-"))
        analyses = SharedAnalyses(Path(scratch, "analyses.sqlite"))
        resources.callback(analyses.end)
        for strategy in strategies:
            with display(strategy, settings.max_pages) as watch:
                trial = run_trial(strategy, given, recording, analyses, watch)
            yield trial
