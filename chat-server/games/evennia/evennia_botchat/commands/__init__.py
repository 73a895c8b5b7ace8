"""The builder's `bot`, and a `channel`, a `page` and a `who` that know of bots."""

from .bot import CmdBot
from .channel import CmdChannel
from .page import CmdPage
from .who import CmdWho

__all__ = ["CmdBot", "CmdChannel", "CmdPage", "CmdWho"]
