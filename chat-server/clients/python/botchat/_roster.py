"""The client's copy of the host, the actors and the NPCs' places. It merges updates as the service does."""

from ._pending import Json, text_of
from ._steps import Step, steps_in, tile_of

MAPS = {"levels", "items", "activity", "facts", "persona", "settings", "prices"}
MAX_PRICES_PER_EVENT = 2000


class Roster:
    """A change replaces a state and never edits it, so a state can be sent while the game goes on."""

    def __init__(self) -> None:
        self._host: Json = {"type": "host", "acks": True}
        # A removed price stays as a null, because a `reset` leaves the service's prices as they are.
        self._prices: Json = {}
        self.actors: dict[str, Json] = {}
        self.npcs: dict[str, Json] = {}

    def __contains__(self, actor_id: str) -> bool:
        return actor_id in self.actors or actor_id in self.npcs

    def apply(self, event: Json) -> bool:
        """Returns False if the event is not one that changes the roster."""
        match event["type"], text_of(event, "id"):
            case "host", _:
                self._update_host(event)
            case (("bot" | "player"), str(actor_id)):
                self._update(actor_id, event)
            case "moves", _ if steps := steps_in(event):
                self._move(steps)
            case "npc", str(npc_id):
                self.npcs[npc_id] = event
            case "leave", str(actor_id):
                self.actors.pop(actor_id, None)
            case "forget", str(actor_id):
                self._forget(actor_id)
            case _:
                return False
        return True

    def host_events(self) -> list[Json]:
        """All that is known of the host. Its prices may be more than one event can hold."""
        prices = list(self._prices.items())
        parts = (prices[start : start + MAX_PRICES_PER_EVENT] for start in range(0, len(prices), MAX_PRICES_PER_EVENT))
        return [self._host, *({"type": "host", "prices": dict(part)} for part in parts)]

    def _update_host(self, event: Json) -> None:
        # In a host event, null means no change.
        changes = {name: value for name, value in event.items() if value is not None}
        if isinstance(prices := changes.pop("prices", None), dict):
            self._prices |= prices
        self._host = _merged(self._host, changes)

    def _update(self, actor_id: str, event: Json) -> None:
        actor = self.actors.get(actor_id, {})
        if _skill_of(event) not in (None, _skill_of(actor)):
            actor = {**actor, "activity": {}}
        self.actors[actor_id] = _merged(actor, event)

    def _move(self, steps: list[Step]) -> None:
        for step in steps:
            actor_id = step[0]
            if actor_id in self.actors:
                self.actors[actor_id] = {**self.actors[actor_id], "tile": tile_of(step)}

    def _forget(self, forgotten: str) -> None:
        self.actors.pop(forgotten, None)
        for actor_id, actor in self.actors.items():
            ignores = actor.get("ignores")
            if isinstance(ignores, list) and forgotten in ignores:
                self.actors[actor_id] = {**actor, "ignores": [other for other in ignores if other != forgotten]}


def split(state: Json) -> list[Json]:
    """Splits a state into one event for each value, so that the service refuses only the bad values."""
    bare = {name: state[name] for name in ("type", "id") if name in state}
    pieces = [bare]
    for name, value in state.items():
        # An activity is not split, because an event with a new `skill` clears the keys that were sent before it.
        if name in MAPS and name != "activity" and isinstance(value, dict):
            pieces += [{**bare, name: {key: each}} for key, each in value.items()]
        elif name not in bare:
            pieces.append({**bare, name: value})
    return pieces


def _skill_of(actor: Json) -> str | None:
    activity = actor.get("activity")
    return text_of(activity, "skill") if isinstance(activity, dict) else None


def _merged(state: Json, changes: Json) -> Json:
    merged = dict(state)
    for name, value in changes.items():
        if name in MAPS and isinstance(value, dict):
            earlier = state.get(name)
            keys = earlier | value if isinstance(earlier, dict) else value
            merged[name] = {key: each for key, each in keys.items() if each is not None}
        # A null `ignores` is kept, as it empties the list. Without the field, the bot's memory would decide.
        elif value is None and name != "ignores":
            merged.pop(name, None)
        else:
            merged[name] = value
    return merged
