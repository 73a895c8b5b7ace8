// Reads the command line.

import { parseArgs } from "node:util";
import { compileFormat, USUAL_PUBLIC_FORMATS, USUAL_WHISPER_FORMATS } from "./chat-formats.js";

const MAX_BOTS = 50;
const MAX_DAILY_GIFTS = 1000;
const MAX_FORMATS = 10;
const DEFAULT_PORT = 25565;
/** Only the service's own settings can say which language model it asks, and how often. */
const SERVICE_SETTING = /^\s*llm_(url|model|max_requests|requests_per_minute)\s*=/;
/** The settings that `--set` refuses, with the reason. */
const FIXED_SETTINGS = new Map([
  ["tick_ms", "the bots keep their own time, so it cannot be changed"],
  ["trading", "the game has no trade window, so bots only give"],
  ["daily_gift_value", "use --daily-gifts instead"],
]);

export const USAGE = `Puts botchat's bots on a Minecraft server as players.

Usage: npm start -- --server HOST[:PORT] --bot NAME [--bot NAME ...]

  --server HOST[:PORT]  The Minecraft server
  --bot NAME            A bot's player name; up to ${MAX_BOTS} bots
  --auth KIND           offline (the default), or microsoft, with which each --bot is an account
  --game-version V      The version to play, if not the one that the server reports
  --chat-format F       How the server shows public chat, such as '{name} says {text}'; repeat it for more
  --whisper-format F    How the server shows a whisper to a bot, such as 'From {name}: {text}'
  --stay-at-night       Keeps the bots on the server while players try to sleep
  --tell-coordinates    Lets the bots tell their coordinates to anyone who asks
  --daily-gifts N       Lets each bot give its friends up to N small items a day (default: 0)
  --set KEY=VALUE       A world setting, such as chatter=0.3, or llm_url and llm_model
  --pack DIR            A pack of your own, on top of the Minecraft ones
  --data DIR            Where the names pack and the bots' memory go (default: botchat-data)
  --botchat FILE        The botchat command to start (default: botchat)
  --service URL         Uses this running service, and starts none
  --world NAME          The service's world (default: minecraft)
  --names-only          Writes the names pack, and exits
  --help                Prints this`;

/** A fault that the owner can mend, and that is shown without a stack trace. */
export class OwnerError extends Error {}

/** @typedef {ReturnType<typeof readOptions>} Options */

/** @param {string[]} args */
export function readOptions(args) {
  const flags = readFlags(args);
  const namesOnly = flags["names-only"];
  if (flags.server === undefined && !(namesOnly && flags["game-version"])) {
    throw new OwnerError("--server is needed, as in --server localhost:25565. See --help.");
  }
  if (flags.auth !== "offline" && flags.auth !== "microsoft") {
    throw new OwnerError(`--auth ${flags.auth}: it must be offline or microsoft`);
  }
  if (flags.service !== undefined && flags.pack.length > 0) {
    throw new OwnerError("--pack cannot be used with --service: give the pack to that service instead");
  }
  const serviceSettings = flags.set.filter((text) => SERVICE_SETTING.test(text));
  if (flags.service !== undefined && serviceSettings.length > 0) {
    throw new OwnerError("a language model cannot be set with --service: set it on that service instead");
  }
  if (!namesOnly) checkBots(flags.bot, flags.auth);
  return {
    server: readAddress(flags.server ?? "localhost"),
    accounts: flags.bot,
    auth: /** @type {"offline" | "microsoft"} */ (flags.auth),
    gameVersion: flags["game-version"],
    chatFormats: [
      ...(readFormats("whisper-format", flags["whisper-format"]) ?? USUAL_WHISPER_FORMATS),
      ...(readFormats("chat-format", flags["chat-format"]) ?? USUAL_PUBLIC_FORMATS),
    ],
    staysAtNight: flags["stay-at-night"],
    tellsCoordinates: flags["tell-coordinates"],
    settings: {
      ...Object.fromEntries(flags.set.filter((text) => !serviceSettings.includes(text)).map(readSetting)),
      // The talk pack prices each small item at 1.
      daily_gift_value: readDailyGifts(flags["daily-gifts"]),
    },
    serviceSettings,
    packs: flags.pack,
    dataFolder: flags.data,
    botchat: flags.botchat,
    service: flags.service,
    world: flags.world,
    namesOnly,
  };
}

