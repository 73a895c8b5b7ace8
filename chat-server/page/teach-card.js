// A form that gives one line an answer or an intent. It is updated in place, so that an edit survives.
/** @import {Choice, Draft, Entry, Group, Lesson, WantedAnswer} from "./types.js" */
import { button, el, select, setText } from "./dom.js";
import { describeCauses, showTalks } from "./teach-talk.js";

/**
 * @typedef {object} CardActions
 * @property {(lesson: Lesson, isExact: boolean) => Promise<boolean>} teach tells whether the lesson was saved
 * @property {(wanted: WantedAnswer, isExact: boolean) => Promise<boolean>} answer tells whether it was saved
 * @property {(texts: string[]) => Promise<Draft | undefined>} [draft]
 * @property {(texts: string[]) => Promise<void>} [dismiss]
 */

const MIN_SUGGESTED_WEIGHT = 0.1;
const DRAFT_WITH_ANSWER = "The model wrote all this, and knows nothing of your server. Check it, then save it.";
const DRAFT_WITHOUT_ANSWER = "The model wrote these wordings. It cannot know the answer, so that is yours to type.";

/** @param {Choice} choice */
const labelOf = ({ description, reply }) => (reply ? `${description} → “${reply}”` : description);

/** Grows a box until all its text is in sight, as nothing may be saved unseen. @param {HTMLTextAreaElement} box @param {string} value @param {number} rows */
function showWhole(box, value, rows) {
  Object.assign(box, { value, rows, hidden: false });
  while (box.scrollHeight > box.clientHeight) box.rows++;
  return box;
}

export class Card {
  form = el("form", "group");
  #line = Object.assign(el("input", "wording"), { ariaLabel: "Line to teach", placeholder: "A line that a player types", required: true, autocomplete: "off" });
  #others = Object.assign(el("textarea", "others"), { ariaLabel: "Other wordings, one to a line", placeholder: "Other wordings, one to a line", hidden: true });
  #answer = Object.assign(el("textarea", "answer"), { ariaLabel: "Answer", placeholder: "The answer that you want", rows: 2 });
  #intent = select("Meaning", []);
  #count = Object.assign(el("span", "count"), { hidden: true });
  #causes = el("div", "note causes");
  #variants = el("div", "variants");
  #talks = el("div", "talks");
  #remark = el("div", "doubtful remark");
  #suggestions = el("div", "chips");
  #more = button("More wordings", () => this.#showOthers([]).focus());
  #draft = Object.assign(button("Draft with the model", () => this.#askForDraft()), { hidden: true });
  #drop = Object.assign(button("Drop", () => this.form.reset()), { hidden: true });
  /** @type {Group | undefined} */
  #group;
  /** @type {Choice[]} */
  #choices = [];
  /** The taught answer that is being rewritten. @type {Entry | undefined} */
  #edited;
  #actions;

