// Lets the bots sign in one at a time.

import { setTimeout as sleep } from "node:timers/promises";

/** By default, Spigot and Paper refuse a second login from one address within four seconds, and a refusal restarts that wait. */
const JOIN_GAP_MS = 4500;

export class JoinQueue {
  /** @type {Promise<void>} */
  #lastTurn = Promise.resolve();
  #opensAt = 0;

  /** @param {() => Promise<unknown>} connect Resolves once the attempt has reached the server, or has failed. */
  add(connect) {
    this.#lastTurn = this.#lastTurn.then(async () => {
      while (performance.now() < this.#opensAt) await sleep(this.#opensAt - performance.now());
      await connect();
      this.holdFor(JOIN_GAP_MS);
    });
  }

  /** @param {number} durationMs */
  holdFor(durationMs) {
    this.#opensAt = Math.max(this.#opensAt, performance.now() + durationMs);
  }
}
