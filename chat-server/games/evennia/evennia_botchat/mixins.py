"""Mixins that let bots hear players. Put each one first among the parents of a game's own typeclass."""

from typing import Any

from evennia.comms.comms import DefaultChannel
from evennia.objects.objects import DefaultCharacter, DefaultObject
from evennia.utils.utils import make_iter

from . import signals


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
        if kwargs.get("whisper"):
            signals.whispered.send(self, text=message, receivers=make_iter(receivers or []))
        else:
            signals.said.send(self, text=message)

    def at_msg_send(self, text: object = None, to_obj: DefaultObject | None = None, **kwargs: Any) -> None:
        super().at_msg_send(text=text, to_obj=to_obj, **kwargs)
        # A pose has no hook of its own. It is sent to everyone in the room, and so exactly once to the poser.
        match text:
            case (str(pose), {"type": "pose"}) if to_obj == self:
                signals.posed.send(self, text=pose.removeprefix(self.name))

    def at_post_move(self, source_location: DefaultObject | None, move_type: str = "move", **kwargs: Any) -> None:
        super().at_post_move(source_location, move_type=move_type, **kwargs)
        signals.moved.send(self, source=source_location)


class HeardChannel(DefaultChannel):
    def at_post_msg(self, message: str, **kwargs: Any) -> None:
        super().at_post_msg(message, **kwargs)
        is_pose = message.lstrip().startswith((":", ";"))
        if kwargs.get("senders") and not is_pose:
            signals.said_on_channel.send(kwargs["senders"][0], text=message, channel=self)
