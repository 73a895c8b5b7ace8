// Says what a lesson, or its removal, has done.
/** @import {Change, Changes, Outcome} from "./types.js" */
import { el } from "./dom.js";

const MAX_UNFOLDED_CHANGES = 3;

/** Only a bot's real answer makes it green. @param {Outcome} outcome */
function verdict({ lesson, intent, answer, answers_as_taught }) {
  if (intent === "other" && lesson.intent === "other") return el("p", "", "Bots now take it for chat that they have no answer to.");
  if (answers_as_taught) return el("p", "good", `A bot now answers: “${answer}”`);
  if (intent !== lesson.intent) return el("p", "bad", `It still reads as ${intent}. Teach a few more lines like it.`);
  return el("p", "doubtful", `It now reads as ${intent}, but a bot that was told just this line gave no answer to that intent. Look at its reply rules.`);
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

/** @param {Outcome} outcome @param {string} typed */
export function describeLesson(outcome, typed) {
  const { lesson, replaced } = outcome;
  const sentences = [`Taught “${lesson.text}” as ${lesson.intent}.`];
  if (replaced.length) sentences.push(`It has moved from ${replaced.map(({ intent }) => intent).join(" and ")}.`);
  if (lesson.text !== typed.trim()) sentences.push(`You typed “${typed.trim()}”, but a lesson holds no names or braces.`);
  return [el("p", "", sentences.join(" ")), verdict(outcome), ...sideEffects(outcome)];
}

/** @param {Outcome} outcome */
export function describeRemoval(outcome) {
  const { lesson, intent } = outcome;
  const reading = intent === lesson.intent ? `Other examples still make it read as ${intent}.` : `It now reads as ${intent}.`;
  return [el("p", "", `Removed “${lesson.text}” from ${lesson.intent}. ${reading}`), ...sideEffects(outcome)];
}
