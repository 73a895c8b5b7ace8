// Calls the JavaScript client for the runner. See driver_process.py for the requests.

import { createInterface } from "node:readline";
import { Client } from "botchat-client";

let client;

const renameKeys = (object, rename) => Object.fromEntries(Object.entries(object).map(([k, v]) => [rename(k), v]));
const camelCase = (name) => name.replace(/_(.)/g, (_match, letter) => letter.toUpperCase());
const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const calls = {
  open: ({ address, ...options }) => {
    client = new Client(address, renameKeys(options, camelCase));
  },
  send: (events) => events.map((event) => client.send(event)),
  ack: (key) => client.ack(key),
  poll: () => client.poll(),
  status: () => renameKeys(client.status(), snakeCase),
  unconfirmed: () => client.unconfirmedEvents(),
  close: () => client.close(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument] = JSON.parse(line);
  console.log(JSON.stringify((await calls[name](argument)) ?? null));
}
