"""botchat's emotes as Evennia's poses, and back."""

import re

from evennia.objects.objects import DefaultCharacter

VERBS = {
    "bow": "bows",
    "cheer": "cheers",
    "clap": "claps",
    "cry": "cries",
    "dance": "dances",
    "grin": "grins",
    "laugh": "laughs",
    "nod": "nods",
    "shrug": "shrugs",
    "smile": "smiles",
    "wave": "waves",
    "yawn": "yawns",
}


def perform(bot: DefaultCharacter, emote: str) -> None:
    if verb := VERBS.get(emote):
        bot.location.msg_contents((f"{{you}} {verb}.", {"type": "pose"}), from_obj=bot)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def emote_in(pose: str) -> str | None:
    """The emote that a pose starts with, such as `wave` for "waves to Ivy"."""
    return next((emote for emote, verb in VERBS.items() if words_of(pose)[:1] == [verb]), None)
