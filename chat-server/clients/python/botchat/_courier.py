"""Carries events from the outbox to the service, and its answers to the inbox."""

import copy
import threading
import time
from collections import deque

from ._batch import Batch, take_batch
from ._folder import Folder
from ._inbox import Inbox, payment_key
from ._link import Link, Refusal
from ._outbox import Outbox
from ._pending import Json, Kind, Pending, actors_in, encode, text_of
from ._roster import split

BATCH_BYTES = 256 * 1024
RESTORE_GAP_SECONDS = 5
# These errors are temporary, so the same event may be accepted later.
PASSING_FAULTS = {"rate_limited", "unavailable"}


class Courier:
    """It holds the lock while it uses the outbox or the inbox, and never while it waits for the service."""

    def __init__(self, link: Link, outbox: Outbox, inbox: Inbox, lock: threading.Condition, max_age: float) -> None:
        self._link = link
        self._outbox = outbox
        self._inbox = inbox
        self._lock = lock
        self._max_age = max_age
        self._folder = Folder()
        self._unsent: deque[Pending] = deque()
        self._batch_bytes = BATCH_BYTES
        # Actors whose last event was refused. Sending the roster again would not add them.
        self._refused_actors: set[str] = set()
        self._next_restore_at = 0.0

    def deliver(self) -> bool:
        """Sends all that is waiting, and returns whether the service had lost the world. Raises if the link fails."""
        is_fresh = not self._link.is_remembered()
        with self._lock:
            if is_fresh:
                self._outbox.journal.doubt_all()
                self._outbox.needs_restore = True
            self._outbox.is_open = True
            self._unsent = deque(self._outbox.take())
            # Only an answer can say that an event is stored, so an empty batch may have to ask.
            must_ask = self._outbox.journal.awaits_storing()
        self._batch_bytes = BATCH_BYTES
        try:
            if must_ask:
                self._send_batch()
            while self._unsent:
                self._send_batch()
        finally:
            with self._lock:
                self._outbox.count_dropped(self._unsent)
        return is_fresh

    def _send_batch(self) -> None:
        batch = take_batch(self._unsent, self._batch_bytes, self._max_age)
        sent = self._folder.fold(batch.events)
        sent_at = time.monotonic()
        with self._lock:
            self._outbox.count_dropped(batch.stale)
        try:
            answer = self._exchange(batch, sent)
        except Exception:
            self._unsent.extend(batch.events)
            raise
        with self._lock:
            if answer is None:
                self._batch_bytes = batch.size // 2
                self._unsent.extendleft(reversed(batch.events))
            else:
                self._receive(batch, sent, answer["outputs"], sent_at)
                self._outbox.journal.note_answer(batch.events, answer["stored"])

    def _exchange(self, batch: Batch, sent: list[Pending]) -> Json | None:
        """Returns None if the batch was refused whole, and must be cut smaller to find the event at fault."""
        try:
            return self._link.exchange(encode([pending.event for pending in sent]))
        except Refusal as refusal:
            if not refusal.is_for_content or not sent:
                raise
            # The service may hang up on a body that it has not read.
            self._link.disconnect()
            if len(batch.events) > 1:
                return None
            error = {"type": "error", "index": 0, "code": refusal.code, "message": refusal.message}
            return {"outputs": [error], "stored": False}

    def _receive(self, batch: Batch, sent: list[Pending], outputs: list[Json], sent_at: float) -> None:
        """`sent` is the batch after folding, so an error's `index` is a place in that list."""
        self._folder.confirm(sent, outputs)
        self._refused_actors.difference_update(text_of(pending.event, "id") for pending in batch.events)
        pieces: list[Json] = []
        for output in outputs:
            if output["type"] != "error":
                if payment_key(output) not in self._outbox.journal.acked_keys:
                    self._inbox.add(output, sent_at)
                continue
            refused = sent[output.pop("index")]
            if refused.kind is Kind.STATE:
                pieces += split(refused.event)
            elif refused.kind is Kind.FOLDED and output["code"] == "unknown_actor":
                # The service has lost an actor. The game's own updates were right, so it gets no error.
                self._request_restore()
            else:
                self._handle_refusal(refused, output)
        self._unsent.extendleft(Pending(piece, Kind.CHANGE) for piece in reversed(pieces))

    def _handle_refusal(self, refused: Pending, error: Json) -> None:
        if (actor_id := text_of(refused.event, "id")) is not None:
            self._refused_actors.add(actor_id)
        is_roster_lost = (
            error["code"] == "unknown_actor"
            and refused.has_known_actors
            and self._refused_actors.isdisjoint(actors_in(refused.event))
        )
        tries_again = refused.kind is Kind.KEPT and (is_roster_lost or error["code"] in PASSING_FAULTS)
        if not tries_again or self._outbox.journal.postpone(refused):
            self._inbox.add({**error, "event": copy.deepcopy(refused.event)}, time.monotonic())
        if is_roster_lost:
            self._request_restore()

    def _request_restore(self) -> None:
        now = time.monotonic()
        if now >= self._next_restore_at:
            self._next_restore_at = now + RESTORE_GAP_SECONDS
            self._outbox.needs_restore = True
