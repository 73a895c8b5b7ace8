// Finds out which version of Minecraft to play.

import minecraftData from "minecraft-data";
import protocol from "minecraft-protocol";
import mineflayer from "mineflayer";
import { OwnerError } from "./options.js";

const OLDEST_VERSION = "1.16.5";
const PING_TIMEOUT_MS = 30_000;

/**
 * Returns the game's data for the chosen version, or else for the one that the server reports.
 * @param {{ host: string, port: number }} server
 * @param {string | undefined} chosenVersion
 */
export async function loadGameData(server, chosenVersion) {
  const version = chosenVersion ?? (await askVersion(server));
  const game = minecraftData(version);
  const newest = mineflayer.latestSupportedVersion;
  if (game?.type !== "pc" || game.version["<"](OLDEST_VERSION) || game.version[">"](newest)) {
    throw new OwnerError(`Minecraft ${version} is not supported: the bots play Java Edition ${OLDEST_VERSION} to ${newest}`);
  }
  return game;
}

/** @param {{ host: string, port: number }} server */
async function askVersion({ host, port }) {
  const status = await protocol.ping({ host, port, closeTimeout: PING_TIMEOUT_MS }).catch((error) => {
    throw new OwnerError(`no Minecraft server answers at ${host}:${port} (${error.code ?? error.message})`);
  });
  if (typeof status.version !== "object") return String(status.version);
  // The name is free text, such as "Paper 1.21.4", so the protocol's number decides.
  const versions = [minecraftData.postNettyVersionsByProtocolVersion.pc[status.version.protocol] ?? []].flat();
  const release = versions.find((version) => /^[\d.]+$/.test(version.minecraftVersion ?? ""));
  return release?.minecraftVersion ?? status.version.name;
}
