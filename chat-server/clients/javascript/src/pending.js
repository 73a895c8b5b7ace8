// An event on its way to the service.

/** @typedef {Record<string, any>} Json */

/**
 * - `change` is one change to the host or the roster.
 * - `state` is all that is known of the host, or of one actor.
 * - `kept` is a change to what the service stores, which is also in the journal.
 * - `moment` is chat, a tick or the like, which is worthless once it is old.
 * @typedef {"change" | "state" | "kept" | "moment"} Kind
 */

export class Pending {
  madeAt = performance.now();

  /**
   * @param {Json} event
   * @param {Kind} kind
   * @param {boolean} hasKnownActors whether it names actors who were all on the roster, so that `unknown_actor` is not
   *   the game's fault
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
  // JSON has no NaN or infinity. As a text it gets the event refused, while as null it would remove a field.
  const json = JSON.stringify(event, (_key, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
  // Only half of a surrogate pair is written as such an escape. The first branch steps over an escaped backslash.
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
  // The `to` of a click is an NPC, which the game need not have placed.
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
