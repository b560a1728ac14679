"""Where a run's time went, and which setting would help."""

import time
from collections import Counter, defaultdict
from typing import NamedTuple

from semcrawl.crawl.fetch.politeness import Pause
from semcrawl.crawl.status import RunStats
from semcrawl.settings import Settings
from semcrawl.web.urls import host_of
from semcrawl.wording import counted
from semcrawl.workers.pool import default_workers, usable_cores


class HoldUp(NamedTuple):
    """What the loop is about to wait for. The wait is shared out in these proportions."""

    hosts: int = 0
    network: int = 0
    analysis: int = 0
    origin: str = ""  # the next to end its pause, or else the longest to answer
    pause: Pause = Pause.DELAY


class RunTimer:
    def __init__(self, settings: Settings, has_cluster: bool, began: float) -> None:
        """`began` is by `time.monotonic`."""
        self._settings, self._has_cluster, self._began = settings, has_cluster, began
        self._starting, self._earlier_pages = 0.0, 0
        self._pauses: dict[Pause, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._answers: dict[str, float] = defaultdict(float)  # seconds by origin, as for pauses
        self._analysis = 0.0

    def start_crawling(self, spent: int) -> None:
        """Only the first call counts."""
        if not self._starting:
            self._starting, self._earlier_pages = time.monotonic() - self._began, spent

    def add_wait(self, seconds: float, hold_up: HoldUp) -> None:
        each = seconds / max(1, hold_up.hosts + hold_up.network + hold_up.analysis)
        if hold_up.hosts:
            self._pauses[hold_up.pause][hold_up.origin] += each * hold_up.hosts
        self._answers["" if hold_up.hosts else hold_up.origin] += each * hold_up.network
        self._analysis += each * hold_up.analysis

    def stats(self, spent: int) -> RunStats:
        parts = {
            "starting": self._starting,
            "hosts": sum(sum(origins.values()) for origins in self._pauses.values()),
            "network": sum(self._answers.values()),
            "analysis": self._analysis,
        }
        parts["bookkeeping"] = max(0.0, time.monotonic() - self._began - sum(parts.values()))
        advice = self._advice(max(parts, key=parts.__getitem__))
        rounded = {part: round(seconds, 3) for part, seconds in parts.items()}
        return RunStats(spent - self._earlier_pages, **rounded, advice=advice)

    def _advice(self, part: str) -> str:
        match part:
            case "starting":
                return (
                    "The start took the longest. The topic is kept, so the next start is quicker "
                    "unless the ontology is edited. Of a large one, choose a branch with --root."
                )
            case "hosts":
                return self._advice_on_hosts()
            case "network":
                return self._advice_on_network()
            case "analysis":
                return self._advice_on_analysis()
        if self._settings.strategy != Settings.strategy:
            return f"The strategy takes its time to rank links. Try --strategy {Settings.strategy}."
        return (
            "Nothing held the crawl back but its own work. It helps to keep --crawl on a local "
            "disk, and to leave links unranked with --allow-host or --exclude-url."
        )

    def _advice_on_hosts(self) -> str:
        pause = max(self._pauses, key=lambda pause: sum(self._pauses[pause].values()))
        hosts, elsewhere = _named(self._pauses[pause]), "Add seeds on other sites with --seed URL"
        return {
            Pause.DELAY: f"The crawl waited {self._settings.delay:g} s between requests to "
            f"{hosts}. {elsewhere}, since sites are asked side by side. Lower --delay only for "
            "sites that are yours, or whose owners agree.",
            Pause.CRAWL_DELAY: f"The robots.txt of {hosts} asks for a long delay, which no setting "
            f"shortens. {elsewhere}.",
            Pause.NO_CONTACT: f"A crawler with no contact may ask {hosts} only a few times a "
            "minute. Give your email address or web page with --contact.",
            Pause.REST: f"The crawl let {hosts} rest, after errors or when asked to. {elsewhere}. "
            "A host that says it is busy may do so less often with a longer --delay.",
        }[pause]

    def _advice_on_network(self) -> str:
        advice = (
            f"The crawl waited for answers from {_named(self._answers)}, and asks a host for one "
            "page at a time. Add seeds on other sites with --seed URL, give up on a silent host "
            "sooner with --timeout, or leave a slow one out with --deny-host."
        )
        return advice + " The browser's time counts here: try --no-render." * self._settings.render

    def _advice_on_analysis(self) -> str:
        workers, cores = self._settings.workers or default_workers(), usable_cores()
        if self._has_cluster:
            return "The crawl waited for the cluster's workers. Start more of them."
        if workers < cores:
            return (
                f"The crawl waited for {counted(workers, 'worker')}, and this machine has {cores} "
                f"cores. Try --workers {cores}."
            )
        return (
            f"The crawl waited for its workers, which use this machine's {counted(cores, 'core')}. "
            "Close other programs, or add machines with --cluster."
        )


def _named(seconds_by_origin: dict[str, float]) -> str:
    """The hosts that took the longest."""
    hosts: Counter[str] = Counter()
    for origin, seconds in seconds_by_origin.items():
        if origin and seconds:
            hosts[host_of(origin)] += round(1000 * seconds)
    names = ", ".join(host for host, _ in hosts.most_common(3)) or "its hosts"
    return f"{names} and {counted(len(hosts) - 3, 'other host')}" if len(hosts) > 3 else names
