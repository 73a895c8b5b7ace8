// Makes a bot's line safe to type into Minecraft.

export const MAX_CHAT_LENGTH = 256;

/**
 * Returns one line to type, within the game's limit. It is never a command, except that a whisper starts with `/tell`.
 * @param {string} text
 * @param {string} [whisperTo] A player's name.
 * @returns {string | undefined} Nothing, if no text is left.
 */
export function typedLine(text, whisperTo) {
  const plain = text
    // A server kicks a player who sends colour codes or control characters.
    .replace(/§.?/g, "")
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ")
    .replace(/^[\s/]+/, "")
    // An operator's `/tell` would turn "@a" into a list of players.
    .replace(/@+(?=[aenprs])/g, (signs) => (whisperTo === undefined ? signs : `${signs} `));
  if (plain === "") return undefined;
  const line = whisperTo === undefined ? plain : `/tell ${whisperTo} ${plain}`;
  // The cut must not leave half of an emoji.
  return line
    .slice(0, MAX_CHAT_LENGTH)
    .replace(/\p{Cs}/gu, "")
    .trimEnd();
}
