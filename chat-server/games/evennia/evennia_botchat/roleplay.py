"""Evennia's rpsystem contrib, where speech is part of an emote and each listener has their own name for the speaker."""

import re

from evennia.objects.objects import DefaultCharacter

# A `say` is one quotation, which may hold others. An emote can have several.
SPEECH = {"say": re.compile(r'"(.*)"'), "pose": re.compile(r'"(.*?)"')}
# The contrib's `at_pre_say` turns a line into an emote, such as: /Me says, "hello"
SPOKEN_EMOTE = re.compile(r'/me\b(?P<verb>[^"]*)"(?P<words>.*)"', re.IGNORECASE | re.DOTALL)


def is_roleplayer(character: object) -> bool:
    # The contrib is not imported, as games often use a copy of it.
    return hasattr(character, "sdesc") and hasattr(character, "process_language")


def speech_in(message: str, kind: str) -> str:
    return " ".join(SPEECH[kind].findall(message))


def words_in(speaker: DefaultCharacter, speech: str) -> str:
    """The spoken words in what the speaker's `at_pre_say` returned."""
    emote = _spoken_emote(speaker, speech)
    return emote["words"] if emote else speech


def say(bot: DefaultCharacter, speech: str) -> None:
    """Says what the bot's `at_pre_say` returned, as a player of its typeclass would."""
    emote = _spoken_emote(bot, speech)
    if not emote:
        bot.at_say(speech, msg_self=True)
        return
    # The contrib's `send_emote` would act on any "/", "@", brace or quote among the words.
    for listener in bot.location.contents:
        words = f'"{emote["words"]}"'
        if hasattr(listener, "process_language"):
            words = listener.process_language(words, bot, None)
        name = bot.get_display_name(listener, ref="t", noid=True)
        listener.msg((f"{name}{emote['verb']}{words}", {"type": "say"}), from_obj=bot)


def _spoken_emote(speaker: DefaultCharacter, speech: str) -> re.Match[str] | None:
    return SPOKEN_EMOTE.match(speech) if is_roleplayer(speaker) else None
