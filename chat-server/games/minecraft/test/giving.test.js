// Gives a bot offers directly, on a real server, to see what it does with those that it cannot carry out.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Giver } from "../src/giver.js";
import { countItems, keptItems } from "../src/inventory.js";
import { Walker } from "../src/walker.js";
import { Player, startServer, until, VERSION } from "./harness.js";

let server, ivy, wren, giver;

const give = (args, to = "Wren") => giver.give({ to, args: { side: "sell", price: 0, ...args } });

before(async () => {
  server = await startServer(VERSION);
  ivy = await Player.join(server.port, "Ivy", VERSION);
  wren = await Player.join(server.port, "Wren", VERSION);
  await wren.teleport("Wren", 10, 20);
  await wren.teleport("Ivy", 20, 23);
  for (const stack of ["dirt 9", "bread 10", "torch 4", "iron_boots 1", "iron_axe 1"]) wren.client.chat(`/give Ivy ${stack}`);
  await until(() => ivy.countOf("iron_axe") === 1);
  giver = new Giver(ivy.client, new Walker(ivy.client));
});

after(async () => {
  for (const player of [ivy, wren]) player?.client.end();
  await server.stop();
});

test("a bot keeps what it holds, its tools and its armour", () => {
  assert.deepEqual(keptItems(ivy.client), ["dirt", "iron_boots", "iron_axe"]);
});

test("two gifts at once both arrive, as part of a stack and as a whole one", async () => {
  await Promise.all([give({ item: "bread", count: 3 }), give({ item: "torch", count: 4 })]);
  await until(() => wren.countOf("bread") === 3 && wren.countOf("torch") === 4);
  assert.deepEqual([ivy.countOf("bread"), ivy.countOf("torch"), giver.isBusy], [7, 0, false]);
});

test("an offer that cannot be met in full costs the bot nothing", async () => {
  const carried = countItems(ivy.client);
  const faults = [
    [{ item: "bread", count: 1, price: 1 }, /only a gift/],
    [{ item: "bread", count: 1, side: "buy" }, /only a gift/],
    [{ item: "bread", count: 0.5 }, /no count/],
    [{ item: "bread", count: 8 }, /cannot spare 8 bread/],
    [{ item: "food", count: 1 }, /cannot spare/],
    [{ item: "iron_axe", count: 1 }, /cannot spare/],
  ];
  for (const [args, reason] of faults) await assert.rejects(give(args), reason);
  await assert.rejects(give({ item: "bread", count: 1 }, "Nobody"), /cannot get to them/);
  assert.deepEqual(countItems(ivy.client), carried);
});
