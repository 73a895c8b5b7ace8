"""A `page` that reaches bots, and leaves all other pages to Evennia."""

from evennia.commands.default import comms
from evennia.comms.models import Msg
from evennia.objects.objects import DefaultCharacter

from .. import bots, signals
from ..markup import shown
from ..pages import record_page


class CmdPage(comms.CmdPage):
    __doc__ = comms.CmdPage.__doc__

    lhslist: list[str]

    def func(self) -> None:
        if "last" in self.switches or not self.args:
            super().func()
        elif self.rhs:
            self._page_names()
        elif not self._page_without_equals_sign():
            super().func()

    def _page_names(self) -> None:
        """Handles `page Ivy, Wren = hello`."""
        found = {name: self._bot_named(name) for name in self.lhslist}
        for bot in filter(None, found.values()):
            self._page_bot(bot, self.rhs)
        self.lhslist = [name for name, bot in found.items() if not bot]
        if self.lhslist:
            super().func()

    def _page_without_equals_sign(self) -> bool:
        """Handles `page Ivy hello`, and `page hello` for whoever was last paged. False if it is not for a bot."""
        first_word, _, rest = self.args.partition(" ")
        if first_word.isnumeric() or (rest and self.caller.search(first_word, quiet=True)):
            return False
        if rest and (bot := self._bot_named(first_word)):
            self._page_bot(bot, rest.strip())
            return True
        sent = Msg.objects.get_messages_by_sender(self.caller).filter(db_tags__db_key="page")
        last = sent.order_by("db_date_created").last()
        if last and bots.is_bot(last.receivers[0] if last.receivers else None):
            self._page_bot(last.receivers[0], self.args)
            return True
        return False

    def _bot_named(self, name: str) -> DefaultCharacter | None:
        return bots.find_named(name, bots.present_bots(), self.caller)

    def _page_bot(self, bot: DefaultCharacter, text: str) -> None:
        record_page(self.caller, bot, text)
        self.msg(f"You paged |c{shown(bot.key)}|n with: '{text}'.")
        signals.paged.send(self.session.puppet or self.caller, text=text, bot=bot)
