// Shows why a line is listed, and the talk around it.
/** @import {Group, Said} from "./types.js" */
import { el } from "./dom.js";

const CAUSES = new Map([
  ["unsure", "The bot was unsure."], ["corrected", "The player corrected the bot."],
  ["complaint", "The player complained."], ["model", "The language model answered."],
]);
const VOICES = new Map([["player", "Player"], ["bot", "Bot"], ["model", "Model"]]);

/** @param {string[]} causes */
export const describeCauses = (causes) => causes.map((cause) => CAUSES.get(cause)).join(" ");

/** The first talk is open, and the others are folded. @param {Group} group */
export function showTalks({ talks, lines }) {
  /** @param {Said} said */
  const row = ({ by, text }) => {
    const isListed = by === "player" && lines.some((line) => line.text === text);
    return el("p", isListed ? "listed" : "", [el("b", by, VOICES.get(by)), el("span", "", text)]);
  };
  const [first, ...others] = talks.map((talk) => el("div", "talk", talk.map(row)));
  const folded = others.length ? [el("details", "more", [el("summary", "", `Other players' talk: ${others.length}`), ...others])] : [];
  return first ? [first, ...folded] : [];
}
