// Written by chat-server/clients/generate.sh. Change the Rust types, and run it again.

export type Message = Event | Output;
/**
 * Something that happened in the game.
 */
export type Event =
  | HostEvent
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
  | ActionEndedEvent;
/**
 * A value that rules can test and replies can show.
 */
export type Fact = boolean | number | string | string[];
export type Step = [string, number, number] | [string, number, number, number];
/**
 * Something for the host to do or know. Skip the kinds and fields that you don't know.
 */
export type Output =
  SayOutput | ActionOutput | ProgressOutput | TraceOutput | ErrorOutput | AlertOutput | UnansweredOutput;

/**
 * Says what the host can do, and how its world is set up.
 */
export interface HostEvent {
  type: "host";
  /**
   * The actions that the host carries out. Bots promise no others.
   */
  actions?: string[] | null;
  /**
   * The places that bots can lead to; any, unless set.
   */
  places?: string[] | null;
  /**
   * Settings to change, by name.
   */
  settings?: {
    [k: string]: unknown;
  } | null;
  /**
   * Restarts the world's random numbers.
   */
  seed?: number | null;
  /**
   * The host acknowledges trades and rewards, which come again until it has. Without it, NPCs decline them.
   */
  acks?: boolean | null;
  /**
   * Goes into the key of each new trade and reward. An embedded engine needs one that no
   * other world or run has had. The service sets its own.
   */
  key_scope?: string | null;
  /**
   * What items are worth, in the smallest coin. Each joins the earlier ones and overrides the packs' price, and
   * `null` removes it.
   */
  prices?: {
    [k: string]: number | null;
  };
}
/**
 * Adds or updates a bot.
 */
export interface BotEvent {
  type: "bot";
  /**
   * A stable account id. A bot's persona follows from it.
   */
  id: string;
  /**
   * The name that players see; the id unless set.
   */
  name?: string | null;
  /**
   * Where the actor stands.
   */
  tile?: Tile | null;
  /**
   * The room that the actor is in.
   */
  room?: string | null;
  /**
   * Base levels as displayed, by a skill's id or alias.
   */
  levels?: {
    [k: string]: number | null;
  } | null;
  /**
   * The combat level as displayed.
   */
  combat_level?: number | null;
  /**
   * How many of each item the actor carries.
   */
  items?: {
    [k: string]: number | null;
  } | null;
  /**
   * What the actor is doing, such as a `skill` and a `product`. A new `skill` clears the other keys.
   */
  activity?: {
    [k: string]: string | null;
  } | null;
  /**
   * Whatever else rules test or phrases need.
   */
  facts?: {
    [k: string]: Fact | null;
  } | null;
  /**
   * Overrides single traits of a bot's persona.
   */
  persona?: {
    [k: string]: number | null;
  } | null;
  /**
   * Replaces the list of ids that the actor ignores.
   */
  ignores?: string[] | null;
  /**
   * Narrows the host's actions for this bot.
   */
  actions?: string[] | null;
  /**
   * Narrows the places that this bot can lead to.
   */
  places?: string[] | null;
  /**
   * Replaces the list of channels that the actor is in, such as its guild's.
   */
  channels?: string[] | null;
}
/**
 * A position. Coordinates may be fractional; y grows to the north.
 */
export interface Tile {
  /**
   * West to east.
   */
  x: number;
  /**
   * South to north.
   */
  y: number;
  /**
   * The floor. Chat does not carry between planes.
   */
  plane?: number;
}
/**
 * Adds or updates a player.
 */
