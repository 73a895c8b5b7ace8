"""Mixins that let bots hear players. Put each one first among the parents of a game's own typeclass."""

from typing import Any

from evennia.comms.comms import DefaultChannel
from evennia.comms.models import SubscriptionHandler
from evennia.objects.objects import DefaultCharacter, DefaultObject
from evennia.utils.utils import lazy_property, make_iter

from . import bots, roleplay, signals


class HeardCharacter(DefaultCharacter):
    def at_say(
        self,
        message: str,
        msg_self: str | bool | None = None,
        msg_location: str | None = None,
        receivers: DefaultObject | list[DefaultObject] | None = None,
        msg_receivers: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().at_say(
            message,
            msg_self=msg_self,
            msg_location=msg_location,
            receivers=receivers,
            msg_receivers=msg_receivers,
            **kwargs,
        )
        words = roleplay.words_in(self, message)
        if kwargs.get("whisper"):
            signals.whispered.send(self, text=words, receivers=make_iter(receivers or []))
        elif not (roleplay.is_roleplayer(self) and msg_self):
            # A roleplayer who is shown their own line is heard in `at_msg_send`.
            signals.said.send(self, text=words)

    def at_msg_send(self, text: object = None, to_obj: DefaultObject | None = None, **kwargs: Any) -> None:
        super().at_msg_send(text=text, to_obj=to_obj, **kwargs)
        # A pose has no hook of its own, and nor has the rpsystem contrib's `say`.
        # Each is sent to everyone in the room, and so exactly once to its sender.
        match text:
            case (str(line), {"type": "pose" | "say" as kind}) if to_obj == self:
                if roleplay.is_roleplayer(self) and (speech := roleplay.speech_in(line, kind)):
                    signals.said.send(self, text=speech)
                elif kind == "pose":
                    signals.posed.send(self, text=line)

    def at_post_move(self, source_location: DefaultObject | None, move_type: str = "move", **kwargs: Any) -> None:
        super().at_post_move(source_location, move_type=move_type, **kwargs)
        signals.moved.send(self, source=source_location)


class SubscriptionsWithoutBots(SubscriptionHandler):
    """Evennia takes each listed subscriber for an account, and calls hooks that a character lacks.

    So bots are left out of the list, though `has` still finds them. They hear through `at_post_msg`.
    """

    def all(self) -> list[Any]:
        return [subscriber for subscriber in super().all() if not bots.is_bot(subscriber)]

    get = all


class HeardChannel(DefaultChannel):
    is_heard_by_bots = True

    @lazy_property  # type: ignore[untyped-decorator]
    def subscriptions(self) -> SubscriptionsWithoutBots:
        return SubscriptionsWithoutBots(self)

    def at_post_msg(self, message: str, **kwargs: Any) -> None:
        super().at_post_msg(message, **kwargs)
        is_pose = message.lstrip().startswith((":", ";"))
        if kwargs.get("senders") and not is_pose:
            signals.said_on_channel.send(kwargs["senders"][0], text=message, channel=self)
