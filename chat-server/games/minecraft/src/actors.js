// Describes bots and players as botchat's actors.

import { isBedtime } from "./bedtime.js";
import { countItems, keptItems } from "./inventory.js";

/** @typedef {import("mineflayer").Bot} Connection */
/** @typedef {import("botchat-client").BotEvent | import("botchat-client").PlayerEvent} Actor */

const PLANES = new Map([
  ["overworld", 0],
  ["the_nether", 1],
  ["the_end", 2],
]);
const CUSTOM_PLANE = 3;
/** botchat's limit, which is inside Minecraft's world border. */
const MAX_COORDINATE = 10_000_000;

/**
 * Minecraft's z grows to the south, and botchat's y to the north.
 * @param {{ x: number, z: number }} position
 * @param {string} dimension
 */
export function tileAt({ x, z }, dimension) {
  if (!(Math.abs(x) < MAX_COORDINATE && Math.abs(z) < MAX_COORDINATE)) return null;
  return { x: Math.floor(x), y: -Math.floor(z), plane: PLANES.get(dimension) ?? CUSTOM_PLANE };
}

/**
 * @param {Connection} connection
 * @param {object} state
 * @param {string} state.name What players call the bot.
 * @param {string | undefined} state.following The name of the player that the bot follows.
 * @param {boolean} state.tellsCoordinates
 * @param {boolean} state.canLeave Whether the bots would leave so that players can sleep.
 * @returns {Actor}
 */
export function describeBot(connection, { name, following, tellsCoordinates, canLeave }) {
  const { username, entity, game, registry } = connection;
  const block = entity.position.floored();
  const biomeId = connection.blockAt(block)?.biome.id;
  // No pack can tell a fact that it lacks. The nulls clear what a running service may have from an earlier start.
  const { x, y, z } = tellsCoordinates ? block : { x: null, y: null, z: null };
  return {
    type: "bot",
    id: username,
    name,
    tile: tileAt(block, game.dimension),
    items: countItems(connection),
    facts: {
      x,
      y,
      z,
      dimension: game.dimension,
      biome: biomeId === undefined ? null : (registry.biomes[biomeId]?.name ?? null),
      holding: connection.heldItem?.name ?? null,
      keeps: keptItems(connection),
      hearts: Math.ceil(connection.health / 2),
      experience_level: connection.experience.level ?? 0,
      night: !connection.time.isDay,
      bedtime: isBedtime(connection),
      can_leave: canLeave,
      deep_world: registry.version[">="]("1.18"),
      following: following ?? null,
    },
  };
}

/**
 * Describes the speakers, and everyone in the server's player list. A player whom no bot can see has no tile.
 * @param {Connection[]} connections
 * @param {string[]} speakers
 * @returns {Actor[]}
 */
export function describePlayers(connections, speakers) {
  /** @type {Map<string, Actor>} */
  const players = new Map(speakers.map((name) => [name, { type: "player", id: name, name, tile: null }]));
  for (const connection of connections) {
    for (const { username, entity } of Object.values(connection.players)) {
      if (!username || players.get(username)?.tile) continue;
      const tile = entity ? tileAt(entity.position, connection.game.dimension) : null;
      players.set(username, { type: "player", id: username, name: username, tile });
    }
  }
  return [...players.values()];
}
