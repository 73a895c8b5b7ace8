// Walks a bot after a player.

import pathfinding from "mineflayer-pathfinder";

const FOLLOW_DISTANCE = 2;
/** A player who respawns or crosses the edge of the bot's view is soon back. */
const OUT_OF_SIGHT_MS = 5000;

export class Follower {
  #connection;
  /** @type {{ name: string, entity?: object, seenAt: number } | undefined} */
  #leader;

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

  get leaderName() {
    return this.#leader?.name;
  }

  /** @param {string} name */
  follow(name) {
    this.stop();
    this.#leader = { name, seenAt: performance.now() };
  }

  stop() {
    this.#leader = undefined;
    this.#connection.pathfinder.setGoal(null);
  }

  /** Call this each tick. It returns the leader's name if the bot has lost them, and has given up. */
  keepUp() {
    const leader = this.#leader;
    if (!leader) return undefined;
    const entity = this.#connection.players[leader.name]?.entity;
    if (entity) {
      // A player who comes back into view is a new entity.
      if (entity !== leader.entity) this.#connection.pathfinder.setGoal(new pathfinding.goals.GoalFollow(entity, FOLLOW_DISTANCE), true);
      leader.entity = entity;
      leader.seenAt = performance.now();
    } else if (performance.now() - leader.seenAt > OUT_OF_SIGHT_MS) {
      this.stop();
      return leader.name;
    }
    return undefined;
  }
}
