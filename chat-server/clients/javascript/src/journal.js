// Keeps the events that change what the service stores, in order, until the service has written them to disk.

import { keysAckedBy } from "./pending.js";

/** @import { Pending } from "./pending.js" */

export const KEPT_TYPES = new Set(["grant", "reset_case", "forget", "ack"]);
const RETRY_MS = 1000;

/** An entry is never dropped, but it may be sent twice. */
export class Journal {
  /** @type {Set<string>} */
  ackedKeys = new Set();
  /** @type {Set<Pending>} */
  #entries = new Set();
  /** @type {Set<Pending>} The entries that the service has taken, and has yet to confirm as stored. */
  #answered = new Set();
  /** @type {WeakSet<Pending>} */
  #refused = new WeakSet();
  /**
   * Players who have an entry to retry. Their later entries are sent again too, to keep the order.
   * @type {Set<string | null>}
   */
  #postponed = new Set();
  #retryAt = 0;

  /** @param {Pending} entry */
  add(entry) {
    if (isForget(entry) && playerOf(entry) !== null) {
      // Sending an earlier grant again would bring the player's record back.
      this.#removeIf((earlier) => playerOf(earlier) === playerOf(entry));
    }
    this.#entries.add(entry);
    keysAckedBy(entry.event).forEach((key) => this.ackedKeys.add(key));
  }

  /**
   * @param {Pending[]} batch
   * @param {boolean} isStored the service's word that all that it has taken is on disk
   */
  noteAnswer(batch, isStored) {
    for (const entry of batch) {
      if (this.#entries.has(entry) && !this.#isPostponed(entry)) {
        this.#answered.add(entry);
      }
    }
    if (isStored) {
      this.#removeIf((entry) => this.#answered.has(entry));
    }
  }

  awaitsStoring() {
    return this.#answered.size > 0;
  }

  doubtAll() {
    this.#answered.clear();
  }

  /**
   * Schedules a retry of a refused entry.
   * @param {Pending} entry
   * @returns {boolean} whether this was its first refusal
   */
  postpone(entry) {
    if (this.#postponed.size === 0) {
      this.#retryAt = performance.now() + RETRY_MS;
    }
    this.#postponed.add(playerOf(entry));
    const isFirst = !this.#refused.has(entry);
    this.#refused.add(entry);
    return isFirst;
  }

  /** @returns {Pending[]} */
  unconfirmed() {
    return [...this.#entries];
  }

  /** @returns {Pending[]} */
  takeAll() {
    this.#postponed.clear();
    return this.#unanswered();
  }

  /** @returns {Pending[]} */
  takeRetries() {
    if (this.#postponed.size === 0 || performance.now() < this.#retryAt) {
      return [];
    }
    const retries = this.#unanswered().filter((entry) => this.#isPostponed(entry));
    this.#postponed.clear();
    return retries;
  }

  #unanswered() {
    return this.unconfirmed().filter((entry) => !this.#answered.has(entry));
  }

  /** @param {Pending} entry */
  #isPostponed(entry) {
    return !isForget(entry) && this.#postponed.has(playerOf(entry));
  }

  /** @param {(entry: Pending) => boolean} shouldGo */
  #removeIf(shouldGo) {
    for (const entry of this.#entries) {
      if (shouldGo(entry)) {
        this.#entries.delete(entry);
        this.#answered.delete(entry);
        keysAckedBy(entry.event).forEach((key) => this.ackedKeys.delete(key));
      }
    }
  }
}

/** @param {Pending} entry */
export function isForget(entry) {
  return entry.event.type === "forget";
}

/**
 * The player whose stored record the entry changes.
 * @param {Pending} entry
 * @returns {string | null}
 */
export function playerOf(entry) {
  const player = isForget(entry) ? entry.event.id : entry.event.player;
  return typeof player === "string" ? player : null;
}
