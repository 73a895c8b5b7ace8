"""Cuts waiting events into batches."""

import time
from collections import deque
from dataclasses import dataclass, field

from ._pending import Kind, Pending, encode


@dataclass
class Batch:
    events: list[Pending] = field(default_factory=list)
    # The events that were passed over because they had waited too long.
    stale: list[Pending] = field(default_factory=list)
    # The bytes that `events` take as JSON, before they are folded.
    size: int = 0


def take_batch(unsent: deque[Pending], max_bytes: int, max_age: float) -> Batch:
    """Takes as many events as fit, and at least one."""
    batch = Batch()
    while unsent:
        if unsent[0].kind is Kind.MOMENT and time.monotonic() - unsent[0].made_at > max_age:
            batch.stale.append(unsent.popleft())
            continue
        size = batch.size + len(encode(unsent[0].event)) + 1
        if size > max_bytes and batch.events:
            break
        batch.events.append(unsent.popleft())
        batch.size = size
    return batch
