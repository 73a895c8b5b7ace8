# Written by chat-server/clients/generate.sh. Change the Rust types, and run it again.

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class Tile(TypedDict):
    """
    A position. Coordinates may be fractional; y grows to the north.
    """

    x: float
    y: float
    plane: NotRequired[int]


Fact: TypeAlias = bool | int | float | str | Sequence[str]


Verb: TypeAlias = Literal["talk", "examine", "give", "choose", "confront", "accuse", "leave"]


Step: TypeAlias = tuple[str, float, float] | tuple[str, float, float, int]


class EncodedPhrase(TypedDict):
    """
    A Quick Chat phrase with its slots filled. Slots have different widths in the two directions.
    """

    phrase: int
    to_server: Sequence[int]
    to_client: Sequence[int]


class MenuOption(TypedDict):
    """
    One entry of a menu.
    """

    key: str
    text: str
    asked: bool
    portrait: NotRequired[str | None]


MilestoneKind: TypeAlias = Literal["flag", "clue", "interview", "case_solved", "case_failed", "case_restarted"]


class Weighted(TypedDict):
    """
    A word or an intent, and how much it counts.
    """

    name: str
    weight: float


class TracedEntity(TypedDict):
    """
    A thing that a line names.
    """

    type: str
    id: str


class TracedCandidate(TypedDict):
    """
    A reply that was offered.
    """

    text: str
    quick_chat: NotRequired[EncodedPhrase | None]
    weight: float
    priority: int
    source: str
    rule: NotRequired[str | None]
    unusable: NotRequired[str | None]
    chosen: bool


TracedReply = TypedDict(
    "TracedReply",
    {
        "from": str,
        "tick": int,
    },
)


BriefRole: TypeAlias = Literal["system", "user", "assistant"]


AlertKind: TypeAlias = Literal["distress", "abuse", "danger"]


class HostEvent(TypedDict):
    """
    Says what the host can do, and how its world is set up.
    """

    type: Literal["host"]
    actions: NotRequired[Sequence[str] | None]
    places: NotRequired[Sequence[str] | None]
    settings: NotRequired[Mapping[str, Any] | None]
    seed: NotRequired[int | None]
    acks: NotRequired[bool | None]
    key_scope: NotRequired[str | None]
    prices: NotRequired[Mapping[str, int | None]]


class BotEvent(TypedDict):
    """
    Adds or updates a bot.
    """

    type: Literal["bot"]
    id: str
    name: NotRequired[str | None]
    tile: NotRequired[Tile | None]
    room: NotRequired[str | None]
    levels: NotRequired[Mapping[str, Any] | None]
    combat_level: NotRequired[int | None]
    items: NotRequired[Mapping[str, Any] | None]
    activity: NotRequired[Mapping[str, Any] | None]
    facts: NotRequired[Mapping[str, Any] | None]
    persona: NotRequired[Mapping[str, Any] | None]
    ignores: NotRequired[Sequence[str] | None]
    actions: NotRequired[Sequence[str] | None]
    places: NotRequired[Sequence[str] | None]
    channels: NotRequired[Sequence[str] | None]


class PlayerEvent(TypedDict):
    """
    Adds or updates a player.
    """

    type: Literal["player"]
    id: str
    name: NotRequired[str | None]
    tile: NotRequired[Tile | None]
    room: NotRequired[str | None]
    levels: NotRequired[Mapping[str, Any] | None]
    combat_level: NotRequired[int | None]
    items: NotRequired[Mapping[str, Any] | None]
    activity: NotRequired[Mapping[str, Any] | None]
    facts: NotRequired[Mapping[str, Any] | None]
    persona: NotRequired[Mapping[str, Any] | None]
    ignores: NotRequired[Sequence[str] | None]
    actions: NotRequired[Sequence[str] | None]
    places: NotRequired[Sequence[str] | None]
    channels: NotRequired[Sequence[str] | None]


