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
      ...changed.map((actor) => withLostItems(actor, before.get(actor.id))),
    ];
  }

  /** @param {string} id */
  hasPlayer(id) {
    return this.#actors.get(id)?.type === "player";
  }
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
