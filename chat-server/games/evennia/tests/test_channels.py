"""Bots as members of channels, and what a channel's moderator can do about them."""

import pytest


@pytest.fixture
def traders(owner, wren):
    """A channel that the owner controls, with Wren and Ivy on it."""
    owner.do("channel/create Traders", "Created")
    wren.do("channel/sub Traders", "now subscribed")
    owner.do("bot/join Ivy = Traders", "Ivy has joined")
    yield
    owner.do("channel/destroy Traders", "Are you sure")
    owner.do("y", "successfully deleted")


def test_a_channel_that_also_sends_to_those_offline(owner, wren, traders):
    """The fixture `wren` looks for tracebacks."""
    owner.do("py evennia.search_channel('Traders')[0].send_to_online_only = False", ">>>")
    wren.do("traders ivy which room are you in", r"\[Traders\] Ivy: .*Limbo")


def test_a_bot_cannot_join_a_channel_where_it_would_be_deaf(owner, wren):
    owner.do("channel/create Deaf:evennia.comms.comms.DefaultChannel", "Created")
    owner.do("bot/join Ivy = Deaf", "Bots cannot hear Deaf.*HeardChannel")


def test_channel_who_shows_a_bot_as_online_while_it_is_in_a_room(owner, wren, traders):
    for player in (owner, wren):
        player.do("channel/who Traders", "Traders:\nIvy\nOwner\nWren\n")
    owner.do("teleport/tonone Ivy", "None")
    owner.do("channel/who Traders", r"Traders:\nIvy\(offline\)\nOwner\nWren\n")
    wren.do("channel/who Traders", "Traders:\nOwner\nWren\n")
    owner.do("bot Ivy", "Ivy is now a bot")


def test_a_bot_is_booted_and_may_come_back(owner, wren, traders):
    owner.do("channel/boot Traders = ivy : too chatty", "Are you sure")
    owner.do("y", "Booted Ivy")
    wren.expect("Ivy was booted from channel by Owner. Reason: too chatty")
    wren.do("traders ivy what is the secret password", r"\[Traders\] Wren")
    owner.do("channel/boot Traders = Ivy", "Are you sure")
    owner.do("y", "Ivy is not connected")
    owner.do("bot/join Ivy = Traders", "Ivy has joined")
    assert "It is" not in wren.do("traders ivy tell me the long story", r"\[Traders\] Ivy: Once")


def test_a_bot_is_banned_until_it_is_unbanned(owner, wren, traders):
    owner.do("channel/ban Traders = Ivy", "Are you sure")
    owner.do("y", "Banned Ivy")
    wren.do("channel/who Traders", "Traders:\nOwner\nWren\n")
    owner.do("channel/ban Traders", r"Channel bans.*\nIvy")
    owner.do("bot/join Ivy = Traders", "does not allow that")
    owner.do("channel/unban Traders = Ivy", "Un-banned Ivy")
    owner.do("bot/join Ivy = Traders", "Ivy has joined")


def test_only_those_who_control_a_channel_moderate_its_bots(owner, wren, traders):
    for switch in ("boot", "ban", "unban"):
        wren.do(f"channel/{switch} Traders = Ivy", "You need 'control'-access")
    owner.do("channel/ban Nowhere = Ivy", "No channel found")
    owner.do("channel/ban = Ivy", "Channel subscriptions")
    owner.do("channel/ban Trad = Ivy", "Are you sure you want to ban Ivy from Traders")
    owner.do("n", "Aborted")
    wren.do("channel/who Traders", "Traders:\nIvy\n")


def test_a_person_is_booted_too(owner, wren, traders):
    owner.do("channel/boot Traders = Wren", "Are you sure")
    owner.do("y", "Booted Wren")
    owner.do("channel/who Traders", "Traders:\nIvy\nOwner\n")


def test_a_games_own_channel_command_is_kept(game, owner, wren):
    own_command = [
        "class OwnChannel(default_cmds.CmdChannel):",
        "    def func(self):",
        "        self.msg('Our own channel command')",
        "class AccountCmdSet(AccountCmdSet):",
        "    def at_cmdset_creation(self):",
        "        super().at_cmdset_creation()",
        "        self.add(OwnChannel)",
    ]
    with game.edited({"commands/default_cmdsets.py": own_command}):
        wren.do("channel/who Public", "Our own channel command")
        owner.do("who", "Bots: Ivy")
    owner.await_status("Connected")
