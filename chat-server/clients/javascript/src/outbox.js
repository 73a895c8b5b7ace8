// Holds the game's events until they are sent.

import { isForget, Journal, KEPT_TYPES, playerOf } from "./journal.js";
import { actorsIn, Pending } from "./pending.js";
import { Roster } from "./roster.js";

/** @import { Json } from "./pending.js" */

/**
 * A queue of events, which may overflow or be lost with the connection.
 *
 * Every lasting change is also recorded in the roster or the journal. A restore resets the service's world and
 * sends those records again, which makes up for any change that the queue lost.
 */
export class Outbox {
  journal = new Journal();
  droppedCount = 0;
  /** It starts open, so that a line that is said during the first attempt to connect is not lost. */
  isOpen = true;
  needsRestore = true;
  #roster = new Roster();
  /** @type {Pending[]} */
  #queue = [];
  #capacity;

  /** @param {number} capacity */
  constructor(capacity) {
    this.#capacity = capacity;
  }

  /**
   * @param {Json} event
   * @returns {boolean} false if the event was dropped
   */
  add(event) {
    if (event.type === "reset") {
      this.#roster.actors.clear();
      this.#startAfresh();
      return true;
    }
    const pending = this.#record(event);
    if (this.isOpen && this.#queue.length < this.#capacity) {
      this.#queue.push(pending);
    } else if (pending.kind === "moment") {
      this.droppedCount++;
      return false;
    } else {
      this.needsRestore = true;
    }
    return true;
  }

  hasNews() {
    return this.needsRestore || this.#queue.length > 0;
  }

  /** @returns {Pending[]} everything that the service has yet to be told, in order */
  take() {
    const queue = this.#queue.splice(0);
    if (!this.needsRestore) {
      return [...queue, ...this.#withAbsentPlayers(this.journal.takeRetries())];
    }
    this.needsRestore = false;
    return [...this.#restore(), ...queue.filter((pending) => pending.kind === "moment")];
  }

  goOffline() {
    this.isOpen = false;
    this.journal.doubtAll();
    this.#startAfresh();
  }

  /** @param {Pending[]} events */
  countDropped(events) {
    this.droppedCount += events.filter((pending) => pending.kind === "moment").length;
  }

  /**
   * @param {Json} event
   * @returns {Pending}
   */
  #record(event) {
    const actors = actorsIn(event);
    // A step cannot move an NPC, so only bots and players count for it.
    const known = event.type === "moves" ? this.#roster.actors : this.#roster;
    const hasKnownActors = actors.length > 0 && actors.every((actor) => known.has(actor));
    // If the end of an errand were dropped, the bot would go on claiming it. A restore ends every errand.
    const isChange = this.#roster.apply(event) || event.type === "action_ended";
    if (KEPT_TYPES.has(event.type)) {
      const entry = new Pending(event, "kept", hasKnownActors);
      this.journal.add(entry);
      return entry;
    }
    return new Pending(event, isChange ? "change" : "moment", hasKnownActors);
  }

  #startAfresh() {
    this.countDropped(this.#queue.splice(0));
    this.needsRestore = true;
  }

  /** @returns {Pending[]} */
  #restore() {
    const entries = this.journal.takeAll();
    return [
      new Pending({ type: "reset" }, "change"),
      ...this.#roster.hostEvents().map((host) => new Pending(host, "state")),
      // Erasures go before the roster, as a forgotten player may have joined again.
      ...entries.filter(isForget),
      ...Array.from(this.#roster.npcs.values(), (npc) => new Pending(npc, "change")),
      ...Array.from(this.#roster.actors.values(), (actor) => new Pending(actor, "state")),
      ...this.#withAbsentPlayers(entries.filter((entry) => !isForget(entry))),
    ];
  }

  /**
   * The service changes a player's record only while they are present, so one who has left rejoins briefly.
   * @param {Pending[]} entries
   * @returns {Pending[]}
   */
  #withAbsentPlayers(entries) {
    return entries.flatMap((entry) => {
      const id = playerOf(entry);
      if (id === null || !entry.hasKnownActors || this.#roster.has(id)) {
        return [entry];
      }
      return [new Pending({ type: "player", id }, "change"), entry, new Pending({ type: "leave", id }, "change")];
    });
  }
}
