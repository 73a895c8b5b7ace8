"""The builder's command."""

from evennia.commands.default.muxcommand import MuxCommand
from evennia.comms.models import ChannelDB
from evennia.objects.objects import DefaultCharacter
from evennia.utils.search import search_object

from .. import bots, hooks, signals
from ..markup import literal, plain

TRAITS = ("chattiness", "friendliness", "helpfulness", "slang")


class Refusal(Exception):
    """Tells the builder why nothing was done."""


class CmdBot(MuxCommand):
    """
    turn a character into a bot, and back

    Usage:
      bot
      bot <character> [= <trait> <number>, ...]
      bot/off <character>
      bot/join <character> = <channel>
      bot/leave <character> = <channel>

    By itself, `bot` lists the bots and says whether botchat is connected.
    The traits are chattiness, friendliness, helpfulness and slang, each from 0 to 1.

    Example:
      create/drop Ivy:characters.Character
      bot Ivy = helpfulness 1, slang 0.2
    """

    key = "bot"
    locks = "cmd:perm(Builder)"
    help_category = "Building"

    def func(self) -> None:
        try:
            self.msg(self._run())
        except Refusal as refusal:
            self.msg(f"|r{literal(str(refusal))}|n")

    def _run(self) -> str:
        match [switch.lower() for switch in self.switches]:
            case [] if not self.args:
                return self._list()
            case []:
                return self._make(self._character())
            case ["off"] if self.lhs:
                bot = self._bot()
                bots.unmake_bot(bot)
                return f"{bot.key} is no longer a bot."
            case ["join" | "leave" as switch] if self.lhs and self.rhs:
                return self._change_channel(self._bot(), joining=switch == "join")
        raise Refusal("See `help bot` for how to use this.")

    def _list(self) -> str:
        table = self.styled_table("Bot", "Room", "Following", "Channels", "Traits")
        for bot in bots.all_bots():
            channels = ", ".join(channel.key for channel in ChannelDB.objects.get_subscriptions(bot))
            traits = ", ".join(f"{trait} {value:g}" for trait, value in bots.persona(bot).items())
            table.add_row(f"{bot.key} {bot.dbref}", bot.location or "", bots.leader(bot) or "", channels, traits)
        return f"{table}\n{literal(hooks.status())}"

    def _make(self, character: DefaultCharacter) -> str:
        if character.sessions.count():
            raise Refusal(f"Somebody is playing {plain(character.key)}.")
        traits = dict(_read_trait(text) for text in self.rhslist if text)
        bots.set_traits(character, traits)
        bots.make_bot(character)
        return f"{character.key} is now a bot."

    def _change_channel(self, bot: DefaultCharacter, joining: bool) -> str:
        channel = ChannelDB.objects.get_channel(self.rhs)
        # Otherwise a builder could put a bot where they may not go themselves.
        if not channel or not channel.access(self.caller, "listen"):
            raise Refusal(f"You know of no channel called '{self.rhs}'.")
        if joining and not bots.can_hear(channel):
            raise Refusal(f"Bots cannot hear {plain(channel.key)}, as its typeclass lacks the mixin HeardChannel.")
        if not (channel.connect(bot) if joining else channel.disconnect(bot)):
            raise Refusal(f"{plain(channel.key)} does not allow that for {plain(bot.key)}.")
        signals.changed.send(bot)
        return f"{bot.key} has {'joined' if joining else 'left'} {channel.key}."

    def _bot(self) -> DefaultCharacter:
        character = self._character()
        if not bots.is_bot(character):
            raise Refusal(f"{plain(character.key)} is not a bot.")
        return character

    def _character(self) -> DefaultCharacter:
        found = [thing for thing in search_object(self.lhs, exact=False) if isinstance(thing, DefaultCharacter)]
        found = [thing for thing in found if plain(thing.key).lower() == self.lhs.lower()] or found
        if not found:
            raise Refusal(f"There is no character called '{self.lhs}'.")
        if len(found) > 1:
            raise Refusal("Give one of these numbers: " + ", ".join(f"{plain(one.key)} {one.dbref}" for one in found))
        if not any(found[0].access(self.caller, right) for right in ("control", "edit")):
            raise Refusal(f"You may not edit {plain(found[0].key)}.")
        return found[0]


def _read_trait(text: str) -> tuple[str, float]:
    trait, _, number = text.lower().partition(" ")
    if trait not in TRAITS:
        raise Refusal(f"There is no trait '{trait}'. The traits are {', '.join(TRAITS)}.")
    try:
        if 0 <= float(number) <= 1:
            return trait, float(number)
    except ValueError:
        pass
    raise Refusal(f"Give {trait} a number from 0 to 1, as in '{trait} 0.5'.")
