"""The hooks for AT_SERVER_STARTSTOP_MODULE. Evennia calls them at every start, stop and reload."""

from typing import TYPE_CHECKING

from django.core.exceptions import ImproperlyConfigured
from evennia.utils import logger

if TYPE_CHECKING:
    from .bridge import Bridge

_bridge: "Bridge | None" = None
_fault = 'AT_SERVER_STARTSTOP_MODULE lacks "evennia_botchat.hooks"'


def at_server_start() -> None:
    # Evennia imports this module before it has finished loading its own classes.
    from .bridge import Bridge
    from .config import read_config

    global _bridge, _fault
    try:
        _bridge = Bridge(read_config())
    except (ImproperlyConfigured, ValueError) as error:
        _fault = str(error)
        logger.log_err(status())
        return
    _bridge.start()


def at_server_stop() -> None:
    if _bridge:
        _bridge.stop()


def status() -> str:
    return _bridge.status() if _bridge else f"The bots are silent. Mend server/conf/settings.py: {_fault}."
