// Finds out which version of Minecraft to play.

import minecraftData from "minecraft-data";
import protocol from "minecraft-protocol";
import mineflayer from "mineflayer";
import { OwnerError } from "./options.js";

const OLDEST_VERSION = "1.16.5";
const PING_TIMEOUT_MS = 30_000;

/**
 * Returns the game's data for the chosen version, or else for the one that the server reports.
 * Releases that share a protocol, such as 26.1 and 26.1.2, are the same to a client, so only the protocol's number counts.
 * @param {{ host: string, port: number }} server
 * @param {string | undefined} chosenVersion
 */
export async function loadGameData(server, chosenVersion) {
  const wanted = chosenVersion === undefined ? await askVersion(server) : { name: chosenVersion, protocol: protocolOf(chosenVersion) };
  const newest = mineflayer.latestSupportedVersion;
  const isInRange = wanted.protocol >= protocolOf(OLDEST_VERSION) && wanted.protocol <= protocolOf(newest);
  const releases = minecraftData.supportedVersions.pc.filter((name) => /^[\d.]+$/.test(name) && protocolOf(name) === wanted.protocol);
  const release = releases.includes(wanted.name) ? wanted.name : releases.at(-1);
  if (!isInRange || release === undefined) {
    throw new OwnerError(`Minecraft ${wanted.name} is not supported: the bots play Java Edition ${OLDEST_VERSION} to ${newest}`);
  }
  return minecraftData(release);
}

/** @param {string} version */
function protocolOf(version) {
  return minecraftData.versionsByMinecraftVersion.pc[version]?.version ?? NaN;
}

/** @param {{ host: string, port: number }} server */
async function askVersion({ host, port }) {
  const { version } = await protocol.ping({ host, port, closeTimeout: PING_TIMEOUT_MS }).catch((error) => {
    throw new OwnerError(`no Minecraft server answers at ${host}:${port} (${error.code ?? error.message})`);
  });
  return typeof version === "object" ? version : { name: String(version), protocol: NaN };
}
