// The Why view: keeps recent traces, and shows the selected line or bot.
/** @import {Line, Trace} from "./types.js" */
import { byId, el } from "./dom.js";
import { botSheet, quickChatBytes, traceSteps } from "./explain.js";
import { nameOf, on, send } from "./world.js";

const MAX_TRACES = 200;
/** @type {Map<string | undefined, Trace>} */
const traces = new Map();
/** @type {{line?: Line, bot?: string}} */
let selected = {};

export const isExplainingBot = () => Boolean(selected.bot) && !byId("why").hidden;

/** @param {string} from @param {string} text */
const quote = (from, text) => el("blockquote", "", [el("small", "", nameOf(from)), el("h2", "", text)]);

/** @param {Line} line */
function withoutTrace({ say }) {
  if (!say) return [el("p", "note", "There is no trace for this line.")];
  const origin = say.npc ? "A scripted line, from this character's pack." : `Said in answer to ${say.intent}.`;
  return [el("p", "note", origin), ...(say.quick_chat ? [quickChatBytes(say.quick_chat)] : [])];
}

/** @param {Line} line */
export function explainLine(line) {
  selected = { line };
  const trace = traces.get(line.line);
  const { from, text } = trace ?? line;
  byId("why").replaceChildren(quote(from, text), ...(trace ? [traceSteps(trace)] : withoutTrace(line)));
}

/** @param {string} id */
export function explainBot(id) {
  selected = { bot: id };
  send({ type: "inspect", id });
}

export function startWhy() {
  on("trace", (trace) => {
    traces.set(trace.line, trace);
    if (traces.size > MAX_TRACES) traces.delete(traces.keys().next().value);
    if (selected.line?.line === trace.line) explainLine(selected.line);
  });
  on("say", ({ from }) => from === selected.bot && explainBot(from));
  on("inspected", (bot) => bot.id === selected.bot && byId("why").replaceChildren(...botSheet(bot)));
}
