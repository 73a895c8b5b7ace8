// Keeps one bot on the server.

import { EventEmitter } from "node:events";
import mineflayer from "mineflayer";
import prismarineChat from "prismarine-chat";
import { Follower } from "./follower.js";
import { Giver } from "./giver.js";
import { log } from "./log.js";
import { Walker } from "./walker.js";

// The package's types declare a `default` that it does not have.
const loadChatMessage = /** @type {typeof prismarineChat.default} */ (/** @type {unknown} */ (prismarineChat));

const FIRST_RETRY_MS = 5000;
const LAST_RETRY_MS = 60_000;
/** Long enough to sign in to a Microsoft account. */
const JOIN_TIMEOUT_MS = 300_000;

/** @typedef {{ connection: mineflayer.Bot, follower: Follower, giver: Giver }} Session */

/** @extends {EventEmitter<{ message: [string], death: [] }>} */
export class Bot extends EventEmitter {
  /** The name in the game. For a Microsoft account, it is known only after signing in. */
  name;
  /**
   * Set while the bot is in the world.
   * @type {Session | undefined}
   */
  session;
  #login;
  #retryMs = FIRST_RETRY_MS;

  /** @param {mineflayer.BotOptions & { version: string }} login */
  constructor(login) {
    super();
    this.name = login.username;
    this.#login = login;
  }

  join() {
    const connection = mineflayer.createBot({
      ...this.#login,
      viewDistance: "short",
      logErrors: false,
      hideErrors: true,
      defaultChatPatterns: false,
    });
    const startedAt = performance.now();
    /** @type {string | undefined} */
    let trouble;
    let hasEnded = false;

    /** @param {string} reason */
    const leave = (reason) => {
      if (hasEnded) return;
      hasEnded = true;
      clearTimeout(joinTimeout);
      connection.end();
      if (performance.now() - startedAt > LAST_RETRY_MS) this.#retryMs = FIRST_RETRY_MS;
      this.#rejoinLater(trouble ?? reason);
    };
    const joinTimeout = setTimeout(() => leave("the server did not let it in"), JOIN_TIMEOUT_MS);

    connection.once("login", () => {
      this.name = connection.username;
    });
    connection.once("spawn", () => {
      clearTimeout(joinTimeout);
      const walker = new Walker(connection);
      this.session = { connection, follower: new Follower(walker), giver: new Giver(connection, walker) };
      log(`${this.name} has joined`);
    });
    connection.on("messagestr", (message, position) => {
      if (position !== "game_info") this.emit("message", message);
    });
    connection.on("death", () => void this.emit("death"));
    connection.on("kicked", (reason) => {
      trouble = `kicked: ${loadChatMessage(this.#login.version).fromNotch(reason)}`;
    });
    connection.on("error", (error) => {
      if (this.session?.connection === connection) log(`${this.name}: ${error.message}`);
      else leave(error.message || String(error));
    });
    connection.once("end", leave);
  }

  /** @param {string} reason */
  #rejoinLater(reason) {
    this.session = undefined;
    // Many servers refuse logins that come together from one address, so the bots must not retry in step.
    const delayMs = this.#retryMs * (1 + Math.random() / 2);
    log(`${this.name} is off the server (${reason}), and tries again in ${Math.round(delayMs / 1000)} s`);
    setTimeout(() => this.join(), delayMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }
}
