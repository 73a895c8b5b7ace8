// The events that change what the service stores, in order, until they are surely on its disk.

import { keysAckedBy } from "./pending.js";

/** @import { Pending } from "./pending.js" */

export const KEPT_TYPES = new Set(["grant", "reset_case", "forget", "ack"]);
// The service writes to disk within a second, so a kill can undo an event that is younger.
const SETTLE_MS = 2000;
const RETRY_MS = 1000;

/** No entry is dropped, and one may be sent twice. */
export class Journal {
  /** @type {Set<string>} */
  ackedKeys = new Set();
  /** @type {Map<Pending, number | null>} Each entry, and when the service confirmed it. */
  #entries = new Map();
  /** @type {WeakSet<Pending>} */
  #refused = new WeakSet();
  /** @type {Set<string | null>} Players with an entry to try again. Their later ones go again too, to keep the order. */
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

  /** The service is still running, so it has stored what it confirmed a while ago. */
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
   * Notes a refusal that may pass.
   * @param {Pending} entry
   * @returns {boolean} whether it is this entry's first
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
 * Whose record it changes.
 * @param {Pending} entry
 * @returns {string | null}
 */
export function playerOf(entry) {
  const player = isForget(entry) ? entry.event.id : entry.event.player;
  return typeof player === "string" ? player : null;
}
