"""A `who` that lists bots among the players."""

import time

import evennia
from evennia.commands.default import account
from evennia.objects.objects import DefaultCharacter
from evennia.utils.utils import crop, time_format

from .. import bots
from ..markup import plain, shown

# Nobody stays logged in for weeks, so the time that a bot seems to have been online restarts after this long.
LONGEST_VISIT_SECONDS = 6 * 60 * 60


class CmdWho(account.CmdWho):
    __doc__ = account.CmdWho.__doc__

    def func(self) -> None:
        present = bots.present_bots()
        is_staff = self.account.check_permstring("Developer") or self.account.check_permstring("Admins")
        if is_staff and self.cmdstring != "doing":
            super().func()
            self.msg(f"|wBots:|n {', '.join(bot.key for bot in present) or 'none'}")
            return
        now = time.time()
        rows = [
            (session.account.get_display_name(self.account), now - session.conn_time, now - session.cmd_last_visible)
            for session in evennia.SESSION_HANDLER.get_sessions()
        ]
        rows += [_row_of(bot, now) for bot in present]
        table = self.styled_table("|wAccount name", "|wOn for", "|wIdle")
        for name, on_for, idle in sorted(rows, key=lambda row: plain(row[0])):
            table.add_row(crop(name, width=25), time_format(on_for, 0), time_format(idle, 1))
        count = evennia.SESSION_HANDLER.account_count() + len(present)
        total = "One unique account" if count == 1 else f"{count} unique accounts"
        self.msg(f"|wAccounts:|n\n{table}\n{total} logged in.")


def _row_of(bot: DefaultCharacter, now: float) -> tuple[str, float, float]:
    on_for = bots.seconds_as_bot(bot) % LONGEST_VISIT_SECONDS
    idle = min(on_for, now - (bot.ndb.botchat_spoke_at or 0))
    return f"|c{shown(bot.key)}|n", on_for, idle
