"""Running several strategies on the same seeds and budget."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from semcrawl.compare.comparison import Display, run_trials
from semcrawl.compare.results import ResultsFolder, table_rows
from semcrawl.compare.standings import rank_trials
from semcrawl.crawl.status import Stop
from semcrawl.errors import InputError
from semcrawl.web.seeds.labels import read_labels
from semcrawl.web.seeds.lists import read_seed_file
from semcrawl.web.transport import Transport


class Comparison(NamedTuple):
    files: ResultsFolder
    table: list[list[str]]  # with its header
    judged_by: str
    has_unlabelled: bool


def compare_strategies(
    strategies: Sequence[str],
    settings: Mapping[str, Any],
    output: str,
    *,
    seed_files: Sequence[str],
    labels_file: str | None,
    display: Display,
    on_trial: Callable[[str, int], None],  # takes the strategy and its number of pages
    transport: Transport | None = None,
) -> Comparison | None:
    """Writes the table and the chart in the folder `output`. None if it was interrupted."""
    given, files = dict(settings), ResultsFolder(Path(output))
    for file in seed_files:
        given["seeds"] = [*given.get("seeds", ()), *read_seed_file(Path(file))]
    labels = read_labels(Path(labels_file)) if labels_file else None
    if labels is not None and not any(labels.values()):
        raise InputError(
            f"{labels_file} labels no page as relevant. Write yes in its label column."
        )
    trials = []
    with closing(run_trials(strategies, given, files, display, transport)) as running:
        for trial in running:
            if trial.stopped is Stop.INTERRUPTED:
                return None
            on_trial(trial.strategy, len(trial.fetched))
            trials.append(trial)
    standings = rank_trials(trials, labels)
    judged_by = "the topic's verdicts" if labels is None else "your labels"
    files.write(trials, standings, judged_by)
    has_unlabelled = any(standing.unlabelled for standing in standings)
    return Comparison(files, table_rows(standings), judged_by, has_unlabelled)
