// The shapes of the server's messages.
/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, weight: number}} Weighted
 * @typedef {Point & {id: string, name: string, look: string, stand: Point}} Place
 * @typedef {Point & {id: string, name: string, kind: string, doing: string}} Actor
 * @typedef {{west: number, east: number, south: number, north: number}} Bounds
 * @typedef {{chosen: boolean, options?: [number, string][]}} Slot
 * @typedef {{id: number, text: string, intent: string | null, slots: Slot[]}} Phrase
 * @typedef {{phrase: number, to_server: number[], to_client: number[]}} Encoded
 * @typedef {{you: string, tick_ms: number, max_chat_length: number, bounds: Bounds, places: Place[], phrases: Phrase[],
 *   channels: string[]}} Welcome
 * @typedef {{key: string, text: string, asked: boolean}} MenuOption
 * @typedef {{tick: number, from: string, to: string, text: string, intent: string, channel?: string, private?: boolean,
 *   line?: string, quick_chat?: Encoded, npc?: {speech: string, options: MenuOption[], open?: boolean}}} Say
 * @typedef {{text: string, quick_chat: Encoded | null, weight: number, priority: number, source: string,
 *   rule: string | null,
 *   unusable: string | null, chosen: boolean}} Candidate
 * @typedef {{brief: {role: string, content: string}[], answer: string | null, verdict: string | null, accepted: boolean,
 *   took_ms: number | null}} TracedModel
 * @typedef {{line: string, from: string, text: string, tokens: string[], tagged: Weighted[],
 *   entities: {type: string, id: string}[], top_intents: Weighted[], intent: string, bot: string | null,
 *   form: string, feeling: string, theme: string, context: string[],
 *   reason: string, candidates: Candidate[], replies: {from: string, tick: number}[], model?: TracedModel}} Trace
 * @typedef {{sessions: number, annoyance: number, question: unknown, topics: Record<string, string>,
 *   turns: {by_bot: boolean, intent: string}[]}} Memory
 * @typedef {{id: string, name: string, persona: Record<string, number>, levels: Record<string, number>,
 *   items: Record<string, number>, memory: Memory | null}} Inspected
 * @typedef {{from: string, text: string, line?: string, channel?: string, private?: boolean, to?: string, say?: Say,
 *   isClicked?: boolean}} Line
 * @typedef {{item: string, count: number}} Goods
 * @typedef {{bot: string, gives: Goods, gets: Goods}} Trade
 * @typedef {{number: number, trade: Trade, is_near: boolean}} Offer
 * @typedef {{name: string, label: string, told: {from: string, text: string} | null}} Clue
 * @typedef {{tick: number, actors: Actor[], in_reach: string[], items: Record<string, number>, clues: Clue[],
 *   purse: Goods, earnings: Record<string, number>, group: string[], offer: Offer | null, trouble: string | null}} Frame
 * @typedef {{by: string, text: string}} Said
 * @typedef {{count: number, lines: {text: string, count: number}[], causes: string[], talks: Said[][],
 *   suggestions: Weighted[], nearest_answer: string | null, can_draft: boolean}} Group
 * @typedef {{text: string, intent: string}} Lesson
 * @typedef {{name: string, questions: string[], answers: string[]}} Entry
 * @typedef {{questions: string[], answer: string, edits?: string}} WantedAnswer
 * @typedef {{questions: string[], answer: string | null}} Draft
 * @typedef {{name: string, description: string, reply: string | null, is_answer: boolean}} Choice
 * @typedef {{has_world: boolean, has_model: boolean, pack: string | null, kept_days: number | null, intents: Choice[],
 *   groups: Group[], lessons: Lesson[], answers: Entry[], faults: string[], store_trouble: string | null}} Review
 * @typedef {{text: string, intent: string, before: string, after: string}} Change
 * @typedef {{count: number, shown: Change[]}} Changes
 * @typedef {{change: number, lesson: Lesson, replaced: Lesson[], intent: string, confidence: number, answer: string | null,
 *   answers_as_taught: boolean, failed_questions: string[], changes: Changes, unrelated_changes: Changes}} Outcome
 * @typedef {object} Messages
 * @property {Welcome} welcome
 * @property {{phrases: Phrase[]}} phrases
 * @property {Frame} frame
 * @property {Line} heard
 * @property {Say} say
 * @property {Trace} trace
 * @property {Inspected} inspected
 * @property {{from: string, to: string, action: string, args: Record<string, unknown>}} action
 * @property {{line: string, from: string, tick: number}} said a reply was said, whether or not you could hear it
 * @property {{to: string}} walking_over
 * @property {{trade: Trade, outcome: "done" | "declined" | "expired"}} trade
 * @property {{message: string}} error
 * @property {object} closed the page's own, when the socket closes
 */
export {};
