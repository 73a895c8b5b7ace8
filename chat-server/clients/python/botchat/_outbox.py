"""Holds the game's events until they are sent."""

from collections.abc import Iterable

from ._journal import KEPT_TYPES, Journal, is_forget, player_of
from ._pending import Json, Kind, Pending, actors_in
from ._roster import Roster


class Outbox:
    """A queue of events, which may overflow or be lost with the connection.

    Every lasting change is also recorded in the roster or the journal. A restore resets the service's world and
    sends those records again, which makes up for any change that the queue lost.
    """

    def __init__(self, capacity: int) -> None:
        self.journal = Journal()
        self.dropped_count = 0
        # It starts open, so that a line that is said during the first attempt to connect is not lost.
        self.is_open = True
        self.needs_restore = True
        self._roster = Roster()
        self._queue: list[Pending] = []
        self._capacity = capacity

    def add(self, event: Json) -> bool:
        """Returns False if the event was dropped."""
        if event["type"] == "reset":
            self._roster.actors.clear()
            self._start_afresh()
            return True
        pending = self._record(event)
        if self.is_open and len(self._queue) < self._capacity:
            self._queue.append(pending)
        elif pending.kind is Kind.MOMENT:
            self.dropped_count += 1
            return False
        else:
            self.needs_restore = True
        return True

    def has_news(self) -> bool:
        return self.needs_restore or bool(self._queue)

    def take(self) -> list[Pending]:
        """Everything that the service has yet to be told, in order."""
        queue, self._queue = self._queue, []
        if not self.needs_restore:
            return queue + self._with_absent_players(self.journal.take_retries())
        self.needs_restore = False
        return self._restore() + [pending for pending in queue if pending.kind is Kind.MOMENT]

    def go_offline(self) -> None:
        self.is_open = False
        self.journal.doubt_all()
        self._start_afresh()

    def count_dropped(self, events: Iterable[Pending]) -> None:
        self.dropped_count += sum(pending.kind is Kind.MOMENT for pending in events)

    def _record(self, event: Json) -> Pending:
        actors = actors_in(event)
        # A step cannot move an NPC, so only bots and players count for it.
        known = self._roster.actors if event["type"] == "moves" else self._roster
        has_known_actors = bool(actors) and all(actor in known for actor in actors)
        # If the end of an errand were dropped, the bot would go on claiming it. A restore ends every errand.
        is_change = self._roster.apply(event) or event["type"] == "action_ended"
        if event["type"] in KEPT_TYPES:
            entry = Pending(event, Kind.KEPT, has_known_actors)
            self.journal.add(entry)
            return entry
        return Pending(event, Kind.CHANGE if is_change else Kind.MOMENT, has_known_actors)

    def _start_afresh(self) -> None:
        self.count_dropped(self._queue)
        self._queue = []
        self.needs_restore = True

    def _restore(self) -> list[Pending]:
        entries = self.journal.take_all()
        return [
            Pending({"type": "reset"}, Kind.CHANGE),
            *(Pending(host, Kind.STATE) for host in self._roster.host_events()),
            # Erasures go before the roster, as a forgotten player may have joined again.
            *(entry for entry in entries if is_forget(entry)),
            *(Pending(npc, Kind.CHANGE) for npc in self._roster.npcs.values()),
            *(Pending(actor, Kind.STATE) for actor in self._roster.actors.values()),
            *self._with_absent_players([entry for entry in entries if not is_forget(entry)]),
        ]

    def _with_absent_players(self, entries: list[Pending]) -> list[Pending]:
        """The service changes a player's record only while they are present, so one who has left rejoins briefly."""
        events = []
        for entry in entries:
            player = player_of(entry)
            if player is not None and entry.has_known_actors and player not in self._roster:
                join = Pending({"type": "player", "id": player}, Kind.CHANGE)
                leave = Pending({"type": "leave", "id": player}, Kind.CHANGE)
                events += [join, entry, leave]
            else:
                events.append(entry)
        return events
