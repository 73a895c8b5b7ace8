// Says what a lesson, or its removal, has done.
/** @import {Change, Changes, Outcome} from "./types.js" */
import { el } from "./dom.js";

const MAX_UNFOLDED_CHANGES = 3;

/** @typedef {(intent: string) => string} Describe */

/** Only a bot's real answer makes it green. @param {Outcome} outcome @param {Describe} describe */
function verdict({ lesson, intent, answer, answers_as_taught, failed_questions }, describe) {
  if (intent === "other" && lesson.intent === "other") return el("p", "", "Bots now take it for chat that they have no answer to.");
  if (answers_as_taught && failed_questions.length) return el("p", "doubtful", `A bot now answers it, but not “${failed_questions.join("” or “")}”.`);
  if (answers_as_taught) return el("p", "good", `A bot now answers: “${answer}”`);
  if (intent !== lesson.intent) return el("p", "bad", `It still reads as: ${describe(intent)}. Teach a few more lines like it.`);
  const reply = answer ? `said “${answer}”` : "had no reply for it";
  return el("p", "doubtful", `It now reads as you taught, but a bot that was told just this line ${reply}. Look at the reply rules of ${intent}.`);
}

/** @param {Change} change */
function changeItem({ text, intent, before, after }) {
  const remark = after === intent ? "now right" : `should be ${intent}`;
  return el("li", "", `“${text}”: ${before} → ${after} (${remark})`);
}

/** @param {string} title @param {Changes} changes */
function changeList(title, { count, shown }) {
  const items = shown.map(changeItem);
  if (count > shown.length) items.push(el("li", "", `${count - shown.length} more are not shown.`));
  return el("details", "", [el("summary", "", `${title}: ${count}`), el("ul", "", items)]);
}

/** @param {Outcome} outcome */
function sideEffects({ changes, unrelated_changes }) {
  const related = changeList("Known lines like it that now read differently", changes);
  related.open = changes.count <= MAX_UNFOLDED_CHANGES;
  const none = el("p", "note", "No known line like it reads differently.");
  const unrelated = changeList("Unrelated lines that retraining has tipped", unrelated_changes);
  unrelated.className = "note";
  return [changes.count ? related : none, ...(unrelated_changes.count ? [unrelated] : [])];
}

/** @param {string} opening @param {Outcome} outcome @param {string} typed @param {Describe} describe */
export function describeAddition(opening, outcome, typed, describe) {
  const { lesson, replaced } = outcome;
  const sentences = [opening, ...replaced.map(({ text, intent }) => `“${text}” has moved from: ${describe(intent)}.`)];
  if (lesson.text !== typed.trim()) sentences.push(`You typed “${typed.trim()}”, but bots read a line without braces or the name that calls them.`);
  return [el("p", "", sentences.join(" ")), verdict(outcome, describe), ...sideEffects(outcome)];
}

/** @param {string} opening @param {Outcome} outcome */
export function describeRemoval(opening, outcome) {
  const { lesson, answer } = outcome;
  const reply = answer ? `A bot now answers “${lesson.text}” with “${answer}”` : `A bot now has no answer to “${lesson.text}”.`;
  return [el("p", "", `${opening} ${reply}`), ...sideEffects(outcome)];
}
