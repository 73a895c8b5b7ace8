// Counts each public line once.

/** @typedef {import("./hearing.js").Line} Line */

/** The longest time between two bots receiving the same public line. */
const COPY_WINDOW_MS = 10_000;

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
