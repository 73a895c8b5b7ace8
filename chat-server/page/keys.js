// Walking by the arrow keys, or by W, A, S and D.
/** @import {Point} from "./types.js" */
import { byId } from "./dom.js";
import { on, world } from "./world.js";

const DIRECTIONS = new Map([
  ["ArrowUp", [0, 1]], ["ArrowLeft", [-1, 0]], ["ArrowDown", [0, -1]], ["ArrowRight", [1, 0]],
  ["KeyW", [0, 1]], ["KeyA", [-1, 0]], ["KeyS", [0, -1]], ["KeyD", [1, 0]],
]);
/** A tap is one tile, so that every tile can be reached. A key that is held for this long runs. */
const HOLD_MS = 250;
const RUNNING_TILES = 2;
/** Where these keys type, scroll or pick. */
const OTHER_USES = "input, select, dialog, #log, #dialogue, #tabs, #why, #teach";

/** @param {Point} from @param {number[]} direction @param {number} tiles */
const moved = ({ x, y }, [east, north], tiles) => ({ x: x + east * tiles, y: y + north * tiles });

/** @param {(tile: Point) => void} walkTo */
export function walkByKeys(walkTo) {
  /** @type {Map<string, {direction: number[], since: number}>} */
  const held = new Map();
  /** Taps within one tick add up. @type {Point | undefined} */
  let goal;

  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest(OTHER_USES)) return;
    if (event.key === "Enter" && target.matches("body, #map")) {
      event.preventDefault();
      return byId("text").focus();
    }
    const direction = DIRECTIONS.get(event.code);
    if (!direction || !goal) return;
    event.preventDefault();
    if (event.repeat) return;
    held.set(event.code, { direction, since: performance.now() });
    goal = moved(goal, direction, 1);
    walkTo(goal);
  });
  document.addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  on("frame", () => {
    goal = world.actors.get(world.you);
    const running = [...held.values()].filter(({ since }) => performance.now() - since >= HOLD_MS);
    if (!goal || !running.length) return;
    walkTo(running.reduce((tile, { direction }) => moved(tile, direction, RUNNING_TILES), goal));
  });
}
