"""Folds each run of updates that only change a tile into one `moves` event, which costs the service far less."""

from ._pending import Json, Kind, Pending, text_of
from ._steps import Step, as_step


class Folder:
    """A step cannot add an actor or change its role, so only the actors that the service has accepted are folded.

    An update with a bad tile is left as it is. It gets its own error, and the other actors still move.
    """

    def __init__(self) -> None:
        # The role, `bot` or `player`, of each actor that the service is known to have.
        self._roles: dict[str, str] = {}

    def fold(self, events: list[Pending]) -> list[Pending]:
        """Returns the events to send in place of these. The result is never longer as JSON."""
        folded: list[Pending] = []
        for pending in events:
            step = self._step_for(pending.event)
            if step is None:
                self._drop_outdated_roles(pending.event)
                folded.append(pending)
            elif folded and folded[-1].kind is Kind.FOLDED:
                folded[-1].event["steps"].append(step)
            else:
                folded.append(Pending({"type": "moves", "steps": [step]}, Kind.FOLDED))
        return folded

    def confirm(self, sent: list[Pending], outputs: list[Json]) -> None:
        """Learns from the answer to a batch which actors the service has."""
        refused_indexes = {output["index"] for output in outputs if output["type"] == "error"}
        for index, pending in enumerate(sent):
            event = pending.event
            self._drop_outdated_roles(event)
            if event["type"] in ("bot", "player") and index not in refused_indexes:
                self._roles[event["id"]] = event["type"]

    def _step_for(self, event: Json) -> Step | None:
        step = as_step(event)
        return step if step and self._roles.get(event["id"]) == event["type"] else None

    def _drop_outdated_roles(self, event: Json) -> None:
        """A `reset` removes every actor. A `leave`, a `forget` or a change of role affects the one that it names."""
        actor_id = text_of(event, "id")
        if event["type"] == "reset":
            self._roles.clear()
        elif actor_id in self._roles and self._roles[actor_id] != event["type"]:
            del self._roles[actor_id]
