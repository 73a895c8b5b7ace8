// The Teach view: lines that were not understood, and what they should mean.
/** @import {Group, Lesson, Review} from "./types.js" */
import { request } from "./api.js";
import { button, byId, el, percent, select } from "./dom.js";
import { on } from "./world.js";

const panel = byId("teach");
const result = byId("teach-result");
let busy = false;
let groupsShown = "";

/** @param {string} text */
function report(text, className = "") {
  Object.assign(result, { textContent: text, className });
}

/** @param {unknown} error */
const reportError = (error) => report(error instanceof Error ? error.message : String(error), "bad");

/** @param {string} path @param {object} body @param {string} done */
async function retrain(path, body, done) {
  if (busy) return;
  busy = true;
  panel.ariaBusy = "true";
  report("Retraining…");
  result.focus();
  try {
    /** @type {Lesson} */
    const { intent, confidence, accuracy_before, accuracy_after } = await request(path, body);
    const accuracy = `Held-out accuracy: ${percent(accuracy_before, 1)} → ${percent(accuracy_after, 1)}`;
    report(`${done} It now reads as ${intent} (${percent(confidence)}).\n${accuracy}`, "good");
    await refresh();
  } catch (error) {
    reportError(error);
  } finally {
    busy = false;
    panel.ariaBusy = "false";
  }
}

/** @param {Group} group @param {string[]} intents */
function groupCard({ count, lines, suggestions }, intents) {
  const line = Object.assign(el("input"), { value: lines[0]?.text ?? "", ariaLabel: "Line to teach", placeholder: "A line that a player might type", required: true });
  /** @param {string} intent */
  const teach = (intent) => line.reportValidity() && retrain("/v1/teach", { text: line.value, intent }, `Taught “${line.value}”.`);
  const any = Object.assign(select("Intent", [["", "Any intent…"]]), { required: true });
  any.append(...intents.map((intent) => el("option", "", intent)));
  return el("div", "group", [
    el("div", "row", [line, ...(count ? [el("span", "count", `×${count}`)] : [])]),
    el("div", "variants", lines.length > 1 ? lines.map(({ text, count }) => button(`${text} ×${count}`, () => (line.value = text))) : []),
    el("div", "chips", suggestions.map(({ name, weight }) => button(`${name} ${percent(weight)}`, () => teach(name), "option"))),
    el("div", "row", [any, button("Teach", () => any.reportValidity() && teach(any.value))]),
  ]);
}

/** @param {Review} review */
function render({ file, intents, groups, can_undo }) {
  byId("teach-file").textContent = file ? `Lessons go to ${file}` : "To save lessons, start botchat with --pack DIR.";
  byId("undo").toggleAttribute("disabled", !can_undo);
  if (!byId("own-line").childElementCount) byId("own-line").append(groupCard({ count: 0, lines: [], suggestions: [] }, intents));
  if (JSON.stringify(groups) === groupsShown) return;
  groupsShown = JSON.stringify(groups);
  const cards = groups.map((group) => groupCard(group, intents));
  byId("groups").replaceChildren(...(cards.length ? cards : [el("p", "empty", "Nothing yet. Lines that puzzle the bots gather here.")]));
}

const refresh = async () => render(await request("/v1/teach"));

export function startTeach() {
  const update = () => refresh().catch(reportError);
  panel.addEventListener("shown", update);
  byId("refresh").addEventListener("click", update);
  byId("undo").addEventListener("click", () => retrain("/v1/teach/undo", {}, "Undone."));
  on("trace", () => !panel.hidden && !panel.contains(document.activeElement) && update());
}
