// Hands over what a bot has agreed to give.

import { setTimeout as sleep } from "node:timers/promises";
import { keptItems } from "./inventory.js";

const DELIVERY_MS = 30_000;
const STEP_MS = 200;
const EYE_HEIGHT = 1.62;

export class Giver {
  #connection;
  #walker;
  #waitingCount = 0;
  /** @type {Promise<unknown>} */
  #lastDelivery = Promise.resolve();

  /**
   * @param {import("mineflayer").Bot} connection
   * @param {import("./walker.js").Walker} walker
   */
  constructor(connection, walker) {
    this.#connection = connection;
    this.#walker = walker;
  }

  get isBusy() {
    return this.#waitingCount > 0;
  }

  /**
   * Carries out an `offer` after any earlier ones. If it cannot, it rejects with the reason.
   * @param {import("botchat-client").ActionOutput} offer
   */
  async give({ to, args = {} }) {
    const { side, item, count, price } = args;
    // The game has no trade window, so nothing could make sure that both sides pay.
    if (side !== "sell" || price !== 0) throw new Error("only a gift can be handed over");
    if (typeof item !== "string" || typeof count !== "number" || !Number.isInteger(count) || count < 1) {
      throw new Error("the offer has no item or no count");
    }
    const deadline = performance.now() + DELIVERY_MS;
    const delivery = this.#lastDelivery.then(() => this.#deliver(to, item, count, deadline));
    this.#lastDelivery = Promise.allSettled([delivery]);
    this.#waitingCount++;
    await delivery.finally(() => this.#waitingCount--);
  }

  /**
   * @param {string} player
   * @param {string} item
   * @param {number} count
   * @param {number} deadline
   */
  async #deliver(player, item, count, deadline) {
    const { position } = await this.#reach(player, deadline).finally(() => this.#walker.halt());
    // A throw at the player's feet could land so close that the bot would pick it up again.
    await this.#connection.lookAt(position.offset(0, EYE_HEIGHT, 0));
    // The server throws the way that it last saw the bot face.
    await sleep(STEP_MS);
    const { inventory, registry } = this.#connection;
    const type = registry.itemsByName[item]?.id;
    // Without this check, `toss` would throw what there is, and fail only then.
    if (inventory.count(type, null) < count || keptItems(this.#connection).includes(item)) {
      throw new Error(`it cannot spare ${count} ${item}`);
    }
    await this.#connection.toss(type, null, count);
  }

  /**
   * @param {string} player
   * @param {number} deadline
   */
  async #reach(player, deadline) {
    while (performance.now() < deadline) {
      const progress = this.#walker.approach(player);
      if (progress === "lost" || progress === "stuck") break;
      const entity = this.#connection.players[player]?.entity;
      if (progress === "near" && this.#hasClearThrow(entity.position)) return entity;
      await sleep(STEP_MS);
    }
    throw new Error("it cannot get to them");
  }

  /** @param {import("./walker.js").Entity["position"]} target */
  #hasClearThrow(target) {
    const { entity, world } = this.#connection;
    const way = target.minus(entity.position);
    return !world.raycast(entity.position.offset(0, EYE_HEIGHT, 0), way.unit(), way.norm());
  }
}
