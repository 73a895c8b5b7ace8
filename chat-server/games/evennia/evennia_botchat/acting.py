"""Carries out botchat's outputs in the game."""

import time

from botchat.messages import ActionOutput, Output, SayOutput
from evennia.objects.objects import DefaultCharacter
from evennia.utils import logger

from . import bots, emotes, roleplay
from .actors import Actor, account_of
from .following import Following
from .markup import literal
from .pages import PAGE_CHANNEL, page_account
from .roster import Roster

ACTIONS = ["emote", "follow", "stop"]


class Acting:
    def __init__(self, roster: Roster, following: Following) -> None:
        self._roster = roster
        self._following = following

    def carry_out(self, output: Output) -> None:
        if output["type"] == "say" and (bot := self._find_bot(output["from"])):
            self._say(bot, output)
        elif output["type"] == "action" and (bot := self._find_bot(output["from"])):
            self._act(bot, output)
        elif output["type"] == "alert":
            speaker = self._roster.find(output["from"]) or output["from"]
            logger.log_warn(f"botchat: {output['kind']} in a line from {speaker}")
        elif output["type"] == "error":
            logger.log_err(f"botchat refused a `{output['event']['type']}` event: {output['message']}")

    def _find_bot(self, identifier: str) -> DefaultCharacter | None:
        """A bot may have been turned off or deleted while its line was on the way."""
        actor = self._roster.find(identifier)
        return actor if bots.is_bot(actor) else None

    def _say(self, bot: DefaultCharacter, say: SayOutput) -> None:
        text = literal(say["text"])
        channel_name = say.get("channel")
        bot.ndb.botchat_spoke_at = time.time()
        if say.get("private") or channel_name == PAGE_CHANNEL:
            if player := self._roster.find(say.get("to")):
                _say_privately(bot, player, text, as_page=channel_name == PAGE_CHANNEL)
        elif channel_name:
            channel = self._roster.find_channel(channel_name)
            if channel and channel.subscriptions.has(bot) and channel.access(bot, "send"):
                channel.msg(text, senders=bot)
        elif speech := bot.at_pre_say(text):
            roleplay.say(bot, speech)

    def _act(self, bot: DefaultCharacter, action: ActionOutput) -> None:
        match action["action"]:
            case "emote":
                emotes.perform(bot, str(action["args"]["name"]))
            case "follow":
                if player := self._roster.find(action.get("to")):
                    self._following.start(bot, player)
            case "stop":
                bots.set_leader(bot, None)


def _say_privately(bot: DefaultCharacter, player: Actor, text: str, as_page: bool) -> None:
    # A whisper does not reach a player who has walked off.
    if as_page or getattr(player, "location", None) != bot.location:
        page_account(bot, account_of(player), text)
    elif speech := bot.at_pre_say(text, whisper=True, receivers=[player]):
        bot.at_say(roleplay.words_in(bot, speech), msg_self=True, receivers=[player], whisper=True)
