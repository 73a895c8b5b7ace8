"""Tells botchat who is in the game, and what has changed about them."""

from collections.abc import Iterator
from typing import Any, cast

from botchat import Client, Event
from evennia.comms.comms import DefaultChannel
from evennia.comms.models import ChannelDB
from evennia.utils import logger

from . import bots, roleplay
from .actors import Actor, account_of, actor_id, channel_id, describe_bot, is_player, online_players
from .markup import label

MAX_CHANNELS = 100
MAX_ROOM_NAME_BYTES = 180  # Leaves space for the room's number.


class Roster:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._actors: dict[str, Actor] = {}
        self._last_sent: dict[str, dict[str, Any]] = {}
        self._channels: dict[str, DefaultChannel] = {}
        self._first_room_named: dict[str, int] = {}

    def find(self, identifier: str | None) -> Actor | None:
        actor = self._actors.get(identifier or "")
        return actor if _is_present(actor) else None

    def find_channel(self, identifier: str) -> DefaultChannel | None:
        channel = self._channels.get(identifier)
        return channel if channel and channel.pk else None

    def sweep(self) -> Iterator[None]:
        """Finds the changes that no hook announces. It yields after each actor, so that the game can run in between."""
        self.refresh_channels()
        for identifier in [known for known in self._actors if not self.find(known)]:
            self._remove(identifier)
        for actor in online_players() + bots.present_bots():
            try:
                self.refresh(actor)
            except Exception:
                logger.log_trace(f"botchat: could not describe {actor_id(actor)}")
            yield

    def refresh_channels(self) -> None:
        self._channels = {channel_id(channel): channel for channel in ChannelDB.objects.get_all_channels()}

    def refresh(self, actor: Actor) -> None:
        identifier = actor_id(actor)
        if not _is_present(actor):
            self._remove(identifier)
            return
        self._actors[identifier] = actor
        fields = self._describe(actor)
        if changes := _changes(self._last_sent.get(identifier, {}), fields):
            self._client.send(cast(Event, changes | {"type": fields["type"], "id": identifier}))
            self._last_sent[identifier] = fields

    def _remove(self, identifier: str) -> None:
        self._actors.pop(identifier, None)
        if self._last_sent.pop(identifier, None):
            self._client.send({"type": "leave", "id": identifier})

    def _describe(self, actor: Actor) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "type": "player",
            "name": label(actor.key),
            "room": self._room(actor),
            "channels": self._channels_of(actor),
        }
        if bots.is_bot(actor):
            fields |= {"type": "bot"} | describe_bot(actor)
        elif roleplay.is_roleplayer(actor):
            # The game keeps this name from other players, so a bot must not say it.
            del fields["name"]
        if hasattr(actor, "botchat_fields"):
            for key, value in actor.botchat_fields().items():
                fields[key] = fields.get(key, {}) | value if isinstance(value, dict) else value
        return fields

    def _room(self, actor: Actor) -> str:
        """The room's name, which a pack can list as a location. Further rooms of that name get their number added."""
        room = getattr(actor, "location", None)
        if not room:
            return actor_id(actor)
        name = label(room.key, MAX_ROOM_NAME_BYTES)
        is_first = self._first_room_named.setdefault(name.lower(), room.id) == room.id
        return name if name and is_first else f"{name} #{room.id}"

    def _channels_of(self, actor: Actor) -> list[str]:
        member = account_of(actor) or actor
        joined = [
            identifier
            for identifier, channel in self._channels.items()
            if channel.pk and channel.subscriptions.has(member) and channel.access(member, "send")
        ]
        return joined[:MAX_CHANNELS]


def _is_present(actor: Actor | None) -> bool:
    # A deleted object has no key in the database.
    if actor is None or not actor.pk:
        return False
    return bool(actor.location) if bots.is_bot(actor) else is_player(actor)


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """botchat merges maps by key, so whatever has gone must be sent as null."""
    changes: dict[str, Any] = {key: None for key in old if key not in new}
    for key, value in new.items():
        if value == old.get(key):
            continue
        is_map = isinstance(value, dict)
        changes[key] = dict.fromkeys(old.get(key, {})) | value if is_map else value
    return changes
