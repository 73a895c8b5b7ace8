"""Connects a game server to `botchat serve`. The types of single events and outputs are in `botchat.messages`."""

from .client import Client, Status
from .messages import Event, Output

__all__ = ["Client", "Event", "Output", "Status"]
