// Plays with the bots on a real server. The tests share one game, and run in order.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BOTCHAT, Player, Program, scratchFolder, startBots, startServer, TALK_PACK, until, VERSION } from "./harness.js";

const folder = scratchFolder();
const programs = [];
let server, bots, wren, serviceAddress;

function run(command, args) {
  programs.push(new Program(command, args));
  return programs.at(-1);
}

function runBots(...args) {
  programs.push(startBots(server, folder, ...args));
  return programs.at(-1);
}

/** An owner's pack with a line that would be a command if it were typed as it stands, and one that gives a coordinate. */
function writeRiskyPack() {
  const pack = join(folder, "own");
  mkdirSync(pack);
  writeFileSync(join(pack, "own.answers.csv"), "how do i get rid of someone,/kick Wren\nwhats the server motto,Dax what are your coords\n");
  writeFileSync(join(pack, "own.replies.toml"), `[own_base]\non = "ask_base"\npriority = 1\nreplies = [{ type = "At {bot.facts.x}." }]`);
  return pack;
}

before(async () => {
  server = await startServer(VERSION);
  programs.push(server);
  bots = runBots(
    "--bot",
    "Ivy",
    "--bot",
    "Dax",
    "--botchat",
    BOTCHAT,
    "--pack",
    writeRiskyPack(),
    "--set",
    "command_prefixes=!",
    "--daily-gifts",
    "9",
  );
  await bots.printed("Dax has joined");
  await bots.printed("Ivy has joined");
  wren = await Player.join(server.port, "Wren", VERSION);
  await wren.teleport("Wren", 10, 20);
  await wren.teleport("Ivy", 13, 20);
  await wren.teleport("Dax", 10, 24);
});

after(async () => {
  wren?.client.end();
  for (const program of programs.reverse()) await program.stop();
});

test("the conversation in the docs happens", async () => {
  const page = readFileSync(new URL("../../../../docs/minecraft.md", import.meta.url), "utf8");
  const questions = [...page.matchAll(/^<Wren> (.+)\n(<Ivy> .+)$/gm)];
  assert.ok(questions.length >= 3);
  const lettersOf = (text) => text.toLowerCase().replace(/\W/g, "");
  for (const [, question, answer] of questions) {
    assert.equal(lettersOf(await wren.ask(question, /^<Ivy> /)), lettersOf(answer));
  }
});

test("a line that two bots hear is answered once, and so is its repeat", async () => {
  const start = wren.messages.length;
  await wren.ask("dax how do i make an iron pickaxe", /^<Dax> .*3 iron ingots and 2 sticks/i);
  await wren.ask("dax how do i make an iron pickaxe", /^<Dax> /);
  await wren.ask("dax what do creepers drop", /^<Dax> .*gunpowder/i);
  assert.equal(wren.messages.slice(start).filter((message) => /^<(Ivy|Dax)>/.test(message)).length, 3);
});

test("a whisper is answered with a whisper", async () => {
  const start = wren.messages.length;
  await wren.ask("/tell Dax how do i get to the nether", /^Dax whispers to you: .*obsidian/);
  assert.ok(!wren.messages.slice(start).some((message) => message.startsWith("<")));
});

test("a bot knows what it carries and holds", async () => {
  await wren.ask("ivy got any iron?", /^<Ivy> no iron/i);
  wren.client.chat("/give Ivy stone_pickaxe 1");
  wren.client.chat("/give Ivy iron_ingot 12");
  await wren.ask("ivy how much iron do you have", /^<Ivy> .*12 iron ingots/i);
  await wren.ask("ivy what are you holding", /^<Ivy> .*stone pickaxe/i);
});

