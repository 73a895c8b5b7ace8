"""Cuts waiting events into batches."""

import time
from collections import deque
from dataclasses import dataclass, field

from ._pending import Kind, Pending, encode


@dataclass
class Batch:
    # An error's `index` is a place in `events`, which has one entry for each of `encoded`.
    events: list[Pending] = field(default_factory=list)
    encoded: list[bytes] = field(default_factory=list)
    stale: list[Pending] = field(default_factory=list)

    def body(self) -> bytes:
        return b"[" + b",".join(self.encoded) + b"]"


def take_batch(unsent: deque[Pending], max_bytes: int, max_age: float) -> Batch:
    """Takes as many events as fit, and at least one."""
    batch = Batch()
    size = 0
    while unsent:
        if unsent[0].kind is Kind.MOMENT and time.monotonic() - unsent[0].made_at > max_age:
            batch.stale.append(unsent.popleft())
            continue
        encoded = encode(unsent[0].event)
        size += len(encoded) + 1
        if size > max_bytes and batch.events:
            break
        batch.events.append(unsent.popleft())
        batch.encoded.append(encoded)
    return batch