export interface PlayerEvent {
  type: "player";
  /**
   * A stable account id. A bot's persona follows from it.
   */
  id: string;
  /**
   * The name that players see; the id unless set.
   */
  name?: string | null;
  /**
   * Where the actor stands.
   */
  tile?: Tile | null;
  /**
   * The room that the actor is in.
   */
  room?: string | null;
  /**
   * Base levels as displayed, by a skill's id or alias.
   */
  levels?: {
    [k: string]: number | null;
  } | null;
  /**
   * The combat level as displayed.
   */
  combat_level?: number | null;
  /**
   * How many of each item the actor carries.
   */
  items?: {
    [k: string]: number | null;
  } | null;
  /**
   * What the actor is doing, such as a `skill` and a `product`. A new `skill` clears the other keys.
   */
  activity?: {
    [k: string]: string | null;
  } | null;
  /**
   * Whatever else rules test or phrases need.
   */
  facts?: {
    [k: string]: Fact | null;
  } | null;
  /**
   * Overrides single traits of a bot's persona.
   */
  persona?: {
    [k: string]: number | null;
  } | null;
  /**
   * Replaces the list of ids that the actor ignores.
   */
  ignores?: string[] | null;
  /**
   * Narrows the host's actions for this bot.
   */
  actions?: string[] | null;
  /**
   * Narrows the places that this bot can lead to.
   */
  places?: string[] | null;
  /**
   * Replaces the list of channels that the actor is in, such as its guild's.
   */
  channels?: string[] | null;
}
/**
 * Someone typed a line.
 */
export interface ChatEvent {
  type: "chat";
  /**
   * Who typed it.
   */
  from: string;
  /**
   * What they typed.
   */
  text?: string;
  /**
   * Addresses a bot as its name would. Without `heard_by`, the line is a whisper.
   */
  to?: string | null;
  /**
   * Exactly who hears it, instead of working that out from rooms and tiles.
   */
  heard_by?: string[] | null;
  /**
   * The channel that it is said on. Any text will do, and comes back on the reply.
   */
  channel?: string | null;
  /**
   * Asks for a `trace` output that explains the answer.
   */
  trace?: boolean;
}
/**
 * Someone picked a Quick Chat phrase.
 */
export interface QuickChatEvent {
  type: "quick_chat";
  /**
   * Who picked it.
   */
  from: string;
  /**
   * The phrase's id.
   */
  phrase: number;
  /**
   * The slot bytes that the player's client sent. Signed bytes are accepted too.
   */
  data?: number[];
  /**
   * The phrase as shown, which is used if the book lacks the phrase.
   */
  text?: string | null;
  /**
   * Addresses a bot as its name would. Without `heard_by`, the line is a whisper.
   */
  to?: string | null;
  /**
   * Exactly who hears it, instead of working that out from rooms and tiles.
   */
  heard_by?: string[] | null;
  /**
   * The channel that it is said on. Any text will do, and comes back on the reply.
   */
  channel?: string | null;
  /**
   * Asks for a `trace` output that explains the answer.
   */
  trace?: boolean;
}
/**
 * Something happened to a player or a bot, which bots may remark on.
 */
export interface GameEvent {
  type: "game_event";
  /**
   * The event's name, such as `level_up` or `death`.
   */
  event: string;
  /**
   * The player or bot that it happened to.
   */
  actor: string;
  /**
   * Details for rules, such as `skill` and `level`.
   */
  args?: {
    [k: string]: Fact;
  };
  /**
   * Exactly who sees it, instead of working that out from rooms and tiles.
   */
  heard_by?: string[] | null;
  /**
   * The channel whose members learn of it, and on which they answer.
   */
  channel?: string | null;
  /**
   * Asks for a `trace` output that explains what came of it.
   */
  trace?: boolean;
}
/**
 * The host could not do what a bot asked for.
 */
export interface ActionFailedEvent {
  type: "action_failed";
  /**
   * The bot that asked.
   */
  from: string;
  /**
   * The player that it was for.
   */
  to: string;
  /**
   * The action's name.
   */
  action?: string;
  /**
   * Details for rules.
   */
  args?: {
    [k: string]: Fact;
  };
  /**
   * The channel for the apology.
   */
  channel?: string | null;
}
/**
 * Puts a scripted NPC somewhere.
 */
export interface NpcEvent {
  type: "npc";
  /**
   * The NPC's id in its pack.
   */
  id: string;
  /**
   * The room that it is in.
   */
  room?: string | null;
  /**
   * Where it stands; its room's tile unless set.
   */
  tile?: Tile | null;
}
/**
 * A player clicked on an NPC.
 */
