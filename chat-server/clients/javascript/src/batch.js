// Cuts waiting events into batches.

/** @import { Pending } from "./pending.js" */

/**
 * @typedef {object} Batch
 * @property {Pending[]} events
 * @property {Pending[]} stale the events that were passed over because they had waited too long
 * @property {number} size the bytes that `events` take as JSON, before they are folded
 */

/**
 * Takes as many events as fit, and at least one.
 * @param {Pending[]} unsent
 * @param {number} maxBytes
 * @param {number} maxAgeMs
 * @returns {Batch}
 */
export function takeBatch(unsent, maxBytes, maxAgeMs) {
  /** @type {Batch} */
  const batch = { events: [], stale: [], size: 0 };
  for (const pending of unsent) {
    if (pending.kind === "moment" && performance.now() - pending.madeAt > maxAgeMs) {
      batch.stale.push(pending);
      continue;
    }
    const size = batch.size + Buffer.byteLength(JSON.stringify(pending.event)) + 1;
    if (size > maxBytes && batch.events.length > 0) {
      break;
    }
    batch.events.push(pending);
    batch.size = size;
  }
  unsent.splice(0, batch.events.length + batch.stale.length);
  return batch;
}
