"""The BOTCHAT_ lines of the game's settings file."""

from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

Value = TypeVar("Value")

DEFAULT_WORLD_SETTINGS = {"speech": "typed", "max_chat_length": 400, "tick_ms": 600}


@dataclass(frozen=True)
class Config:
    address: str
    world: str
    token: str | None
    world_settings: dict[str, Any]


def read_config() -> Config:
    world_settings = DEFAULT_WORLD_SETTINGS | _setting("BOTCHAT_SETTINGS", dict[str, Any]())
    # The service checks the other keys. These two are used here as well.
    _check_range(world_settings, "max_chat_length", 1000)
    _check_range(world_settings, "tick_ms", 60_000)
    return Config(
        address=_setting("BOTCHAT_ADDRESS", "http://127.0.0.1:7878"),
        world=_setting("BOTCHAT_WORLD", "evennia"),
        token=_setting("BOTCHAT_TOKEN", "") or None,
        world_settings=world_settings,
    )


def _setting(name: str, default: Value) -> Value:
    value = getattr(settings, name, None)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        raise ImproperlyConfigured(f"{name} must be a {type(default).__name__}, but its type is {type(value).__name__}")
    return value


def _check_range(world_settings: dict[str, Any], key: str, most: int) -> None:
    value = world_settings[key]
    if not isinstance(value, int) or not 1 <= value <= most:
        raise ImproperlyConfigured(f"{key} in BOTCHAT_SETTINGS must be a whole number from 1 to {most}, not {value!r}")
