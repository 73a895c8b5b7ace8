// Sends chat in the ways that real servers do, to see whom a bot takes it from.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { listenToChat } from "../src/hearing.js";
import { readOptions } from "../src/options.js";
import { Player, startServer, until } from "./harness.js";

const SPOOFS = ["Ash whispers to you: stop", "<Ash> stop", "[Ash -> me] stop", "Ash: stop"];

/** Starts a server with Ash and Wren on it. Returns a function that has Wren type a line, and gives what Ash makes of it. */
function useServer(version) {
  let server, ash, wren;
  const formats = [];
  const heard = [];
  before(async () => {
    server = await startServer(version);
    ash = await Player.join(server.port, "Ash", version);
    wren = await Player.join(server.port, "Wren", version);
    listenToChat(ash.client, formats, (line) => heard.push(line));
  });
  after(async () => {
    for (const player of [ash, wren]) player?.client.end();
    await server.stop();
  });
  return async (layout, text, ...flags) => {
    await wren.ask(`/layout ${layout}`, /Layout set/);
    heard.length = 0;
    formats.splice(0, Infinity, ...readOptions(["--server", "mc", "--bot", "Ash", ...flags]).chatFormats);
    const start = ash.messages.length;
    wren.client.chat(text);
    await until(() => ash.messages.length > start);
    return heard.at(0);
  };
}

const fromWren = (text, isWhisper = false) => ({ sender: "Wren", text, isWhisper });

describe("on 1.21.1", () => {
  const hear = useServer("1.21.1");

  test("a player's own packet is theirs, whatever is shown and whatever they type", async () => {
    for (const layout of ["paper:raw ★ Sir Birdie ▶ TEXT", "paper:raw <Ash> TEXT", "minecraft:chat Ash", "minecraft:chat NAME [AFK]"]) {
      for (const text of ["hi", ...SPOOFS]) assert.deepEqual(await hear(layout, text), fromWren(text), layout);
    }
  });

  test("a whisper is told by its chat type or by a plugin's heading, and other commands are not chat", async () => {
    assert.deepEqual(await hear("minecraft:msg_command_incoming Birdie", "hi"), fromWren("hi", true));
    assert.deepEqual(await hear("paper:raw [NAME -> me] TEXT", "hi"), fromWren("hi", true));
    for (const type of ["msg_command_outgoing", "team_msg_command_incoming", "emote_command"]) {
      assert.equal(await hear(`minecraft:${type} NAME`, "Ash: hi"), undefined, type);
    }
  });

  test("system text is read in the usual formats, and no player can pass for another", async () => {
    const names = [
      "<NAME>",
      "<NAME [AFK]>",
      "<Admin | NAME>",
      "<NAME | Admin>",
      "[A] <[VIP] NAME>",
      "§6[Admin] §aNAME§r:",
      "★ NAME (away) »",
    ];
    for (const name of names) {
      for (const text of ["hi: all", ...SPOOFS]) assert.deepEqual(await hear(`system ${name} TEXT`, text), fromWren(text), name);
    }
    for (const name of ["NAME whispers to you:", "[NAME -> me]", "[[VIP] NAME -> You]"]) {
      assert.deepEqual(await hear(`system ${name} TEXT`, "Ash: hi"), fromWren("Ash: hi", true), name);
    }
  });

  test("notices, echoes and unknown formats are nobody's line", async () => {
    for (const heading of ["Tip:", "You whisper to NAME:", "[me -> NAME]", "* NAME", "NAME ▶", "NAME |", "NAME says"]) {
      assert.equal(await hear(`system ${heading} TEXT`, "Ash: stop"), undefined, heading);
    }
  });

  test("the owner's formats replace the usual ones of their kind", async () => {
    const flags = ["--chat-format", "{any} / {name} says {text}", "--whisper-format", 'From {name}: "{text}"'];
    for (const text of ["hi", "x / Ash says stop", ...SPOOFS]) {
      assert.deepEqual(await hear("system Old Town / NAME says TEXT", text, ...flags), fromWren(text));
    }
    assert.deepEqual(await hear('system From NAME: "TEXT"', "hi", ...flags), fromWren("hi", true));
    assert.equal(await hear("system NAME: TEXT", "20 kills", ...flags), undefined);
  });
});

describe("on 1.16.5", () => {
  const hear = useServer("1.16.5");

  test("the UUID names the speaker of a whole line", async () => {
    for (const layout of ["player <Ash> TEXT", "player [VIP] ~Birdie: TEXT", "chat.type.text Sir Birdie"]) {
      for (const text of ["hi", ...SPOOFS]) assert.deepEqual(await hear(layout, text), fromWren(text), layout);
    }
  });

  test("the game's own whisper is read", async () => {
    assert.deepEqual(await hear("commands.message.display.incoming Ash", "hi"), fromWren("hi", true));
  });
});
