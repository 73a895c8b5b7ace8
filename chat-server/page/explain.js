// Draws a trace, or a bot, for the Why view.
/** @import {Traced} from "./traces.js" */
/** @import {Candidate, Encoded, Inspected, Memory, Say, TracedModel, Weighted} from "./types.js" */
import { describeGoods } from "./belongings.js";
import { el, percent, words } from "./dom.js";
import { unsaidWinners } from "./traces.js";
import { nameOf } from "./world.js";

const MAX_PATIENCE = 4;

/** @param {string} title @param {Node[]} content */
const step = (title, ...content) => el("li", "", [el("h3", "", title), ...content]);

/** @param {string[]} texts @param {string} none */
const tags = (texts, none, className = "") =>
  texts.length ? el("div", "tags", texts.map((text) => el("code", className, text))) : el("p", "note", none);

/** @param {string} name @param {number} fraction @param {string} value */
function bar(name, fraction, value) {
  const fill = el("i");
  fill.style.width = percent(Math.max(0, Math.min(1, fraction)));
  return el("div", "bar", [el("span", "", name), el("span", "track", [fill]), el("small", "", value)]);
}

/** @param {Weighted} word */
function weighedWord({ name, weight }) {
  const tag = el("code", "weighed", [el("span", "", name), el("small", "", weight.toFixed(2).replace("-0.00", "0.00"))]);
  tag.style.setProperty("--weight", String(Math.sqrt(Math.max(0, weight))));
  return tag;
}

/** @param {number[]} bytes */
const hex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(" ") || "none";

/** @param {Encoded} encoded */
export const quickChatBytes = ({ phrase, to_server, to_client }) =>
  el("p", "source", `Quick Chat ${phrase} · to server: ${hex(to_server)} · to client: ${hex(to_client)}`);

/** @param {Candidate} candidate @param {boolean} wasDropped */
function candidateCard({ text, weight, priority, source, rule, unusable, chosen, quick_chat }, wasDropped) {
  const [mark, fate] = wasDropped ? ["Dropped: ", "dropped"] : ["✓ ", "chosen"];
  return el("div", `candidate ${chosen ? fate : ""} ${unusable ? "unusable" : ""}`, [
    el("p", "row", [el("b", "", `${chosen ? mark : ""}${text || "(silence)"}`), el("small", "", `weight ${weight.toFixed(2)} · priority ${priority}`)]),
    el("p", "source", rule ? `[${rule}] ${source}` : source),
    ...(quick_chat ? [quickChatBytes(quick_chat)] : []),
    ...(unusable ? [el("p", "note", `Cannot be said: ${unusable}`)] : []),
  ]);
}

/** The winner first, with those that its priority outranked folded away. @param {Candidate[]} candidates @param {Candidate[]} unsaid */
function candidateList(candidates, unsaid) {
  if (!candidates.length) return [el("p", "note", "No reply was offered.")];
  const sorted = [...candidates].sort((a, b) => Number(b.chosen) - Number(a.chosen) || b.priority - a.priority || b.weight - a.weight);
  const cards = sorted.map((candidate) => candidateCard(candidate, unsaid.includes(candidate)));
  const leadingCount = sorted.filter(({ priority }) => priority >= sorted[0].priority).length;
  const leading = cards.slice(0, leadingCount);
  const rest = cards.slice(leadingCount);
  if (!rest.length) return leading;
  return [...leading, el("details", "more", [el("summary", "", `${rest.length} more of lower priority`), ...rest])];
}

/** @param {Traced} traced */
function candidatesStep(traced) {
  const { trace, dropped } = traced;
  const unsaid = unsaidWinners(traced);
  const joiners = dropped.map(({ from }) => from).filter((from) => from !== trace.bot);
  const cutShort = unsaid.length ? [trace.bot ?? "", ...joiners] : joiners;
  const notes = cutShort.map((bot) => el("p", "note doubtful", `A reply from ${nameOf(bot)} was dropped before it was said.`));
  return step("Candidates", ...notes, ...candidateList(trace.candidates, unsaid));
}

