"""Evennia's characters and accounts as botchat's actors."""

from collections import Counter
from typing import Any, TypeAlias

import evennia
from evennia.accounts.accounts import DefaultAccount
from evennia.comms.comms import DefaultChannel
from evennia.objects.objects import DefaultCharacter
from evennia.utils.utils import iter_to_str

from . import bots
from .markup import label

# botchat knows a player by their character, so that bots cannot tell which characters share an account.
# A player who is out of character is known by their account.
Actor: TypeAlias = DefaultCharacter | DefaultAccount

MAX_ITEM_KINDS = 200
MAX_LISTED = 4


def actor_id(actor: Actor) -> str:
    return f"account:{actor.id}" if isinstance(actor, DefaultAccount) else f"character:{actor.id}"


def channel_id(channel: DefaultChannel) -> str:
    return f"channel:{channel.id}"


def account_of(actor: Actor) -> DefaultAccount | None:
    return actor if isinstance(actor, DefaultAccount) else actor.account


def is_player(thing: object) -> bool:
    return isinstance(thing, DefaultCharacter | DefaultAccount) and thing.sessions.count() > 0


def as_player(sender: Actor) -> Actor:
    """Returns the character that an account is playing, because a channel reports only the account that spoke."""
    puppets = sender.get_all_puppets() if isinstance(sender, DefaultAccount) else []
    return puppets[0] if puppets else sender


def online_players() -> list[Actor]:
    return [session.puppet or session.account for session in evennia.SESSION_HANDLER.get_sessions()]


def describe_bot(bot: DefaultCharacter) -> dict[str, Any]:
    """The fields that only a bot has. The pack for text games reads its facts."""
    room = bot.location
    carried = bot.filter_visible(bot.contents, bot)
    counts = dict(Counter(thing.key for thing in carried).most_common(MAX_ITEM_KINDS))
    one_of = {thing.key: thing for thing in carried}
    stacks = [
        one_of[key].get_numbered_name(count, bot, return_string=True)
        for key, count in list(counts.items())[:MAX_LISTED]
    ]
    if len(counts) > MAX_LISTED:
        stacks.append("a few other things")
    facts = {
        "room": label(room.key),
        "exits": _in_words([way.key for way in room.filter_visible(room.exits, bot)]),
        "carrying": _in_words(stacks),
    }
    return {
        "persona": bots.persona(bot),
        "items": {label(key): count for key, count in counts.items() if label(key)},
        "facts": {key: text for key, text in facts.items() if text},
    }


def _in_words(names: list[str]) -> str:
    return label(iter_to_str(names, endsep=" and"))
