// Shows a long list one page at a time.
import { button, el, setText } from "./dom.js";

const PAGE_SIZE = 10;

export class Pager {
  #page = 0;
  #position = el("small");
  #bar;
  #previous;
  #next;

  /** @param {HTMLElement} bar where its buttons go @param {() => void} onTurn */
  constructor(bar, onTurn) {
    /** @param {number} step */
    const turn = (step) => {
      this.#page += step;
      onTurn();
    };
    this.#bar = bar;
    this.#previous = button("Previous", () => turn(-1));
    this.#next = button("Next", () => turn(1));
    bar.append(this.#previous, this.#position, this.#next);
    bar.hidden = true;
  }

  rewind() {
    this.#page = 0;
  }

  /** Sets the buttons for this list, and gives the items on the open page. @template Item @param {Item[]} items */
  pageOf(items) {
    const lastPage = Math.max(0, Math.ceil(items.length / PAGE_SIZE) - 1);
    this.#page = Math.min(this.#page, lastPage);
    const start = this.#page * PAGE_SIZE;
    const shown = items.slice(start, start + PAGE_SIZE);
    this.#bar.hidden = lastPage === 0;
    this.#previous.disabled = this.#page === 0;
    this.#next.disabled = this.#page === lastPage;
    setText(this.#position, `${start + 1}–${start + shown.length} of ${items.length}`);
    return shown;
  }
}
