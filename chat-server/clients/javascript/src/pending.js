// An event on its way to the service.

import { stepsIn } from "./steps.js";

/** @typedef {Record<string, any>} Json */

/**
 * - `change` is one change to the host or the roster.
 * - `state` is all that is known of the host, or of one actor.
 * - `kept` is a change to what the service stores, which is also in the journal.
 * - `moment` is chat, a tick or the like, which is worthless once it is old.
 * - `folded` is a `moves` event that the client made from the game's updates.
 * @typedef {"change" | "state" | "kept" | "moment" | "folded"} Kind
 */

export class Pending {
  madeAt = performance.now();

  /**
   * @param {Json} event
   * @param {Kind} kind
   * @param {boolean} hasKnownActors whether it names actors who were all on the roster. If so, `unknown_actor` means
   *   that the service has lost one.
   */
  constructor(event, kind, hasKnownActors = false) {
    this.event = event;
    this.kind = kind;
    this.hasKnownActors = hasKnownActors;
  }
}

/**
 * The JSON of a game's event, in a form that the service can read.
 * @param {unknown} event
 * @returns {string}
 */
export function encode(event) {
  // JSON has no NaN or infinity. Such a value is sent as a string, which gets the event refused.
  // By default it would be sent as null, which removes a field.
  const json = JSON.stringify(event, (_key, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
  // The service cannot read half of a surrogate pair, which `stringify` writes as an escape such as \ud83d.
  // The pattern also matches an escaped backslash, so that the text after one is not taken for such an escape.
  return json.replace(/(\\\\)|\\ud[89a-f]../g, (_escape, backslash) => backslash ?? "?");
}

/**
 * @param {unknown} value
 * @returns {value is Json}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * The actors that an event needs on the roster.
 * @param {Json} event
 * @returns {string[]}
 */
export function actorsIn(event) {
  if (event.type === "moves") {
    return stepsIn(event).map(([id]) => id);
  }
  // The `to` of an `interact` is an NPC. The service knows it from a pack, even if the game never placed it.
  const actors = event.type === "interact" ? [event.from] : [event.from, event.to, event.actor, event.player];
  return actors.filter((actor) => typeof actor === "string");
}

/**
 * @param {Json} event
 * @returns {string[]}
 */
export function keysAckedBy(event) {
  return event.type === "ack" && Array.isArray(event.keys) ? event.keys.filter((key) => typeof key === "string") : [];
}
