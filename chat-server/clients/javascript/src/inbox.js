// Outputs that wait for the game's next poll.

/** @import { Json } from "./pending.js" */

const NEVER_DROPPED = new Set(["progress", "alert"]);

export class Inbox {
  droppedCount = 0;
  /**
   * A trade or reward is stored under its key, so that its repeats do not pile up. Other outputs get serial numbers.
   * @type {Map<string | number, { output: Json, dueAt: number }>}
   */
  #waiting = new Map();
  #nextNumber = 0;
  /** @type {number[]} */
  #droppable = [];
  #capacity;
  #maxAgeMs;

  /**
   * @param {number} capacity
   * @param {number} maxAgeMs
   */
  constructor(capacity, maxAgeMs) {
    this.#capacity = capacity;
    this.#maxAgeMs = maxAgeMs;
  }

  /**
   * @param {Json} output
   * @param {number} dueAt when its age counts from
   */
  add(output, dueAt = performance.now()) {
    if (isPayment(output)) {
      this.#waiting.set(output.key, { output, dueAt });
      return;
    }
    const number = this.#nextNumber++;
    this.#waiting.set(number, { output, dueAt });
    if (!NEVER_DROPPED.has(output.type)) {
      this.#droppable.push(number);
    }
    if (this.#droppable.length > this.#capacity) {
      this.#waiting.delete(/** @type {number} */ (this.#droppable.shift()));
      this.droppedCount++;
    }
  }

  /**
   * Removes a repeat of a trade or reward that arrived between the game's poll and its ack.
   * @param {string} key
   */
  withdraw(key) {
    this.#waiting.delete(key);
  }

  /** @returns {Json[]} */
  drain() {
    const limit = performance.now() - this.#maxAgeMs;
    const fresh = [...this.#waiting.values()].filter(({ output, dueAt }) => output.type !== "say" || dueAt >= limit);
    this.droppedCount += this.#waiting.size - fresh.length;
    this.#waiting.clear();
    this.#droppable = [];
    return fresh.map(({ output }) => output);
  }
}

/** @param {Json} output */
export function isPayment(output) {
  return output.type === "action" && typeof output.key === "string";
}
