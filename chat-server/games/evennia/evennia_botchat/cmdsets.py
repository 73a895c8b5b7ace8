"""The game's own account commands, where `evennia --init` put them, with botchat's added."""

from commands.default_cmdsets import AccountCmdSet

from .commands import CmdBot, CmdChannel, CmdPage, CmdWho


class BotchatCmdSet(AccountCmdSet):
    """The class to name in the setting CMDSET_ACCOUNT."""

    def at_cmdset_creation(self) -> None:
        super().at_cmdset_creation()
        self.add(CmdBot)
        # Each replaces only the stock command that it extends, so a game keeps a command of its own.
        present = {type(command) for command in self.commands}
        self.add([command for command in (CmdChannel, CmdPage, CmdWho) if command.__base__ in present])
