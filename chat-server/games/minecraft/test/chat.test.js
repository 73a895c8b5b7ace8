// The cases that flying-squid cannot bring about.

import assert from "node:assert/strict";
import { test } from "node:test";
import { tileAt } from "../src/actors.js";
import { RecentLines } from "../src/recent-lines.js";
import { Roster } from "../src/roster.js";
import { calledName } from "../src/short-names.js";
import { typedLine } from "../src/speaking.js";
import { pluralOf, singularOf } from "../src/wording.js";

test("a bot goes by the words of its name, unless a player has them too", () => {
  const cases = [
    ["Moss42", "Moss, come here", [], "Moss"],
    ["xX_Moss_Xx", "hi moss", ["Wren"], "Moss"],
    ["IronIvy7", "iron ivy come here", [], "Iron Ivy"],
    ["Moss42", "moss42 got any moss?", [], "Moss42"],
    ["Moss42", "mossy stone", [], "Moss42"],
    ["Moss42", "hi moss", ["moss_7"], "Moss42"],
  ];
  for (const [account, text, players, name] of cases) assert.equal(calledName(account, text, players), name, text);
});

test("a name agrees with its count", () => {
  const plurals = [
    ["poppy", "poppies"],
    ["cooked porkchop", "cooked porkchops"],
    ["compass", "compasses"],
    ["trial key", "trial keys"],
    ["bookshelf", "bookshelves"],
    ["totem of undying", "totems of undying"],
    ["oak boat with chest", "oak boats with chest"],
    ["cobblestone", "cobblestone"],
    ["oak planks", "oak planks"],
  ];
  for (const [name, plural] of plurals) assert.equal(pluralOf(name), plural);
  assert.deepEqual(["sweet berries", "iron boots", "glass"].map(singularOf), ["sweet berry", "pair of iron boots", "glass"]);
});

test("a line said twice counts twice, however its copies are interleaved", () => {
  const line = { sender: "Wren", text: "hi", isWhisper: false };
  for (const hearers of ["abab", "aabb", "abba"]) {
    const recent = new RecentLines();
    assert.equal([...hearers].filter((hearer) => recent.isNew(line, hearer, 0)).length, 2, hearers);
  }
});

test("a bot's line is one line of text, within the limit", () => {
  assert.equal(typedLine(" §a/ /op Wren"), "op Wren");
  assert.equal(typedLine("hi\n/op Wren"), "hi /op Wren");
  assert.equal(typedLine("//"), undefined);
  assert.equal(typedLine(`${"a".repeat(256)}/op Wren`), "a".repeat(256));
  assert.equal(typedLine(`${"a".repeat(255)}😀`), "a".repeat(255));
  assert.equal(typedLine("hi @a", "Wren"), "/tell Wren hi @ a");
  assert.equal(typedLine("a".repeat(300), "Wren").length, 256);
});

test("north is up, and each dimension is a plane", () => {
  assert.deepEqual(tileAt({ x: -0.5, z: -20.5 }, "overworld"), { x: -1, y: 21, plane: 0 });
  assert.deepEqual(tileAt({ x: 3.9, z: 7.9 }, "the_nether"), { x: 3, y: -7, plane: 1 });
  assert.equal(tileAt({ x: 29_000_000, z: 0 }, "overworld"), null);
});

test("the roster reports lost items and players who left, and nothing that is unchanged", () => {
  const roster = new Roster();
  const ivy = { type: "bot", id: "Ivy", items: { coal: 2 } };
  roster.update([
    { ...ivy, items: { torch: 1 } },
    { type: "player", id: "p1" },
  ]);
  assert.deepEqual(roster.update([ivy]), [
    { type: "leave", id: "p1" },
    { ...ivy, items: { torch: null, coal: 2 } },
  ]);
  assert.deepEqual(roster.update([ivy]), []);
});

test("a player who has only moved is sent with only the tile", () => {
  const roster = new Roster();
  const wren = { type: "player", id: "Wren", name: "Wren", tile: { x: 1, y: 2, plane: 0 } };
  assert.deepEqual(roster.update([wren]), [wren]);
  const tile = { x: 2, y: 2, plane: 0 };
  assert.deepEqual(roster.update([{ ...wren, tile }]), [{ type: "player", id: "Wren", tile }]);
});
