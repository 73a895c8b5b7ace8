// Walks a bot towards a player.

import pathfinding from "mineflayer-pathfinder";

const GOAL_DISTANCE = 2;
/** The pathfinder counts in whole blocks, so it may stop this far away. */
const NEAR_DISTANCE = 3.5;
/** A player who respawns or crosses the edge of the bot's view is soon back. */
const OUT_OF_SIGHT_MS = 5000;
/** A bot is stuck if it takes this long to get `STRIDE` blocks from where it stood. */
const STUCK_MS = 15_000;
const STRIDE = 2;

/** @typedef {import("mineflayer").Bot["entity"]} Entity */

export class Walker {
  #connection;
  /** @type {{ name: string, entity?: Entity, seenAt: number, spot: Entity["position"], movedAt: number } | undefined} */
  #walk;

  /** @param {import("mineflayer").Bot} connection One that has spawned. */
  constructor(connection) {
    this.#connection = connection;
    connection.loadPlugin(pathfinding.pathfinder);
    // A bot must never dig through or build on what players have made.
    const movements = new pathfinding.Movements(connection);
    movements.canDig = false;
    movements.allow1by1towers = false;
    movements.scafoldingBlocks = [];
    connection.pathfinder.setMovements(movements);
  }

  /**
   * Call this each tick for as long as the bot should go to the player.
   * @param {string} name
   * @returns {"near" | "walking" | "lost" | "stuck"}
   */
  approach(name) {
    const now = performance.now();
    const { position } = this.#connection.entity;
    if (this.#walk?.name !== name) this.halt();
    const walk = (this.#walk ??= { name, seenAt: now, spot: position.clone(), movedAt: now });

    const entity = this.#connection.players[name]?.entity;
    if (!entity) return now - walk.seenAt > OUT_OF_SIGHT_MS ? "lost" : "walking";
    // A player who comes back into view is a new entity.
    if (entity !== walk.entity) this.#connection.pathfinder.setGoal(new pathfinding.goals.GoalFollow(entity, GOAL_DISTANCE), true);
    walk.entity = entity;
    walk.seenAt = now;

    const isNear = position.distanceTo(entity.position) <= NEAR_DISTANCE;
    if (isNear || position.distanceTo(walk.spot) >= STRIDE) {
      walk.spot = position.clone();
      walk.movedAt = now;
    }
    if (isNear) return "near";
    return now - walk.movedAt > STUCK_MS ? "stuck" : "walking";
  }

  halt() {
    this.#walk = undefined;
    this.#connection.pathfinder.setGoal(null);
  }
}
