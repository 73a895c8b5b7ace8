// Draws the land around the places, the same on every visit.
/** @import {Bounds, Place, Point} from "./types.js" */
import { sprite, svg } from "./dom.js";

const UNITS = 10;

/** The middle of a tile, in tiles from the top left corner. @param {Bounds} bounds @param {Point} tile */
export const project = (bounds, { x, y }) => ({ x: x - bounds.west + 0.5, y: bounds.north - y + 0.5 });

/** @param {Point} a @param {Point} b */
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** The shortest roads that join all the sites. @param {Point[]} sites */
function roadsBetween(sites) {
  const joined = sites.slice(0, 1);
  const roads = [];
  while (joined.length < sites.length) {
    const choices = sites.filter((site) => !joined.includes(site)).flatMap((to) => joined.map((from) => ({ from, to })));
    const road = choices.reduce((a, b) => (apart(a.from, a.to) <= apart(b.from, b.to) ? a : b));
    joined.push(road.to);
    roads.push(road);
  }
  return roads;
}

/** @param {{from: Point, to: Point}} road */
function curve({ from, to }) {
  const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) / 7, y: (from.y + to.y) / 2 + Math.abs(to.x - from.x) / 7 };
  return `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}`;
}

/** The bare ground at a site. @param {Point & {look: string}} site */
function yard({ x, y, look }) {
  if (look === "mine") return svg("ellipse", { class: "yard mine", cx: x - 22, cy: y + 3, rx: 46, ry: 29 });
  return svg("ellipse", { class: "yard", cx: x, cy: y - 3, rx: 22, ry: 13 });
}

/** Whether a tile is under a lake's sprite. @param {Place[]} places @param {Point} tile */
export const isWater = (places, tile) =>
  places.some(({ x, y, look }) => look === "lake" && Math.hypot((tile.x - x) / 5.1, (tile.y - y) / 3.9) < 1);

/** @param {Bounds} bounds @param {Place[]} places */
export function drawTerrain(bounds, places) {
  const width = (bounds.east - bounds.west + 1) * UNITS;
  const height = (bounds.north - bounds.south + 1) * UNITS;
  let seed = 11;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  /** @param {number} count */
  const scatter = (count) => Array.from({ length: count }, () => ({ x: random() * width, y: random() * height }));

  const sites = places.map((place) => {
    const { x, y } = project(bounds, place);
    return { x: x * UNITS, y: y * UNITS, look: place.look };
  });
  const roads = roadsBetween(sites);
  const d = roads.map(curve).join("");
  /** @param {Point} spot */
  const isWild = (spot) =>
    sites.every(({ x, y, look }) => apart(spot, { x, y: y - 8 }) > (look === "lake" || look === "mine" ? 78 : 58)) &&
    roads.every(({ from, to }) => apart(from, spot) + apart(spot, to) > apart(from, to) + 22);
  /** @param {Point} spot */
  const isNearEdge = ({ x, y }) => Math.min(x, y - 10, width - x, height - y) < 26;

  const trees = scatter(520)
    .filter((spot) => isWild(spot) && (isNearEdge(spot) || random() < 0.12))
    .map((spot) => ({ ...spot, look: random() < 0.5 ? "oak" : "pine" }));
  const standing = [...trees, ...sites.map((site) => ({ ...site, y: site.y - 12 }))].sort((a, b) => a.y - b.y);

  return svg("svg", { class: "terrain", viewBox: `0 0 ${width} ${height}` }, [
    ...scatter(36).map(({ x, y }) => svg("ellipse", { class: "meadow", cx: x, cy: y, rx: 20 + random() * 30, ry: 12 + random() * 12 })),
    ...scatter(240).map(({ x, y }) => sprite(random() < 0.75 ? "tuft" : "flowers", x, y)),
    svg("path", { class: "verge", d }),
    ...sites.map(yard),
    svg("path", { class: "road", d }),
    ...standing.map(({ look, x, y }) => sprite(look, x, y)),
  ]);
}
