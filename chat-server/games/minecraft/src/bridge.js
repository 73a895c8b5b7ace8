// Carries the game's events to botchat, and its outputs back.

import { describeBot, describePlayers } from "./actors.js";
import { log } from "./log.js";
import { OwnerError } from "./options.js";
import { RecentLines } from "./recent-lines.js";
import { Roster } from "./roster.js";
import { calledName } from "./short-names.js";
import { MAX_CHAT_LENGTH, typedLine } from "./speaking.js";

/** @typedef {import("./bot.js").Bot} Bot */

export const TICK_MS = 200;
const UNLISTED_SPEAKER_MS = 600_000;

const SETTINGS = {
  tick_ms: TICK_MS,
  markup: "minecraft",
  speech: "typed",
  max_chat_length: MAX_CHAT_LENGTH,
  // Public chat reaches the whole server, so a bot may answer from anywhere.
  join_in_distance: 100_000,
  // The game has no trade window, so bots only give.
  trading: false,
};

export class Bridge {
  #client;
  #bots;
  #bedtime;
  #tellsCoordinates;
  #roster = new Roster();
  #recentLines = new RecentLines();
  /**
   * When each player that the server's list leaves out last spoke.
   * @type {Map<string, number>}
   */
  #unlistedSpeakers = new Map();
  #connectionCount = 0;

  /**
   * @param {import("botchat-client").Client} client
   * @param {Bot[]} bots
   * @param {import("./bedtime.js").Bedtime} bedtime
   * @param {import("./options.js").Options} options
   */
  constructor(client, bots, bedtime, { settings, tellsCoordinates }) {
    this.#client = client;
    this.#bots = bots;
    this.#bedtime = bedtime;
    this.#tellsCoordinates = tellsCoordinates;
    client.send({ type: "host", actions: ["follow", "stop", "offer", "let_sleep"], settings: { ...SETTINGS, ...settings } });
    for (const bot of bots) {
      bot.on("line", (line) => this.#hear(bot, line));
      bot.on("death", () => bot.session && client.send({ type: "game_event", event: "death", actor: bot.name }));
    }
  }

  tick() {
    this.#reportConnection();
    this.#syncRoster();
    for (const output of this.#client.poll()) this.#carryOut(output);
    for (const { name, session } of this.#bots) {
      // A follower first delivers its gifts, and then catches up.
      const reason = session && !session.giver.isBusy && session.follower.keepUp();
      if (reason) this.#client.send({ type: "action_ended", from: name, action: "follow", reason });
    }
    this.#client.send({ type: "tick", now: new Date().toISOString() });
  }

  /** @param {string} [text] The line that botchat is about to read. */
  #syncRoster(text = "") {
    for (const [name, spokeAt] of this.#unlistedSpeakers) {
      if (performance.now() - spokeAt > UNLISTED_SPEAKER_MS) this.#unlistedSpeakers.delete(name);
    }
    const sessions = this.#bots.flatMap((bot) => bot.session ?? []);
    const connections = sessions.map(({ connection }) => connection);
    const players = describePlayers(connections, [...this.#unlistedSpeakers.keys()]).filter(({ id }) => !this.#isOurBot(id));
    const playerNames = players.map(({ id }) => id);
    const bots = sessions.map(({ connection, follower }) =>
      describeBot(connection, {
        name: calledName(connection.username, text, playerNames),
        following: follower.leaderName,
        tellsCoordinates: this.#tellsCoordinates,
        canLeave: this.#bedtime.canLeave,
      }),
    );
    for (const event of this.#roster.update([...bots, ...players])) this.#client.send(event);
  }

  /** @param {string} name */
  #isOurBot(name) {
    return this.#bots.some((bot) => bot.name === name);
  }

  /**
   * @param {Bot} hearer
   * @param {import("./hearing.js").Line} line
   */
  #hear(hearer, line) {
    if (!hearer.session || this.#isOurBot(line.sender)) return;
    if (!line.isWhisper && !this.#recentLines.isNew(line, hearer.name, performance.now())) return;
    if (!Object.hasOwn(hearer.session.connection.players, line.sender)) this.#unlistedSpeakers.set(line.sender, performance.now());
    // The reply must rest on where everyone is now, and the speaker may have joined since the last tick.
    this.#syncRoster(line.text);
    const everyBot = this.#bots.filter((bot) => bot.session).map((bot) => bot.name);
    const audience = line.isWhisper ? { to: hearer.name } : { heard_by: everyBot };
    this.#client.send({ type: "chat", from: line.sender, text: line.text, ...audience });
  }

  /** @param {import("botchat-client").Output} output */
  #carryOut(output) {
    if (output.type === "error") {
      if (output.event?.type === "host") throw new OwnerError(`botchat refused the settings: ${output.message}`);
      log(`botchat refused an event: ${output.message}`);
    } else if (output.type === "alert") {
      log(`A moderator should read the last line of ${output.from} (${output.kind})`);
    } else if (output.type === "say" || output.type === "action") {
      const session = this.#bots.find((bot) => bot.name === output.from)?.session;
      if (!session) return;
      if (output.type === "say") say(session.connection, output);
      else if (output.action === "follow") session.follower.follow(output.to);
      else if (output.action === "stop") session.follower.stop();
      else if (output.action === "let_sleep") this.#bedtime.leave();
      else if (output.action === "offer") session.giver.give(output).catch((error) => this.#reportFailure(output, error));
    }
  }

  /**
   * @param {import("botchat-client").ActionOutput} output
   * @param {Error} error
   */
  #reportFailure({ from, to, action, args }, error) {
    log(`${from} could not carry out its ${action} to ${to}: ${error.message}`);
    if (this.#roster.has(from) && this.#roster.has(to)) this.#client.send({ type: "action_failed", from, to, action, args });
  }

  #reportConnection() {
    const { connectionCount } = this.#client.status();
    if (connectionCount > this.#connectionCount) log("Connected to botchat");
    this.#connectionCount = connectionCount;
  }
}

/**
 * @param {import("mineflayer").Bot} connection
 * @param {import("botchat-client").SayOutput} output
 */
function say(connection, output) {
  const line = typedLine(output.text, output.private ? output.to : undefined);
  if (line !== undefined) connection.chat(line);
}