export interface InteractEvent {
  type: "interact";
  /**
   * The player.
   */
  from: string;
  /**
   * The NPC.
   */
  to: string;
  /**
   * What the player does.
   */
  verb?: "talk" | "examine" | "give" | "choose" | "confront" | "accuse" | "leave";
  /**
   * What with: see each verb.
   */
  value?: string;
}
/**
 * Sets flags and reveals clues.
 */
export interface GrantEvent {
  type: "grant";
  /**
   * The player. World-wide flags need none.
   */
  player?: string | null;
  /**
   * Flags to set.
   */
  flags?: string[];
  /**
   * Clues to reveal.
   */
  clues?: string[];
  /**
   * Flags to clear.
   */
  clear_flags?: string[];
}
/**
 * Lets a player start a case again.
 */
export interface ResetCaseEvent {
  type: "reset_case";
  /**
   * The player.
   */
  player: string;
  /**
   * The case's id.
   */
  case: string;
}
/**
 * An actor left. Long-term memory is kept.
 */
export interface LeaveEvent {
  type: "leave";
  /**
   * The actor's id.
   */
  id: string;
}
/**
 * Erases everything about a player, who also leaves.
 */
export interface ForgetEvent {
  type: "forget";
  /**
   * The actor's id.
   */
  id: string;
}
/**
 * Empties the roster.
 */
export interface ResetEvent {
  type: "reset";
}
/**
 * Time passes.
 */
export interface TickEvent {
  type: "tick";
  /**
   * Equals this many single ticks.
   */
  count?: number;
  /**
   * The date and time in RFC 3339 form. It is only the calendar, and may jump either way.
   */
  now?: string | null;
}
/**
 * Has a bot say a line of the host's.
 */
export interface SpeakEvent {
  type: "speak";
  /**
   * The bot.
   */
  from: string;
  /**
   * What it is to say.
   */
  text: string;
  /**
   * The actor that it speaks to. A player can then answer without naming the bot.
   */
  to?: string | null;
  /**
   * The channel to say it on.
   */
  channel?: string | null;
  /**
   * Makes it a whisper to `to`.
   */
  private?: boolean;
  /**
   * The `id` of the `unanswered` output that this answers. The engine then checks the text, and knows where
   * to say it.
   */
  answers?: string | null;
  /**
   * With `answers`: why there is no answer. The bot then says its own reply without more delay.
   */
  failure?: string | null;
  /**
   * With `answers`: how long the model took, for the trace.
   */
  took_ms?: number | null;
}
/**
 * The host has credited these trades and rewards.
 */
export interface AckEvent {
  type: "ack";
  /**
   * The `key` of each. One that is not owed is ignored.
   */
  keys: string[];
}
/**
 * Many actors have moved.
 */
export interface MovesEvent {
  type: "moves";
  /**
   * Each step is an id, x, y and, unless it is 0, a plane.
   */
  steps: Step[];
}
/**
 * A bot's errand or group is over.
 */
export interface ActionEndedEvent {
  type: "action_ended";
  /**
   * The bot. The event is ignored if the bot has no such errand or group.
   */
  from: string;
  /**
   * The action that started it, such as `follow` or `join_group`.
   */
  action: string;
  /**
   * Why, for rules: `arrived`, `done`, `gave_up`, `lost`, `left`, `removed` or a word of your own.
   */
  reason?: string | null;
  /**
   * The channel for the bot's line.
   */
  channel?: string | null;
}
/**
 * Show this line.
 */
export interface SayOutput {
  type: "say";
  /**
   * When it is said.
   */
  tick: number;
  /**
   * Who says it.
   */
  from: string;
  /**
   * The player or bot that it is said to; empty if it is for nobody in particular.
   */
  to: string;
  /**
   * What it answers: an intent, a game event's name, a chatter script's name, or `speak`.
   */
  intent: string;
  /**
   * The line as shown.
   */
  text: string;
  /**
   * The line as a Quick Chat phrase, unless it is typed.
   */
  quick_chat?: EncodedPhrase | null;
  /**
   * The channel to say it on: that of the line that it answers.
   */
  channel?: string | null;
  /**
   * It is a whisper, which only `to` should see.
   */
  private?: boolean;
  /**
   * The parts of the line, if a scripted NPC says it.
   */
  npc?: NpcLine | null;
}
/**
 * A Quick Chat phrase with its slots filled. Slots have different widths in the two directions.
 */
