// The list of the lessons in the file.
/** @import {Lesson} from "./types.js" */
import { button, byId, el, setText } from "./dom.js";
import { Pager } from "./pager.js";

export class LessonList {
  #pager = new Pager(byId("lesson-pages"), () => this.#render());
  /** @type {Lesson[] | undefined} */
  #lessons;
  #search = "";
  #remove;

  /** @param {(lesson: Lesson) => void} remove */
  constructor(remove) {
    this.#remove = remove;
  }

  /** @param {Lesson[]} lessons */
  update(lessons) {
    if (JSON.stringify(lessons) === JSON.stringify(this.#lessons)) return;
    this.#lessons = lessons;
    this.#render();
  }

  /** @param {string} text in lower case */
  search(text) {
    this.#search = text;
    this.#pager.rewind();
    this.#render();
  }

  #render() {
    const found = (this.#lessons ?? []).filter(({ text, intent }) => `${text}\n${intent}`.toLowerCase().includes(this.#search));
    const rows = this.#pager.pageOf(found).map((lesson) => this.#row(lesson));
    const empty = el("p", "empty", this.#search ? "No lesson has that text." : "Nothing has been taught yet.");
    setText(byId("lesson-count"), String(found.length));
    byId("lessons").replaceChildren(...(rows.length ? rows : [empty]));
  }

  /** @param {Lesson} lesson */
  #row(lesson) {
    const remove = button("Remove", () => this.#remove(lesson));
    remove.ariaLabel = `Remove “${lesson.text}” from ${lesson.intent}`;
    return el("div", "row lesson", [el("span", "", lesson.text), el("code", "", lesson.intent), remove]);
  }
}
