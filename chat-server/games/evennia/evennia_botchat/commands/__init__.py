"""The builder's `bot`, and a `page` and a `who` that know of bots."""

from .bot import CmdBot
from .page import CmdPage
from .who import CmdWho

__all__ = ["CmdBot", "CmdPage", "CmdWho"]
