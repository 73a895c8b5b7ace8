import type { Event, Output } from "./messages.js";

export type * from "./messages.js";

export interface Options {
  /** 1 to 64 letters, digits, `_`, `-` or `.`; `main` unless set. */
  world?: string | undefined;
  /** The service's bearer token. */
  token?: string | null | undefined;
  /** How many events may wait to be sent; 50,000 unless set. */
  maxEvents?: number;
  /** How many outputs may wait to be polled; 10,000 unless set. */
  maxOutputs?: number;
  /** How long ticks and lines of chat, in either direction, may wait; 3,000 unless set. */
  maxAgeMs?: number;
  /** How long the service may take to answer before it counts as dead; 5,000 unless set. */
  timeoutMs?: number;
  /** The longest pause between attempts to connect; 5,000 unless set. */
  maxBackoffMs?: number;
  /** Is told when the connection fails; `console.warn` unless set. */
  warn?: (message: string) => void;
}

/** How the client is doing. The counts only rise. */
export interface Status {
  connected: boolean;
  connectionCount: number;
  droppedEventCount: number;
  droppedOutputCount: number;
  lastFailure: string | null;
}

/** One world's connection to `botchat serve`. On each game tick, `poll` for what the bots do, and `send` what happened. */
export class Client {
  /** Returns at once, and the service need not be up yet. An argument of the wrong form is a `TypeError`. */
  constructor(address: string, options?: Options);
  /** Queues a copy of an event, and returns false if it was dropped. What is not JSON is a `TypeError`. */
  send(event: Event): boolean;
  /** The outputs since the last poll, oldest first, without lines of chat older than `maxAgeMs`. */
  poll(): Output[];
  /** Tells the service that the game has stored the trade or reward with this key. It waits out any outage. */
  ack(key: string): void;
  status(): Status;
  /** Each `grant`, `reset_case`, `forget` and ack that the service has not confirmed. Save them after `close`. */
  unconfirmedEvents(): Event[];
  /** Sends what is queued, waiting up to `timeoutMs` for that, and disconnects. Until then, the process stays alive. */
  close(): Promise<void>;
}
