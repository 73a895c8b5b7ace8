"""Turns what players say and do into botchat's events."""

from typing import Any, cast

from botchat import Client, Event
from evennia.comms.comms import DefaultChannel
from evennia.objects.objects import DefaultCharacter, DefaultObject
from evennia.server.signals import SIGNAL_OBJECT_POST_PUPPET

from . import bots, signals
from .actors import Actor, actor_id, as_player, channel_id, is_player
from .emotes import emote_in, words_of
from .markup import plain
from .pages import PAGE_CHANNEL
from .roster import Roster


class Hearing:
    def __init__(self, client: Client, roster: Roster, max_chat_length: int) -> None:
        self._client = client
        self._roster = roster
        self._max_chat_length = max_chat_length
        signals.said.connect(self._on_say)
        signals.whispered.connect(self._on_whisper)
        signals.paged.connect(self._on_page)
        signals.said_on_channel.connect(self._on_channel)
        signals.posed.connect(self._on_pose)
        signals.changed.connect(self._on_change)
        SIGNAL_OBJECT_POST_PUPPET.connect(self._on_login)

    def _on_say(self, sender: DefaultCharacter, text: str, **_: Any) -> None:
        if listeners := bots.bots_in(sender.location):
            self._chat(sender, text, listeners)

    def _on_whisper(self, sender: DefaultCharacter, text: str, receivers: list[DefaultObject], **_: Any) -> None:
        for bot in filter(bots.is_bot, receivers):
            self._chat(sender, text, [bot], to=actor_id(bot))

    def _on_page(self, sender: Actor, text: str, bot: DefaultCharacter, **_: Any) -> None:
        self._chat(sender, text, [bot], to=actor_id(bot), channel=PAGE_CHANNEL)

    def _on_channel(self, sender: Actor, text: str, channel: DefaultChannel, **_: Any) -> None:
        if heard_by := [actor_id(bot) for bot in bots.bots_on(channel) if self._roster.find(actor_id(bot))]:
            self._chat(as_player(sender), text, [], channel=channel_id(channel), heard_by=heard_by)

    def _on_pose(self, sender: DefaultCharacter, text: str, **_: Any) -> None:
        """If a pose names somebody, no other bot answers it."""
        pose = plain(text).removeprefix(plain(sender.name))
        emote = emote_in(pose)
        if not emote or not is_player(sender):
            return
        others = [other for other in sender.location.contents_get(content_type="character") if other != sender]
        named = [other for other in others if _is_named(other, pose, sender)]
        if listeners := list(filter(bots.is_bot, named or others)):
            self._game_event(sender, "emote", listeners, name=emote)

    def _on_login(self, sender: DefaultCharacter, **_: Any) -> None:
        if bots.is_bot(sender):
            bots.unmake_bot(sender)
        if listeners := bots.bots_in(sender.location):
            self._game_event(sender, "login", listeners)

    def _on_change(self, sender: DefaultCharacter, **_: Any) -> None:
        # The bot may have joined a channel that was made since the last sweep.
        self._roster.refresh_channels()
        self._roster.refresh(sender)

    def _chat(self, speaker: Actor, text: str, listeners: list[DefaultCharacter], **fields: object) -> None:
        line = plain(text)[: self._max_chat_length]
        if line and is_player(speaker):
            self._refresh([speaker, *listeners])
            self._client.send(cast(Event, {"type": "chat", "from": actor_id(speaker), "text": line, **fields}))

    def _game_event(self, player: Actor, event: str, listeners: list[DefaultCharacter], **args: str) -> None:
        self._refresh([player, *listeners])
        heard_by = [actor_id(bot) for bot in listeners]
        self._client.send(
            {"type": "game_event", "event": event, "actor": actor_id(player), "args": args, "heard_by": heard_by}
        )

    def _refresh(self, actors: list[Actor]) -> None:
        """Sends the latest state of these actors, so that a bot knows of an item that it was given a moment ago."""
        for actor in actors:
            self._roster.refresh(actor)


def _is_named(character: DefaultCharacter, pose: str, poser: DefaultCharacter) -> bool:
    """By a word of its name, or by the whole of what the poser sees it as, such as "a tall man"."""
    words = words_of(pose)
    seen_as = " ".join(words_of(plain(character.get_display_name(poser))))
    return f" {seen_as} " in f" {' '.join(words)} " or not set(words).isdisjoint(words_of(plain(character.key)))
