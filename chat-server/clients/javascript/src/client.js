// The game's side of one world. Its methods are described in types/index.d.ts.

import { Courier } from "./courier.js";
import { Inbox } from "./inbox.js";
import { Link } from "./link.js";
import { Outbox } from "./outbox.js";
import { encode, isObject, keysAckedBy } from "./pending.js";

/** @import { Client as DeclaredClient, Event, Options, Output, Status } from "../types/index.js" */

const MAX_EVENT_BYTES = 256 * 1024;
const FIRST_BACKOFF_MS = 100;
// With nothing to send, the client still checks on the service this often.
const HEARTBEAT_MS = 1000;

/** @implements {DeclaredClient} */
export class Client {
  #address;
  #timeoutMs;
  #maxBackoffMs;
  #warn;
  #link;
  #outbox;
  #inbox;
  #courier;
  #running;
  #wake = () => {};
  #isClosed = false;
  #isConnected = false;
  #connectionCount = 0;
  /** @type {string | null} */
  #lastFailure = null;

  /**
   * @param {string} address
   * @param {Options} options
   */
  constructor(address, options = {}) {
    const { world = "main", token = null, warn = console.warn } = options;
    const { maxEvents = 50_000, maxOutputs = 10_000, maxAgeMs = 3000, timeoutMs = 5000, maxBackoffMs = 5000 } = options;
    if (![maxEvents, maxOutputs, maxAgeMs, timeoutMs, maxBackoffMs].every((limit) => limit > 0)) {
      throw new TypeError("maxEvents, maxOutputs, maxAgeMs, timeoutMs and maxBackoffMs must be positive");
    }
    this.#address = address;
    this.#timeoutMs = timeoutMs;
    this.#maxBackoffMs = maxBackoffMs;
    this.#warn = warn;
    this.#link = new Link(address, world, token, timeoutMs);
    this.#outbox = new Outbox(maxEvents);
    this.#inbox = new Inbox(maxOutputs, maxAgeMs);
    this.#courier = new Courier(this.#link, this.#outbox, this.#inbox, maxAgeMs);
    this.#running = this.#stayConnected();
  }

  /**
   * @param {Event} event
   * @returns {boolean}
   */
  send(event) {
    if (!isObject(event) || typeof event.type !== "string") {
      throw new TypeError("an event is an object with a `type`");
    }
    const encoded = encode(event);
    const copy = JSON.parse(encoded);
    const size = Buffer.byteLength(encoded);
    if (size > MAX_EVENT_BYTES) {
      const message = `an event may have ${MAX_EVENT_BYTES} bytes, and this has ${size}`;
      this.#inbox.add({ type: "error", code: "too_long", message, event: copy });
      return false;
    }
    if (this.#isClosed) {
      this.#outbox.droppedCount++;
      return false;
    }
    keysAckedBy(copy).forEach((key) => this.#inbox.withdraw(key));
    if (this.#isConnected) {
      this.#wake();
    }
    return this.#outbox.add(copy);
  }

  /** @returns {Output[]} */
  poll() {
    return /** @type {Output[]} */ (this.#inbox.drain());
  }

  /** @param {string} key */
  ack(key) {
    this.send({ type: "ack", keys: [key] });
  }

  /** @returns {Status} */
  status() {
    return {
      connected: this.#isConnected,
      connectionCount: this.#connectionCount,
      droppedEventCount: this.#outbox.droppedCount,
      droppedOutputCount: this.#inbox.droppedCount,
      lastFailure: this.#lastFailure,
    };
  }

  /** @returns {Event[]} */
  unconfirmedEvents() {
    return this.#outbox.journal.unconfirmed().map(({ event }) => /** @type {Event} */ (structuredClone(event)));
  }

  /** @returns {Promise<void>} */
  async close() {
    this.#isClosed = true;
    this.#wake();
    const timer = setTimeout(() => this.#link.close(), this.#outbox.isOpen ? this.#timeoutMs : 0);
    await this.#running;
    clearTimeout(timer);
  }

  async #stayConnected() {
    let backoffMs = FIRST_BACKOFF_MS;
    do {
      if (await this.#deliver()) {
        backoffMs = FIRST_BACKOFF_MS;
        if (!this.#outbox.hasNews()) {
          await this.#pause(HEARTBEAT_MS);
        }
      } else {
        backoffMs = Math.min(backoffMs, this.#maxBackoffMs);
        await this.#pause((backoffMs * (1 + Math.random())) / 2);
        backoffMs *= 2;
      }
    } while (!this.#isClosed || (this.#isConnected && this.#outbox.hasNews()));
    this.#isConnected = false;
  }

  /** @returns {Promise<boolean>} false if the link failed */
  async #deliver() {
    try {
      const isFresh = await this.#courier.deliver();
      if (isFresh || !this.#isConnected) {
        this.#connectionCount++;
      }
      this.#isConnected = true;
    } catch (error) {
      this.#goOffline(describe(error));
    }
    return this.#isConnected;
  }

  /** @param {string} failure */
  #goOffline(failure) {
    if (!this.#isClosed && (this.#isConnected || failure !== this.#lastFailure)) {
      this.#warn(`botchat: no connection to ${this.#address}: ${failure}`);
    }
    this.#outbox.goOffline();
    this.#isConnected = false;
    this.#lastFailure = failure;
  }

  /**
   * Waits this long, or until it is woken.
   * @param {number} milliseconds
   * @returns {Promise<void>}
   */
  #pause(milliseconds) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.#isClosed ? 0 : milliseconds);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function describe(error) {
  if (!(error instanceof Error)) {
    return String(error);
  }
  // All that `fetch` itself says is "fetch failed".
  return error.cause instanceof Error && error.cause.message ? error.cause.message : error.message;
}
