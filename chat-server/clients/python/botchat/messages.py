"""The types of events and outputs, which are plain dicts."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required, TypedDict

Fact = bool | int | float | str | list[str]


class Tile(TypedDict):
    x: float
    y: float
    plane: NotRequired[int]


class HostEvent(TypedDict, total=False):
    type: Required[Literal["host"]]
    actions: Sequence[str] | None
    places: Sequence[str] | None
    settings: Mapping[str, Any] | None
    seed: int | None
    acks: bool | None
    key_scope: str | None


class _Actor(TypedDict, total=False):
    id: Required[str]
    name: str | None
    tile: Tile | None
    room: str | None
    levels: Mapping[str, int | None] | None
    combat_level: int | None
    items: Mapping[str, int | None] | None
    activity: Mapping[str, str | None] | None
    facts: Mapping[str, Fact | None] | None
    persona: Mapping[str, float | None] | None
    ignores: Sequence[str] | None
    actions: Sequence[str] | None
    places: Sequence[str] | None
    channels: Sequence[str] | None


class BotEvent(_Actor):
    type: Literal["bot"]


class PlayerEvent(_Actor):
    type: Literal["player"]


# An actor's id, x, y and an optional plane.
Step = tuple[str, float, float] | tuple[str, float, float, int]


class MovesEvent(TypedDict):
    type: Literal["moves"]
    steps: Sequence[Step]


# `from` is a keyword, so a class cannot declare it.
_From = TypedDict("_From", {"from": str})


class _Heard(TypedDict, total=False):
    heard_by: Sequence[str] | None
    channel: str | None
    trace: bool


class ChatEvent(_From, _Heard):
    type: Literal["chat"]
    text: NotRequired[str]
    to: NotRequired[str | None]


class QuickChatEvent(_From, _Heard):
    type: Literal["quick_chat"]
    phrase: int
    data: NotRequired[list[int]]
    text: NotRequired[str | None]
    to: NotRequired[str | None]


class GameEvent(_Heard):
    type: Literal["game_event"]
    event: str
    actor: str
    args: NotRequired[Mapping[str, Fact]]


class SpeakEvent(_From):
    type: Literal["speak"]
    text: str
    to: NotRequired[str | None]
    channel: NotRequired[str | None]
    private: NotRequired[bool]


class ActionFailedEvent(_From):
    type: Literal["action_failed"]
    to: str
    action: NotRequired[str]
    args: NotRequired[Mapping[str, Fact]]
    channel: NotRequired[str | None]


class NpcEvent(TypedDict):
    type: Literal["npc"]
    id: str
    room: NotRequired[str | None]
    tile: NotRequired[Tile | None]


class InteractEvent(_From):
    type: Literal["interact"]
    to: str
    verb: NotRequired[Literal["talk", "examine", "give", "choose", "confront", "accuse", "leave"]]
    value: NotRequired[str]


class GrantEvent(TypedDict, total=False):
    type: Required[Literal["grant"]]
    player: str | None
    flags: Sequence[str]
    clues: Sequence[str]
    clear_flags: Sequence[str]


class ResetCaseEvent(TypedDict):
    type: Literal["reset_case"]
    player: str
    case: str


class AckEvent(TypedDict):
    type: Literal["ack"]
    keys: Sequence[str]


class LeaveEvent(TypedDict):
    type: Literal["leave"]
    id: str


class ForgetEvent(TypedDict):
    type: Literal["forget"]
    id: str


class ResetEvent(TypedDict):
    type: Literal["reset"]


class TickEvent(TypedDict):
    type: Literal["tick"]
    count: NotRequired[int]
    now: NotRequired[str | None]


Event = (
    HostEvent
    | BotEvent
    | PlayerEvent
    | MovesEvent
    | ChatEvent
    | QuickChatEvent
    | GameEvent
    | SpeakEvent
    | ActionFailedEvent
    | NpcEvent
    | InteractEvent
    | GrantEvent
    | ResetCaseEvent
    | AckEvent
    | LeaveEvent
    | ForgetEvent
    | ResetEvent
    | TickEvent
)


class Phrase(TypedDict):
    phrase: int
    to_server: list[int]
    to_client: list[int]


class MenuOption(TypedDict):
    key: str
    text: str
    asked: bool
    portrait: NotRequired[str]


class NpcLine(TypedDict):
    speech: str
    ssml: NotRequired[str]
    options: NotRequired[list[MenuOption]]
    open: NotRequired[bool]


class SayOutput(_From):
    type: Literal["say"]
    tick: int
    to: str
    intent: str
    text: str
    quick_chat: NotRequired[Phrase]
    channel: NotRequired[str]
    private: NotRequired[bool]
    npc: NotRequired[NpcLine]


class ActionOutput(_From):
    type: Literal["action"]
    tick: int
    to: str
    action: str
    args: NotRequired[dict[str, Fact]]
    key: NotRequired[str]


class ProgressOutput(TypedDict):
    type: Literal["progress"]
    tick: int
    player: NotRequired[str | None]
    kind: Literal["flag", "clue", "interview", "case_solved", "case_failed", "case_restarted"]
    name: str


class AlertOutput(_From):
    type: Literal["alert"]
    tick: int
    kind: Literal["distress", "abuse", "danger"]
    channel: NotRequired[str]


class UnansweredOutput(_From):
    type: Literal["unanswered"]
    tick: int
    to: str
    text: str
    channel: NotRequired[str]
    private: NotRequired[bool]
    intent: str
    filler: NotRequired[str | None]
    last_line: NotRequired[str | None]
    earlier_intents: list[str]
    topics: dict[str, str]
    memory: dict[str, str]


class TraceOutput(_From):
    type: Literal["trace"]
    text: str
    tokens: list[str]
    tagged: list[dict[str, Any]]
    entities: list[dict[str, Any]]
    top_intents: list[dict[str, Any]]
    intent: str
    form: NotRequired[str]
    feeling: NotRequired[str]
    theme: NotRequired[str]
    context: NotRequired[list[str]]
    bot: NotRequired[str | None]
    reason: str
    candidates: list[dict[str, Any]]
    due: NotRequired[int | None]
    channel: NotRequired[str]
    replies: NotRequired[list[dict[str, Any]]]


class ErrorOutput(TypedDict):
    """The game never sees a batch, so this has the refused `event` in place of its `index`."""

    type: Literal["error"]
    code: str
    message: str
    event: dict[str, Any]


Output = SayOutput | ActionOutput | ProgressOutput | AlertOutput | UnansweredOutput | TraceOutput | ErrorOutput
