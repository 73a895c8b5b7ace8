// Places speech and names so that they don't cover each other.
/** @import {Figure} from "./figure.js" */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */
import { distanceTo, world } from "./world.js";

const NAME_RANGE = 6;
/** A bot this close is named as surely as an NPC. */
const BESIDE_RANGE = 2;

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

/** @param {HTMLElement} element @param {number} x its middle @param {number} top */
const boxOf = (element, x, top) => ({ left: x - element.offsetWidth / 2, top, width: element.offsetWidth, height: element.offsetHeight });

/** @param {Figure} figure */
function importance({ actor, element, speaksUntil }) {
  if (element.matches(":hover")) return 5;
  if (actor.id === world.you) return 4;
  if (speaksUntil > performance.now()) return 3;
  if (actor.kind !== "bot" || distanceTo(actor) <= BESIDE_RANGE) return 2;
  return distanceTo(actor) <= NAME_RANGE ? 1 : 0;
}

/** Where a name may go, the best first: under the feet, to either side, over the head, then lower down. @param {Figure} figure @param {number} scale */
function spotsFor({ label, at }, scale) {
  const below = boxOf(label, at.x * scale, (at.y + 0.2) * scale);
  const aside = below.width / 2 - 2;
  const above = -1.8 * scale - below.height;
  const line = below.height + 1;
  const shifts = [[0, 0], [aside, 0], [-aside, 0], [0, above], [0, line], [0, 2 * line]];
  return shifts.map(([right, down]) => ({ ...below, left: below.left + right, top: below.top + down }));
}

/** @param {Figure[]} figures @param {HTMLElement[]} signs @param {number} scale @param {Box} view */
export function placeLabels(figures, signs, scale, view) {
  /** @type {Map<HTMLElement, Box>} */
  const shown = new Map();
  /** @param {Box} box */
  const blocker = (box) => [...shown.values()].find((other) => overlap(box, other));

  const speakers = figures.filter((figure) => figure.speaksUntil > performance.now());
  for (const { bubble, at } of speakers.sort((a, b) => b.speaksUntil - a.speaksUntil)) {
    const x = at.x * scale;
    if (x < view.left || x > view.left + view.width) continue;
    const box = boxOf(bubble, x, (at.y - 1.9) * scale - bubble.offsetHeight);
    box.left = Math.max(view.left + 4, Math.min(box.left, view.left + view.width - box.width - 4));
    box.top = Math.max(box.top, view.top + 4);
    for (let other = blocker(box); other; other = blocker(box)) box.top = other.top - box.height - 6;
    shown.set(bubble, box);
  }
  const ranked = figures.map((figure) => ({ figure, rank: importance(figure) })).sort((a, b) => b.rank - a.rank);
  const signBoxes = signs.map((sign) => boxOf(sign, sign.offsetLeft, sign.offsetTop));
  const faces = figures
    .filter(({ actor }) => actor.id === world.you || world.inReach.has(actor.id))
    .map(({ at }) => ({ left: at.x * scale, top: (at.y - 1.2) * scale, width: 1, height: scale / 2 }));
  for (const { figure, rank } of ranked.filter(({ rank }) => rank > 0)) {
    const isImportant = rank > 1;
    const spots = spotsFor(figure, scale).slice(0, isImportant ? undefined : 1);
    const keptClear = isImportant ? faces : [...faces, ...signBoxes];
    const free = spots.find((box) => !blocker(box) && !keptClear.some((other) => overlap(box, other)));
    if (free) shown.set(figure.label, free);
  }

  for (const element of figures.flatMap(({ label, bubble }) => [label, bubble])) {
    const box = shown.get(element);
    element.classList.toggle("shown", Boolean(box));
    if (box) element.style.translate = `${Math.round(box.left)}px ${Math.round(box.top)}px`;
  }
}
