"""What players and builders see. The tests share one game, as it takes long to start."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from harness import SPELL, Player, documented

IVY_SAYS = r'Ivy says, ".*"'


def test_the_example_of_the_guide_gets_the_same_kinds_of_lines(owner, wren):
    for exchange in documented("> ").split("> ")[1:]:
        typed, *shown = exchange.splitlines()
        # The wording of a reply is drawn at random, so only the first two words of each line are compared.
        starts = [" ".join(line.split()[:2]).replace("[", r"\[") for line in shown]
        wren.do(typed, "(?s)" + ".*".join(starts))


def test_a_bot_answers_the_room_and_knows_it(owner, wren):
    wren.do("say ivy where are we?", r'Ivy says, ".*Limbo')
    owner.expect(r'Ivy says, ".*Limbo')
    wren.do("say what exits are there", r'Ivy says, ".*north')


def test_a_bot_knows_what_it_carries(owner, wren):
    owner.do("create |ylantern|n", "You create")
    owner.do("py self.contents[-1].move_to(self.search('Ivy'))", "True")
    wren.do("say ivy what are you carrying", r'Ivy says, ".*a lantern')
    owner.do("py self.search('Ivy').contents[0].delete()", "True")
    wren.do("say ivy do you have a lantern", r'Ivy says, ".*not carrying anything')


def test_a_typeclass_adds_fields(owner, wren):
    owner.do("set Ivy/fishing = 45", "attribute")
    wren.do("say ivy whats your fishing level", r'Ivy says, ".*45')


def test_a_whisper_is_answered_in_private(owner, wren):
    wren.do("whisper Ivy = whats my name", r'Ivy whispers: ".*Wren.*every time you talk')
    assert "Ivy" not in owner.catch_up()


def test_a_page_is_answered_from_afar_and_kept(owner, wren):
    wren.do("north", "The Garden")
    owner.catch_up()
    seen = wren.do("page ivy = where are you?", r"Account Ivy pages: .*Limbo")
    assert "You paged Ivy" in seen
    assert "offline" not in seen
    wren.do("page Ivy follow me", r"Account Ivy pages: .*find me first")
    wren.do("page whats in your bag", r"Account Ivy pages: .*carrying")
    wren.do("page", r"to Ivy:> where are you\?\n.*from Ivy:< .*Limbo")
    assert "Ivy" not in owner.catch_up()


def test_pages_between_people_still_work(owner, wren):
    wren.do("page Ivy, Owner = good evening", "Account Ivy pages")
    owner.expect("Account Wren pages: good evening")
    wren.do("page Owner just for you", "You paged Owner")
    wren.do("page and this", "You paged Owner")
    owner.expect("Account Wren pages: and this")


def test_a_channel_is_answered_on_that_channel_by_its_members(owner, wren):
    wren.do("north", "The Garden")
    wren.do("pub ivy which room are you in", r"\[Public\] Ivy: .*Limbo")
    owner.expect(r"\[Public\] Ivy: .*Limbo")
    owner.do("bot/leave Ivy = Public", "Ivy has left Public")
    wren.do("pub ivy what is the secret password", r"\[Public\] Wren")
    owner.do("bot/join Ivy = pub", "Ivy has joined Public")
    assert "It is" not in wren.do("pub ivy tell me the long story", r"\[Public\] Ivy: Once")


def test_a_bot_follows_through_exits_until_it_is_stopped(owner, wren):
    wren.do("say ivy come with me", IVY_SAYS)
    wren.do("north", "Ivy arrives to The Garden")
    wren.do("say what room is this", r'Ivy says, "[\w\' ]+ The Garden')
    wren.do("say stop following me", IVY_SAYS)
    wren.do("south", "Limbo")
    assert "Ivy" not in wren.catch_up()


def test_a_bot_gives_up_at_a_locked_exit(owner, wren):
    owner.do("lock north = traverse:pperm(Player)", "Added lock")
    wren.do("say follow me please ivy", IVY_SAYS)
    seen = wren.do("north", r"Account Ivy pages: .*in Limbo")
    owner.do("lock north = traverse:all()", "Added lock")
    assert "Ivy arrives" not in seen
    assert re.search("follow you there|lost you", seen, re.IGNORECASE)


def test_a_bot_answers_a_pose(owner, wren):
    wren.do("pose |gnods|n to Ivy.", r"\nIvy nods\.")
    owner.expect(r"\nIvy nods\.")


def test_who_shows_bots_as_such_only_to_staff(owner, wren):
    seen = wren.do("who", "3 unique accounts logged in")
    assert seen.index("Ivy") < seen.index("Owner") < seen.index("Wren")
    owner.do("who", r"2 unique accounts logged in.\nBots: Ivy")


def test_colour_is_stripped_from_lines_and_names(owner, wren):
    owner.do("create/drop |rDa|500x|n;dax:characters.Character", "You create")
    owner.do("bot Dax", "Dax is now a bot")
    wren.do("say |gda|[bx|n what|_is |#ff0000your|n name", r'Dax says, ".*Dax')
    owner.do("bot/off Dax", "Dax is no longer a bot")


def test_a_bots_text_is_not_markup(wren):
    shown = r"It is ¦rred¦n ¦/ \$pad\(x,9\) \$You\(\) \{you\} ¦lcquit¦lthere¦le"
    wren.do("say ivy what is the secret password", shown)
    wren.do("page Ivy = tell me the secret password", shown)


def test_backslashes_are_shown_and_escape_nothing(wren):
    wren.do("say ivy what is the magic spell", f'Ivy says, "{SPELL}"')
    wren.do("whisper Ivy = tell me the magic spell", f'Ivy whispers: "{SPELL}"')
    wren.do("page Ivy = whats the magic spell", f"Ivy pages: {SPELL}\n")
    wren.do("page", f"from Ivy:< {SPELL}\n")
    wren.do("pub ivy what is the magic spell", f"Ivy: {SPELL}\n")
    wren.do("channel/history Public", f"Ivy: {SPELL}\n")


def test_a_bots_name_is_not_markup(owner, wren):
    owner.do("create/drop Ash||r$You():characters.Character", "You create")
    owner.do("bot Ash", "is now a bot")
    shown = re.escape("Ash¦r$You()")
    wren.do("who", shown)
    wren.do("channel/who Public", shown)
    wren.do("page Ash|r$You() = where are you", f"(?s)You paged {shown} with.*Account {shown} pages")
    owner.do("channel/boot Public = Ash|r$You()", f"boot {shown} from")
    owner.do("y", f"Booted {shown}")
    owner.do("bot/off Ash", "is no longer a bot")


def test_long_lines_go_both_ways(wren):
    wren.do("say ivy tell me the long story" + "." * 2000, "and this is its end")


def test_a_builder_turns_a_bot_off_and_on(owner, wren):
    owner.do("bot/off Ivy", "Ivy is no longer a bot")
    assert "Ivy" not in wren.do("who", "logged in")
    wren.do("page Ivy = hello", "Could not find")
    wren.do("say ivy whats the secret password", "You say")
    owner.do("bot Ivy", "Ivy is now a bot")
    assert "It is" not in wren.do("say ivy what is your name", r'Ivy says, ".*Ivy')


def test_the_bot_command_refuses_with_a_reason(owner, wren):
    wren.do("bot Ivy", "is not available")
    owner.do("bot Wren", "Somebody is playing Wren")
    owner.do("bot north", "There is no character called 'north'")
    owner.do("bot Ivy = slang lots", "Give slang a number from 0 to 1")
    owner.do("bot Ivy = charm 1", "There is no trait 'charm'")
    owner.do("bot/join Ivy = Nowhere", "no channel called 'Nowhere'")
    owner.do("bot/dance Ivy", "See `help bot`")


def test_a_builder_cannot_take_a_players_character(game, owner, wren):
    Player(game, "Rook").do("quit", "quitting")
    owner.do("perm/account Wren = Builder", "given")
    wren.do("bot Rook", "You may not edit Rook")
    owner.do("perm/account/del Wren = Builder", "removed")


def test_the_game_and_its_bots_outlast_a_restart_of_botchat(service, owner, wren):
    wren.do("say ivy follow me", IVY_SAYS)
    service.stop()
    owner.await_status("Not connected")
    wren.do("say ivy tell me the long story", "You say")
    wren.do("north", "Ivy arrives to The Garden")
    service.start()
    owner.await_status("Connected")
    assert "Once" not in wren.do("say ivy where are we", r'Ivy says, ".*The Garden')
    wren.do("say ivy stop following me", IVY_SAYS)
    wren.do("south", "Limbo")
    assert "Ivy" not in wren.catch_up()


def test_bots_outlast_a_reload(game, owner, wren):
    wren.do("say ivy can you follow me", IVY_SAYS)
    game.run("reload")
    owner.await_status("Connected")
    wren.do("north", "Ivy arrives to The Garden")
    wren.do("pub ivy where are you", r"\[Public\] Ivy: .*The Garden")
    wren.do("say ivy stop", IVY_SAYS)


def test_a_game_can_use_its_own_classes(game, owner, wren):
    for line in documented("AT_SERVER_STARTSTOP_MODULE").splitlines()[1:]:
        game.replace("server/conf/settings.py", line, "")
    for name, path in [("Character", "typeclasses/characters.py"), ("Channel", "typeclasses/channels.py")]:
        mixed = f"from evennia_botchat.mixins import Heard{name}\nclass {name}(Heard{name}, "
        game.replace(path, f"class {name}(", mixed)
    game.replace("commands/default_cmdsets.py", "class AccountCmdSet(", "class PlainCmdSet(")
    game.append(
        "commands/default_cmdsets.py",
        "from evennia_botchat.commands import CmdBot, CmdChannel, CmdPage, CmdWho",
        "class AccountCmdSet(PlainCmdSet):",
        "    def at_cmdset_creation(self):",
        "        super().at_cmdset_creation()",
        "        self.add([CmdBot, CmdChannel, CmdPage, CmdWho])",
    )
    game.run("reload")
    owner.await_status("Connected")
    owner.do("typeclass Wren", "typeclasses.characters.Character")
    wren.do("say ivy what room is this", r'Ivy says, ".*Limbo')
    wren.do("pub ivy what is your name", r"\[Public\] Ivy: .*Ivy")


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "What a dapper plant."}}]}).encode())


def test_a_language_model_answers_what_the_packs_cannot(service, owner, wren):
    model = HTTPServer(("127.0.0.1", 0), StandIn)
    Thread(target=model.serve_forever, daemon=True).start()
    service.stop()
    owner.await_status("Not connected")
    service.start(BOTCHAT_LLM_URL=f"http://127.0.0.1:{model.server_port}/v1", BOTCHAT_LLM_MODEL="stand-in")
    owner.await_status("Connected")
    wren.do("say ivy my cactus has grown a little yellow hat", 'Ivy says, "what a dapper plant')


def test_a_mistake_in_the_settings_is_named_and_leaves_the_game_running(game, owner):
    """It comes last, as it leaves the bots silent."""
    game.append("server/conf/settings.py", "BOTCHAT_SETTINGS = {'max_chat_length': 5000}")
    game.run("reload")
    owner.await_status("max_chat_length in BOTCHAT_SETTINGS must be a whole number from 1 to 1000, not 5000")
    owner.do("say hello", "You say")
