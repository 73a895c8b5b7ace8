// Keeps a bot with the player that it follows.

export class Follower {
  /** @type {string | undefined} */
  leaderName;
  #walker;

  /** @param {import("./walker.js").Walker} walker */
  constructor(walker) {
    this.#walker = walker;
  }

  /** @param {string} name */
  follow(name) {
    this.stop();
    this.leaderName = name;
  }

  stop() {
    this.leaderName = undefined;
    this.#walker.halt();
  }

  /** Call this each tick. If the bot has just stopped by itself, it returns the reason for `action_ended`. */
  keepUp() {
    if (this.leaderName === undefined) return undefined;
    const progress = this.#walker.approach(this.leaderName);
    if (progress === "near" || progress === "walking") return undefined;
    this.stop();
    return progress === "lost" ? "lost" : "gave_up";
  }
}
