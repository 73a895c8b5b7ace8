// The map: its camera, and walking by pointer or keys.
/** @import {Actor, Point, Welcome} from "./types.js" */
import { byId, el } from "./dom.js";
import { Figure } from "./figure.js";
import { placeLabels } from "./labels.js";
import { drawTerrain, isWater, project } from "./terrain.js";
import { on, walk, world } from "./world.js";

const MIN_TILE_PIXELS = 17;
/** Tiles east and north from a place to its sign, by look. */
const SIGN_OFFSETS = new Map([
  ["well", [0.6, 4.2]], ["square", [0, 4.2]], ["chapel", [0, 6.2]], ["mine", [-2.4, 6]], ["forge", [0, -3.4]],
  ["inn", [0.3, 4.1]], ["forest", [0, -1.5]], ["bank", [0, 0.8]], ["lake", [0, 1.6]],
]);
const STEPS = new Map([
  ["ArrowUp", [0, 2]], ["ArrowLeft", [-2, 0]], ["ArrowDown", [0, -2]], ["ArrowRight", [2, 0]],
  ["KeyW", [0, 2]], ["KeyA", [-2, 0]], ["KeyS", [0, -2]], ["KeyD", [2, 0]],
]);

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {HTMLElement} map @param {(tile: Point) => void} walkTo */
function walkByKeys(map, walkTo) {
  /** @type {Map<string, number[]>} */
  const held = new Map();
  const step = () => {
    const you = world.actors.get(world.you);
    if (you && held.size) walkTo([...held.values()].reduce(({ x, y }, [dx, dy]) => ({ x: x + dx, y: y + dy }), { x: you.x, y: you.y }));
  };
  map.addEventListener("keydown", (event) => {
    const direction = STEPS.get(event.code);
    if (event.ctrlKey || event.metaKey || event.altKey || !(direction || event.key === "Enter")) return;
    event.preventDefault();
    if (!direction) return byId("text").focus();
    held.set(event.code, direction);
    step();
  });
  map.addEventListener("keyup", (event) => held.delete(event.code));
  map.addEventListener("blur", () => held.clear());
  map.addEventListener("blur", () => (byId("map-hint").hidden = true));
  on("frame", step);
}

/** @param {Welcome} welcome @param {(actor: Actor) => void} onPick */
export function startMap({ bounds, places, tick_ms }, onPick) {
  const map = byId("map");
  const ground = byId("ground");
  const columns = bounds.east - bounds.west + 1;
  const rows = bounds.north - bounds.south + 1;
  /** @type {Map<string, Figure>} */
  const figures = new Map();
  let scale = MIN_TILE_PIXELS;

  /** @param {HTMLElement} element @param {Point} tile */
  function pin(element, tile) {
    const { x, y } = project(bounds, tile);
    Object.assign(element.style, { left: `${(x / columns) * 100}%`, top: `${(y / rows) * 100}%` });
    return element;
  }
  const signs = places.map(({ name, look, x, y }) => {
    const [east, north] = SIGN_OFFSETS.get(look) ?? [0, 5.3];
    return pin(el("span", "sign", name), { x: x + east, y: y + north });
  });
  const marker = el("span", "marker");
  ground.append(drawTerrain(bounds, places), marker, ...signs);

  /** @param {Point} tile */
  const walkTo = ({ x, y }) => walk({ x: clamp(x, bounds.west, bounds.east), y: clamp(y, bounds.south, bounds.north) });
  walkByKeys(map, walkTo);
  ground.addEventListener("click", (event) => {
    const picked = [...figures.values()].find(({ element }) => element.contains(/** @type {Node} */ (event.target)));
    if (picked) return onPick(picked.actor);
    const { left, top } = ground.getBoundingClientRect();
    const tile = { x: bounds.west + Math.floor((event.clientX - left) / scale), y: bounds.north - Math.floor((event.clientY - top) / scale) };
    pin(marker, tile).animate({ opacity: [1, 0], scale: [0.5, 1.4] }, 700);
    walkTo(tile);
  });

  on("frame", ({ actors }) => {
    for (const actor of actors) {
      const at = project(bounds, actor);
      const figure = figures.get(actor.id) ?? new Figure(actor, at);
      if (!figures.has(actor.id)) ground.append(...figure.parts);
      figures.set(actor.id, figure);
      figure.update(actor, at);
      figure.element.classList.toggle("afloat", isWater(places, actor));
    }
    for (const [id, figure] of figures) {
      if (world.actors.has(id)) continue;
      for (const part of figure.parts) part.remove();
      figures.delete(id);
    }
  });
  /** @param {{channel?: string, private?: boolean}} line */
  const isAloud = (line) => !line.channel && !line.private;
  on("heard", (line) => isAloud(line) && figures.get(line.from)?.speak(line.text));
  on("say", (say) => isAloud(say) && figures.get(say.from)?.speak(say.npc?.speech ?? say.text));

  /** @param {number} now */
  function draw(now) {
    const { clientWidth: width, clientHeight: height } = map;
    scale = Math.max(MIN_TILE_PIXELS, width / columns, height / rows);
    const focus = figures.get(world.you)?.at ?? { x: columns / 2, y: rows / 2 };
    const left = Math.round(clamp(focus.x * scale - width / 2, 0, columns * scale - width));
    const top = Math.round(clamp((focus.y - 1) * scale - height / 2, 0, rows * scale - height));
    placeLabels([...figures.values()], signs, scale, { left, top, width, height });
    for (const figure of figures.values()) figure.glide(now, tick_ms, scale);
    Object.assign(ground.style, { width: `${columns * scale}px`, height: `${rows * scale}px`, translate: `${-left}px ${-top}px` });
    ground.style.setProperty("--tile", `${scale}px`);
    requestAnimationFrame(draw);
  }
  requestAnimationFrame(draw);
}
