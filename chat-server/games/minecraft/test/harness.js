// The real parts that the tests play with: processes, and a player's client.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import mineflayer from "mineflayer";

const TIMEOUT_MS = 120_000;

export const VERSION = process.env.MINECRAFT_VERSION ?? "1.21.1";
export const BOTCHAT = process.env.BOTCHAT_BINARY ?? "botchat";
export const MAIN = fileURLToPath(new URL("../src/main.js", import.meta.url));
export const TALK_PACK = fileURLToPath(new URL("../pack", import.meta.url));

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "botchat-minecraft-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function until(condition, describe = () => String(condition)) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    const result = condition();
    if (result) return result;
    await sleep(50);
  }
  throw new Error(`Timed out: ${describe()}`);
}

export class Program {
  output = "";

  constructor(command, args) {
    this.child = spawn(command, args);
    this.ended = once(this.child, "close");
    for (const stream of [this.child.stdout, this.child.stderr]) stream.on("data", (data) => (this.output += data));
  }

  /** Waits until the pattern has been printed so many times, and returns that match. */
  async printed(pattern, count = 1) {
    const match = () => [...this.output.matchAll(new RegExp(pattern, "g"))][count - 1];
    const failure = () => `${pattern} is not in:\n${this.output}`;
    await until(() => match() || this.child.exitCode !== null, failure);
    return match() ?? assert.fail(failure());
  }

  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    await this.ended;
  }
}

export async function startServer(version) {
  const server = new Program(process.execPath, [fileURLToPath(new URL("server.js", import.meta.url)), version]);
  server.port = Number((await server.printed(/port (\d+)/))[1]);
  return server;
}

export function startBots(server, folder, ...args) {
  // The tests talk faster than people do.
  const pace = ["beat_ms=200", "typed_per_beat=100", "bot_lines_per_minute=200", "area_lines_per_minute=400"];
  const common = ["--server", `127.0.0.1:${server.port}`, "--data", folder, ...pace.flatMap((setting) => ["--set", setting])];
  return new Program(process.execPath, [MAIN, ...common, ...args]);
}

export class Player {
  /** The chat window. */
  messages = [];

  static async join(port, username, version) {
    const player = new Player();
    player.client = mineflayer.createBot({ host: "127.0.0.1", port, username, version, auth: "offline" });
    player.client.on("messagestr", (message) => player.messages.push(message));
    let placementCount = 0;
    player.client.on("forcedMove", () => placementCount++);
    await once(player.client, "spawn", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    // flying-squid places a new player a second time after the spawn, which would undo an early teleport.
    // It first waits for the player to move, and may have missed their first move, so they keep turning.
    await until(() => {
      void player.client.look(player.client.entity.yaw + 0.1, 0, true);
      return placementCount >= 2;
    });
    return player;
  }

  /** Types a line, and returns the first later message that matches. */
  ask(line, answer) {
    const start = this.messages.length;
    this.client.chat(line);
    return until(
      () => this.messages.slice(start).find((message) => answer.test(message)),
      () => `no ${answer} in:\n${this.messages.slice(start).join("\n")}`,
    );
  }

  async teleport(name, x, z) {
    this.client.chat(`/teleport ${name} ${x} ${Math.ceil(this.client.entity.position.y)} ${z}`);
    await until(() => Math.round(this.positionOf(name)?.x) === x && Math.round(this.positionOf(name)?.z) === z);
  }

  countOf(item) {
    return this.client.inventory.count(this.client.registry.itemsByName[item].id);
  }

  positionOf(name) {
    return this.client.players[name]?.entity?.position.clone();
  }

  distanceTo(name) {
    return this.positionOf(name)?.distanceTo(this.client.entity.position);
  }

  async walkEast(blocks) {
    const goal = this.client.entity.position.x + blocks;
    await this.client.look(-Math.PI / 2, 0, true);
    this.client.setControlState("forward", true);
    await until(() => this.client.entity.position.x >= goal);
    this.client.setControlState("forward", false);
  }
}
