// The Teach view: sends answers and lessons to the server, and keeps its lists up to date.
/** @import {Choice, Draft, Entry, Lesson, Outcome, Review, WantedAnswer} from "./types.js" */
import { messageOf, request } from "./api.js";
import { button, byId, el, inputById, setText } from "./dom.js";
import { showTab } from "./tabs.js";
import { Card } from "./teach-card.js";
import { LessonList } from "./teach-lessons.js";
import { LineList } from "./teach-lines.js";
import { describeAddition, describeRemoval } from "./teach-outcome.js";

/** Live play, other tabs and edits to the packs all change the lists, and a service has no socket for the page. */
const REFRESH_MS = 2000;

const panel = byId("teach");
const result = byId("teach-result");
const ownLine = new Card({ teach, answer });
const lines = new LineList({ teach, answer, draft, dismiss });
const lessons = new LessonList({ removeLesson, removeAnswer, editAnswer: (entry) => ownLine.edit(entry), describe });
/** @type {Choice[]} */
let choices = [];
let refreshCount = 0;

/** @param {unknown} error */
const reportError = (error) => result.replaceChildren(el("p", "bad", messageOf(error)));

/** @param {string} intent */
function describe(intent) {
  return choices.find(({ name }) => name === intent)?.description ?? intent;
}

/** @param {Lesson} lesson @param {boolean} is_exact */
function teach(lesson, is_exact) {
  /** @param {Outcome} outcome */
  const tell = (outcome) => describeAddition(`Taught “${outcome.lesson.text}” as: ${describe(lesson.intent)}.`, outcome, lesson.text, describe);
  return retrain("add", { ...lesson, is_exact }, tell);
}

/** @param {WantedAnswer} wanted @param {boolean} is_exact */
function answer(wanted, is_exact) {
  /** @param {Outcome} outcome */
  const tell = (outcome) => describeAddition(`Saved the answer to “${outcome.lesson.text}”.`, outcome, wanted.questions[0], describe);
  return retrain("answer", { ...wanted, is_exact }, tell);
}

/** @param {Lesson} lesson */
function removeLesson(lesson) {
  retrain("remove", lesson, (outcome) => describeRemoval("Removed the lesson.", outcome));
}

/** @param {Entry} entry */
function removeAnswer({ name }) {
  retrain("remove_answer", { name }, (outcome) => describeRemoval("Removed the answer.", outcome));
}

/** @param {number} change */
function revert(change) {
  retrain("revert", { change }, (outcome) => describeRemoval("Undone.", outcome));
}

/** @param {string[]} texts @returns {Promise<Draft | undefined>} */
async function draft(texts) {
  try {
    return await request("/v1/teach/draft", { texts });
  } catch (error) {
    reportError(error);
    return undefined;
  }
}

/** @param {string[]} texts */
async function dismiss(texts) {
  const restore = () => changeList("restore", texts, [el("p", "", `“${texts[0]}” is back in the list.`)]);
  await changeList("dismiss", texts, [el("p", "", `Dismissed “${texts[0]}”.`), button("Undo", restore)]);
}

/** @param {string} action @param {string[]} texts @param {Node[]} success */
async function changeList(action, texts, success) {
  await request(`/v1/teach/${action}`, { texts }).then(() => result.replaceChildren(...success), reportError);
  refresh();
}

/** Tells whether the change was made. @param {string} action @param {object} body @param {(outcome: Outcome) => Node[]} tell */
async function retrain(action, body, tell) {
  if (panel.ariaBusy === "true") return false;
  panel.ariaBusy = "true";
  result.replaceChildren("Retraining, and trying it on a bot…");
  try {
    /** @type {Outcome} */
    const outcome = await request(`/v1/teach/${action}`, body);
    result.replaceChildren(...tell(outcome), ...(action === "revert" ? [] : [button("Undo", () => revert(outcome.change))]));
    return true;
  } catch (error) {
    reportError(error);
    return false;
  } finally {
    panel.ariaBusy = "false";
    refresh();
  }
}

/** @param {Review} review */
function render(review) {
  const { pack, faults, kept_days, store_trouble } = review;
  const hadFocus = panel.contains(document.activeElement);
  const keeping = kept_days ? `Talk is kept for ${kept_days} ${kept_days === 1 ? "day" : "days"}.` : "Talk is kept until botchat stops.";
  const troubles = faults.length ? ["The packs do not load, so the bots use the old ones.", ...faults] : [];
  if (store_trouble) troubles.push(`The talk cannot be listed, as the store is failing: ${store_trouble}`);
  setText(byId("teach-file"), `${pack ? `What you teach is saved in ${pack}.` : "To save what you teach, start botchat with --pack DIR."} ${keeping}`);
  setText(byId("teach-trouble"), troubles.join("\n"));
  if (JSON.stringify(review.intents) !== JSON.stringify(choices)) choices = review.intents;
  ownLine.offer(choices);
  lines.update(review.groups, choices, review.has_model);
  lessons.update(review.answers, review.lessons);
  // The row that had the focus may have gone.
  if (hadFocus && !panel.contains(document.activeElement)) result.focus({ preventScroll: true });
}

async function refresh() {
  const number = ++refreshCount;
  try {
    /** @type {Review} */
    const review = await request("/v1/teach");
    // A slow answer must not undo a newer one.
    if (number === refreshCount) render(review);
  } catch (error) {
    setText(byId("teach-trouble"), `The lists cannot be updated: ${messageOf(error)}`);
  }
}

async function keepRefreshing() {
  if (!panel.hidden && !document.hidden) await refresh();
  setTimeout(keepRefreshing, REFRESH_MS);
}

/** The second click of a double click would land on whatever the first has moved under it. @param {MouseEvent} click */
function ignoreSecondClick(click) {
  if (click.detail > 1 && click.target instanceof HTMLButtonElement && !click.target.closest(".pages")) click.stopPropagation();
}

/** Opens the form on a line of the chat log. @param {string} text */
export function teachLine(text) {
  showTab("teach");
  ownLine.begin(text);
}

export function startTeach() {
  const search = inputById("teach-search");
  search.addEventListener("input", () => {
    for (const list of [lines, lessons]) list.search(search.value.trim().toLowerCase());
  });
  byId("own-line").append(ownLine.form);
  panel.addEventListener("click", ignoreSecondClick, { capture: true });
  panel.addEventListener("shown", refresh);
  keepRefreshing();
}