  /** @param {CardActions} actions */
  constructor(actions) {
    this.#actions = actions;
    const tools = el("div", "chips tools", [this.#more, this.#draft, this.#drop]);
    if (actions.dismiss) tools.append(button("Dismiss", () => this.#dismiss()));
    const asked = [el("div", "row", [this.#line, this.#count]), this.#causes, this.#variants, this.#talks, this.#remark, this.#others];
    const answer = el("div", "row", [this.#answer, button("Save answer", () => this.#saveAnswer(), "primary")]);
    const meaning = el("div", "row", [this.#intent, button("Teach", () => this.#teach(this.#intent.value))]);
    this.form.append(...asked, answer, meaning, this.#suggestions, tools);
    this.form.addEventListener("reset", () => this.#tidy());
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("keydown", (event) => this.#press(event));
  }

  get isEdited() {
    return this.#line.value !== this.#line.defaultValue || [this.#others, this.#answer, this.#intent].some(({ value }) => value !== "");
  }

  /** @param {Choice[]} choices the same array for as long as they are the same */
  offer(choices) {
    if (choices === this.#choices) return;
    this.#choices = choices;
    const chosen = this.#intent.value;
    /** @param {string} label @param {boolean} ofAnswers */
    const section = (label, ofAnswers) => {
      const options = choices.filter(({ is_answer }) => is_answer === ofAnswers).map((it) => new Option(labelOf(it), it.name, false, it.name === chosen));
      return options.length ? [Object.assign(el("optgroup", "", options), { label })] : [];
    };
    this.#intent.replaceChildren(new Option("Or choose what it means…", ""), ...section("Written answers", true), ...section("Other meanings", false));
    if (this.#group) this.#suggest(this.#group);
  }

  /** @param {Group} group @param {boolean} hasModel */
  show(group, hasModel) {
    const { count, lines } = group;
    /** @param {keyof Group} part */
    const hasChanged = (part) => JSON.stringify(group[part]) !== JSON.stringify(this.#group?.[part]);
    Object.assign(this.#count, { textContent: `×${count}`, hidden: false });
    setText(this.#causes, describeCauses(group.causes));
    this.#draft.hidden = !(hasModel && group.can_draft);
    if (hasChanged("lines")) {
      const variants = lines.length > 1 ? lines : [];
      this.#variants.replaceChildren(...variants.map(({ text, count }) => button(`${text} ×${count}`, () => (this.#line.value = text))));
    }
    if (hasChanged("talks")) this.#talks.replaceChildren(...showTalks(group));
    if (hasChanged("suggestions") || hasChanged("nearest_answer")) this.#suggest(group);
    if (!this.isEdited && !this.#isListed(this.#line.value, group)) {
      this.#line.value = this.#line.defaultValue = lines[0].text;
    }
    this.#group = group;
  }

  /** Starts on a line, with the caret where the owner types next. @param {string} text */
  begin(text) {
    this.form.reset();
    this.#line.value = text;
    this.form.scrollIntoView({ block: "center" });
    (text ? this.#answer : this.#line).focus({ preventScroll: true });
  }

  /** @param {Entry} entry */
  edit(entry) {
    const [first = "", ...others] = entry.questions;
    this.begin(first);
    this.#edited = entry;
    this.#fill(others, entry.answers[0], "Saving this rewrites the taught answer.", "Cancel");
  }

  /** @param {Group} group */
  #suggest({ suggestions, nearest_answer }) {
    const likely = suggestions.filter(({ weight }) => weight >= MIN_SUGGESTED_WEIGHT).map(({ name }) => name);
    const choices = [...new Set([nearest_answer, ...likely])].flatMap((name) => this.#choices.filter((it) => it.name === name));
    this.#suggestions.replaceChildren(...choices.map((choice) => button(labelOf(choice), () => this.#teach(choice.name), "option")));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "Escape") this.form.reset();
    const isInField = [this.#line, this.#answer, this.#intent].some((field) => field === event.target);
    if (event.key !== "Enter" || event.isComposing || !isInField) return;
    const isLesson = event.target === this.#intent || (event.target === this.#line && this.#intent.value && !this.#answer.value);
    if (isLesson && !this.#intent.value) return;
    event.preventDefault();
    if (isLesson) this.#teach(this.#intent.value);
    else this.#saveAnswer();
  }

  /** A listed line has already lost the name that it called a bot by. @param {string} text */
  #isListed(text, group = this.#group) {
    return (group?.lines.map((line) => line.text) ?? this.#edited?.questions ?? []).includes(text);
  }

  /** @param {string} intent */
  async #teach(intent) {
    if (!intent) return this.#intent.focus();
    const text = this.#line.value;
    if (this.#line.reportValidity()) await this.#save(this.#actions.teach({ text, intent }, this.#isListed(text)));
  }

  async #saveAnswer() {
    const [text, answer] = [this.#line.value, this.#answer.value];
    if (!this.#line.reportValidity()) return;
    if (!answer.trim()) return this.#answer.focus();
    const questions = [text, ...this.#others.value.split("\n").filter((other) => other.trim())];
    await this.#save(this.#actions.answer({ questions, answer, edits: this.#edited?.name }, this.#isListed(text)));
  }

  /** @param {Promise<boolean>} saving */
  async #save(saving) {
    const text = this.#line.value;
    // The owner may have begun the next line while the bots retrained.
    if ((await saving) && this.#line.value === text) this.form.reset();
  }

  async #askForDraft() {
    this.#draft.disabled = true;
    setText(this.#remark, "Asking the model…");
    const texts = this.#group?.lines.map(({ text }) => text) ?? [];
    const draft = await this.#actions.draft?.([...new Set([this.#line.value, ...texts])]);
    this.#draft.disabled = false;
    if (!draft) return setText(this.#remark, "");
    const [first = this.#line.value, ...others] = draft.questions;
    const isModels = draft.answer && !this.#answer.value;
    this.#line.value = first;
    this.#fill(others, this.#answer.value || draft.answer, isModels ? DRAFT_WITH_ANSWER : DRAFT_WITHOUT_ANSWER, "Drop the draft");
    this.#answer.focus();
  }

  /** @param {string[]} others @param {string | null} answer @param {string} remark @param {string} dropLabel */
  #fill(others, answer, remark, dropLabel) {
    this.#showOthers(others);
    showWhole(this.#answer, answer ?? "", 2);
    setText(this.#remark, remark);
    Object.assign(this.#drop, { textContent: dropLabel, hidden: false });
  }

  /** @param {string[]} others */
  #showOthers(others) {
    this.#more.hidden = true;
    return showWhole(this.#others, others.join("\n"), 3);
  }

  #tidy() {
    this.#others.hidden = this.#drop.hidden = true;
    this.#more.hidden = false;
    this.#edited = undefined;
    setText(this.#remark, "");
  }

  #dismiss() {
    this.form.reset();
    this.#actions.dismiss?.(this.#group?.lines.map(({ text }) => text) ?? []);
  }
}
