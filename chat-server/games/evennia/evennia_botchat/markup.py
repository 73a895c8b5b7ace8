"""Keeps Evennia's markup out of botchat, and botchat's text from becoming markup."""

import re
import unicodedata

from django.conf import settings
from evennia.utils.ansi import strip_ansi

MAX_LABEL_BYTES = 200


def plain(text: str) -> str:
    """What a player sees of the text, on one line."""
    visible = (" " if unicodedata.category(char) == "Cc" else char for char in strip_ansi(text))
    return " ".join("".join(visible).split())


def label(text: str, max_bytes: int = MAX_LABEL_BYTES) -> str:
    """Plain text that fits botchat's limit on a name."""
    return plain(text).encode()[:max_bytes].decode(errors="ignore")


def shown(name: str) -> str:
    """A name without its colours, to be put in a message."""
    return literal(plain(name))


def literal(text: str) -> str:
    """Text that Evennia shows and does not act on."""
    # Evennia's own escape, "||", is undone before links are parsed, so "||lc" would still link to a command.
    text = text.replace("|", "\N{BROKEN BAR}").replace("{", "{{")
    if settings.FUNCPARSER_PARSE_OUTGOING_MESSAGES_ENABLED:
        text = _escape_functions(text)
    # On a channel, a line that starts with ":" or ";" is a pose. An invisible "|n" in front prevents that.
    return f"|n{text}" if text.lstrip().startswith((":", ";")) else text


def _escape_functions(text: str) -> str:
    """Of a run of backslashes, the funcparser drops only the last, which escapes whatever comes next."""
    start, escape = settings.FUNCPARSER_START_CHAR, settings.FUNCPARSER_ESCAPE_CHAR
    needs_escape = f"{re.escape(escape)}+{re.escape(start)}?|{re.escape(start)}"
    return re.sub(needs_escape, lambda found: escape + found[0], text)