ChatEvent = TypedDict(
    "ChatEvent",
    {
        "type": Literal["chat"],
        "from": str,
        "text": NotRequired[str],
        "to": NotRequired[str | None],
        "heard_by": NotRequired[Sequence[str] | None],
        "channel": NotRequired[str | None],
        "trace": NotRequired[bool],
    },
)


QuickChatEvent = TypedDict(
    "QuickChatEvent",
    {
        "type": Literal["quick_chat"],
        "from": str,
        "phrase": int,
        "data": NotRequired[Sequence[int]],
        "text": NotRequired[str | None],
        "to": NotRequired[str | None],
        "heard_by": NotRequired[Sequence[str] | None],
        "channel": NotRequired[str | None],
        "trace": NotRequired[bool],
    },
)


class GameEvent(TypedDict):
    """
    Something happened to a player or a bot, which bots may remark on.
    """

    type: Literal["game_event"]
    event: str
    actor: str
    args: NotRequired[Mapping[str, Fact]]
    heard_by: NotRequired[Sequence[str] | None]
    channel: NotRequired[str | None]
    trace: NotRequired[bool]


ActionFailedEvent = TypedDict(
    "ActionFailedEvent",
    {
        "type": Literal["action_failed"],
        "from": str,
        "to": str,
        "action": NotRequired[str],
        "args": NotRequired[Mapping[str, Fact]],
        "channel": NotRequired[str | None],
    },
)


class NpcEvent(TypedDict):
    """
    Puts a scripted NPC somewhere.
    """

    type: Literal["npc"]
    id: str
    room: NotRequired[str | None]
    tile: NotRequired[Tile | None]


InteractEvent = TypedDict(
    "InteractEvent",
    {
        "type": Literal["interact"],
        "from": str,
        "to": str,
        "verb": NotRequired[Verb],
        "value": NotRequired[str],
    },
)


class GrantEvent(TypedDict):
    """
    Sets flags and reveals clues.
    """

    type: Literal["grant"]
    player: NotRequired[str | None]
    flags: NotRequired[Sequence[str]]
    clues: NotRequired[Sequence[str]]
    clear_flags: NotRequired[Sequence[str]]


class ResetCaseEvent(TypedDict):
    """
    Lets a player start a case again.
    """

    type: Literal["reset_case"]
    player: str
    case: str


class LeaveEvent(TypedDict):
    """
    An actor left. Long-term memory is kept.
    """

    type: Literal["leave"]
    id: str


class ForgetEvent(TypedDict):
    """
    Erases everything about a player, who also leaves.
    """

    type: Literal["forget"]
    id: str


class ResetEvent(TypedDict):
    """
    Empties the roster.
    """

    type: Literal["reset"]


class TickEvent(TypedDict):
    """
    Time passes.
    """

    type: Literal["tick"]
    count: NotRequired[int]
    now: NotRequired[str | None]


SpeakEvent = TypedDict(
    "SpeakEvent",
    {
        "type": Literal["speak"],
        "from": str,
        "text": str,
        "to": NotRequired[str | None],
        "channel": NotRequired[str | None],
        "private": NotRequired[bool],
        "answers": NotRequired[str | None],
        "failure": NotRequired[str | None],
        "took_ms": NotRequired[int | None],
    },
)


class AckEvent(TypedDict):
    """
    The host has credited these trades and rewards.
    """

    type: Literal["ack"]
    keys: Sequence[str]


class MovesEvent(TypedDict):
    """
    Many actors have moved.
    """

    type: Literal["moves"]
    steps: Sequence[Step]


ActionEndedEvent = TypedDict(
    "ActionEndedEvent",
    {
        "type": Literal["action_ended"],
        "from": str,
        "action": str,
        "reason": NotRequired[str | None],
        "channel": NotRequired[str | None],
    },
)


ActionOutput = TypedDict(
    "ActionOutput",
    {
        "type": Literal["action"],
        "tick": int,
        "from": str,
        "to": str,
        "action": str,
        "args": NotRequired[Mapping[str, Fact]],
        "key": NotRequired[str | None],
    },
)


