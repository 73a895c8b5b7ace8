// Keeps the events that change what the service stores, in order, until the service has written them to disk.

import { keysAckedBy } from "./pending.js";

/** @import { Pending } from "./pending.js" */

export const KEPT_TYPES = new Set(["grant", "reset_case", "forget", "ack"]);
// The service takes up to a second to write to disk, so a crash can lose an event that it has just confirmed.
const SETTLE_MS = 2000;
const RETRY_MS = 1000;

/** An entry is never dropped, but it may be sent twice. */
export class Journal {
  /** @type {Set<string>} */
  ackedKeys = new Set();
  /** @type {Map<Pending, number | null>} Each entry, and when the service confirmed it. */
  #entries = new Map();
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
    this.#entries.set(entry, null);
    keysAckedBy(entry.event).forEach((key) => this.ackedKeys.add(key));
  }

  /** @param {Pending[]} batch */
  confirm(batch) {
    for (const entry of batch) {
      if (this.#entries.has(entry) && !this.#isPostponed(entry)) {
        this.#entries.set(entry, performance.now());
      }
    }
  }

  /** Removes the entries that were confirmed a while ago. The service is still up, so it has stored them. */
  settle() {
    const limit = performance.now() - SETTLE_MS;
    this.#removeIf((entry) => (this.#entries.get(entry) ?? Infinity) < limit);
  }

  doubtAll() {
    for (const entry of this.#entries.keys()) {
      this.#entries.set(entry, null);
    }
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
    return [...this.#entries.keys()].filter((entry) => this.#entries.get(entry) === null);
  }

  /** @returns {Pending[]} */
  takeAll() {
    this.#postponed.clear();
    return this.unconfirmed();
  }

  /** @returns {Pending[]} */
  takeRetries() {
    if (this.#postponed.size === 0 || performance.now() < this.#retryAt) {
      return [];
    }
    const retries = this.unconfirmed().filter((entry) => this.#isPostponed(entry));
    this.#postponed.clear();
    return retries;
  }

  /** @param {Pending} entry */
  #isPostponed(entry) {
    return !isForget(entry) && this.#postponed.has(playerOf(entry));
  }

  /** @param {(entry: Pending) => boolean} shouldGo */
  #removeIf(shouldGo) {
    for (const entry of this.#entries.keys()) {
      if (shouldGo(entry)) {
        this.#entries.delete(entry);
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
