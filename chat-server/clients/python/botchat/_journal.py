"""Keeps the events that change what the service stores, in order, until the service has written them to disk."""

import time

from ._pending import Pending, keys_acked_by, text_of

KEPT_TYPES = {"grant", "reset_case", "forget", "ack"}
RETRY_SECONDS = 1


class Journal:
    """An entry is never dropped, but it may be sent twice."""

    def __init__(self) -> None:
        self.acked_keys: set[str] = set()
        # The entries in order, as a dict's keys.
        self._entries: dict[Pending, None] = {}
        # The entries that the service has taken, and has yet to confirm as stored.
        self._answered: set[Pending] = set()
        self._refused: set[Pending] = set()
        # Players who have an entry to retry. Their later entries are sent again too, to keep the order.
        self._postponed: set[str | None] = set()
        self._retry_at = 0.0

    def add(self, entry: Pending) -> None:
        if is_forget(entry) and player_of(entry) is not None:
            # Sending an earlier grant again would bring the player's record back.
            self._remove([earlier for earlier in self._entries if player_of(earlier) == player_of(entry)])
        self._entries[entry] = None
        self.acked_keys.update(keys_acked_by(entry.event))

    def note_answer(self, batch: list[Pending], is_stored: bool) -> None:
        """`is_stored` is the service's word that all that it has taken is on disk."""
        self._answered.update(entry for entry in batch if entry in self._entries and not self._is_postponed(entry))
        if is_stored:
            self._remove(list(self._answered))

    def awaits_storing(self) -> bool:
        return bool(self._answered)

    def doubt_all(self) -> None:
        self._answered.clear()

    def postpone(self, entry: Pending) -> bool:
        """Schedules a retry of a refused entry, and returns whether this was its first refusal."""
        if not self._postponed:
            self._retry_at = time.monotonic() + RETRY_SECONDS
        self._postponed.add(player_of(entry))
        is_first = entry not in self._refused
        self._refused.add(entry)
        return is_first

    def unconfirmed(self) -> list[Pending]:
        return list(self._entries)

    def take_all(self) -> list[Pending]:
        self._postponed.clear()
        return self._unanswered()

    def take_retries(self) -> list[Pending]:
        if not self._postponed or time.monotonic() < self._retry_at:
            return []
        retries = [entry for entry in self._unanswered() if self._is_postponed(entry)]
        self._postponed.clear()
        return retries

    def _unanswered(self) -> list[Pending]:
        return [entry for entry in self._entries if entry not in self._answered]

    def _is_postponed(self, entry: Pending) -> bool:
        return not is_forget(entry) and player_of(entry) in self._postponed

    def _remove(self, entries: list[Pending]) -> None:
        for entry in entries:
            del self._entries[entry]
            self._answered.discard(entry)
            self._refused.discard(entry)
            self.acked_keys.difference_update(keys_acked_by(entry.event))


def is_forget(entry: Pending) -> bool:
    return text_of(entry.event, "type") == "forget"


def player_of(entry: Pending) -> str | None:
    """The player whose stored record the entry changes."""
    return text_of(entry.event, "id" if is_forget(entry) else "player")
