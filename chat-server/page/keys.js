// Walking by the arrow keys, or by W, A, S and D.
/** @import {Point} from "./types.js" */
import { byId } from "./dom.js";
import { on, send, walk, world } from "./world.js";

const DIRECTIONS = new Map([
  ["ArrowUp", [0, 1]], ["ArrowLeft", [-1, 0]], ["ArrowDown", [0, -1]], ["ArrowRight", [1, 0]],
  ["KeyW", [0, 1]], ["KeyA", [-1, 0]], ["KeyS", [0, -1]], ["KeyD", [1, 0]],
]);
/** A tap is one tile, so that every tile can be reached. A key that is held for this long runs. */
const HOLD_MS = 250;
const RUNNING_TILES = 2;
/** Where all these keys type or pick. */
const TYPING = "input, textarea, select, dialog, #teach";
/** Where the arrows scroll or pick, for somebody who got there by keyboard. */
const BROWSING = "#log, #tabs, #why";

/** @param {Point} from @param {number[]} direction @param {number} tiles */
const moved = ({ x, y }, [east, north], tiles) => ({ x: x + east * tiles, y: y + north * tiles });

/** @param {() => void} onWalk */
export function walkByKeys(onWalk) {
  /** @type {Map<string, {direction: number[], since: number}>} */
  const held = new Map();
  let isFocusedByPointer = false;

  document.addEventListener("pointerdown", () => (isFocusedByPointer = true));
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Tab" || event.key === "Enter") isFocusedByPointer = false;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest(TYPING)) return;
    if (event.key === "Enter" && target.matches("body, #map")) {
      event.preventDefault();
      return byId("text").focus();
    }
    const direction = DIRECTIONS.get(event.code);
    const isBrowsing = event.code.startsWith("Arrow") && !isFocusedByPointer && target.closest(BROWSING);
    if (!direction || isBrowsing) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    held.set(event.code, { direction, since: performance.now() });
    const [east, north] = direction;
    send({ type: "step", east, north });
    onWalk();
  }, { capture: true });
  document.addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  on("frame", () => {
    /** @type {Point | undefined} */
    const here = world.actors.get(world.you);
    const running = [...held.values()].filter(({ since }) => performance.now() - since >= HOLD_MS);
    if (here && running.length) walk(running.reduce((tile, { direction }) => moved(tile, direction, RUNNING_TILES), here));
  });
}