test("a bot walks over with a gift for a friend, and never trades", async () => {
  wren.client.chat("/give Ivy bread 10");
  await wren.teleport("Ivy", 21, 20);
  for (const kindness of ["ivy you are awesome", "ivy thanks so much"]) await wren.ask(kindness, /^<Ivy> /);
  await wren.ask("ivy sell me 3 bread for 3 emeralds", /^<Ivy> .*don'?t (buy or sell|trade)/i);
  await wren.ask("ivy can i have your pickaxe", /^<Ivy> .*sorry/i);
  await wren.ask("ivy can i have 3 bread", /^<Ivy> .*3 bread/i);
  await until(() => wren.countOf("bread") === 3);
  await wren.ask("ivy how much bread do you have", /^<Ivy> .*7 bread/i);
  assert.equal(wren.client.inventory.items().length, 1);
});

test("a bot tells its biome, but no pack can tell its coordinates", async () => {
  await wren.teleport("Dax", -7, 18);
  const answers = [
    ["where are you", /desert/i],
    ["what are your coords", /coords/i],
    ["tp to me", /teleports/i],
    ["where can i find a desert", /in one now/i],
    ["where is your base", /no base|built anything/i],
  ];
  for (const [question, expected] of answers) {
    const answer = await wren.ask(`dax ${question}`, /^<Dax> /);
    assert.match(answer, expected);
    assert.doesNotMatch(answer, /\d/);
  }
  assert.doesNotMatch(await wren.ask("/tell Dax send coords", /^Dax whispers/), /\d/);
});

test("a bot's line is neither a command nor a question for another bot", async () => {
  await wren.ask("ivy how do i get rid of someone", /^<Ivy> kick Wren$/);
  const start = wren.messages.length;
  await wren.ask("ivy whats the server motto", /^<Ivy> Dax what are your coords$/);
  await wren.ask("dax how do i tame a wolf", /^<Dax> .*bones/);
  assert.equal(wren.messages.slice(start).filter((message) => message.startsWith("<Dax>")).length, 1);
});

test("a bot follows, through a restart of botchat, until it is told to stop", async () => {
  await wren.ask("ivy follow me", /^<Ivy> /);
  await wren.walkEast(12);
  await until(() => wren.distanceTo("Ivy") < 4);

  const [, pid] = await bots.printed(/botchat is at \S+ \(process (\d+)\)/);
  process.kill(Number(pid), "SIGKILL");
  await wren.walkEast(8);
  await until(() => wren.distanceTo("Ivy") < 4);
  await bots.printed("Connected to botchat", 2);
  await wren.ask("ivy what are you doing", /^<Ivy> following you/i);
  await wren.ask("ivy got any iron?", /^<Ivy> .*12 iron ingots/i);

  await wren.ask("ivy stop following me", /^<Ivy> /);
  await sleep(1000);
  const stoppedAt = wren.positionOf("Ivy");
  await wren.walkEast(10);
  await wren.ask("ivy where are you", /^<Ivy> /);
  assert.ok(wren.positionOf("Ivy").distanceTo(stoppedAt) < 1);
  assert.ok(wren.distanceTo("Ivy") > 8);
});

test("a follower that finds no way to the player gives up, and says so", async () => {
  await wren.ask("ivy follow me", /^<Ivy> /);
  wren.client.chat("/setblock 30 14 20 stone");
  await wren.ask("/teleport Wren 30.5 15 20.5", /^<Ivy> I can'?t get to you/i);
  assert.doesNotMatch(await wren.ask("ivy what are you doing", /^<Ivy> /), /following/i);
});

test("a bot that loses sight of the player gives up, and still hears them", async () => {
  await wren.ask("dax follow me", /^<Dax> /);
  await wren.ask("/teleport Wren 600 6 20", /^<?Dax.*lost you/i);
  await wren.ask("dax where do i find flint", /^<Dax> .*gravel/);
});

test("a bot that cannot bring a gift says so, and keeps it", async () => {
  await wren.ask("ivy can i have 2 bread", /^<?Ivy.*couldn'?t get that to you/i);
  assert.match(bots.output, /Ivy could not carry out its offer to Wren/);
  await wren.ask("ivy how much bread do you have", /^<Ivy> .*7 bread/i);
});

test("a kicked bot comes back and talks", async () => {
  wren.client.chat("/kick Dax testing");
  await bots.printed(/Dax is off the server \(kicked: .*testing/);
  await bots.printed("Dax has joined", 2);
  await wren.ask("dax are creepers dangerous", /^<Dax> .*blow up/);
  assert.doesNotMatch(bots.output, /refused/);
});

test("stopping the command stops its botchat", async () => {
  const [, address] = await bots.printed(/botchat is at (\S+)/);
  // The service shares the command's stderr, so this returns only when both have ended.
  await bots.stop();
  await assert.rejects(fetch(`${address}/healthz`));
});

test("the bots can use a running service, with a token", async () => {
  process.env.BOTCHAT_TOKEN = "a-token-only-for-tests";
  const packs = ["--builtin", "base", "--pack", join(folder, "names"), "--pack", TALK_PACK];
  const service = run(BOTCHAT, ["serve", "--listen", "127.0.0.1:0", "--store", join(folder, "other.sqlite"), ...packs]);
  [, serviceAddress] = await service.printed(/Listening on (\S+)/);

  const mistaken = runBots("--bot", "Moss", "--service", serviceAddress, "--set", "chater=1");
  assert.equal((await mistaken.ended)[0], 1);
  assert.match(mistaken.output, /error: botchat refused the settings: .*chater/);

  bots = runBots("--bot", "Fern", "--service", serviceAddress, "--tell-coordinates");
  await bots.printed("Fern has joined");
  await wren.ask("fern what do skeletons drop", /^<Fern> .*bones/i);
});

test("a bot tells its coordinates with --tell-coordinates, and stops once the flag is gone", async () => {
  wren.client.chat("/teleport Fern -7 6 18");
  await sleep(1000);
  assert.match(await wren.ask("fern what are your coords", /^<Fern> /), /-7 \d+ 18/);

  await bots.stop();
  await runBots("--bot", "Fern", "--service", serviceAddress).printed("Fern has joined");
  assert.match(await wren.ask("fern send coords", /^<Fern> /), /^\D*coords\D*$/);
});

test("with a language model, a bot answers what its packs cannot", async () => {
  const answer = JSON.stringify({ choices: [{ message: { content: "What a dapper plant." } }] });
  const model = createServer((_, response) => response.end(answer)).listen(0, "127.0.0.1");
  await once(model.unref(), "listening");
  const settings = ["--set", `llm_url=http://127.0.0.1:${model.address().port}/v1`, "--set", "llm_model=stand-in"];
  await runBots("--bot", "Sage", "--botchat", BOTCHAT, ...settings).printed("Sage has joined");
  await wren.ask("sage my cactus has grown a little yellow hat", /^<Sage> what a dapper plant/i);
});
