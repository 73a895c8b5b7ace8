// Folds each run of updates that only change a tile into one `moves` event, which costs the service far less.

import { Pending } from "./pending.js";
import { asStep } from "./steps.js";

/** @import { Json } from "./pending.js" */

/**
 * A step cannot add an actor or change its role, so only the actors that the service has accepted are folded.
 * An update with a bad tile is left as it is. It gets its own error, and the other actors still move.
 */
export class Folder {
  /** @type {Map<string, string>} The role, `bot` or `player`, of each actor that the service is known to have. */
  #roles = new Map();

  /**
   * Returns the events to send in place of these. The result is never longer as JSON.
   * @param {Pending[]} events
   * @returns {Pending[]}
   */
  fold(events) {
    /** @type {Pending[]} */
    const folded = [];
    for (const pending of events) {
      const { event } = pending;
      const step = this.#roles.get(event.id) === event.type ? asStep(event) : null;
      const last = folded.at(-1);
      if (step === null) {
        this.#dropOutdatedRoles(event);
        folded.push(pending);
      } else if (last?.kind === "folded") {
        last.event.steps.push(step);
      } else {
        folded.push(new Pending({ type: "moves", steps: [step] }, "folded"));
      }
    }
    return folded;
  }

  /**
   * Learns from the answer to a batch which actors the service has.
   * @param {Pending[]} sent
   * @param {Json[]} outputs
   */
  confirm(sent, outputs) {
    const refusedIndexes = new Set(outputs.filter(({ type }) => type === "error").map(({ index }) => index));
    sent.forEach(({ event }, index) => {
      this.#dropOutdatedRoles(event);
      if ((event.type === "bot" || event.type === "player") && !refusedIndexes.has(index)) {
        this.#roles.set(event.id, event.type);
      }
    });
  }

  /**
   * A `reset` removes every actor. A `leave`, a `forget` or a change of role affects the one that it names.
   * @param {Json} event
   */
  #dropOutdatedRoles(event) {
    if (event.type === "reset") {
      this.#roles.clear();
    } else if (this.#roles.get(event.id) !== event.type) {
      this.#roles.delete(event.id);
    }
  }
}
