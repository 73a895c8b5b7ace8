// The Teach view: sends lessons to the server, and keeps its lists up to date.
/** @import {Lesson, Outcome, Review} from "./types.js" */
import { messageOf, request } from "./api.js";
import { byId, el, inputById, setText } from "./dom.js";
import { Card } from "./teach-card.js";
import { LessonList } from "./teach-lessons.js";
import { LineList } from "./teach-lines.js";
import { describeLesson, describeRemoval } from "./teach-outcome.js";

/** Live play, other tabs and edits to the packs all change the lists, and a service has no socket for the page. */
const REFRESH_MS = 2000;

const panel = byId("teach");
const result = byId("teach-result");
const ownLine = new Card({ teach });
const lines = new LineList({ teach, dismiss });
const lessons = new LessonList(remove);
/** @type {string[]} */
let intents = [];
let refreshCount = 0;

/** @param {unknown} error */
const reportError = (error) => result.replaceChildren(el("p", "bad", messageOf(error)));

/** @param {Lesson} lesson */
async function teach(lesson) {
  const isSaved = await retrain("/v1/teach/add", lesson, (outcome) => describeLesson(outcome, lesson.text));
  refresh();
  return isSaved;
}

/** @param {Lesson} lesson */
async function remove(lesson) {
  await retrain("/v1/teach/remove", lesson, describeRemoval);
  refresh();
}

/** @param {string[]} texts */
async function dismiss(texts) {
  await request("/v1/teach/dismiss", { texts }).catch(reportError);
  refresh();
}

/** Tells whether the change was made. @param {string} path @param {Lesson} lesson @param {(outcome: Outcome) => Node[]} describe */
async function retrain(path, lesson, describe) {
  if (panel.ariaBusy === "true") return false;
  panel.ariaBusy = "true";
  result.replaceChildren(`Retraining for “${lesson.text}”…`);
  try {
    result.replaceChildren(...describe(await request(path, lesson)));
    return true;
  } catch (error) {
    reportError(error);
    return false;
  } finally {
    panel.ariaBusy = "false";
  }
}

/** @param {Review} review */
function render(review) {
  const { file, faults } = review;
  const hadFocus = panel.contains(document.activeElement);
  setText(byId("teach-file"), file ? `Lessons go to ${file}` : "To save lessons, start botchat with --pack DIR.");
  setText(byId("teach-trouble"), faults.length ? ["The packs do not load, so the bots use the old ones.", ...faults].join("\n") : "");
  if (JSON.stringify(review.intents) !== JSON.stringify(intents)) intents = review.intents;
  ownLine.offer(intents);
  lines.update(review.groups, intents);
  lessons.update(review.lessons);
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

export function startTeach() {
  const search = inputById("teach-search");
  search.addEventListener("input", () => {
    for (const list of [lines, lessons]) list.search(search.value.trim().toLowerCase());
  });
  byId("own-line").append(ownLine.form);
  panel.addEventListener("shown", refresh);
  keepRefreshing();
}
