// The list of talk that went badly.
/** @import {CardActions} from "./teach-card.js" */
/** @import {Choice, Group} from "./types.js" */
import { byId, el, setText, updateChildren } from "./dom.js";
import { Pager } from "./pager.js";
import { Card } from "./teach-card.js";

/** @typedef {{group: Group, card?: Card}} Row a row gets its card when it is first shown */

export class LineList {
  #list = byId("groups");
  #empty = el("p", "empty");
  #pager = new Pager(byId("group-pages"), () => this.#turnPage());
  /** @type {Row[]} */
  #rows = [];
  /** @type {Choice[]} */
  #choices = [];
  #hasModel = false;
  #search = "";
  #actions;

  /** @param {CardActions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /** @param {Group[]} groups the most frequent first @param {Choice[]} choices @param {boolean} hasModel */
  update(groups, choices, hasModel) {
    const rows = this.#rowsFor(groups);
    // Nothing may move under the pointer or the caret, so arrivals then wait at the end.
    const isInUse = this.#list.matches(":hover, :focus-within") || this.#rows.some(({ card }) => card?.isEdited);
    const staying = isInUse ? this.#rows.filter((row) => rows.includes(row) || row.card?.isEdited) : [];
    this.#rows = [...new Set([...staying, ...rows])];
    this.#choices = choices;
    this.#hasModel = hasModel;
    this.#render();
  }

  /** @param {string} text in lower case */
  search(text) {
    this.#search = text;
    this.#pager.rewind();
    this.#render();
  }

  /** A group keeps its row for as long as it keeps any of its lines. @param {Group[]} groups */
  #rowsFor(groups) {
    const rowByText = new Map(this.#rows.flatMap((row) => row.group.lines.map(({ text }) => [text, row])));
    /** @type {Set<Row>} */
    const rows = new Set();
    for (const group of groups) {
      const earlier = group.lines.map(({ text }) => rowByText.get(text)).find((row) => row && !rows.has(row));
      rows.add(Object.assign(earlier ?? {}, { group }));
    }
    return [...rows];
  }

  #turnPage() {
    this.#render();
    byId("teach-search").scrollIntoView({ block: "center" });
  }

  #render() {
    const found = this.#rows.filter(({ group }) => group.lines.some(({ text }) => text.toLowerCase().includes(this.#search)));
    const forms = this.#pager.pageOf(found).map((row) => {
      row.card ??= new Card(this.#actions);
      row.card.offer(this.#choices);
      row.card.show(row.group, this.#hasModel);
      return row.card.form;
    });
    setText(byId("group-count"), String(found.length));
    setText(this.#empty, this.#search ? "No line has that text." : "Nothing yet. Lines that puzzle the bots, or that they get wrong, gather here.");
    updateChildren(this.#list, forms.length ? forms : [this.#empty]);
  }
}
