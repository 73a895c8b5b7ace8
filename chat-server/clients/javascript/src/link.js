// Sends numbered batches to one world, over HTTP.

/** @import { Json } from "./pending.js" */

const BAD_REQUEST = 400;
const CONTENT_TOO_LARGE = 413;

/** The service has refused a request whole. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {Json | null} body
   */
  constructor(status, body) {
    const code = String(body?.code ?? "unavailable");
    const reason = String(body?.message ?? "the answer is not the service's");
    super(`refused with HTTP status ${status}: ${code}: ${reason}`);
    this.code = code;
    this.reason = reason;
    this.isForContent = status === BAD_REQUEST || status === CONTENT_TOO_LARGE;
  }
}

export class Link {
  #url;
  /** @type {Record<string, string>} */
  #headers = { "Content-Type": "application/json" };
  #timeoutMs;
  /** Batch numbers start at random, or the service could take our first batch for a repeat of an earlier one. */
  #sequence = Math.floor(Math.random() * 2 ** 52);
  #request = new AbortController();
  #isClosed = false;
  /** @type {string | null} */
  #opening = null;

  /**
   * @param {string} address
   * @param {string} world
   * @param {string | null} token
   * @param {number} timeoutMs
   */
  constructor(address, world, token, timeoutMs) {
    if (!/^https?:\/\/[^?#]+$/.test(address) || !URL.canParse(address)) {
      throw new TypeError("the address must be like http://127.0.0.1:7878");
    }
    if (!/^[\w.-]{1,64}$/.test(world)) {
      throw new TypeError("a world's name has 1 to 64 letters, digits, _, - or .");
    }
    if (token && !/^[ -~]*$/.test(token)) {
      throw new TypeError("a token is printable ASCII");
    }
    this.#url = `${address.replace(/\/+$/, "")}/v1/worlds/${world}/events`;
    this.#timeoutMs = timeoutMs;
    if (token) {
      this.#headers.Authorization = `Bearer ${token}`;
    }
  }

  /**
   * Whether the service still has the world that we sent our batches to.
   * This posts an empty batch with the number 0. A world that has seen a higher number refuses it.
   * @returns {Promise<boolean>}
   */
  async isRemembered() {
    try {
      this.#opening = (await this.#post(0, [])).opening;
      return false;
    } catch (error) {
      if (error instanceof Refusal && error.code === "stale_sequence") {
        return true;
      }
      throw error;
    }
  }

  /**
   * @param {Json[]} events
   * @returns {Promise<Json>} the answer
   */
  async exchange(events) {
    const answer = await this.#post(++this.#sequence, events);
    const earlier = this.#opening ?? answer.opening;
    this.#opening = answer.opening;
    if (earlier !== answer.opening) {
      throw new Error("the service has lost the world");
    }
    return answer;
  }

  /** Makes the current request fail, and every later one. */
  close() {
    this.#isClosed = true;
    this.#request.abort(new Error("the client is closed"));
  }

  /**
   * @param {number} sequence
   * @param {Json[]} events
   * @returns {Promise<Json>}
   */
  async #post(sequence, events) {
    if (!this.#isClosed) {
      this.#request = new AbortController();
    }
    const timer = setTimeout(() => this.#request.abort(new Error("timed out")), this.#timeoutMs);
    try {
      const body = JSON.stringify({ seq: sequence, events });
      const { signal } = this.#request;
      const response = await fetch(this.#url, { method: "POST", headers: this.#headers, body, signal, redirect: "error" });
      if (!response.ok) {
        throw new Refusal(response.status, /** @type {Json | null} */ (await response.json().catch(() => null)));
      }
      return /** @type {Json} */ (await response.json());
    } finally {
      clearTimeout(timer);
    }
  }
}
