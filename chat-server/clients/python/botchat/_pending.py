"""An event on its way to the service."""

import json
import time
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ._steps import steps_in

Json = dict[str, Any]

ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
# JSON has no NaN or infinity. Sent as a string, such a value gets only its own event refused, not the whole batch.
DECODER = json.JSONDecoder(parse_constant=str)


class Kind(Enum):
    CHANGE = auto()  # One change to the host or the roster.
    STATE = auto()  # All that is known of the host, or of one actor.
    KEPT = auto()  # A change to what the service stores, which is also in the journal.
    MOMENT = auto()  # Chat, a tick or the like, which is worthless once it is old.
    FOLDED = auto()  # A `moves` event that the client made from the game's updates.


@dataclass(eq=False)
class Pending:
    event: Json
    kind: Kind
    # Whether it names actors who were all on the roster. If so, `unknown_actor` means that the service has lost one.
    has_known_actors: bool = False
    made_at: float = field(default_factory=time.monotonic)


def encode(event: object) -> bytes:
    """Half of a surrogate pair becomes `?`, as it is not text that the service can read."""
    return ENCODER.encode(event).encode(errors="replace")


def text_of(event: Json, name: str) -> str | None:
    value = event.get(name)
    return value if isinstance(value, str) else None


def actors_in(event: Json) -> list[str]:
    """The actors that an event needs on the roster."""
    if event["type"] == "moves":
        return [step[0] for step in steps_in(event)]
    # The `to` of an `interact` is an NPC. The service knows it from a pack, even if the game never placed it.
    names = ["from"] if event["type"] == "interact" else ["from", "to", "actor", "player"]
    return [actor for name in names if (actor := text_of(event, name)) is not None]


def keys_acked_by(event: Json) -> list[str]:
    keys = event.get("keys")
    if event["type"] != "ack" or not isinstance(keys, list):
        return []
    return [key for key in keys if isinstance(key, str)]
