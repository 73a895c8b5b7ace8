// Which NPC you are talking to, and what it offers.
/** @import {MenuOption, Say} from "./types.js" */
/** @typedef {{npc: string, options: MenuOption[], isOpen: boolean, isAccusing: boolean}} Conversation */
import { on, world } from "./world.js";

/** The intents of lines that tell who comes and goes. */
const PASSING = ["departs", "arrives", "presence"];
/** What you can do to one NPC while you talk to another. */
const SIDE_DEEDS = ["examine", "give", "confront"];

/** @param {Say} say */
export const isPassing = ({ npc, intent }) => Boolean(npc) && PASSING.includes(intent);

/** @param {Say} say @param {Conversation | undefined} current */
function isAside(say, current) {
  if (isPassing(say) || say.intent === "not_nearby" || say.from === "narrator") return true;
  return say.from !== current?.npc && SIDE_DEEDS.includes(say.intent);
}

/** An accusation that is refused comes with the usual menu, which its text does not spell out. @param {Say} say */
const listsSuspects = ({ intent, text, npc }) => intent === "accuse" && text !== npc?.speech;

/**
 * An NPC that has said farewell stays your partner while it is in reach, as you may yet examine or confront it.
 * @param {(conversation: Conversation | undefined) => void} onChange called for each line of a conversation, and at its end
 * @returns {() => void} turns away from your partner
 */
export function followConversation(onChange) {
  /** @type {Conversation | undefined} */
  let current;
  /** @param {Conversation | undefined} next */
  function change(next) {
    current = next;
    onChange(next);
  }
  on("say", (say) => {
    if (say.npc?.open) change({ npc: say.from, options: say.npc.options, isOpen: true, isAccusing: listsSuspects(say) });
    else if (say.npc && current && !isAside(say, current)) change({ npc: say.from, options: [], isOpen: false, isAccusing: false });
  });
  on("frame", () => current && !world.inReach.has(current.npc) && change(undefined));
  on("closed", () => change(undefined));
  return () => change(undefined);
}
