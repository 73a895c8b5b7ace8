"""A `channel` that lists, boots and bans bots as it does accounts."""

from typing import Any

from evennia.commands.default import comms
from evennia.comms.comms import DefaultChannel
from evennia.objects.objects import DefaultCharacter
from evennia.utils import logger
from evennia.utils.evmenu import ask_yes_no

from .. import bots
from ..actors import Actor
from ..markup import plain, shown

DONE = {"boot": "Booted", "ban": "Banned", "unban": "Un-banned"}


class CmdChannel(comms.CmdChannel):
    __doc__ = comms.CmdChannel.__doc__

    def func(self) -> None:
        deed = next((switch for switch in DONE if switch in self.switches), None)
        name, _, reason = (self.rhs or "").partition(":")
        if deed and all(self.lhslist) and (bot := bots.find_named(name.strip(), bots.all_bots(), self.caller)):
            self._moderate(deed, bot, reason.strip())
        else:
            super().func()

    def channel_list_who(self, channel: DefaultChannel) -> list[str]:
        names = super().channel_list_who(channel)
        for bot in bots.bots_on(channel):
            if bot.location or channel.access(self.caller, "control"):
                names.append(f"|c{shown(bot.key)}|n" + ("" if bot.location else "(offline)"))
        return sorted(names, key=lambda name: plain(name).lower())

    def boot_user(
        self, channel: DefaultChannel, target: Actor, quiet: bool = False, reason: str = ""
    ) -> tuple[bool, str]:
        """In Evennia 5.0.1 this fails for anybody with a channel alias, such as "pub". Leaving removes those anyway."""
        name = shown(target.key)
        if not channel.subscriptions.has(target):
            return False, f"{name} is not connected to channel {channel.key}."
        channel.disconnect(target)
        by_whom = f"by {self.caller.key}." + (f" Reason: {reason}" if reason else "")
        target.msg(f"You were booted from channel {channel.key} {by_whom}")
        if not quiet:
            channel.msg(f"{name} was booted from channel {by_whom}")
        logger.log_sec(f"Channel Boot: {target} from {channel} {by_whom}")
        return True, ""

    def _moderate(self, deed: str, bot: DefaultCharacter, reason: str) -> None:
        """Evennia's own code for these switches searches only among accounts."""
        if not self.access(self.caller, "admin"):
            self.msg(f"You don't have access to use channel/{deed}.")
            return
        channels = [self.search_channel(name) for name in self.lhslist]
        if not all(channels):
            return
        if barred := [channel.key for channel in channels if not channel.access(self.caller, "control")]:
            self.msg(f"You need 'control'-access to {deed} a user on {', '.join(barred)}.")
            return

        def carry_out(*_: Any, **__: Any) -> None:
            for channel in channels:
                is_done, fault = self._apply(deed, channel, bot, reason)
                self.msg(f"{DONE[deed]} {shown(bot.key)} from channel {channel.key}." if is_done else fault)

        if deed == "unban":
            carry_out()
        else:
            keys = ", ".join(channel.key for channel in channels)
            question = f"Are you sure you want to {deed} {shown(bot.key)} from {keys}? "
            # Evennia takes the question for a format string.
            template = question.replace("{", "{{").replace("}", "}}") + "{options}"
            ask_yes_no(self.caller, template, carry_out, "Aborted.")

    def _apply(self, deed: str, channel: DefaultChannel, bot: DefaultCharacter, reason: str) -> Any:
        if deed == "unban":
            return self.unban_user(channel, bot)
        return (self.ban_user if deed == "ban" else self.boot_user)(channel, bot, reason=reason)
