"""Bots that walk after a player."""

from typing import Any

from botchat import Client
from evennia.objects.objects import DefaultCharacter, DefaultObject
from evennia.server.signals import SIGNAL_OBJECT_POST_UNPUPPET

from . import bots, signals
from .actors import Actor, actor_id
from .pages import PAGE_CHANNEL
from .roster import Roster


class Following:
    def __init__(self, client: Client, roster: Roster) -> None:
        self._client = client
        self._roster = roster
        signals.moved.connect(self._on_move)
        SIGNAL_OBJECT_POST_UNPUPPET.connect(self._on_logout)

    def start(self, bot: DefaultCharacter, player: Actor) -> None:
        if self._catch_up(bot, player):
            bots.set_leader(bot, player)
            return
        bots.set_leader(bot, None)
        self._client.send(
            {
                "type": "action_failed",
                "from": actor_id(bot),
                "to": actor_id(player),
                "action": "follow",
                "channel": PAGE_CHANNEL,
            }
        )

    def _on_move(self, sender: DefaultCharacter, source: DefaultObject | None, **_: Any) -> None:
        self._roster.refresh(sender)
        for bot in bots.bots_in(source):
            if bots.leader(bot) == sender and not self._catch_up(bot, sender):
                self._lose_leader(bot)

    def _on_logout(self, sender: DefaultCharacter, **_: Any) -> None:
        for bot in bots.all_bots():
            if bots.leader(bot) == sender:
                self._lose_leader(bot)

    def _catch_up(self, bot: DefaultCharacter, player: Actor) -> bool:
        """Takes the exit that leads to the player, under the same locks as a player. Returns whether it got there."""
        destination = getattr(player, "location", None)
        ways = [way for way in bot.location.exits if way.destination == destination and way.access(bot, "traverse")]
        if bot.location != destination and ways:
            ways[0].at_traverse(bot, destination)
            self._roster.refresh(bot)
        return bool(bot.location == destination)

    def _lose_leader(self, bot: DefaultCharacter) -> None:
        bots.set_leader(bot, None)
        # The player is out of earshot, so the bot tells them in a page.
        self._client.send(
            {
                "type": "action_ended",
                "from": actor_id(bot),
                "action": "follow",
                "reason": "lost",
                "channel": PAGE_CHANNEL,
            }
        )
