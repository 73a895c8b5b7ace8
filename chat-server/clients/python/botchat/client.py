"""The game's side of one world."""

import copy
import logging
import random
import threading
from dataclasses import dataclass
from typing import Self, cast

from ._courier import Courier
from ._inbox import Inbox
from ._link import Link
from ._outbox import Outbox
from ._pending import DECODER, Json, encode, keys_acked_by
from .messages import Event, Output

MAX_EVENT_BYTES = 256 * 1024
FIRST_BACKOFF_SECONDS = 0.1
# With nothing to send, the client still checks on the service this often.
HEARTBEAT_SECONDS = 1

log = logging.getLogger("botchat")


@dataclass(frozen=True)
class Status:
    """How the client is doing. The counts only rise."""

    connected: bool
    connection_count: int
    dropped_event_count: int
    dropped_output_count: int
    last_failure: str | None


class Client:
    """One world's connection to `botchat serve`, which a daemon thread keeps up. It is safe from any thread.

    On each game tick, `poll` for what the bots do, and `send` what happened. Times are in seconds.
    """

    def __init__(
        self,
        address: str,
        world: str = "main",
        token: str | None = None,
        *,
        max_events: int = 50_000,
        max_outputs: int = 10_000,
        max_age: float = 3,
        timeout: float = 5,
        max_backoff: float = 5,
    ) -> None:
        """Returns at once, and the service need not be up yet. An argument of the wrong form is a `ValueError`."""
        if not all(limit > 0 for limit in (max_events, max_outputs, max_age, timeout, max_backoff)):
            raise ValueError("max_events, max_outputs, max_age, timeout and max_backoff must be positive")
        self._address = address
        self._timeout = timeout
        self._max_backoff = max_backoff
        self._lock = threading.Condition()
        self._link = Link(address, world, token, timeout)
        self._outbox = Outbox(max_events)
        self._inbox = Inbox(max_outputs, max_age)
        self._courier = Courier(self._link, self._outbox, self._inbox, self._lock, max_age)
        self._closed = threading.Event()
        self._is_connected = False
        self._connection_count = 0
        self._last_failure: str | None = None
        self._thread = threading.Thread(target=self._stay_connected, name="botchat", daemon=True)
        self._thread.start()

    def send(self, event: Event) -> bool:
        """Queues a copy of an event, and returns False if it was dropped. What is not JSON is a `TypeError`."""
        encoded = encode(event)
        copied: Json = DECODER.decode(encoded.decode())
        if not isinstance(copied, dict) or not isinstance(copied.get("type"), str):
            raise TypeError("an event is a dict with a `type`")
        with self._lock:
            if len(encoded) > MAX_EVENT_BYTES:
                message = f"an event may have {MAX_EVENT_BYTES} bytes, and this has {len(encoded)}"
                self._inbox.add({"type": "error", "code": "too_long", "message": message, "event": copied}, 0)
                return False
            if self._closed.is_set():
                self._outbox.dropped_count += 1
                return False
            for key in keys_acked_by(copied):
                self._inbox.withdraw(key)
            self._lock.notify()
            return self._outbox.add(copied)

    def poll(self) -> list[Output]:
        """The outputs since the last poll, oldest first, without lines of chat older than `max_age`."""
        with self._lock:
            return cast(list[Output], self._inbox.drain())

    def ack(self, key: str) -> None:
        """Tells the service that the game has stored the trade or reward with this key. It waits out any outage."""
        self.send({"type": "ack", "keys": [key]})

    def status(self) -> Status:
        with self._lock:
            return Status(
                connected=self._is_connected,
                connection_count=self._connection_count,
                dropped_event_count=self._outbox.dropped_count,
                dropped_output_count=self._inbox.dropped_count,
                last_failure=self._last_failure,
            )

    def unconfirmed_events(self) -> list[Event]:
        """Each `grant`, `reset_case`, `forget` and ack that the service has not confirmed. Save them after `close`."""
        with self._lock:
            return [cast(Event, copy.deepcopy(entry.event)) for entry in self._outbox.journal.unconfirmed()]

    def close(self) -> None:
        """Sends what is queued, waiting up to `timeout` for that, and disconnects."""
        with self._lock:
            self._closed.set()
            self._lock.notify()
            can_send = self._outbox.is_open
        if can_send:
            self._thread.join(self._timeout)
        # If the thread is still running, it must not reset a world that the next client is already using.
        self._link.is_closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _stay_connected(self) -> None:
        backoff = FIRST_BACKOFF_SECONDS
        while True:
            is_last_round = self._closed.is_set()
            if self._deliver():
                if is_last_round:
                    break
                backoff = FIRST_BACKOFF_SECONDS
                with self._lock:
                    self._lock.wait_for(lambda: self._outbox.has_news() or self._closed.is_set(), HEARTBEAT_SECONDS)
            else:
                backoff = min(backoff, self._max_backoff)
                if self._closed.wait(random.SystemRandom().uniform(backoff / 2, backoff)):
                    break
                backoff *= 2
        self._is_connected = False
        self._link.disconnect()

    def _deliver(self) -> bool:
        try:
            is_fresh = self._courier.deliver()
        # Whatever answers at the address, the thread must live to try again.
        except Exception as cause:
            self._go_offline(str(cause) or type(cause).__name__)
            return False
        with self._lock:
            if is_fresh or not self._is_connected:
                self._connection_count += 1
            self._is_connected = True
        return True

    def _go_offline(self, failure: str) -> None:
        self._link.disconnect()
        if not self._link.is_closed and (self._is_connected or failure != self._last_failure):
            log.warning("no connection to %s: %s", self._address, failure)
        with self._lock:
            self._outbox.go_offline()
            self._is_connected = False
            self._last_failure = failure
