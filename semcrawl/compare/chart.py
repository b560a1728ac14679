"""The chart of a comparison: harvest against pages fetched."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from semcrawl.compare.standings import Standing

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
_DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)))
_NAMES_IN_A_COLUMN = 22


def draw_chart(standings: Sequence[Standing], judged_by: str, path: Path) -> None:
    figure = Figure((13, 5.2), layout="constrained")
    share, count = figure.subplots(1, 2, sharex=True)
    for place, standing in enumerate(standings):
        pages = range(1, len(standing.found) + 1)
        dashes, colour = divmod(place, len(_COLOURS))
        style = {"color": _COLOURS[colour], "linestyle": _DASHES[dashes % len(_DASHES)]}
        rates = [found / fetched for found, fetched in zip(standing.found, pages, strict=True)]
        share.plot(pages, rates, label=standing.strategy.replace("$", r"\$"), **style)
        count.plot(pages, standing.found, **style)
    share.set(ylabel="Harvest so far", ylim=(0, 1.02))
    share.yaxis.set_major_formatter(PercentFormatter(1))
    count.set(ylabel="Relevant pages", ylim=(0, None))
    count.yaxis.set_major_locator(MaxNLocator(integer=True))
    for axes in (share, count):
        axes.set(xlabel="Pages fetched", xlim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    figure.suptitle(f"Harvest against pages fetched, by {judged_by}")
    columns = -(-len(standings) // _NAMES_IN_A_COLUMN)
    figure.legend(loc="outside right center", frameon=False, ncols=columns)
    figure.savefig(path, format="png", dpi=120)
