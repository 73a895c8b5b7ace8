// Makes a bot's line safe to type into Minecraft.

export const MAX_CHAT_LENGTH = 256;

/**
 * Returns what to type: one line within the game's limit, which is no command but the whisper's own `/tell`.
 * @param {string} text
 * @param {string} [whisperTo] A player's name.
 * @returns {string | undefined} Nothing, if no text is left.
 */
export function typedLine(text, whisperTo) {
  const plain = text
    // A server kicks whoever sends these.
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
