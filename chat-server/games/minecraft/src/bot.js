// Keeps one bot on the server.

import { EventEmitter } from "node:events";
import mineflayer from "mineflayer";
import { watchSleepers } from "./bedtime.js";
import { readComponent } from "./components.js";
import { Follower } from "./follower.js";
import { Giver } from "./giver.js";
import { listenToChat } from "./hearing.js";
import { log } from "./log.js";
import { Walker } from "./walker.js";

const FIRST_RETRY_MS = 5000;
const LAST_RETRY_MS = 60_000;
/** Long enough to sign in to a Microsoft account. */
const JOIN_TIMEOUT_MS = 300_000;

/** @typedef {{ connection: mineflayer.Bot, follower: Follower, giver: Giver }} Session */

/** @extends {EventEmitter<{ line: [import("./hearing.js").Line], sleepers: [number, number], death: [] }>} */
export class Bot extends EventEmitter {
  /** The name in the game. For a Microsoft account, it is known only after signing in. */
  name;
  /**
   * Set while the bot is in the world.
   * @type {Session | undefined}
   */
  session;
  #login;
  #queue;
  #chatFormats;
  #retryMs = FIRST_RETRY_MS;
  /**
   * Ends the connection, if there is one. It is set from the start of an attempt to join.
   * @type {(() => void) | undefined}
   */
  #disconnect;

  /**
   * @param {mineflayer.BotOptions} login
   * @param {import("./join-queue.js").JoinQueue} queue
   * @param {import("./chat-formats.js").ChatFormat[]} chatFormats
   */
  constructor(login, queue, chatFormats) {
    super();
    this.name = login.username;
    this.#login = login;
    this.#queue = queue;
    this.#chatFormats = chatFormats;
  }

  join() {
    this.#queue.add(() => new Promise((resolve) => this.#connect(() => resolve(undefined))));
  }

  /**
   * Leaves the server, and goes to the back of the queue.
   * @param {string} purpose
   */
  stepOut(purpose) {
    if (!this.#disconnect) return;
    this.#disconnect();
    log(`${this.name} has left for a moment, ${purpose}`);
    this.join();
  }

  /** @param {() => void} endTurn Lets the queue go on. */
  #connect(endTurn) {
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

    const disconnect = () => {
      hasEnded = true;
      this.session = this.#disconnect = undefined;
      clearTimeout(joinTimeout);
      connection.end();
      endTurn();
    };
    this.#disconnect = disconnect;
    /** @param {string} reason */
    const leave = (reason) => {
      if (hasEnded) return;
      disconnect();
      if (performance.now() - startedAt > LAST_RETRY_MS) this.#retryMs = FIRST_RETRY_MS;
      this.#rejoinLater(trouble ?? reason);
    };
    const joinTimeout = setTimeout(() => leave("the server did not let it in"), JOIN_TIMEOUT_MS);

    connection._client.once("connect", () => (hasEnded ? connection.end() : endTurn()));
    connection.once("login", () => {
      this.name = connection.username;
    });
    connection.once("spawn", () => {
      if (hasEnded) return;
      clearTimeout(joinTimeout);
      const walker = new Walker(connection);
      this.session = { connection, follower: new Follower(walker), giver: new Giver(connection, walker) };
      log(`${this.name} has joined`);
    });
    listenToChat(connection, this.#chatFormats, (line) => void this.emit("line", line));
    watchSleepers(connection, (...counts) => void (hasEnded || this.emit("sleepers", ...counts)));
    connection.on("death", () => void this.emit("death"));
    connection.on("kicked", (reason) => {
      trouble = `kicked: ${readComponent(connection, reason).text}`;
    });
    connection.on("error", (error) => {
      if (this.session?.connection === connection) log(`${this.name}: ${error.message}`);
      else leave(error.message || String(error));
    });
    connection.once("end", leave);
  }

  /** @param {string} reason */
  #rejoinLater(reason) {
    log(`${this.name} is off the server (${reason}), and tries again in ${this.#retryMs / 1000} s or more`);
    setTimeout(() => this.join(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }
}
