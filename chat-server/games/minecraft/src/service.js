// Runs `botchat serve`, and starts it again if it ends.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "./log.js";
import { OwnerError } from "./options.js";

const RESTART_DELAY_MS = 2000;

export class Service {
  #command;
  #args;
  /** The first start takes any free port. A restart takes the same port, because the client looks for it there. */
  #listen = "127.0.0.1:0";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;

  /**
   * @param {string} command
   * @param {string[]} args The flags of `serve`.
   */
  constructor(command, args) {
    this.#command = command;
    this.#args = args;
    process.once("exit", () => this.#process?.kill());
  }

  /** Returns the service's address once it is ready. */
  async start() {
    const child = spawn(this.#command, ["serve", "--listen", this.#listen, ...this.#args], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { RUST_LOG: "warn", ...process.env },
    });
    this.#process = child;
    await once(child, "spawn").catch((error) => {
      throw new OwnerError(`cannot run ${this.#command} (${error.code}): install botchat, or give its path with --botchat`);
    });
    const ended = new Promise((resolve) => child.once("exit", resolve));
    for await (const line of createInterface(child.stdout)) {
      const address = /^Listening on (\S+)/.exec(line)?.[1];
      if (address === undefined) continue;
      this.#listen = new URL(address).host;
      log(`botchat is at ${address} (process ${child.pid})`);
      void ended.then(() => this.#restart("botchat has stopped"));
      return address;
    }
    throw new OwnerError("botchat did not start: see its message above");
  }

  /** @param {string} reason */
  async #restart(reason) {
    await sleep(RESTART_DELAY_MS);
    log(`${reason}. Starting it again.`);
    await this.start().catch((error) => void this.#restart(error.message));
  }
}
