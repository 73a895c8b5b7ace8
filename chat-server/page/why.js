// The Why view: shows the selected line or bot.
/** @import {Line} from "./types.js" */
import { button, byId, el } from "./dom.js";
import { botSheet, quickChatBytes, traceSteps } from "./explain.js";
import { teachLine } from "./teach.js";
import { followTraces, traces } from "./traces.js";
import { kindOf, nameOf, on, send } from "./world.js";

/** @type {{line?: Line, bot?: string}} */
let selected = {};

export const isExplainingBot = () => Boolean(selected.bot) && !byId("why").hidden;

/** @param {string} from @param {string} text */
const quote = (from, text) => el("blockquote", "", [el("small", "", nameOf(from)), el("h2", "", text)]);

/** @param {Line} line */
function withoutTrace({ say, isClicked }) {
  if (isClicked) return [el("p", "note", "You chose this with a button, so there was nothing to understand.")];
  if (!say) return [el("p", "note", "There is no trace for this line.")];
  const origin = say.npc ? "A scripted line, from this character's pack." : `Said in answer to ${say.intent}.`;
  return [el("p", "note", origin), ...(say.quick_chat ? [quickChatBytes(say.quick_chat)] : [])];
}

/** @param {Line} line */
export function explainLine(line) {
  selected = { line };
  const traced = traces.get(line.line);
  const { from, text } = traced?.trace ?? line;
  // A line that answers nothing leaves the question for the owner to type.
  const asked = ["you", "player"].includes(kindOf(from)) ? text : "";
  const teach = button("Teach a better answer", () => teachLine(asked), "option mend");
  byId("why").replaceChildren(quote(from, text), teach, ...(traced ? [traceSteps(traced, line.say)] : withoutTrace(line)));
}

/** @param {string} id */
export function explainBot(id) {
  selected = { bot: id };
  send({ type: "inspect", id });
}

export function startWhy() {
  followTraces((number) => selected.line?.line === number && explainLine(selected.line));
  on("say", ({ from }) => from === selected.bot && explainBot(from));
  on("inspected", (bot) => bot.id === selected.bot && byId("why").replaceChildren(...botSheet(bot)));
}
