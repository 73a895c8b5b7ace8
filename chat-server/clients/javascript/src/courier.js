// Carries events from the outbox to the service, and its answers to the inbox.

import { takeBatch } from "./batch.js";
import { Folder } from "./folder.js";
import { isPayment } from "./inbox.js";
import { Refusal } from "./link.js";
import { actorsIn, Pending } from "./pending.js";
import { split } from "./roster.js";

/** @import { Batch } from "./batch.js" */
/** @import { Inbox } from "./inbox.js" */
/** @import { Link } from "./link.js" */
/** @import { Outbox } from "./outbox.js" */
/** @import { Json } from "./pending.js" */

const BATCH_BYTES = 256 * 1024;
const RESTORE_GAP_MS = 5000;
// These errors are temporary, so the same event may be accepted later.
const PASSING_FAULTS = new Set(["rate_limited", "unavailable"]);

export class Courier {
  #link;
  #outbox;
  #inbox;
  #maxAgeMs;
  #folder = new Folder();
  /** @type {Pending[]} */
  #unsent = [];
  #batchBytes = BATCH_BYTES;
  /** @type {Set<string>} Actors whose last event was refused. Sending the roster again would not add them. */
  #refusedActors = new Set();
  #nextRestoreAt = 0;

  /**
   * @param {Link} link
   * @param {Outbox} outbox
   * @param {Inbox} inbox
   * @param {number} maxAgeMs
   */
  constructor(link, outbox, inbox, maxAgeMs) {
    this.#link = link;
    this.#outbox = outbox;
    this.#inbox = inbox;
    this.#maxAgeMs = maxAgeMs;
  }

  /**
   * Sends all that is waiting, and rejects if the link fails.
   * @returns {Promise<boolean>} whether the service had lost the world, as it does in a restart
   */
  async deliver() {
    const isFresh = !(await this.#link.isRemembered());
    if (isFresh) {
      this.#outbox.journal.doubtAll();
      this.#outbox.needsRestore = true;
    }
    this.#outbox.isOpen = true;
    this.#unsent = this.#outbox.take();
    this.#batchBytes = BATCH_BYTES;
    try {
      // Only an answer can say that an event is stored, so an empty batch may have to ask.
      if (this.#outbox.journal.awaitsStoring()) {
        await this.#sendBatch();
      }
      while (this.#unsent.length > 0) {
        await this.#sendBatch();
      }
    } finally {
      this.#outbox.countDropped(this.#unsent);
    }
    return isFresh;
  }

  async #sendBatch() {
    const batch = takeBatch(this.#unsent, this.#batchBytes, this.#maxAgeMs);
    const sent = this.#folder.fold(batch.events);
    const sentAt = performance.now();
    this.#outbox.countDropped(batch.stale);
    try {
      const { outputs, stored } = await this.#link.exchange(sent.map(({ event }) => event));
      this.#receive(batch.events, sent, outputs, sentAt);
      this.#outbox.journal.noteAnswer(batch.events, stored);
    } catch (error) {
      if (!(error instanceof Refusal && error.isForContent && sent.length > 0)) {
        this.#outbox.countDropped(batch.events);
        throw error;
      }
      this.#narrowDown(batch, error);
    }
  }

  /**
   * Sends a batch that was refused whole again in halves, until the event at fault is alone in its batch.
   * @param {Batch} batch
   * @param {Refusal} refusal
   */
  #narrowDown({ events, size }, { code, reason }) {
    if (events.length > 1) {
      this.#batchBytes = size / 2;
      this.#unsent = [...events, ...this.#unsent];
    } else {
      this.#receive(events, events, [{ type: "error", index: 0, code, message: reason }], performance.now());
      this.#outbox.journal.noteAnswer(events, false);
    }
  }

  /**
   * @param {Pending[]} events
   * @param {Pending[]} sent the same events after folding. An error's `index` is a place in this list.
   * @param {Json[]} outputs
   * @param {number} sentAt
   */
  #receive(events, sent, outputs, sentAt) {
    this.#folder.confirm(sent, outputs);
    events.forEach(({ event }) => this.#refusedActors.delete(event.id));
    /** @type {Json[]} */
    const refusedStates = [];
    for (const output of outputs) {
      if (output.type === "error") {
        const { index, ...error } = output;
        const refused = sent[index];
        if (refused.kind === "state") {
          refusedStates.push(refused.event);
        } else if (refused.kind === "folded" && error.code === "unknown_actor") {
          // The service has lost an actor. The game's own updates were right, so it gets no error.
          this.#requestRestore();
        } else {
          this.#handleRefusal(refused, error);
        }
      } else if (!(isPayment(output) && this.#outbox.journal.ackedKeys.has(output.key))) {
        this.#inbox.add(output, sentAt);
      }
    }
    const pieces = refusedStates.flatMap(split).map((piece) => new Pending(piece, "change"));
    this.#unsent = [...pieces, ...this.#unsent];
  }

  /**
   * @param {Pending} refused
   * @param {Json} error
   */
  #handleRefusal(refused, error) {
    if (typeof refused.event.id === "string") {
      this.#refusedActors.add(refused.event.id);
    }
    const isRosterLost =
      error.code === "unknown_actor" &&
      refused.hasKnownActors &&
      !actorsIn(refused.event).some((actor) => this.#refusedActors.has(actor));
    const triesAgain = refused.kind === "kept" && (isRosterLost || PASSING_FAULTS.has(error.code));
    if (!triesAgain || this.#outbox.journal.postpone(refused)) {
      this.#inbox.add({ ...error, event: structuredClone(refused.event) });
    }
    if (isRosterLost) {
      this.#requestRestore();
    }
  }

  #requestRestore() {
    if (performance.now() >= this.#nextRestoreAt) {
      this.#nextRestoreAt = performance.now() + RESTORE_GAP_MS;
      this.#outbox.needsRestore = true;
    }
  }
}
