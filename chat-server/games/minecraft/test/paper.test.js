// Plays with the bots on a server that behaves like Paper. The tests share one game, and run in order.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { BOTCHAT, Player, scratchFolder, startBots, startServer } from "./harness.js";

const VERSION = "1.21.1";
const NAMES = ["Moss42", "IronIvy", "Dax"];
const folder = scratchFolder();
let server, bots, wren;

const start = (...args) => startBots(server, folder, "--botchat", BOTCHAT, ...args);

async function everyBotJoined(count) {
  for (const name of NAMES) await bots.printed(`${name} has joined`, count);
}

before(async () => {
  server = await startServer(VERSION);
  wren = await Player.join(server.port, "Wren", VERSION);
  bots = start(...NAMES.flatMap((name) => ["--bot", name]));
  await everyBotJoined(1);
});

after(async () => {
  wren?.client.end();
  for (const program of [bots, server]) await program?.stop();
});

test("a bot answers to its name without the digits, and to all of it", async () => {
  await wren.ask("moss follow me", /^<Moss42> /);
  await wren.ask("moss what are you doing", /^<Moss42> following you/i);
  await wren.ask("ivy what do creepers drop", /^<IronIvy> .*gunpowder/i);
  assert.match(await wren.ask("where do i find moss", /^<(?!Wren)/), /^<IronIvy>/);
  await wren.ask("moss42 stop following me", /^<Moss42> /);
});

test("bots that are kicked together come back without being throttled", async () => {
  wren.client.chat("/throttle");
  for (const name of NAMES) wren.client.chat(`/kick ${name}`);
  await everyBotJoined(2);
  wren.client.chat("/throttle");
  assert.equal(bots.output.match(/is off the server/g).length, NAMES.length, bots.output);
});

test("the bots leave once only they keep the night from passing, and come back", async () => {
  const ash = await Player.join(server.port, "Ash", VERSION);
  await wren.ask("/bed", /1\/5 players sleeping/);
  await wren.ask("dax are creepers dangerous", /^<Dax> .*blow up/);
  await ash.ask("/bed", /Good morning/);
  ash.client.end();
  await everyBotJoined(3);
});

test("the bots leave when they are asked at dusk, except for a spectator", async () => {
  wren.client.chat("/gamemode spectator Dax");
  await wren.ask("dax can you sleep please", /^<Dax> .*daytime/i);
  await wren.ask("/time set 12600", /Time was changed/);
  await wren.ask("dax how do i tame a wolf", /^<Dax> .*bones/);
  await wren.ask("dax can you sleep please", /^<Dax> .*log off/i);
  await bots.printed("Moss42 has left for a moment", 2);
  await wren.ask("dax what do skeletons drop", /^<Dax> .*bones/i);
  assert.equal(bots.output.match(/Dax has left/g).length, 1);
});

test("a bot hears chat that a plugin has laid out, and stays with --stay-at-night", async () => {
  await bots.stop();
  bots = start("--bot", "Fern", "--stay-at-night");
  await bots.printed("Fern has joined");
  await wren.ask("/layout paper:raw [Elder] NAME of the North ▶ TEXT", /Layout set/);
  await wren.ask("/bed", /1\/2 players sleeping/);
  await wren.ask("fern how do i make a bed", /3 wool/);
  await wren.ask("fern can you sleep please", /can'?t help/i);
  assert.doesNotMatch(bots.output, /has left/);
});

test("on 1.16.5, which announces no sleepers, a bot leaves when it sees one", async (context) => {
  const oldServer = await startServer("1.16.5");
  const oldBots = startBots(oldServer, scratchFolder(), "--botchat", BOTCHAT, "--bot", "Fern");
  context.after(() => Promise.all([oldBots.stop(), oldServer.stop()]));
  await oldBots.printed("Fern has joined");
  const ash = await Player.join(oldServer.port, "Ash", "1.16.5");
  await ash.ask("fern what do creepers drop", /^<Fern> .*gunpowder/i);
  await ash.ask("/bed", /Fern left the game|Fern quit/);
  await oldBots.printed("Fern has left for a moment");
  ash.client.end();
});
