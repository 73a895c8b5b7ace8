// Lists of places and people: the map, for the keyboard.
/** @import {Actor, Place} from "./types.js" */
import { button, byId, el } from "./dom.js";
import { portrait } from "./figure.js";
import { distanceTo, on, walk, world } from "./world.js";

const RANGE = 12;

/** @param {Place[]} places @param {(actor: Actor) => void} onPick */
export function startNearby(places, onPick) {
  byId("places").append(...places.map((place) => button(place.name, () => walk(place))));
  /** @type {Map<string, {row: HTMLElement, detail: HTMLElement}>} */
  const rows = new Map();

  /** @param {Actor} actor */
  function addRow(actor) {
    const detail = el("small");
    const pick = () => onPick(world.actors.get(actor.id) ?? actor);
    const entry = { detail, row: button([portrait(actor), el("b", "", actor.name), detail], pick) };
    byId(actor.kind === "npc" ? "npcs" : "bots").append(entry.row);
    rows.set(actor.id, entry);
    return entry;
  }

  on("frame", ({ actors }) => {
    // Rows stay put while someone may be aiming at one.
    const inUse = byId("bots").matches(":hover, :focus-within");
    for (const actor of actors.filter(({ id }) => id !== world.you)) {
      const { row, detail } = rows.get(actor.id) ?? addRow(actor);
      const tiles = Math.round(distanceTo(actor));
      const doing = actor.kind === "player" ? "player" : actor.doing;
      detail.textContent = [doing, tiles <= 1 ? "beside you" : `${tiles} tiles`].filter(Boolean).join(" · ");
      if (!inUse) row.hidden = actor.kind === "bot" && tiles > RANGE;
    }
    for (const [id, { row }] of rows) {
      if (world.actors.has(id)) continue;
      row.remove();
      rows.delete(id);
    }
  });
}