/** A trace has the candidates of only the first bot to answer. @param {Traced} traced @param {Say} say */
const joinerStep = ({ trace }, { from, text, quick_chat }) =>
  step(
    "Reply",
    el("p", "note", `${nameOf(from)} answered too. Only the candidates of ${nameOf(trace.bot ?? "")}, who answered first, are traced.`),
    el("div", "candidate chosen", [el("b", "", `✓ ${text}`), ...(quick_chat ? [quickChatBytes(quick_chat)] : [])]),
  );

/** @param {Traced} traced */
function chatterSteps(traced) {
  const { trace } = traced;
  const sentences = [`No line was read: ${trace.reason}.`, ...trace.context];
  return el("ol", "steps", [
    step("Script", tags([trace.intent], ""), ...sentences.map((sentence) => el("p", "note", sentence))),
    candidatesStep(traced),
  ]);
}

/** @param {Traced} traced @param {Say} [say] the reply that was selected, if any */
export function traceSteps(traced, say) {
  const { trace } = traced;
  if (trace.bot === trace.from) return chatterSteps(traced);
  const intents = trace.top_intents.map(({ name, weight }) => bar(name, weight, percent(weight)));
  const reinterpreted = trace.intent && trace.intent !== trace.top_intents[0]?.name;
  return el("ol", "steps", [
    step("Tokens", tags(trace.tokens, "No words.")),
    step("Entities", tags(trace.entities.map(({ type, id }) => `${type}: ${id}`), "It names nothing.", "entity")),
    step("Intent", ...intents, ...(reinterpreted ? [el("p", "note", `Taken as ${trace.intent}.`)] : [])),
    step("Form, feeling and theme", tags([trace.form, trace.feeling, trace.theme].filter(Boolean), "Not read.")),
    ...(trace.context.length ? [step("In context", ...trace.context.map((sentence) => el("p", "note", sentence)))] : []),
    step("Confidence lost without each word", el("div", "tags", trace.tagged.map(weighedWord))),
    step("Who answers", el("p", "", [el("b", "", `${trace.bot ? nameOf(trace.bot) : "No bot"}: `), el("span", "", trace.reason)])),
    ...(trace.model ? [modelStep(trace.model)] : []),
    say && trace.bot && say.from !== trace.bot ? joinerStep(traced, say) : candidatesStep(traced),
  ]);
}

/** @param {TracedModel} model */
function modelStep({ brief, answer, verdict, accepted, took_ms }) {
  const request = brief.map(({ role, content }) => el("p", "brief", [el("b", "", `${role}: `), el("span", "", content)]));
  const time = typeof took_ms === "number" ? ` (${took_ms} ms)` : "";
  return step(
    "Language model",
    ...(typeof answer === "string" ? [el("div", `candidate ${accepted ? "chosen" : "unusable"}`, [el("p", "brief", answer)])] : []),
    el("p", "note", verdict ? `Verdict: ${verdict}${time}.` : "The bot is waiting for its answer."),
    el("details", "more", [el("summary", "", "The request"), ...request]),
  );
}

/** @param {Memory} memory @param {string} name */
const memories = ({ sessions, annoyance, question, topics, turns }, name) => [
  el("p", "", `Conversations: ${sessions} · Annoyance: ${Number(annoyance.toFixed(2))}`),
  ...(question ? [el("p", "", `Open question: ${typeof question === "string" ? question : JSON.stringify(question)}`)] : []),
  tags(Object.entries(topics).map(([type, id]) => `${type}: ${id}`), "No topic yet.", "entity"),
  ...turns.map(({ by_bot, intent }) => el("p", "row turn", [el("span", "", by_bot ? name : "You"), el("code", "", intent)])),
];

/** @param {Inspected} bot */
export const botSheet = ({ name, persona, levels, items, memory }) => [
  el("h2", "", name),
  el("h3", "", "Persona"),
  ...Object.entries(persona).map(([trait, value]) => bar(trait, trait === "patience" ? value / MAX_PATIENCE : value, value.toFixed(2))),
  el("h3", "", "What it remembers of you"),
  ...(memory ? memories(memory, name) : [el("p", "note", "Nothing: you have not talked yet.")]),
  el("h3", "", "Bag"),
  tags(Object.entries(items).map(([item, count]) => describeGoods({ item, count })), "Empty."),
  el("h3", "", "Levels"),
  tags(Object.entries(levels).map(([skill, level]) => `${words(skill)} ${level}`), "None."),
];
