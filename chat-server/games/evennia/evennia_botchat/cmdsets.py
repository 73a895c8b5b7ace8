"""The game's own account commands, where `evennia --init` put them, with botchat's added."""

from commands.default_cmdsets import AccountCmdSet

from .commands import CmdBot, CmdPage, CmdWho


class BotchatCmdSet(AccountCmdSet):
    """The class to name in the setting CMDSET_ACCOUNT."""

    def at_cmdset_creation(self) -> None:
        super().at_cmdset_creation()
        self.add([CmdBot, CmdPage, CmdWho])
