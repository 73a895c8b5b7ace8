"""The game's own Character and Channel, where `evennia --init` put them, with the mixins added."""

from typeclasses.channels import Channel
from typeclasses.characters import Character

from .mixins import HeardChannel, HeardCharacter


class BotchatCharacter(HeardCharacter, Character):
    """The class to name in the setting BASE_CHARACTER_TYPECLASS."""


class BotchatChannel(HeardChannel, Channel):
    """The class to name in the setting BASE_CHANNEL_TYPECLASS."""
