// Lists of places and people: the map, for the keyboard.
/** @import {Actor, Place} from "./types.js" */
import { button, byId, el, setText } from "./dom.js";
import { portrait } from "./figure.js";
import { distanceTo, on, world } from "./world.js";

const RANGE = 12;
/** Rows stay put for this long after the mouse has moved over them, as someone may be aiming at one. */
const AIMING_MS = 1500;

/** @param {Actor} actor */
function howFar(actor) {
  const tiles = Math.round(distanceTo(actor));
  const isBeside = actor.kind === "npc" ? world.inReach.has(actor.id) : tiles <= 1;
  if (isBeside) return "beside you";
  return tiles === 1 ? "1 tile" : `${tiles} tiles`;
}

/** @param {Place[]} places @param {(place: Place) => void} onVisit @param {(actor: Actor) => void} onPick */
export function startNearby(places, onVisit, onPick) {
  byId("places").append(...places.map((place) => button(place.name, () => onVisit(place))));
  let aimingUntil = 0;
  byId("bots").addEventListener("mousemove", ({ movementX, movementY }) => {
    if (movementX || movementY) aimingUntil = performance.now() + AIMING_MS;
  });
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
    const isAiming = performance.now() < aimingUntil;
    for (const actor of actors.filter(({ id }) => id !== world.you)) {
      const { row, detail } = rows.get(actor.id) ?? addRow(actor);
      const doing = actor.kind === "player" ? "player" : actor.doing;
      setText(detail, [doing, howFar(actor)].filter(Boolean).join(" · "));
      const isFar = actor.kind === "bot" && distanceTo(actor) > RANGE;
      // Hiding the row that has the focus would lose a keyboard's place.
      if (!isAiming) row.hidden = isFar && row !== document.activeElement;
    }
    for (const [id, { row }] of rows) {
      if (world.actors.has(id)) continue;
      row.remove();
      rows.delete(id);
    }
    byId("nobody").hidden = Boolean(byId("bots").querySelector("button:not([hidden])"));
  });
}
