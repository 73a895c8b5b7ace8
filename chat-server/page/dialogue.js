// Your items, and the buttons for the NPC that you are talking to.
/** @import {MenuOption} from "./types.js" */
import { button, byId, el, select, words } from "./dom.js";
import { distanceTo, interact, nameOf, on, world } from "./world.js";

const EARSHOT = 3;
/** @type {{id: string, options: MenuOption[]} | undefined} */
let partner;
/** @type {Set<string>} */
const clues = new Set();

const carried = () => Object.entries(world.items).filter(([, count]) => count > 0);

/** @param {string} id */
function confrontation(id) {
  if (!clues.size) return [];
  const clue = select("Clue", [...clues].map((name) => [name, words(name)]));
  return [clue, button("Confront", () => interact(id, "confront", clue.value))];
}

/** @param {{id: string, options: MenuOption[]}} npc */
const controls = ({ id, options }) => [
  el("b", "npc", nameOf(id)),
  ...options.map(({ key, text, asked }) => button(text, () => interact(id, "choose", key), asked ? "option asked" : "option")),
  ...carried().map(([item]) => button(`Give ${words(item)}`, () => interact(id, "give", item))),
  ...confrontation(id),
  button("Examine", () => interact(id, "examine")),
  button("Leave", () => {
    interact(id, "leave");
    partner = undefined;
    render();
  }),
];

function render() {
  const bar = byId("dialogue");
  const hadFocus = bar.contains(document.activeElement);
  bar.replaceChildren(...(partner ? controls(partner) : []));
  bar.hidden = !partner;
  byId("suggestions").hidden = Boolean(partner);
  if (hadFocus) (bar.querySelector("button") ?? byId("map")).focus();
}

export function startDialogue() {
  let itemsShown = "";
  on("say", ({ from, npc }) => {
    const speaker = world.actors.get(from);
    if (!npc || !speaker || (partner && partner.id !== from && !npc.options.length && distanceTo(speaker) > 1)) return;
    partner = { id: from, options: npc.options };
    render();
  });
  on("progress", ({ kind, name }) => {
    if (kind !== "clue") return;
    clues.add(name);
    render();
  });
  on("frame", ({ items }) => {
    const npc = partner && world.actors.get(partner.id);
    if (npc && distanceTo(npc) > EARSHOT) {
      partner = undefined;
      render();
    }
    if (JSON.stringify(items) === itemsShown) return;
    itemsShown = JSON.stringify(items);
    const names = carried().map(([item, count]) => (count > 1 ? `${words(item)} ×${count}` : words(item)));
    byId("items").textContent = `Bag: ${names.join(", ") || "empty"}`;
    render();
  });
}
