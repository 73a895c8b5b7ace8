// The Quick Chat menu.
/** @import {Phrase} from "./types.js" */
import { address } from "./address.js";
import { button, byId, dialogById, el, inputById, select } from "./dom.js";
import { GROUP_NAMES, groupOf } from "./phrase-groups.js";
import { on, send } from "./world.js";

const MAX_OPEN = 40;
const SLOT = /<[^>]*>(\.$)?/g;

/** @param {Phrase} phrase */
function phraseRow({ id, text, slots }) {
  const pickers = slots.map(({ chosen, options }) => (chosen ? select(`Value for ${text}`, options ?? []) : undefined));
  const say = button(text.replace(SLOT, "…"), () => {
    send({ type: "quick_chat", phrase: id, values: pickers.map((picker) => Number(picker?.value ?? 0)), ...address() });
    dialogById("quick").close();
  });
  return el("div", "row", [say, ...pickers.filter((picker) => picker !== undefined)]);
}

/** Rows are built on opening, as some have long lists. @param {string} name @param {Phrase[]} phrases @param {boolean} open */
function group(name, phrases, open) {
  const details = el("details", "", [el("summary", "", [el("span", "", name), el("small", "", String(phrases.length))])]);
  details.addEventListener("toggle", () => details.append(...phrases.map(phraseRow)), { once: true });
  details.open = open;
  return details;
}

/** @param {Phrase[]} phrases */
export function startQuickChat(phrases) {
  const search = inputById("quick-search");
  function render() {
    const terms = search.value.toLowerCase().split(" ");
    const found = phrases.filter((phrase) => terms.every((term) => `${phrase.text} ${groupOf(phrase)}`.toLowerCase().includes(term)));
    const names = GROUP_NAMES.filter((name) => found.some((phrase) => groupOf(phrase) === name));
    const groups = names.map((name) => group(name, found.filter((phrase) => groupOf(phrase) === name), found.length <= MAX_OPEN));
    byId("phrases").replaceChildren(...(groups.length ? groups : [el("p", "empty", "No phrase has those words.")]));
  }
  search.addEventListener("input", render);
  on("phrases", (changed) => {
    phrases = changed.phrases;
    render();
  });
  byId("open-quick").addEventListener("click", () => dialogById("quick").showModal());
  render();
}