export interface EncodedPhrase {
  /**
   * The phrase's id.
   */
  phrase: number;
  /**
   * The slot bytes that a client would send.
   */
  to_server: number[];
  /**
   * The slot bytes that the server would send on.
   */
  to_client: number[];
}
/**
 * The parts of an NPC's line, for hosts that draw a menu or speak it aloud.
 */
export interface NpcLine {
  /**
   * The text without the list of options.
   */
  speech: string;
  /**
   * The whole text as SSML, if it has a voice.
   */
  ssml?: string | null;
  /**
   * What the player can choose now.
   */
  options?: MenuOption[];
  /**
   * The conversation with this NPC goes on after the line, so a menu stays open.
   */
  open?: boolean;
}
/**
 * One entry of a menu.
 */
export interface MenuOption {
  /**
   * The `value` to send with the verb `choose`.
   */
  key: string;
  /**
   * Its label.
   */
  text: string;
  /**
   * Whether the player has chosen it before.
   */
  asked: boolean;
  /**
   * For a suspect, the `portrait` that its pack gives.
   */
  portrait?: string | null;
}
/**
 * Carry out this action, or answer with `action_failed`.
 */
export interface ActionOutput {
  type: "action";
  /**
   * When it is asked for.
   */
  tick: number;
  /**
   * Who is to act.
   */
  from: string;
  /**
   * The player that it is for; empty for an NPC's move.
   */
  to: string;
  /**
   * The action's name.
   */
  action: string;
  /**
   * Its arguments, such as the `place` to lead to.
   */
  args?: {
    [k: string]: Fact;
  };
  /**
   * For a trade or a reward: what to `ack` once it is credited. It never changes, and no other payment has it.
   */
  key?: string | null;
}
/**
 * A player has got further with the NPCs.
 */
export interface ProgressOutput {
  type: "progress";
  /**
   * When.
   */
  tick: number;
  /**
   * Who; nobody, for a world-wide flag that the host set.
   */
  player?: string | null;
  /**
   * What sort of step it is.
   */
  kind: "flag" | "clue" | "interview" | "case_solved" | "case_failed" | "case_restarted";
  /**
   * The id of the flag, clue, NPC or case.
   */
  name: string;
}
/**
 * How a line that asked for a trace was handled.
 */
export interface TraceOutput {
  type: "trace";
  /**
   * Who spoke.
   */
  from: string;
  /**
   * What they said.
   */
  text: string;
  /**
   * The normalised words of its main part, without the bot's name.
   */
  tokens: string[];
  /**
   * What the model saw, each weighted by the confidence lost without it.
   */
  tagged: Weighted[];
  /**
   * The things that it names.
   */
  entities: TracedEntity[];
  /**
   * The likeliest intents, weighted by confidence.
   */
  top_intents: Weighted[];
  /**
   * The intent that was answered, after follow-ups and annoyance.
   */
  intent: string;
  /**
   * How likely that meaning is to be right, from 0 to 1.
   */
  confidence?: number;
  /**
   * What kind of line it is, such as `why` or `news`.
   */
  form?: string;
  /**
   * How it feels, such as `plain` or `grave`.
   */
  feeling?: string;
  /**
   * Its kind of small talk, if that is its meaning.
   */
  theme?: string;
  /**
   * What the bot made of it in their conversation, and what it will remember, as sentences.
   */
  context?: string[];
  /**
   * The bot that was chosen to answer.
   */
  bot?: string | null;
  /**
   * Why that bot, or why none.
   */
  reason: string;
  /**
   * Every reply that was offered.
   */
  candidates: TracedCandidate[];
  /**
   * The tick on which the last reply is due, if there will be one.
   */
  due?: number | null;
  /**
   * The channel of the line, if it has one.
   */
  channel?: string | null;
  /**
   * Each line that bots will say for it, unless something comes between.
   */
  replies?: TracedReply[];
  /**
   * What a language model was asked. Once that is settled, the trace comes again with the outcome.
   */
  model?: TracedModel | null;
}
/**
 * A word or an intent, and how much it counts.
 */
