// What a player has found out, and keeps. Each test carries on from the last.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer, until } from "./harness.js";

let server, browser, page, seen, says, faults, say, ticks, line, find, shows, you;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY);
  browser = await startBrowser();
  ({ page, seen, says, faults, say, ticks, line, find, shows, you } = await joinAsPlayer(browser, server.url));
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const click = (selector, hasText) => find(selector, hasText).click();

async function assertNotebookHas(...texts) {
  await click("#clues");
  for (const text of texts) await shows("#clue-list li", text);
  await page.keyboard.press("Escape");
}

test("a line for somebody far off walks you there, and is answered whole", async () => {
  await say("give bread to tobrik");
  await shows("#log .event", "You walk over to Tobrik.");
  await line("Food that bends").waitFor();
  await say("talk to hesper about the marrow");
  await line("Flattened last night").click();
  await shows("#why h2", "talk to hesper about the marrow");
  assert.doesNotMatch(await page.locator("#log").textContent(), /not nearby/);
});

test("a clue can be read again, and the question that it unlocks is told of and marked", async () => {
  await click("#tab-nearby");
  await click("#npcs button", "Jethro");
  await click("#options button", "who do you suspect");
  await line("You have a new question for Ludmila.").waitFor();
  await assertNotebookHas(/^chutney recipeJethro: .*one enormous marrow/);
  await click("#npcs button", "Ludmila");
  await click("#options button", "what did you hear");
  await shows("#options .asked", "what did you hear");
  await click("#options button", /^More$/);
  await shows("#options .unasked", "the chutney recipe");
});

test("a suspect can be examined and confronted right after their farewell, and on a return visit", async () => {
  async function examineAndConfront() {
    for (const [button, intent] of [["#examine", "examine"], ["#confront", "confront"]]) {
      await click(button);
      await until(() => says.at(-1).intent === intent);
    }
  }
  await click("#npcs button", "Jethro");
  await shows("#partner", "Jethro");
  await click("#options button", "the horses");
  await line("Off already?").waitFor();
  await examineAndConfront();
  await click("#options button", "Talk again");
  await line("Jethro has told you everything").waitFor();
  await examineAndConfront();
});

test("a step beside a suspect keeps their questions working, and a step out of reach takes them away", async () => {
  await click("#npcs button", "Ludmila");
  await shows("#partner", "Ludmila");
  const { x, y } = seen.frame.actors.find(({ id }) => id === "ludmila");
  const before = you();
  for (const [key, count] of [["ArrowRight", x - before.x], ["ArrowLeft", before.x - x], ["ArrowUp", y - before.y], ["ArrowDown", before.y - y]]) {
    if (count > 0) await page.keyboard.press(key);
  }
  await until(() => you().x === x && you().y === y);
  await click("#options button", "where were you");
  await shows("#options .asked", "where were you");
  for (let count = 0; count < 2; count++) await page.keyboard.press("ArrowDown");
  await page.locator("#dialogue").waitFor({ state: "hidden" });
});

test("both stories outlast a reload of the packs, and of the page", async () => {
  const before = you();
  writeFileSync(join(server.pack, "owl.npcs.toml"), '[npc.owl]\nname = "Owl"\nroom = "chapel"\ncreature = true\n');
  await shows("#npcs button", "Owl");
  await assertNotebookHas("chutney recipe", "midnight splat");
  await page.reload();
  await shows("#status", "You are Wren");
  await ticks(2);
  assert.deepEqual(you(), before);
  await assertNotebookHas(/chutney recipe.*one enormous marrow/, "midnight splat");
  await say("give hammer to brannoch");
  await line("You're home").waitFor();
  assert.deepEqual(faults, []);
});

test("a tab that is opened from this one is another player", async () => {
  const opened = page.waitForEvent("popup");
  await page.evaluate(() => void open(location.href));
  await (await opened).locator("#status", { hasText: "You are Guest" }).waitFor();
  await shows("#status", "You are Wren");
});
