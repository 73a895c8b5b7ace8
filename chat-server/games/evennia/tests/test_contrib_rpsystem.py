"""Bots in a game that uses Evennia's rpsystem contrib, where characters are known by short descriptions."""

import pytest
from harness import SPELL

RPSYSTEM = {
    "typeclasses/characters.py": [
        "from evennia.contrib.rpg.rpsystem import ContribRPCharacter",
        "class Character(ObjectParent, ContribRPCharacter):",
        "    pass",
    ],
    "commands/default_cmdsets.py": [
        "from evennia.contrib.rpg.rpsystem import RPSystemCmdSet",
        "class CharacterCmdSet(CharacterCmdSet):",
        "    def at_cmdset_creation(self):",
        "        super().at_cmdset_creation()",
        "        self.add(RPSystemCmdSet())",
    ],
}


@pytest.fixture(scope="module", autouse=True)
def rpsystem(game, owner, _wren):
    with game.edited(RPSYSTEM):
        owner.await_status("Connected")
        _wren.do("sdesc a small scout", "sdesc was set")
        owner.do("force Ivy = sdesc a tall gardener", "You have forced")
        yield
    owner.await_status("Connected")


def test_a_bot_hears_say_and_answers_under_the_name_that_each_listener_knows(owner, wren):
    owner.do("recog tall as Greenfingers", "will now remember")
    wren.do("say ivy where are we?", r'\nA tall gardener says, "[^"/]*Limbo[^"]*"\n')
    owner.expect(r'\nGreenfingers says, "[^"/]*Limbo')


def test_a_bot_hears_the_speech_in_an_emote(wren):
    wren.do('emote looks around. "Ivy," she asks, "what exits are there?"', r'gardener says, ".*north')


def test_a_whisper_is_answered_in_private(owner, wren):
    wren.do("whisper tall = what room is this", r'a tall gardener whispers: "[^"/]*Limbo[^"]*"\n')
    assert "Limbo" not in owner.catch_up()


def test_an_emote_is_answered_by_the_bot_that_it_names(owner, wren):
    owner.do("create/drop Fern:characters.Character", "You create")
    owner.do("bot Fern", "Fern is now a bot")
    for _ in range(3):
        assert "normal person" not in wren.do("emote nods to /tall", r"a tall gardener nods\.")
    owner.do("bot/off Fern", "no longer a bot")


def test_a_bots_text_is_not_an_emote(wren):
    wren.do("say ivy what is the magic spell", f'A tall gardener says, "{SPELL}"\n')
    wren.do("whisper tall = tell me the magic spell", f'a tall gardener whispers: "{SPELL}"\n')


def test_a_bot_does_not_give_away_a_players_name(wren):
    wren.do("say ivy whats my name", 'gardener says, "I only know you by sight')
