"""Outputs that wait for the game's next poll."""

import itertools
import time
from collections import deque

from ._pending import Json

NEVER_DROPPED = {"progress", "alert"}


class Inbox:
    def __init__(self, capacity: int, max_age: float) -> None:
        self.dropped_count = 0
        self._capacity = capacity
        self._max_age = max_age
        # Each output, with the time from which its age counts. A trade or reward is stored under its key, so that
        # its repeats do not pile up. Any other output is stored under a serial number.
        self._waiting: dict[str | int, tuple[Json, float]] = {}
        self._numbers = itertools.count()
        self._droppable: deque[int] = deque()

    def add(self, output: Json, due_at: float) -> None:
        if key := payment_key(output):
            self._waiting.setdefault(key, (output, due_at))
            return
        number = next(self._numbers)
        self._waiting[number] = (output, due_at)
        if output["type"] not in NEVER_DROPPED:
            self._droppable.append(number)
        if len(self._droppable) > self._capacity:
            del self._waiting[self._droppable.popleft()]
            self.dropped_count += 1

    def withdraw(self, key: str) -> None:
        """Removes a repeat of a trade or reward that arrived between the game's poll and its ack."""
        self._waiting.pop(key, None)

    def drain(self) -> list[Json]:
        limit = time.monotonic() - self._max_age
        outputs = [output for output, due_at in self._waiting.values() if output["type"] != "say" or due_at >= limit]
        self.dropped_count += len(self._waiting) - len(outputs)
        self._waiting.clear()
        self._droppable.clear()
        return outputs


def payment_key(output: Json) -> str | None:
    return output.get("key") if output["type"] == "action" else None
