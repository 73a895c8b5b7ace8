// Turns the chat packets that a bot receives into players' lines.

import { namesIn, splitLine } from "./chat-formats.js";
import { readComponent } from "./components.js";

/** @typedef {import("mineflayer").Bot} Connection */
/** @typedef {import("./chat-formats.js").ChatFormat} ChatFormat */
/** @typedef {{ sender: string, text: string, isWhisper: boolean }} Line */
/** @typedef {{ names: string[], text: string, isWhisper: boolean, couldBeNotice: boolean }} Parts */

/**
 * A chat packet, as minecraft-protocol reports it. Everything but `plainMessage` that holds text is a component in JSON.
 * @typedef {object} Packet
 * @property {string} [sender] The speaker's UUID.
 * @property {string} [plainMessage] What the speaker typed, from 1.19.1 on.
 * @property {string} [formattedMessage]
 * @property {string} [unsignedContent] What a plugin shows in place of the typed text.
 * @property {string} [senderName]
 * @property {number | { chatType?: number }} [type] From 1.19 on, how the client lays out a player's line.
 * @property {number} [positionId]
 */

const ACTION_BAR = 2;
const WHISPER_TYPE = /^minecraft:msg_command(_incoming)?$/;
/** `/me`, `/say`, team chat and the echo of the bot's own whisper. */
const COMMAND_TYPE = /^minecraft:\w+_command/;

/**
 * @param {Connection} connection
 * @param {ChatFormat[]} formats
 * @param {(line: Line) => void} hear
 */
export function listenToChat(connection, formats, hear) {
  // mineflayer's own events leave out the chat type, and before 1.19 also the sender of a whisper.
  for (const event of ["playerChat", "systemChat"]) {
    connection._client.on(event, (/** @type {Packet} */ packet) => {
      const line = readPacket(connection, packet, formats);
      if (line) hear(line);
    });
  }
}

/**
 * The speaker is the player whose UUID the packet has. The name that is shown counts only if it has none.
 * @param {Connection} connection
 * @param {Packet} packet
 * @param {ChatFormat[]} formats
 * @returns {Line | undefined}
 */
function readPacket(connection, packet, formats) {
  if (packet.positionId === ACTION_BAR) return undefined;
  const parts = packet.type === undefined ? splitWholeLine(connection, packet, formats) : splitTypedChat(connection, packet, formats);
  if (!parts?.text) return undefined;
  const players = Object.values(connection.players);
  const sender = players.find(({ uuid }) => uuid === packet.sender)?.username ?? findSpeaker(parts, players);
  return sender === undefined ? undefined : { sender, text: parts.text, isWhisper: parts.isWhisper };
}

/**
 * Reads system text, and all chat before 1.19.
 * @param {Connection} connection
 * @param {Packet} packet
 * @param {ChatFormat[]} formats
 * @returns {Parts | undefined}
 */
function splitWholeLine(connection, packet, formats) {
  const { text, key, args } = readComponent(connection, packet.formattedMessage);
  const isWhisper = key === "commands.message.display.incoming";
  if (!isWhisper && key !== "chat.type.text") return splitLine(text, formats);
  return { names: namesIn(args[0] ?? ""), text: args[1], isWhisper, couldBeNotice: false };
}

/**
 * Reads a packet that has a chat type, and so has the text apart from the name.
 * @param {Connection} connection
 * @param {Packet} packet
 * @param {ChatFormat[]} formats
 * @returns {Parts | undefined}
 */
function splitTypedChat(connection, packet, formats) {
  const typeId = typeof packet.type === "object" ? packet.type.chatType : packet.type;
  // @ts-expect-error The registry's types leave out what the server adds to it.
  const type = connection.registry.chatFormattingById?.[typeId]?.name ?? "";
  const isWhisper = WHISPER_TYPE.test(type);
  if (!isWhisper && COMMAND_TYPE.test(type)) return undefined;
  const text = packet.plainMessage ?? readComponent(connection, packet.formattedMessage).text;
  // A plugin's line that is from no player has its heading in the text.
  if (packet.sender === undefined && !isWhisper && type !== "minecraft:chat") return splitLine(text, formats);
  // A plugin may send a whisper as ordinary chat, and show it under a heading of its own.
  const shown = splitLine(readComponent(connection, packet.unsignedContent).text, formats);
  return {
    names: namesIn(readComponent(connection, packet.senderName).text),
    text,
    isWhisper: isWhisper || (shown?.isWhisper === true && shown.text === text),
    couldBeNotice: false,
  };
}

/**
 * Finds the account that goes by one of the names. If two do, there is no telling which of them spoke.
 * @param {Parts} parts
 * @param {import("mineflayer").Player[]} players The server's player list.
 */
function findSpeaker({ names, couldBeNotice }, players) {
  const listed = names.flatMap((name) => {
    const owner = players.find(({ username }) => username === name);
    return owner ?? players.filter(({ displayName }) => namesIn(String(displayName)).at(-1) === name);
  });
  if (listed.length > 0) return new Set(listed).size === 1 ? listed[0].username : undefined;
  return couldBeNotice ? undefined : names.at(-1);
}
