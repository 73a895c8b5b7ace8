// Cuts waiting events into batches.

/** @import { Pending } from "./pending.js" */

/**
 * An error's `index` is a place in `events`, which has one entry for each of `encoded`.
 * @typedef {{ events: Pending[], encoded: string[], stale: Pending[], size: number }} Batch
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
  const batch = { events: [], encoded: [], stale: [], size: 0 };
  for (const pending of unsent) {
    if (pending.kind === "moment" && performance.now() - pending.madeAt > maxAgeMs) {
      batch.stale.push(pending);
      continue;
    }
    const encoded = JSON.stringify(pending.event);
    const size = batch.size + Buffer.byteLength(encoded) + 1;
    if (size > maxBytes && batch.events.length > 0) {
      break;
    }
    batch.events.push(pending);
    batch.encoded.push(encoded);
    batch.size = size;
  }
  unsent.splice(0, batch.events.length + batch.stale.length);
  return batch;
}
