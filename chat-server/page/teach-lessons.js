// The list of the answers and the lessons that have been taught.
/** @import {Entry, Lesson} from "./types.js" */
import { button, byId, el, setText } from "./dom.js";
import { Pager } from "./pager.js";

/**
 * @typedef {object} ListActions
 * @property {(lesson: Lesson) => void} removeLesson
 * @property {(entry: Entry) => void} removeAnswer
 * @property {(entry: Entry) => void} editAnswer
 * @property {(intent: string) => string} describe
 */
/** @typedef {{texts: string[], meaning: string, actions: [string, () => void][]}} Row */

export class LessonList {
  #pager = new Pager(byId("lesson-pages"), () => this.#render());
  /** @type {Row[] | undefined} */
  #rows;
  #search = "";
  #actions;

  /** @param {ListActions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /** @param {Entry[]} answers @param {Lesson[]} lessons */
  update(answers, lessons) {
    const { removeLesson, removeAnswer, editAnswer, describe } = this.#actions;
    /** @param {Entry} entry @returns {Row} */
    const answerRow = (entry) => {
      /** @type {Row["actions"]} */
      const actions = [["Edit", () => editAnswer(entry)], ["Remove", () => removeAnswer(entry)]];
      // The form holds one answer, so it would lose the others.
      return { texts: entry.questions, meaning: `“${entry.answers.join("” or “")}”`, actions: actions.slice(entry.answers.length === 1 ? 0 : 1) };
    };
    /** @param {Lesson} lesson @returns {Row} */
    const lessonRow = (lesson) => ({ texts: [lesson.text], meaning: describe(lesson.intent), actions: [["Remove", () => removeLesson(lesson)]] });
    const rows = [...answers.map(answerRow), ...lessons.map(lessonRow)];
    if (JSON.stringify(rows) === JSON.stringify(this.#rows)) return;
    this.#rows = rows;
    this.#render();
  }

  /** @param {string} text in lower case */
  search(text) {
    this.#search = text;
    this.#pager.rewind();
    this.#render();
  }

  #render() {
    const found = (this.#rows ?? []).filter(({ texts, meaning }) => [...texts, meaning].join("\n").toLowerCase().includes(this.#search));
    const rows = this.#pager.pageOf(found).map(showRow);
    const empty = el("p", "empty", this.#search ? "Nothing that was taught has that text." : "Nothing has been taught yet.");
    setText(byId("lesson-count"), String(found.length));
    byId("lessons").replaceChildren(...(rows.length ? rows : [empty]));
  }
}

/** @param {Row} row */
function showRow({ texts: [first = "", ...others], meaning, actions }) {
  const buttons = actions.map(([label, act]) => Object.assign(button(label, act), { ariaLabel: `${label} “${first}”` }));
  const more = others.length ? [el("small", "", ` and ${others.length} more`)] : [];
  return el("div", "row lesson", [el("div", "", [el("span", "", first), ...more, el("p", "note", meaning)]), ...buttons]);
}
