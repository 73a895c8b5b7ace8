// Splits a line of the chat window into who said it and what they said.

/** @typedef {{ pattern: RegExp, isWhisper: boolean, couldBeNotice: boolean }} ChatFormat */

const MAX_FORMAT_LENGTH = 100;
const MAX_WILDCARDS = 2;

/** A rank or a status, such as "[VIP]", "(AFK)" or a star. The heading of a whisper, as in "[me -> Wren]", is none. */
const TAG = String.raw`(?:\[(?:(?!->)[^\]]){1,32}\]|\([^)]{1,32}\)|\p{So})`;
const LEADING_TAGS = `(?:${TAG} ?){0,4}`;
/** Players from Bedrock Edition get a dot before their names, and nicknames often get a tilde. */
const NAME = String.raw`[.~]?\w{1,16}`;
const PLACEHOLDERS = new Map([
  ["{name}", String.raw`${LEADING_TAGS}(?<names>${NAME}(?: ?\| ?${NAME}){0,2})(?: ?${TAG}){0,4}`],
  ["{text}", "(?<text>.+)"],
  ["{any}", ".{0,64}?"],
]);
const DISPLAY_NAME = new RegExp(`^${PLACEHOLDERS.get("{name}")}$`, "u");
const NAME_DIVIDER = / ?\| ?/;

export const USUAL_PUBLIC_FORMATS = [
  compileFormat("<{name}> {text}", { isWhisper: false, couldBeNotice: false }),
  // A server's own "Tip: vote daily" looks the same as these.
  ...[":", "»", ">", ">>"]
    .flatMap((mark) => [`{name}${mark} {text}`, `{name} ${mark} {text}`])
    .map((format) => compileFormat(format, { isWhisper: false, couldBeNotice: true })),
];

export const USUAL_WHISPER_FORMATS = [
  "{name} whispers to you: {text}",
  "{name} whispers: {text}",
  "[{name} -> me] {text}",
  "[{name} -> you] {text}",
].map((format) => compileFormat(format, { isWhisper: true, couldBeNotice: false }));

/**
 * Throws a `SyntaxError` that says what is wrong with a bad format.
 * @param {string} format Such as "{name} says {text}".
 * @param {Omit<ChatFormat, "pattern">} kind
 * @returns {ChatFormat}
 */
export function compileFormat(format, kind) {
  if (format.length > MAX_FORMAT_LENGTH) throw new SyntaxError(`it may have at most ${MAX_FORMAT_LENGTH} characters`);
  const parts = withoutColours(format).split(/(\{\w+\})/);
  const placeholders = parts.filter((_, index) => index % 2 === 1);
  const unknown = placeholders.find((placeholder) => !PLACEHOLDERS.has(placeholder));
  if (unknown) throw new SyntaxError(`${unknown} is not one of ${[...PLACEHOLDERS.keys()].join(", ")}`);
  const needed = placeholders.filter((placeholder) => placeholder !== "{any}");
  if (needed.join("") !== "{name}{text}") throw new SyntaxError("it must have {name} and then {text}, once each");
  if (placeholders.length - needed.length > MAX_WILDCARDS) throw new SyntaxError(`it may have {any} at most ${MAX_WILDCARDS} times`);
  if (parts.slice(1, -1).includes("")) throw new SyntaxError("there must be a space or a mark between two placeholders");
  const source = parts.map((part) => PLACEHOLDERS.get(part) ?? part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("");
  return { ...kind, pattern: new RegExp(`^${LEADING_TAGS}${source}$`, "diu") };
}

/**
 * `names` has the words that may be the speaker's name: both of "Admin | Wren".
 * @param {string} shownLine
 * @param {ChatFormat[]} formats
 */
export function splitLine(shownLine, formats) {
  const visible = withoutColours(shownLine);
  const readings = formats.flatMap(({ pattern, ...kind }) => {
    const match = pattern.exec(visible);
    if (!match?.groups || !match.indices?.groups) return [];
    return [{ ...kind, names: match.groups.names.split(NAME_DIVIDER), text: match.groups.text, textStart: match.indices.groups.text[0] }];
  });
  // A player writes only the text, so a reading in which it starts later may be one that they have faked.
  return readings.sort((a, b) => a.textStart - b.textStart).at(0);
}

/**
 * Returns the words of a display name that may be the player's name.
 * @param {string} displayName
 */
export function namesIn(displayName) {
  return DISPLAY_NAME.exec(withoutColours(displayName))?.groups?.names.split(NAME_DIVIDER) ?? [];
}

/** @param {string} text */
function withoutColours(text) {
  return text.replace(/§./g, "");
}
