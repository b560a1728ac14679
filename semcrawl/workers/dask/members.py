"""What is known of each of a cluster's workers."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

_PAGES_PER_THREAD = 2  # one travels while the other is analysed
_MAX_NAMED = 5


@dataclass(eq=False)
class Job:
    number: int
    response: bytes
    losses: int = 0


@dataclass(eq=False)
class Member:
    address: str
    name: str
    threads: int
    is_ready: bool = False
    problem: str = ""
    last_seen: float = 0
    silence: float = 0
    preparing: asyncio.Task[None] | None = None
    jobs: dict[Job, asyncio.Task[None]] = field(default_factory=dict)

    def has_room_for(self, job: Job) -> bool:
        """A page that was lost once goes alone, so that it takes no other with it."""
        if not self.jobs:
            return self.is_ready
        is_full = len(self.jobs) >= _PAGES_PER_THREAD * self.threads
        return not (is_full or job.losses or next(iter(self.jobs)).losses)


def problem_lines(members: list[Member]) -> list[str]:
    """A line for each problem, however many workers have it."""
    names = defaultdict(list)
    for member in members:
        names[member.problem or "it is busy with other work, paused or silent"].append(member.name)
    lines = []
    for problem, (first, *others) in names.items():
        more = f" and {len(others) - _MAX_NAMED} more" if len(others) > _MAX_NAMED else ""
        also = f" The same goes for {', '.join(others[:_MAX_NAMED])}{more}." if others else ""
        lines.append(f"The worker {first} is left out: {problem}.{also}")
    return lines
