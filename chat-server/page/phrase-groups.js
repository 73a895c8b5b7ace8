// Sorts Quick Chat phrases under headings that a player understands.
/** @import {Phrase} from "./types.js" */

/**
 * A phrase goes by its intent. Statements have none to speak of, so they go by their wording.
 * @type {{name: string, intents?: string[], wording?: RegExp}[]}
 */
const GROUPS = [
  { name: "Hello and goodbye", intents: ["greet", "how_are_you", "farewell"] },
  { name: "Yes, no and maybe", intents: ["affirm", "deny", "wait"], wording: /^(Maybe|I don't know|idk)/ },
  { name: "Thanks, sorry and praise", intents: ["thanks", "you_are_welcome", "apology", "compliment", "congratulate", "good_luck"] },
  { name: "Moods and smileys", intents: ["feeling_good", "sad", "laugh", "ask_repeat"], wording: /^(:|Meh)/ },
  { name: "Ask about levels", intents: ["ask_level", "ask_combat", "ask_quest_points"] },
  { name: "Ask what someone is up to", intents: ["ask_activity", "ask_task", "ask_quest_done", "ask_location", "ask_personal", "are_you_bot"] },
  { name: "Ask how to train", intents: ["ask_where_train"] },
  { name: "Ask the way", intents: ["lost", "ask_where_item"] },
  { name: "Help and company", intents: ["ask_help", "offer_help", "follow_request", "stop_request", "invite", "add_friend"] },
  { name: "Buy, sell and borrow", intents: ["trade_item", "ask_for_item"], wording: /won't trade|not selling/ },
  { name: "Tell your levels", wording: /<(SkillLevel|CombatLevel)|Quest Point/ },
  { name: "Give advice and directions", wording: /^(A good|You could|You get|Get your|For charms|First you|Head|The Game Guide)/ },
  { name: "Tell what you are up to", wording: /^(My|I|The .* I'm)\b.*</ },
];
const REST = "Other things to say";

/** In the menu's order. */
export const GROUP_NAMES = [...GROUPS.map(({ name }) => name), REST];

/** @param {Phrase} phrase */
export function groupOf({ intent, text }) {
  const byIntent = GROUPS.find(({ intents }) => intents?.includes(intent ?? ""));
  const group = byIntent ?? GROUPS.find(({ wording }) => wording?.test(text));
  return group?.name ?? REST;
}
