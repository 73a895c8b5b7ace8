import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import protocol from "minecraft-protocol";
import { parse } from "smol-toml";
import { readOptions } from "../src/options.js";
import { BOTCHAT, MAIN, Program, scratchFolder, TALK_PACK } from "./harness.js";

const folder = scratchFolder();

async function finish(command, args) {
  const program = new Program(command, args);
  const [status] = await program.ended;
  return { status, output: program.output };
}

const runMain = (...args) => finish(process.execPath, [MAIN, "--data", folder, ...args]);

test("the talk pack passes its tests on top of the names pack", async () => {
  assert.equal((await runMain("--names-only", "--game-version", "1.21.4")).status, 0);
  const { output } = await finish(BOTCHAT, ["check", "--builtin", "base", "--pack", join(folder, "names"), "--pack", TALK_PACK]);
  assert.match(output, /no faults, 0 warning/);
});

test("old and new versions get their own names, with recipes and drops", async () => {
  for (const [version, hasCopper] of [
    ["1.16.5", false],
    ["1.18.2", true],
    ["26.1", true],
  ]) {
    await runMain("--names-only", "--game-version", version);
    const { item, npc, location } = parse(readFileSync(join(folder, "names", "names.entities.toml"), "utf8"));
    assert.equal("copper_ingot" in item, hasCopper, version);
    assert.equal(item.stone_sword.facts.recipe, "2 cobblestone and 1 stick", version);
    assert.equal(item.diamond.facts.recipe, undefined, version);
    assert.deepEqual({ ...npc.creeper.facts }, { hostile: true, drops: "gunpowder" }, version);
    assert.equal(location.dark_forest.name, "dark forest", version);
  }
});

test("a server is played in the version that has its protocol", async () => {
  let reported;
  const beforePing = (status) => ({ ...status, version: reported });
  const server = protocol.createServer({ host: "127.0.0.1", port: 0, version: "1.21.1", "online-mode": false, beforePing });
  await once(server, "listening");
  server.socketServer.unref();
  for (const [name, number, expected] of [
    ["Paper 26.1.2", 775, /names of Minecraft 26\.1 /],
    ["1.21.7", 772, /names of Minecraft 1\.21\.8 /],
    ["Paper 26.2", 776, /error: Minecraft Paper 26\.2 is not supported/],
  ]) {
    reported = { name, protocol: number };
    assert.match((await runMain("--names-only", "--server", `127.0.0.1:${server.socketServer.address().port}`)).output, expected);
  }
  assert.match((await runMain("--names-only", "--game-version", "26.1.2")).output, /names of Minecraft 26\.1 /);
  assert.match((await runMain("--names-only", "--game-version", "1.21.2")).output, /names of Minecraft 1\.21\.3 /);
});

test("a bad chat format is explained", () => {
  const faults = [
    ["{name} says", /--chat-format '{name} says': it must have {name} and then {text}/],
    ["{text} from {name}", /{name} and then {text}/],
    ["{player}: {text}", /{player} is not one of {name}, {text}, {any}/],
    ["{name}{text}", /a space or a mark between/],
    ["{any} {any} {any} {name}: {text}", /at most 2 times/],
    [`{name}${"-".repeat(100)}{text}`, /at most 100 characters/],
  ];
  for (const [format, message] of faults)
    assert.throws(() => readOptions(["--server", "mc", "--bot", "Ivy", "--chat-format", format]), message);
});

test("a bad flag is named", () => {
  const faults = [
    ["--bot Ivy", /--server is needed/],
    ["--server mc:99999 --bot Ivy", /--server mc:99999/],
    ["--server mc", /from 1 to 50 bots/],
    ["--server mc --bot Iron-Ivy", /--bot Iron-Ivy: a Minecraft name/],
    ["--server mc --bot Ivy --bot ivy", /given twice/],
    ["--server mc --bot Ivy --set chatter", /KEY=VALUE/],
    ["--server mc --bot Ivy --set trading=true", /no trade window/],
    ["--server mc --bot Ivy --daily-gifts lots", /--daily-gifts lots: .*0 to 1000/],
    ["--server mc --bots Ivy", /--bots/],
  ];
  for (const [args, message] of faults) assert.throws(() => readOptions(args.split(" ")), message);
});

test("what keeps the bots from starting is explained", async () => {
  const notMinecraft = createServer((socket) => socket.resume().end()).listen(0, "127.0.0.1");
  await once(notMinecraft, "listening");
  const common = ["--server", `127.0.0.1:${notMinecraft.address().port}`, "--bot", "Ivy"];
  const faults = [
    [[], /error: no Minecraft server answers at 127/],
    [["--game-version", "1.12.2"], /error: Minecraft 1.12.2 is not supported/],
    [["--game-version", "1.21.4", "--botchat", join(folder, "missing")], /error: cannot run .*--botchat/],
  ];
  notMinecraft.unref();
  for (const [args, message] of faults) {
    const { status, output } = await runMain(...common, ...args);
    assert.match(output, message);
    assert.equal(status, 1);
  }
});
