// The steps of a `moves` event. A step is an array of an actor's id, x, y and an optional plane.

/** @import { Step, Tile } from "../types/messages.js" */
/** @import { Json } from "./pending.js" */

// These are the service's limits. It refuses a whole `moves` event if one step breaks them.
const MAX_COORDINATE = 10_000_000;
const MAX_PLANE = 2 ** 31 - 1;

/**
 * Returns the steps of a `moves` event that the service will accept, and no steps for any other event.
 * @param {Json} event
 * @returns {Step[]}
 */
export function stepsIn(event) {
  const isMoves = event.type === "moves" && hasOnly(event, ["type", "steps"]);
  return isMoves && Array.isArray(event.steps) && event.steps.every(isValid) ? event.steps : [];
}

/**
 * Returns a `bot` or `player` event as a step, or null unless a valid tile is all that it changes.
 * @param {Json} update
 * @returns {Step | null}
 */
export function asStep(update) {
  const { id, tile } = update;
  if (!tile || !hasOnly(update, ["type", "id", "tile"]) || !hasOnly(tile, ["x", "y", "plane"])) {
    return null;
  }
  const step = tile.plane === undefined ? [id, tile.x, tile.y] : [id, tile.x, tile.y, tile.plane];
  return isValid(step) ? step : null;
}

/**
 * @param {Step} step
 * @returns {Tile}
 */
export function tileOf([, x, y, plane = 0]) {
  return { x, y, plane };
}

/**
 * @param {unknown} step
 * @returns {step is Step}
 */
function isValid(step) {
  if (!Array.isArray(step) || step.length > 4) {
    return false;
  }
  const [id, x, y, plane = 0] = step;
  const isOnMap = isWithin(x, MAX_COORDINATE) && isWithin(y, MAX_COORDINATE);
  return typeof id === "string" && isOnMap && isWithin(plane, MAX_PLANE) && Number.isInteger(plane);
}

/**
 * @param {unknown} value
 * @param {number} limit
 */
function isWithin(value, limit) {
  return typeof value === "number" && Math.abs(value) <= limit;
}

/**
 * @param {Json} object
 * @param {string[]} fields
 */
function hasOnly(object, fields) {
  return Object.keys(object).every((field) => fields.includes(field));
}
