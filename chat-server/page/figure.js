// One actor on the map: its body, name and speech.
/** @import {Actor, Point} from "./types.js" */
import { el, sprite, svg } from "./dom.js";
import { kindOf, nameOf } from "./world.js";

const SKINS = ["#f6d3b0", "#e3b088", "#c08a5e", "#96633f"];
const TOOLS = ["mining", "fishing", "woodcutting", "banking"];
/** The demo's creatures. Everyone else is drawn as a person. */
const CREATURES = new Map([["honkleby", "goose"]]);

/** @param {Actor} actor */
export function portrait({ id, name }) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);
  const body = svg("svg", { class: `body ${kindOf(id)}`, viewBox: "-8 -16 16 18", "aria-hidden": "true" }, [sprite(CREATURES.get(id) ?? "person")]);
  body.style.setProperty("--hue", String(hash % 360));
  body.style.fill = SKINS[hash % SKINS.length];
  return body;
}

export class Figure {
  /** @param {Actor} actor @param {Point} at in tiles from the map's corner */
  constructor(actor, at) {
    this.actor = actor;
    this.at = this.from = this.to = at;
    this.movedAt = this.speaksUntil = 0;
    this.tool = svg("g", { class: "tool" });
    this.body = portrait(actor);
    this.body.append(svg("g", { class: "boat" }, [sprite("boat")]), this.tool);
    this.element = el("div", `figure ${kindOf(actor.id)}`, [this.body]);
    this.element.dataset.id = actor.id;
    this.label = el("span", `name ${kindOf(actor.id)}`, nameOf(actor.id));
    this.bubble = el("span", `bubble ${kindOf(actor.id)}`);
    this.parts = [this.element, this.label, this.bubble];
  }

  /** @param {Actor} actor @param {Point} to */
  update(actor, to) {
    if (this.element.dataset.doing !== actor.doing) {
      this.tool.replaceChildren(...(TOOLS.includes(actor.doing) ? [sprite(actor.doing)] : []));
      this.element.dataset.doing = actor.doing;
    }
    if (to.x !== this.to.x) this.element.classList.toggle("west", to.x < this.to.x);
    this.element.classList.toggle("moving", to.x !== this.to.x || to.y !== this.to.y);
    this.actor = actor;
    this.from = this.at;
    this.to = to;
    this.movedAt = performance.now();
  }

  /** Moves along the last step. @param {number} now @param {number} tickMs @param {number} scale pixels to a tile */
  glide(now, tickMs, scale) {
    const { from, to } = this;
    const done = Math.min(1, Math.max(0, (now - this.movedAt) / tickMs));
    this.at = { x: from.x + (to.x - from.x) * done, y: from.y + (to.y - from.y) * done };
    this.element.style.translate = `${this.at.x * scale}px ${this.at.y * scale}px`;
    this.element.style.zIndex = String(Math.round(this.at.y * 4) + 1);
  }

  /** @param {string} text */
  speak(text) {
    this.bubble.textContent = text;
    this.speaksUntil = performance.now() + 4000 + Math.min(text.length, 100) * 50;
  }

  hush() {
    this.speaksUntil = 0;
  }
}
