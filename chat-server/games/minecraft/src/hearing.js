// Turns what the bots see in their chat windows into players' lines, each once.

/** @typedef {{ sender: string, text: string, isWhisper: boolean, couldBeNotice: boolean }} Line */

const RANKS = String.raw`(?:\[[^\]]{1,32}\] ?){0,4}`;
// Players from Bedrock Edition get a dot before their names.
const SENDER = String.raw`(?<sender>\.?\w{1,16})`;
// Each format is matched from the very start, so nobody can type a line that passes for another player's.
const FORMATS = [
  { isWhisper: true, couldBeNotice: false, pattern: new RegExp(`^${RANKS}${SENDER} whispers(?: to you)?: (?<text>.+)$`) },
  { isWhisper: true, couldBeNotice: false, pattern: new RegExp(`^\\[${RANKS}${SENDER} -> (?:me|[Yy]ou)\\] (?<text>.+)$`) },
  { isWhisper: false, couldBeNotice: false, pattern: new RegExp(`^${RANKS}<${RANKS}${SENDER}> (?<text>.+)$`) },
  // A server's own "Tip: vote daily" looks the same as this.
  { isWhisper: false, couldBeNotice: true, pattern: new RegExp(`^${RANKS}${SENDER} ?(?::|»|>>?) (?<text>.+)$`) },
];

/** The longest time between two bots receiving the same public line. */
const COPY_WINDOW_MS = 10_000;

/**
 * @param {string} message A line of the chat window.
 * @returns {Line | undefined}
 */
export function readLine(message) {
  const visible = message.replace(/§./g, "");
  for (const { pattern, ...kind } of FORMATS) {
    const parts = pattern.exec(visible)?.groups;
    if (parts) return { sender: parts.sender, text: parts.text, ...kind };
  }
  return undefined;
}

/** Every bot receives each public line. This tells a new line from a copy that another bot has already reported. */
export class RecentLines {
  /** @type {{ line: Line, heardAt: number, hearers: Set<string> }[]} */
  #recent = [];

  /**
   * A line that this bot has already heard is the player saying it again, and so is new.
   * @param {Line} line
   * @param {string} hearer
   * @param {number} now In milliseconds.
   */
  isNew(line, hearer, now) {
    this.#recent = this.#recent.filter(({ heardAt }) => now - heardAt < COPY_WINDOW_MS);
    const original = this.#recent.find(
      (recent) => recent.line.sender === line.sender && recent.line.text === line.text && !recent.hearers.has(hearer),
    );
    if (original) original.hearers.add(hearer);
    else this.#recent.push({ line, heardAt: now, hearers: new Set([hearer]) });
    return original === undefined;
  }
}