/** @param {string[]} args */
function readFlags(args) {
  try {
    return parseArgs({
      args,
      options: {
        server: { type: "string" },
        bot: { type: "string", multiple: true, default: [] },
        auth: { type: "string", default: "offline" },
        "game-version": { type: "string" },
        "chat-format": { type: "string", multiple: true },
        "whisper-format": { type: "string", multiple: true },
        "stay-at-night": { type: "boolean", default: false },
        "tell-coordinates": { type: "boolean", default: false },
        "daily-gifts": { type: "string", default: "0" },
        set: { type: "string", multiple: true, default: [] },
        pack: { type: "string", multiple: true, default: [] },
        data: { type: "string", default: "botchat-data" },
        botchat: { type: "string", default: "botchat" },
        service: { type: "string" },
        world: { type: "string", default: "minecraft" },
        "names-only": { type: "boolean", default: false },
      },
    }).values;
  } catch (error) {
    throw new OwnerError(`${/** @type {Error} */ (error).message}. See --help.`);
  }
}

/**
 * @param {string[]} accounts
 * @param {string} auth
 */
function checkBots(accounts, auth) {
  if (accounts.length === 0 || accounts.length > MAX_BOTS) {
    throw new OwnerError(`give from 1 to ${MAX_BOTS} bots, as in --bot Ivy --bot Dax`);
  }
  const seen = new Set();
  for (const account of accounts) {
    if (auth === "offline" && !/^\w{3,16}$/.test(account)) {
      throw new OwnerError(`--bot ${account}: a Minecraft name has 3 to 16 letters, digits or underscores`);
    }
    if (seen.has(account.toLowerCase())) throw new OwnerError(`--bot ${account} is given twice`);
    seen.add(account.toLowerCase());
  }
}

/**
 * @param {"chat-format" | "whisper-format"} flag
 * @param {string[] | undefined} formats
 */
function readFormats(flag, formats) {
  if (formats && formats.length > MAX_FORMATS) throw new OwnerError(`--${flag} may be given at most ${MAX_FORMATS} times`);
  return formats?.map((format) => {
    try {
      return compileFormat(format, { isWhisper: flag === "whisper-format", couldBeNotice: true });
    } catch (error) {
      throw new OwnerError(`--${flag} '${format}': ${/** @type {Error} */ (error).message}`);
    }
  });
}

/** @param {string} text */
function readDailyGifts(text) {
  if (!/^\d+$/.test(text) || Number(text) > MAX_DAILY_GIFTS) {
    throw new OwnerError(`--daily-gifts ${text}: it must be a whole number from 0 to ${MAX_DAILY_GIFTS}`);
  }
  return Number(text);
}

/** @param {string} text */
function readAddress(text) {
  const parts = /^(?:\[(?<ipv6>[\da-f:]+)\]|(?<name>[\w.-]+))(?::(?<port>\d+))?$/i.exec(text.trim())?.groups;
  const port = Number(parts?.port ?? DEFAULT_PORT);
  if (!parts || port < 1 || port > 65535) {
    throw new OwnerError(`--server ${text}: it must be HOST or HOST:PORT, with a port from 1 to 65535`);
  }
  return { host: parts.ipv6 ?? parts.name, port };
}

/**
 * @param {string} text
 * @returns {[string, unknown]}
 */
function readSetting(text) {
  const parts = /^\s*(\w+)\s*=(.+)$/.exec(text);
  if (!parts) throw new OwnerError(`--set ${text}: it must be KEY=VALUE, as in chatter=0.3`);
  const [, key, value] = parts;
  if (FIXED_SETTINGS.has(key)) throw new OwnerError(`--set ${key}: ${FIXED_SETTINGS.get(key)}`);
  try {
    return [key, JSON.parse(value)];
  } catch {
    return [key, value.trim()];
  }
}
