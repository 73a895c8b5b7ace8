// The socket, and what it has said about the world.
/** @import {Actor, Messages, Point} from "./types.js" */
import { ticket } from "./ticket.js";
import { tokenProtocols } from "./token.js";

const events = new EventTarget();
/** @type {WebSocket | undefined} */
let socket;
/** Names outlive their actors, for the log. @type {Map<string, string>} */
const names = new Map();

export const world = {
  you: "",
  tick: 0,
  /** @type {Map<string, Actor>} */
  actors: new Map(),
  /** @type {Record<string, number>} */
  items: {},
  /** The NPCs that you can talk to from where you stand. @type {Set<string>} */
  inReach: new Set(),
};

/** @template {keyof Messages} Type @param {Type} type @param {(message: Messages[Type]) => void} handle */
export function on(type, handle) {
  events.addEventListener(type, (event) => handle(/** @type {CustomEvent} */ (event).detail));
}

/** @template {keyof Messages} Type @param {Type} type @param {Messages[Type]} detail */
const emit = (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail }));

/** Tells whether it was sent. @param {object} message */
export function send(message) {
  if (socket?.readyState !== WebSocket.OPEN) {
    emit("error", { message: "You are not connected, so that was not sent." });
    return false;
  }
  socket.send(JSON.stringify(message));
  return true;
}

export function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/play/socket?ticket=${ticket}`, tokenProtocols());
  socket.addEventListener("close", () => emit("closed", {}));
  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    emit(message.type, message);
  });
}

/** @param {string} id */
export const nameOf = (id) => (id === world.you ? "You" : (names.get(id) ?? id));

/** @param {string} id */
export const kindOf = (id) => (id === world.you ? "you" : (world.actors.get(id)?.kind ?? "narrator"));

/** Tiles from you. @param {Point} point */
export function distanceTo({ x, y }) {
  const you = world.actors.get(world.you);
  return you ? Math.max(Math.abs(you.x - x), Math.abs(you.y - y)) : Infinity;
}

/** @param {Point} point */
export const walk = ({ x, y }) => send({ type: "walk", x, y });

/** Walks up to a bot or a player, wherever they go meanwhile. @param {string} id */
export const meet = (id) => send({ type: "meet", id });

/** @param {string} to @param {string} verb */
export const interact = (to, verb, value = "") => send({ type: "interact", to, verb, value });

on("welcome", ({ you }) => (world.you = you));
on("frame", ({ tick, actors, items, in_reach }) => {
  world.tick = tick;
  world.inReach = new Set(in_reach);
  world.actors = new Map(actors.map((actor) => [actor.id, actor]));
  world.items = items;
  for (const { id, name } of actors) names.set(id, name);
});