class ProgressOutput(TypedDict):
    """
    A player has got further with the NPCs.
    """

    type: Literal["progress"]
    tick: int
    player: NotRequired[str | None]
    kind: MilestoneKind
    name: str


class ErrorOutput(TypedDict):
    """
    An event in a batch was refused. The others still apply.
    """

    type: Literal["error"]
    code: str
    message: str
    event: Mapping[str, Any]


AlertOutput = TypedDict(
    "AlertOutput",
    {
        "type": Literal["alert"],
        "tick": int,
        "from": str,
        "kind": AlertKind,
        "channel": NotRequired[str | None],
    },
)


Event: TypeAlias = (
    HostEvent
    | BotEvent
    | PlayerEvent
    | ChatEvent
    | QuickChatEvent
    | GameEvent
    | ActionFailedEvent
    | NpcEvent
    | InteractEvent
    | GrantEvent
    | ResetCaseEvent
    | LeaveEvent
    | ForgetEvent
    | ResetEvent
    | TickEvent
    | SpeakEvent
    | AckEvent
    | MovesEvent
    | ActionEndedEvent
)


class NpcLine(TypedDict):
    """
    The parts of an NPC's line, for hosts that draw a menu or speak it aloud.
    """

    speech: str
    ssml: NotRequired[str | None]
    options: NotRequired[Sequence[MenuOption]]
    open: NotRequired[bool]


class BriefMessage(TypedDict):
    """
    One message of a brief, in the form that a chat completion request takes.
    """

    role: BriefRole
    content: str


SayOutput = TypedDict(
    "SayOutput",
    {
        "type": Literal["say"],
        "tick": int,
        "from": str,
        "to": str,
        "intent": str,
        "text": str,
        "quick_chat": NotRequired[EncodedPhrase | None],
        "channel": NotRequired[str | None],
        "private": NotRequired[bool],
        "npc": NotRequired[NpcLine | None],
    },
)


UnansweredOutput = TypedDict(
    "UnansweredOutput",
    {
        "type": Literal["unanswered"],
        "id": NotRequired[str],
        "brief": NotRequired[Sequence[BriefMessage]],
        "tick": int,
        "from": str,
        "to": str,
        "text": str,
        "channel": NotRequired[str | None],
        "private": NotRequired[bool],
        "intent": str,
        "filler": NotRequired[str | None],
        "last_line": NotRequired[str | None],
        "earlier_intents": Sequence[str],
        "topics": Mapping[str, str],
        "memory": Mapping[str, str],
    },
)


class TracedModel(TypedDict):
    """
    The part that a language model had in a reply.
    """

    id: str
    brief: Sequence[BriefMessage]
    answer: NotRequired[str | None]
    verdict: NotRequired[str | None]
    accepted: bool
    took_ms: NotRequired[int | None]


TraceOutput = TypedDict(
    "TraceOutput",
    {
        "type": Literal["trace"],
        "from": str,
        "text": str,
        "tokens": Sequence[str],
        "tagged": Sequence[Weighted],
        "entities": Sequence[TracedEntity],
        "top_intents": Sequence[Weighted],
        "intent": str,
        "confidence": NotRequired[float],
        "form": NotRequired[str],
        "feeling": NotRequired[str],
        "theme": NotRequired[str],
        "context": NotRequired[Sequence[str]],
        "bot": NotRequired[str | None],
        "reason": str,
        "candidates": Sequence[TracedCandidate],
        "due": NotRequired[int | None],
        "channel": NotRequired[str | None],
        "replies": NotRequired[Sequence[TracedReply]],
        "model": NotRequired[TracedModel | None],
    },
)


Output: TypeAlias = (
    SayOutput | ActionOutput | ProgressOutput | TraceOutput | ErrorOutput | AlertOutput | UnansweredOutput
)


Message: TypeAlias = Event | Output
