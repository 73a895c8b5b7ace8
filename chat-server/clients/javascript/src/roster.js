// The client's copy of the host, the actors and the NPCs' places. It merges updates as the service does.

import { isObject } from "./pending.js";
import { stepsIn, tileOf } from "./steps.js";

/** @import { Step } from "../types/messages.js" */
/** @import { Json } from "./pending.js" */

const MAPS = new Set(["levels", "items", "activity", "facts", "persona", "settings", "prices"]);
const MAX_PRICES_PER_EVENT = 2000;

/** A change replaces a state and never edits it, so a state can be sent while the game goes on. */
export class Roster {
  /** @type {Json} */
  #host = { type: "host", acks: true };
  /**
   * A removed price stays as a null, because a `reset` leaves the service's prices as they are.
   * @type {Map<string, unknown>}
   */
  #prices = new Map();
  /** @type {Map<string, Json>} */
  actors = new Map();
  /** @type {Map<string, Json>} */
  npcs = new Map();

  /** @param {string} id */
  has(id) {
    return this.actors.has(id) || this.npcs.has(id);
  }

  /**
   * @param {Json} event
   * @returns {boolean} false if the event is not one that changes the roster
   */
  apply(event) {
    if (event.type === "host") {
      this.#updateHost(event);
      return true;
    }
    if (event.type === "moves") {
      const steps = stepsIn(event);
      steps.forEach((step) => this.#move(step));
      return steps.length > 0;
    }
    if (typeof event.id !== "string") {
      return false;
    }
    switch (event.type) {
      case "bot":
      case "player":
        this.#update(event);
        return true;
      case "npc":
        this.npcs.set(event.id, event);
        return true;
      case "leave":
        this.actors.delete(event.id);
        return true;
      case "forget":
        this.#forget(event.id);
        return true;
      default:
        return false;
    }
  }

  /** @returns {Json[]} all that is known of the host, whose prices may be more than one event can hold */
  hostEvents() {
    const events = [this.#host];
    const prices = [...this.#prices];
    while (prices.length > 0) {
      events.push({ type: "host", prices: Object.fromEntries(prices.splice(0, MAX_PRICES_PER_EVENT)) });
    }
    return events;
  }

  /** @param {Json} event */
  #updateHost({ prices, ...changes }) {
    if (isObject(prices)) {
      Object.entries(prices).forEach(([item, price]) => this.#prices.set(item, price));
    }
    // In a host event, null means no change.
    this.#host = merged(this.#host, withoutNulls(changes));
  }

  /** @param {Json} event */
  #update(event) {
    const actor = this.actors.get(event.id) ?? {};
    const skill = event.activity?.skill;
    const hasNewSkill = typeof skill === "string" && skill !== actor.activity?.skill;
    this.actors.set(event.id, merged(hasNewSkill ? { ...actor, activity: {} } : actor, event));
  }

  /** @param {Step} step */
  #move(step) {
    const [id] = step;
    const actor = this.actors.get(id);
    if (actor) {
      this.actors.set(id, { ...actor, tile: tileOf(step) });
    }
  }

  /** @param {string} forgotten */
  #forget(forgotten) {
    this.actors.delete(forgotten);
    for (const [id, actor] of this.actors) {
      if (Array.isArray(actor.ignores) && actor.ignores.includes(forgotten)) {
        this.actors.set(id, { ...actor, ignores: actor.ignores.filter((other) => other !== forgotten) });
      }
    }
  }
}

/**
 * Splits a state into one event for each value, so that the service refuses only the bad values.
 * @param {Json} state
 * @returns {Json[]}
 */
export function split({ type, id, ...fields }) {
  const bare = id === undefined ? { type } : { type, id };
  const pieces = Object.entries(fields).flatMap(([name, value]) => {
    // An activity is not split, because an event with a new `skill` clears the keys that were sent before it.
    if (MAPS.has(name) && name !== "activity" && isObject(value)) {
      return Object.entries(value).map(([key, each]) => ({ ...bare, [name]: { [key]: each } }));
    }
    return [{ ...bare, [name]: value }];
  });
  return [bare, ...pieces];
}

/**
 * @param {Json} state
 * @param {Json} changes
 * @returns {Json}
 */
function merged(state, changes) {
  const result = { ...state, ...changes };
  for (const [name, value] of Object.entries(changes)) {
    if (MAPS.has(name) && isObject(value)) {
      result[name] = withoutNulls(isObject(state[name]) ? { ...state[name], ...value } : value);
    } else if (value === null && name !== "ignores") {
      // A null `ignores` is kept, as it empties the list. Without the field, the bot's memory would decide.
      delete result[name];
    }
  }
  return result;
}

/**
 * @param {Json} object
 * @returns {Json}
 */
function withoutNulls(object) {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}
