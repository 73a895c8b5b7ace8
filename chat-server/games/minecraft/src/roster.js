// Works out which events keep botchat's roster the same as the game's.

import { isDeepStrictEqual } from "node:util";

/** @typedef {import("./actors.js").Actor} Actor */

export class Roster {
  /** @type {Map<string, Actor>} */
  #actors = new Map();

  /**
   * Takes everyone who is in the game now, and returns the events for what has changed.
   * @param {Actor[]} actors
   */
  update(actors) {
    const before = this.#actors;
    this.#actors = new Map(actors.map((actor) => [actor.id, actor]));
    const gone = [...before.keys()].filter((id) => !this.#actors.has(id));
    const changed = actors.filter((actor) => !isDeepStrictEqual(actor, before.get(actor.id)));
    return [
      ...gone.map((id) => ({ type: /** @type {const} */ ("leave"), id })),
      ...changed.map((actor) => eventFor(actor, before.get(actor.id))),
    ];
  }

  /** @param {string} id */
  has(id) {
    return this.#actors.has(id);
  }
}

/**
 * An actor that has only moved is sent with only its tile, so that the client can put it into a `moves` event.
 * @param {Actor} actor
 * @param {Actor | undefined} before
 * @returns {Actor}
 */
function eventFor(actor, before) {
  const { type, id, tile = null } = actor;
  const hasOnlyMoved = isDeepStrictEqual(actor, { ...before, tile });
  return hasOnlyMoved ? { type, id, tile } : withLostItems(actor, before);
}

/**
 * botchat merges items by key, so one that is gone must be sent as `null`.
 * @param {Actor} actor
 * @param {Actor | undefined} before
 * @returns {Actor}
 */
function withLostItems(actor, before) {
  if (!before?.items) return actor;
  const cleared = Object.fromEntries(Object.keys(before.items).map((item) => [item, null]));
  return { ...actor, items: { ...cleared, ...actor.items } };
}
