// Keeps recent traces, and notices when a reply that one announced never comes.
/** @import {Trace} from "./types.js" */
/**
 * @typedef {object} Traced
 * @property {Trace} trace
 * @property {Trace["replies"]} awaited
 * @property {Trace["replies"]} dropped
 */
import { on } from "./world.js";

const MAX_TRACES = 200;
/** By the number of the line. @type {Map<string | undefined, Traced>} */
export const traces = new Map();

/** The lines that won a draw and will never be said. @param {Traced} traced */
export function unsaidWinners({ trace, dropped }) {
  const replies = trace.replies.filter(({ from }) => from === trace.bot);
  const chosen = trace.candidates.filter(({ chosen }) => chosen);
  // Winners and replies are in the same order. Silence has a reply only if an action comes with it.
  const winners = chosen.length === replies.length ? chosen : chosen.filter(({ text }) => text);
  // A winner with no reply was dropped at once, as when its bot has too much to say.
  return winners.filter(({ text }, index) => text && (!replies[index] || dropped.includes(replies[index])));
}

/** @param {(line: string) => void} onChange */
export function followTraces(onChange) {
  on("trace", (trace) => {
    traces.set(trace.line, { trace, awaited: trace.replies, dropped: [] });
    if (traces.size > MAX_TRACES) traces.delete(traces.keys().next().value);
    onChange(trace.line);
  });
  on("said", ({ line, from, tick }) => {
    const traced = traces.get(line);
    if (traced) traced.awaited = traced.awaited.filter((reply) => reply.from !== from || reply.tick !== tick);
  });
  on("frame", ({ tick }) => {
    for (const traced of traces.values()) {
      const overdue = traced.awaited.filter((reply) => reply.tick < tick);
      if (!overdue.length) continue;
      traced.awaited = traced.awaited.filter((reply) => !overdue.includes(reply));
      traced.dropped.push(...overdue);
      onChange(traced.trace.line);
    }
  });
}
