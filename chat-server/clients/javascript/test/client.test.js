// What is particular to JavaScript. check.sh starts the service; what all clients share is in cases.yaml.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "botchat-client";
import { Folder } from "../src/folder.js";
import { Pending } from "../src/pending.js";

const { BOTCHAT_ADDRESS: address, BOTCHAT_TOKEN: token } = process.env;

function connect(context) {
  const client = new Client(address, { world: randomUUID(), token, maxAgeMs: 60_000 });
  context.after(() => client.close());
  client.send({ type: "bot", id: "b" });
  return client;
}

async function playUntil(client, outputCount) {
  const outputs = [];
  const deadline = Date.now() + 30_000;
  while (outputs.length < outputCount) {
    assert(Date.now() < deadline, JSON.stringify(outputs));
    client.send({ type: "tick" });
    await sleep(20);
    outputs.push(...client.poll());
  }
  return outputs;
}

test("an event is copied when it is sent, without its undefined fields", async (context) => {
  const client = connect(context);
  const event = { type: "speak", from: "b", text: "first", colour: undefined };
  client.send(event);
  event.text = "second";
  const [line] = await playUntil(client, 1);
  assert.equal(line.text, "first");
});

test("an event that the service could not read costs only itself", async (context) => {
  const client = connect(context);
  client.send({ type: "bot", id: "huge", name: "x".repeat(300_000) });
  client.send({ type: "bot", id: "nan", combat_level: NaN });
  client.send({ type: "bot", id: "deep", name: JSON.parse("[".repeat(200) + "]".repeat(200)) });
  client.send({ type: "speak", from: "b", text: "hello" });
  const outputs = await playUntil(client, 4);
  assert.deepEqual(outputs.map((output) => output.text ?? output.event.id).sort(), ["deep", "hello", "huge", "nan"]);
  assert.equal(client.status().lastFailure, null);
});

test("each run of steps becomes one moves event, in its place", () => {
  const changes = (...events) => events.map((event) => new Pending(event, "change"));
  const folder = new Folder();
  folder.confirm(changes({ type: "bot", id: "b" }, { type: "player", id: "p" }), []);
  const newcomer = { type: "bot", id: "new", tile: { x: 7, y: 8 } };
  const batch = changes(
    { type: "bot", id: "b", tile: { x: 1, y: 2 } },
    { type: "player", id: "p", tile: { x: 3, y: 4, plane: 1 } },
    { type: "tick" },
    { type: "bot", id: "b", tile: { x: 5, y: 6 } },
    newcomer,
  );
  assert.deepEqual(folder.fold(batch).map(({ event }) => event), [
    { type: "moves", steps: [["b", 1, 2], ["p", 3, 4, 1]] },
    { type: "tick" },
    { type: "moves", steps: [["b", 5, 6]] },
    newcomer,
  ]);
});

test("what is no event is a TypeError", (context) => {
  const client = connect(context);
  for (const event of ["tick", null, {}, { type: 1 }, { type: "host", seed: 1n }]) {
    assert.throws(() => client.send(event), TypeError);
  }
});

test("a bad argument is named", () => {
  assert.throws(() => new Client("127.0.0.1:7878"), /address/);
  assert.throws(() => new Client(address, { world: "a/b" }), /world/);
  assert.throws(() => new Client(address, { token: "line\n" }), /token/);
  assert.throws(() => new Client(address, { maxAgeMs: 0 }), /maxAgeMs/);
});
