"""Ids in the order of scores that keep changing."""

from heapq import heapify, heappop, heappush


class ScoreHeap:
    """The greatest score comes first, and of equals the least id.

    A heap whose outdated entries are left in it until they reach the top.
    """

    def __init__(self) -> None:
        self._entries: dict[int, tuple[float, int]] = {}
        self._heap: list[tuple[float, int]] = []

    def put(self, key: int, score: float) -> None:
        entry = (-score, key)
        if self._entries.get(key) != entry:
            self._entries[key] = entry
            heappush(self._heap, entry)
            if len(self._heap) > 3 * len(self._entries) + 100:
                self._heap = list(self._entries.values())
                heapify(self._heap)

    def drop(self, key: int) -> None:
        self._entries.pop(key, None)

    def first(self) -> tuple[float, int] | None:
        """Its score and id."""
        heap = self._heap
        while heap and self._entries.get(heap[0][1]) is not heap[0]:
            heappop(heap)
        return (-heap[0][0], heap[0][1]) if heap else None

    def leaders(self, count: int) -> list[int]:
        entries: list[tuple[float, int]] = []
        while len(entries) < count and self.first():
            entries.append(heappop(self._heap))
        for entry in entries:
            heappush(self._heap, entry)
        return [key for _, key in entries]
