// The command: puts botchat's bots on a Minecraft server.

import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "botchat-client";
import { Bedtime } from "./bedtime.js";
import { Bot } from "./bot.js";
import { Bridge, TICK_MS } from "./bridge.js";
import { loadGameData } from "./game-version.js";
import { JoinQueue } from "./join-queue.js";
import { log } from "./log.js";
import { writeNamesPack } from "./names-pack.js";
import { OwnerError, readOptions, USAGE } from "./options.js";
import { Service } from "./service.js";
import { MAX_CHAT_LENGTH } from "./speaking.js";

const TALK_PACK = fileURLToPath(new URL("../pack", import.meta.url));

// Calling `exit` also stops the service, which would go on running if the signal ended this process.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));

try {
  const args = process.argv.slice(2);
  if (args.includes("--help")) console.log(USAGE);
  else await run(readOptions(args));
} catch (error) {
  console.error(error instanceof OwnerError ? `error: ${error.message}` : error);
  process.exit(1);
}

/** @param {import("./options.js").Options} options */
async function run(options) {
  const game = await loadGameData(options.server, options.gameVersion);
  const version = String(game.version.minecraftVersion);
  const namesPack = resolve(options.dataFolder, "names");
  await writeNamesPack(game, namesPack).catch((error) => {
    throw new OwnerError(`cannot write the names pack: ${error.message}`);
  });
  log(`The names of Minecraft ${version} are in ${namesPack}`);
  if (options.namesOnly) return;

  const address = options.service ?? (await startService(options, namesPack));
  const client = connect(address, options.world);
  const queue = new JoinQueue();
  const bots = options.accounts.map(
    (username) => new Bot({ ...options.server, username, version, auth: options.auth }, queue, options.chatFormats),
  );
  const bridge = new Bridge(client, bots, new Bedtime(bots, queue, !options.staysAtNight), options);
  for (const bot of bots) bot.join();
  for (;;) {
    bridge.tick();
    await sleep(TICK_MS);
  }
}

/**
 * @param {import("./options.js").Options} options
 * @param {string} namesPack
 */
function startService(options, namesPack) {
  log("Starting botchat, which has to train its model the first time");
  return new Service(options.botchat, [
    ...["--builtin", "base"],
    ...[namesPack, TALK_PACK, ...options.packs].flatMap((pack) => ["--pack", pack]),
    // Without this, the service would report the long answers in an owner's pack as too long.
    ...["--set", `max_chat_length=${MAX_CHAT_LENGTH}`],
    ...options.serviceSettings.flatMap((setting) => ["--set", setting]),
    ...["--store", join(options.dataFolder, "memory.sqlite")],
  ]).start();
}

/**
 * @param {string} address
 * @param {string} world
 */
function connect(address, world) {
  try {
    return new Client(address, { world, token: process.env.BOTCHAT_TOKEN, warn: log });
  } catch (error) {
    throw new OwnerError(/** @type {Error} */ (error).message);
  }
}
