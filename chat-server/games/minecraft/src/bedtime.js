// Takes the bots off the server for a moment, so that players can skip the night.
// The game counts every player who is no spectator, and a bot has no bed.

import { readComponent } from "./components.js";

/** @typedef {import("./bot.js").Bot} Bot */

/** A night passes once enough players have been in bed for five seconds. */
const AWAY_MS = 20_000;
/** Leaving may not help, and a player may do it for fun, so the bots leave only so often in about one night. */
const MAX_LEAVE_COUNT = 3;
const NIGHT_MS = 600_000;
/** The ticks of the day between which beds work. They start to work before it is dark. */
const FIRST_BED_TICK = 12_542;
const LAST_BED_TICK = 23_459;

/** @param {import("mineflayer").Bot} connection */
export function isBedtime({ time, isRaining, thunderState }) {
  return (time.timeOfDay >= FIRST_BED_TICK && time.timeOfDay <= LAST_BED_TICK) || (isRaining && thunderState > 0);
}

/**
 * Reports how many players are in bed, and how many have to be.
 * @param {import("mineflayer").Bot} connection
 * @param {(sleepingCount: number, neededCount: number) => void} report
 */
export function watchSleepers(connection, report) {
  connection._client.on("systemChat", ({ formattedMessage }) => {
    const { key, args } = readComponent(connection, formattedMessage);
    if (key === "sleep.players_sleeping") report(Number(args[0]), Number(args[1]));
  });
  // An older server tells no counts, so a bot knows only that somebody in its sight is waiting for one more.
  connection.on("entitySleep", (entity) => {
    if (entity.type === "player" && connection.registry.version["<"]("1.17")) report(1, 2);
  });
}

export class Bedtime {
  #bots;
  #queue;
  #isEnabled;
  /** @type {number[]} */
  #leaveTimes = [];

  /**
   * @param {Bot[]} bots
   * @param {import("./join-queue.js").JoinQueue} queue
   * @param {boolean} isEnabled
   */
  constructor(bots, queue, isEnabled) {
    this.#bots = bots;
    this.#queue = queue;
    this.#isEnabled = isEnabled;
    for (const bot of bots) {
      bot.on("sleepers", (sleepingCount, neededCount) => {
        const awakeCount = neededCount - sleepingCount;
        // The server also tells a bot that is just signing in.
        const botCount = bots.filter(countsForSleep).length + (bot.session ? 0 : 1);
        if (sleepingCount > 0 && awakeCount > 0 && awakeCount <= botCount) this.leave();
      });
    }
  }

  get canLeave() {
    return this.#isEnabled && this.#recentLeaveTimes().length < MAX_LEAVE_COUNT;
  }

  leave() {
    if (!this.canLeave) return;
    this.#leaveTimes = [...this.#recentLeaveTimes(), performance.now()];
    this.#queue.holdFor(AWAY_MS);
    // A bot that is still signing in would be in the way a moment later.
    for (const bot of this.#bots) if (!bot.session || countsForSleep(bot)) bot.stepOut("so that players can sleep");
  }

  #recentLeaveTimes() {
    return this.#leaveTimes.filter((time) => performance.now() - time < NIGHT_MS);
  }
}

/** @param {Bot} bot */
function countsForSleep({ session }) {
  const game = session?.connection.game;
  return game !== undefined && game.gameMode !== "spectator" && game.dimension !== "the_nether" && game.dimension !== "the_end";
}
