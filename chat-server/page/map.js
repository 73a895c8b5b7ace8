// The map: its camera, and walking by pointer.
/** @import {Actor, Point, Welcome} from "./types.js" */
import { isPassing } from "./conversation.js";
import { byId, el } from "./dom.js";
import { Figure } from "./figure.js";
import { walkByKeys } from "./keys.js";
import { placeLabels } from "./labels.js";
import { drawTerrain, isWater, project } from "./terrain.js";
import { on, walk, world } from "./world.js";

const MIN_TILE_PIXELS = 17;
/** Tiles east and north from a place to its sign, by look. */
const SIGN_OFFSETS = new Map([
  ["well", [0.6, 4.2]], ["square", [0, 4.2]], ["chapel", [0, 6.2]], ["mine", [-2.4, 6]], ["forge", [0, -2.4]],
  ["inn", [0.3, 4.1]], ["forest", [0, -1.5]], ["bank", [0, 0.8]], ["lake", [0, 1.6]],
]);

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The actor under a click. An NPC comes before a bot that stands in its way. @param {Figure[]} figures @param {MouseEvent} click */
function actorUnder(figures, { clientX, clientY }) {
  const elements = document.elementsFromPoint(clientX, clientY);
  const hit = elements.flatMap((element) => figures.filter(({ parts }) => parts.some((part) => part === element)));
  return (hit.find(({ actor }) => actor.kind === "npc") ?? hit.at(0))?.actor;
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

  const hideHint = () => (byId("map-hint").hidden = true);
  walkByKeys(hideHint);
  ground.addEventListener("click", (event) => {
    const picked = actorUnder([...figures.values()], event);
    if (picked) return onPick(picked);
    const { left, top } = ground.getBoundingClientRect();
    const tile = { x: bounds.west + Math.floor((event.clientX - left) / scale), y: bounds.north - Math.floor((event.clientY - top) / scale) };
    pin(marker, tile).animate({ opacity: [1, 0], scale: [0.5, 1.4] }, 700);
    hideHint();
    walk(tile);
  });

  /** @param {string} id */
  function remove(id) {
    for (const part of figures.get(id)?.parts ?? []) part.remove();
    figures.delete(id);
  }
  on("frame", ({ actors }) => {
    for (const actor of actors) {
      const at = project(bounds, actor);
      // A reload may give a bot another name.
      if (figures.get(actor.id)?.actor.name !== actor.name) remove(actor.id);
      const figure = figures.get(actor.id) ?? new Figure(actor, at);
      if (!figures.has(actor.id)) ground.append(...figure.parts);
      figures.set(actor.id, figure);
      figure.update(actor, at);
      figure.element.classList.toggle("afloat", isWater(places, actor));
    }
    for (const id of figures.keys()) if (!world.actors.has(id)) remove(id);
  });
  /** @param {{channel?: string, private?: boolean}} line */
  const isAloud = (line) => !line.channel && !line.private;
  on("heard", (line) => isAloud(line) && figures.get(line.from)?.speak(line.text));
  /** @type {Figure | undefined} */
  let lastNpc;
  on("say", (say) => {
    const speech = say.npc?.speech ?? say.text;
    if (!speech || !isAloud(say) || isPassing(say)) return;
    const speaker = figures.get(say.from);
    if (say.npc) {
      // NPCs make long speeches, and two would cover the map.
      lastNpc?.hush();
      lastNpc = speaker;
    }
    speaker?.speak(speech);
  });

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
