"""The signals that typeclasses and commands send. The sender is the character or account that acted.

Nothing listens outside the running server, so the same classes work in `evennia shell` and in a game's tests.
"""

from django.dispatch import Signal

said = Signal()  # text
whispered = Signal()  # text, receivers
paged = Signal()  # text, bot
said_on_channel = Signal()  # text, channel
posed = Signal()  # text
moved = Signal()  # source
changed = Signal()
