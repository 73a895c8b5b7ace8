// The chat log. Any spoken line can be selected.
/** @import {Line, Say} from "./types.js" */
import { describeReward } from "./belongings.js";
import { isPassing } from "./conversation.js";
import { button, byId, el, words } from "./dom.js";
import { revealTab } from "./tabs.js";
import { explainLine, isExplainingBot } from "./why.js";
import { kindOf, nameOf, on, world } from "./world.js";

const MAX_LINES = 200;
const DEEDS = new Map([["follow", "follows you"], ["lead", "leads the way, and waits if you fall behind"], ["stop", "stops"], ["ignore", "now ignores you"], ["add_friend", "adds you as a friend"]]);
const log = byId("log");
/** A patrol passes again and again, and is worth telling once. @type {Set<string>} */
const toldInPassing = new Set();

/** @param {HTMLElement} row */
function append(row) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  log.append(row);
  if (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

/** Adds something that happened, unless the log already ends with it. @param {string} text */
export function note(text, className = "") {
  if (log.lastElementChild?.textContent !== text) append(el("p", `event ${className}`, text));
}

/** The log is one tab stop; arrow keys move within it. @param {HTMLElement} row */
function makeTabStop(row) {
  for (const other of log.querySelectorAll("button")) other.tabIndex = other === row ? 0 : -1;
}

/** A tag for a line that was not said aloud. @param {Line} line */
function whereSaid(line) {
  if (line.private) return [el("i", "where whisper", line.from === world.you ? `to ${nameOf(line.to ?? "")}` : "whisper")];
  return line.channel ? [el("i", "where", line.channel)] : [];
}

/** @param {Line} line */
function addLine(line) {
  const choose = () => {
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.ariaCurrent = "true";
    explainLine(line);
  };
  const parts = [...whereSaid(line), el("b", kindOf(line.from), nameOf(line.from)), el("span", "said", line.text), el("small", "", "why?")];
  const row = button(parts, () => {
    choose();
    revealTab("why");
  }, "line");
  append(row);
  makeTabStop(row);
  if (line.from !== world.you) return;
  log.scrollTop = log.scrollHeight;
  if (!line.isClicked && !isExplainingBot()) choose();
}

/** Adds an option that you clicked, as a line of yours. @param {string} text */
export const logChoice = (text) => addLine({ from: world.you, text, isClicked: true });

/** @param {Say} say */
function addSay(say) {
  const text = say.npc?.speech || say.text;
  if (isPassing(say)) {
    if (!toldInPassing.has(text)) note(text);
    toldInPassing.add(text);
  } else if (say.from === "narrator") {
    note(text);
  } else {
    addLine({ ...say, text, say });
  }
  // An NPC only speaks to you, so its answer is worth a jump to the end.
  if (say.npc && !isPassing(say)) log.scrollTop = log.scrollHeight;
}

export function startLog() {
  note("Talk to the bots as you would to players, then select a line to see why. Brannoch at the forge has a quest, and Hesper at the inn a mystery.");
  on("heard", addLine);
  on("say", addSay);
  on("walking_over", ({ to }) => note(`You walk over to ${nameOf(to)}.`));
  on("action", ({ from, to, action, args }) => {
    if (action === "emote") note(`${nameOf(from)} emotes: ${words(String(args.name))}.`);
    if (to !== world.you) return;
    if (DEEDS.has(action)) note(`${nameOf(from)} ${DEEDS.get(action)}.`);
    if (action === "reward") note(`You earn ${describeReward(args)}.`, "good");
  });
  on("error", ({ message }) => note(message, "bad"));
  log.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const rows = [...log.querySelectorAll("button")];
    const next = rows[rows.findIndex((row) => row === event.target) + (event.key === "ArrowUp" ? -1 : 1)];
    if (!next) return;
    makeTabStop(next);
    next.focus();
  });
  new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
}
