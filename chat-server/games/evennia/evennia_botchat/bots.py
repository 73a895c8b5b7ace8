"""Which characters are bots. It is all kept in the game's database, so it outlasts a reload."""

import time

from django.conf import settings
from evennia.accounts.accounts import DefaultAccount
from evennia.comms.comms import DefaultChannel
from evennia.comms.models import ChannelDB
from evennia.objects.objects import DefaultCharacter, DefaultObject
from evennia.utils.search import search_tag

from . import signals
from .markup import plain

CATEGORY = "botchat"
TAG = "bot"


def is_bot(thing: object) -> bool:
    return isinstance(thing, DefaultCharacter) and bool(thing.tags.has(TAG, category=CATEGORY))


def all_bots() -> list[DefaultCharacter]:
    return [thing for thing in search_tag(TAG, category=CATEGORY) if isinstance(thing, DefaultCharacter)]


def present_bots() -> list[DefaultCharacter]:
    """A bot that is in no room counts as logged out."""
    return [bot for bot in all_bots() if bot.location]


def bots_in(room: DefaultObject | None) -> list[DefaultCharacter]:
    return [thing for thing in room.contents if is_bot(thing)] if room else []


def bots_on(channel: DefaultChannel) -> list[DefaultCharacter]:
    return [thing for thing in channel.db_object_subscriptions.all() if is_bot(thing)]


def find_named(name: str, among: list[DefaultCharacter], searcher: DefaultAccount) -> DefaultCharacter | None:
    """An account of the same name comes first, so that a bot never gets a page or a ban that was meant for a person."""
    if searcher.search(name, quiet=True):
        return None
    return next((bot for bot in among if plain(bot.key).lower() == name.lower()), None)


def can_hear(channel: DefaultChannel) -> bool:
    return getattr(channel, "is_heard_by_bots", False)


def make_bot(character: DefaultCharacter) -> None:
    """The bot joins the channels that a new account would."""
    if not character.location:
        character.move_to(character.db.prelogout_location or character.home, move_type="teleport")
    if not is_bot(character):
        character.tags.add(TAG, category=CATEGORY)
        character.attributes.add("since", time.time(), category=CATEGORY)
        for default in settings.DEFAULT_CHANNELS:
            if can_hear(channel := ChannelDB.objects.get_channel(default["key"])):
                channel.connect(character)
    signals.changed.send(character)


def unmake_bot(bot: DefaultCharacter) -> None:
    bot.tags.remove(TAG, category=CATEGORY)
    set_leader(bot, None)
    for channel in ChannelDB.objects.get_subscriptions(bot):
        channel.disconnect(bot)
    signals.changed.send(bot)


def seconds_as_bot(bot: DefaultCharacter) -> float:
    since: float = bot.attributes.get("since", default=bot.date_created.timestamp(), category=CATEGORY)
    return time.time() - since


def persona(bot: DefaultCharacter) -> dict[str, float]:
    return dict(bot.attributes.get("persona", default={}, category=CATEGORY))


def set_traits(bot: DefaultCharacter, traits: dict[str, float]) -> None:
    bot.attributes.add("persona", persona(bot) | traits, category=CATEGORY)
    signals.changed.send(bot)


def leader(bot: DefaultCharacter) -> DefaultCharacter | None:
    return bot.attributes.get("leader", category=CATEGORY)


def set_leader(bot: DefaultCharacter, character: DefaultCharacter | None) -> None:
    bot.attributes.add("leader", character, category=CATEGORY)