export interface Weighted {
  /**
   * The word or intent.
   */
  name: string;
  /**
   * How much it counts.
   */
  weight: number;
}
/**
 * A thing that a line names.
 */
export interface TracedEntity {
  /**
   * Its type, such as `skill`.
   */
  type: string;
  /**
   * Its id; for a number, its digits.
   */
  id: string;
}
/**
 * A reply that was offered.
 */
export interface TracedCandidate {
  /**
   * The line; empty for silence.
   */
  text: string;
  /**
   * The phrase and its bytes, unless it is typed.
   */
  quick_chat?: EncodedPhrase | null;
  /**
   * Its weight, after the persona.
   */
  weight: number;
  /**
   * Only the highest priority with a usable reply takes part in the draw.
   */
  priority: number;
  /**
   * The file and line that offered it.
   */
  source: string;
  /**
   * The name of its rule, unless a Rust handler or the phrase book offered it.
   */
  rule?: string | null;
  /**
   * Why it cannot be said, if so.
   */
  unusable?: string | null;
  /**
   * Whether it won the draw.
   */
  chosen: boolean;
}
/**
 * Tells which `say` output belongs to a trace.
 */
export interface TracedReply {
  /**
   * The bot that will say it.
   */
  from: string;
  /**
   * When.
   */
  tick: number;
}
/**
 * The part that a language model had in a reply.
 */
export interface TracedModel {
  /**
   * The `id` of the `unanswered` output.
   */
  id: string;
  /**
   * What the model was asked.
   */
  brief: BriefMessage[];
  /**
   * What it answered, as it came.
   */
  answer?: string | null;
  /**
   * What came of that, as a sentence. It is missing while the bot waits.
   */
  verdict?: string | null;
  /**
   * Whether the answer passed the checks.
   */
  accepted: boolean;
  /**
   * How long the model took.
   */
  took_ms?: number | null;
}
/**
 * One message of a brief, in the form that a chat completion request takes.
 */
export interface BriefMessage {
  /**
   * Whose words they are.
   */
  role: "system" | "user" | "assistant";
  /**
   * The words.
   */
  content: string;
}
/**
 * An event in a batch was refused. The others still apply.
 */
export interface ErrorOutput {
  type: "error";
  /**
   * The kind of fault.
   */
  code: string;
  /**
   * The cause, for a person.
   */
  message: string;
  /**
   * The refused event.
   */
  event: {
    [k: string]: unknown;
  };
}
/**
 * A player said something that a moderator should see.
 */
export interface AlertOutput {
  type: "alert";
  /**
   * The first tick after the line.
   */
  tick: number;
  /**
   * The player who said it.
   */
  from: string;
  /**
   * What is the matter.
   */
  kind: "distress" | "abuse" | "danger";
  /**
   * The channel of the line.
   */
  channel?: string | null;
}
/**
 * A bot was addressed and has no sure answer. It needs the setting `report_unanswered`.
 */
export interface UnansweredOutput {
  type: "unanswered";
  /**
   * Names the reply that is waiting. Put it in the `answers` of a `speak` event.
   */
  id?: string;
  /**
   * All that a language model needs, as the `messages` of a chat completion request.
   */
  brief?: BriefMessage[];
  /**
   * The first tick after the line.
   */
  tick: number;
  /**
   * The player who said it.
   */
  from: string;
  /**
   * The bot that it was for.
   */
  to: string;
  /**
   * The line as the player typed it.
   */
  text: string;
  /**
   * The channel of the line.
   */
  channel?: string | null;
  /**
   * The line was a whisper.
   */
  private?: boolean;
  /**
   * What the bot took it for, which is often `unknown` or `other`.
   */
  intent: string;
  /**
   * What the bot will say unless it gets a better answer.
   */
  filler?: string | null;
  /**
   * What the bot last said to the player in this session.
   */
  last_line?: string | null;
  /**
   * The intents of the player's earlier lines in this session, oldest first.
   */
  earlier_intents: string[];
  /**
   * The id of what the two are talking of, by its type.
   */
  topics: {
    [k: string]: string;
  };
  /**
   * What the bot remembers of the player, by the note's name.
   */
  memory: {
    [k: string]: string;
  };
}
