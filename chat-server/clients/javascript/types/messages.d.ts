export type Fact = boolean | number | string | string[];

/** A map that merges by key. A null removes a key, or the whole map. */
type Changes<Value> = Record<string, Value | null> | null;

export interface Tile {
  x: number;
  y: number;
  plane?: number;
}

export interface HostEvent {
  type: "host";
  actions?: string[] | null;
  places?: string[] | null;
  settings?: Record<string, unknown> | null;
  seed?: number | null;
  acks?: boolean | null;
  key_scope?: string | null;
}

interface Actor {
  id: string;
  name?: string | null;
  tile?: Tile | null;
  room?: string | null;
  levels?: Changes<number>;
  combat_level?: number | null;
  items?: Changes<number>;
  activity?: Changes<string>;
  facts?: Changes<Fact>;
  persona?: Changes<number>;
  ignores?: string[] | null;
  actions?: string[] | null;
  places?: string[] | null;
  channels?: string[] | null;
}

export interface BotEvent extends Actor {
  type: "bot";
}

export interface PlayerEvent extends Actor {
  type: "player";
}

export type Step = [id: string, x: number, y: number, plane?: number];

export interface MovesEvent {
  type: "moves";
  steps: Step[];
}

interface Heard {
  heard_by?: string[] | null;
  channel?: string | null;
  trace?: boolean;
}

export interface ChatEvent extends Heard {
  type: "chat";
  from: string;
  text?: string;
  to?: string | null;
}

export interface QuickChatEvent extends Heard {
  type: "quick_chat";
  from: string;
  phrase: number;
  data?: number[];
  text?: string | null;
  to?: string | null;
}

export interface GameEvent extends Heard {
  type: "game_event";
  event: string;
  actor: string;
  args?: Record<string, Fact>;
}

export interface SpeakEvent {
  type: "speak";
  from: string;
  text: string;
  to?: string | null;
  channel?: string | null;
  private?: boolean;
}

export interface ActionFailedEvent {
  type: "action_failed";
  from: string;
  to: string;
  action?: string;
  args?: Record<string, Fact>;
  channel?: string | null;
}

export interface NpcEvent {
  type: "npc";
  id: string;
  room?: string | null;
  tile?: Tile | null;
}

export interface InteractEvent {
  type: "interact";
  from: string;
  to: string;
  verb?: "talk" | "examine" | "give" | "choose" | "confront" | "accuse" | "leave";
  value?: string;
}

export interface GrantEvent {
  type: "grant";
  player?: string | null;
  flags?: string[];
  clues?: string[];
  clear_flags?: string[];
}

export interface ResetCaseEvent {
  type: "reset_case";
  player: string;
  case: string;
}

export interface AckEvent {
  type: "ack";
  keys: string[];
}

export interface LeaveEvent {
  type: "leave";
  id: string;
}

export interface ForgetEvent {
  type: "forget";
  id: string;
}

export interface ResetEvent {
  type: "reset";
}

export interface TickEvent {
  type: "tick";
  count?: number;
  now?: string | null;
}

export type Event =
  | HostEvent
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
  | TickEvent;

export interface Phrase {
  phrase: number;
  to_server: number[];
  to_client: number[];
}

export interface MenuOption {
  key: string;
  text: string;
  asked: boolean;
  portrait?: string;
}

export interface NpcLine {
  speech: string;
  ssml?: string;
  options?: MenuOption[];
  open?: boolean;
}

export interface SayOutput {
  type: "say";
  tick: number;
  from: string;
  to: string;
  intent: string;
  text: string;
  quick_chat?: Phrase;
  channel?: string;
  private?: boolean;
  npc?: NpcLine;
}

export interface ActionOutput {
  type: "action";
  tick: number;
  from: string;
  to: string;
  action: string;
  args?: Record<string, Fact>;
  key?: string;
}

export interface ProgressOutput {
  type: "progress";
  tick: number;
  player?: string | null;
  kind: "flag" | "clue" | "interview" | "case_solved" | "case_failed" | "case_restarted";
  name: string;
}

export interface AlertOutput {
  type: "alert";
  tick: number;
  from: string;
  kind: "distress" | "abuse" | "danger";
  channel?: string;
}

export interface UnansweredOutput {
  type: "unanswered";
  tick: number;
  from: string;
  to: string;
  text: string;
  channel?: string;
  private?: boolean;
  intent: string;
  filler?: string | null;
  last_line?: string | null;
  earlier_intents: string[];
  topics: Record<string, string>;
  memory: Record<string, string>;
}

export interface TraceOutput {
  type: "trace";
  from: string;
  text: string;
  tokens: string[];
  tagged: Record<string, unknown>[];
  entities: Record<string, unknown>[];
  top_intents: Record<string, unknown>[];
  intent: string;
  form?: string;
  feeling?: string;
  theme?: string;
  context?: string[];
  bot?: string | null;
  reason: string;
  candidates: Record<string, unknown>[];
  due?: number | null;
  channel?: string;
  replies?: Record<string, unknown>[];
}

/** The game never sees a batch, so this has the refused `event` in place of its `index`. */
export interface ErrorOutput {
  type: "error";
  code: string;
  message: string;
  event: Record<string, unknown>;
}

export type Output =
  | SayOutput
  | ActionOutput
  | ProgressOutput
  | AlertOutput
  | UnansweredOutput
  | TraceOutput
  | ErrorOutput;
