"""The folder that a comparison writes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from semcrawl.compare.standings import Standing, label_of
from semcrawl.compare.trials import Trial
from semcrawl.errors import InputError
from semcrawl.files import replacing
from semcrawl.graph.safe_text import write_csv
from semcrawl.web.seeds.labels import read_labels

_WORDS = {True: "yes", False: "no", None: ""}


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.answers = path, path / "answers.sqlite"
        self.table, self.chart = path / "table.csv", path / "harvest.png"
        self.curves, self.pages = path / "curves.csv", path / "pages.csv"

    def prepare(self) -> None:
        """Refuse now whatever would stop the results being written."""
        if self.path.exists() and not self.answers.exists():
            is_free = self.path.is_dir() and not any(self.path.glob("[!.]*"))
            if not is_free:
                raise InputError(
                    f"{self.path} exists and holds no comparison. Name a new folder with --output."
                )
        self.path.mkdir(parents=True, exist_ok=True)
        self._own_labels()

    def write(self, trials: Sequence[Trial], standings: Sequence[Standing], judged_by: str) -> None:
        from semcrawl.compare.chart import draw_chart

        _write(self.table, table_rows(standings))
        curves = zip_longest(*(standing.found for standing in standings), fillvalue="")
        header = ["pages", *(standing.strategy for standing in standings)]
        _write(self.curves, [header, *([pages, *row] for pages, row in enumerate(curves, 1))])
        _write(self.pages, _page_rows(trials, self._own_labels()))
        with replacing(self.chart) as partial:
            draw_chart(standings, judged_by, partial)

    def _own_labels(self) -> dict[str, bool]:
        """What the user has typed into the list of pages, which a new list keeps."""
        return read_labels(self.pages) if self.pages.exists() else {}


def table_rows(standings: Sequence[Standing]) -> list[list[str]]:
    rows = [["strategy", "pages", "relevant", "harvest", "mean harvest", "unlabelled", "CPU s"]]
    rows += [
        [one.strategy, str(len(one.found)), str(one.relevant), f"{one.harvest:.3f}"]
        + [f"{one.mean_harvest:.3f}", str(one.unlabelled), f"{one.seconds:.1f}"]
        for one in standings
    ]
    return rows if any(one.unlabelled for one in standings) else [r[:5] + r[6:] for r in rows]


def _page_rows(trials: Sequence[Trial], labels: Mapping[str, bool]) -> list[list[object]]:
    """By URL and with no strategy named, so that whoever labels them can't favour one."""
    rows: dict[str, list[object]] = {url: [url, "", _WORDS[label]] for url, label in labels.items()}
    for trial in trials:
        for page in trial.fetched:
            if page.score is not None:
                rows[page.url] = [page.url, page.title, _WORDS[label_of(page, labels)]]
    return [["url", "title", "label"], *(rows[url] for url in sorted(rows))]


def _write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as partial, partial.open("wb") as stream:
        write_csv(([str(cell) for cell in row] for row in rows), stream)
