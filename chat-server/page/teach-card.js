// A form that teaches one line. It is updated in place, so that an edit survives.
/** @import {Group, Lesson} from "./types.js" */
import { button, el, percent, select } from "./dom.js";

/**
 * @typedef {object} CardActions
 * @property {(lesson: Lesson) => Promise<boolean>} teach tells whether the lesson was saved
 * @property {(texts: string[]) => Promise<void>} [dismiss]
 */

export class Card {
  form = el("form", "group");
  #line = Object.assign(el("input"), { ariaLabel: "Line to teach", placeholder: "Any line that a player might type", required: true, autocomplete: "off" });
  #intent = Object.assign(select("Intent", []), { required: true });
  #count = Object.assign(el("span", "count"), { hidden: true });
  #variants = el("div", "variants");
  #suggestions = el("div", "chips");
  /** @type {Group | undefined} */
  #group;
  /** @type {string[]} */
  #intents = [];
  #actions;

  /** @param {CardActions} actions */
  constructor(actions) {
    this.#actions = actions;
    const controls = el("div", "row", [this.#intent, el("button", "", "Teach")]);
    if (actions.dismiss) controls.append(button("Dismiss", () => this.#dismiss()));
    this.form.append(el("div", "row", [this.#line, this.#count]), this.#variants, this.#suggestions, controls);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#teach(this.#intent.value);
    });
    this.form.addEventListener("keydown", ({ key }) => key === "Escape" && this.form.reset());
    // Browsers submit a form on Enter in a text box, but not in a menu.
    this.#intent.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !this.#intent.value) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
  }

  get isEdited() {
    return this.#line.value !== this.#line.defaultValue || this.#intent.value !== "";
  }

  /** @param {string[]} intents the same array for as long as they are the same */
  offer(intents) {
    if (intents === this.#intents) return;
    this.#intents = intents;
    const chosen = this.#intent.value;
    const options = intents.map((intent) => new Option(intent, intent, false, intent === chosen));
    this.#intent.replaceChildren(new Option("Choose an intent…", ""), ...options);
  }

  /** @param {Group} group */
  show(group) {
    const { count, lines, suggestions } = group;
    /** @param {keyof Group} part */
    const hasChanged = (part) => JSON.stringify(group[part]) !== JSON.stringify(this.#group?.[part]);
    Object.assign(this.#count, { textContent: `×${count}`, hidden: false });
    if (hasChanged("lines")) {
      const variants = lines.length > 1 ? lines : [];
      this.#variants.replaceChildren(...variants.map(({ text, count }) => button(`${text} ×${count}`, () => (this.#line.value = text))));
    }
    if (hasChanged("suggestions")) {
      this.#suggestions.replaceChildren(...suggestions.map(({ name, weight }) => button(`${name} ${percent(weight)}`, () => this.#teach(name), "option")));
    }
    if (!this.isEdited && !lines.some(({ text }) => text === this.#line.value)) {
      this.#line.value = this.#line.defaultValue = lines[0].text;
    }
    this.#group = group;
  }

  /** @param {string} intent */
  async #teach(intent) {
    if (!this.#line.reportValidity()) return;
    const text = this.#line.value;
    const isSaved = await this.#actions.teach({ text, intent });
    // The owner may have begun the next line while the bots retrained.
    if (isSaved && this.#line.value === text) this.form.reset();
  }

  #dismiss() {
    this.form.reset();
    this.#actions.dismiss?.(this.#group?.lines.map(({ text }) => text) ?? []);
  }
}
