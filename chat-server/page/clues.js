// The clues that you hold, and the notebook in which you read them again.
/** @import {Clue} from "./types.js" */
import { byId, dialogById, el, setText } from "./dom.js";
import { nameOf, on } from "./world.js";

/** @param {Clue} clue */
const entry = ({ label, told }) =>
  el("li", "", [el("b", "", label), ...(told ? [el("p", "", [el("b", "npc", `${nameOf(told.from)}: `), el("span", "", told.text)])] : [])]);

/** @param {(clues: Clue[]) => void} onChange */
export function followClues(onChange) {
  let shown = "";
  on("frame", ({ clues }) => {
    const latest = JSON.stringify(clues);
    if (latest !== shown) onChange(clues);
    shown = latest;
  });
}

export function startClues() {
  followClues((clues) => {
    byId("clues").hidden = !clues.length;
    setText(byId("clues"), `Clues: ${clues.length}`);
    byId("clue-list").replaceChildren(...clues.map(entry));
  });
  byId("clues").addEventListener("click", () => dialogById("notebook").showModal());
}
