// Reaching NPCs, and the buttons of a conversation. Each test carries on from the last.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, PHONE, startBrowser, startServer, until } from "./harness.js";

/** A crow that passes Jethro far more often than the goose does. */
const FILES = {
  "village.conversations.toml": "scene.village.settings = { patrol_turn_ms = 500 }",
  "crow.npcs.toml": `
    [npc.crow]
    name = "Crow"
    room = "chapel"
    creature = true
    movement.type = "patrol"
    movement.schedule = [{ room = "chapel", duration = 1 }, { room = "inn_yard", duration = 1 }]
    movement.arrive_msg = "A crow lands."
    movement.depart_msg = "The crow flaps off."`,
};
let server, browser, page, seen, says, faults, say, ticks, line, find, shows, you;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY, FILES, ["play", "--set", "question_ms=500"]);
  browser = await startBrowser();
  ({ page, seen, says, faults, say, ticks, line, find, shows, you } = await joinAsPlayer(browser, server.url));
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const click = (selector, hasText) => find(selector, hasText).click();
const options = () => page.locator("#options button").allTextContents();
const countInLog = (hasText) => page.locator("#log > *", { hasText }).count();

test("Walk to ends beside the NPC of the place, who then answers", async () => {
  const hosts = [["Forge", "Brannoch", "Mind the sparks"], ["Chapel", "Osric", "SPEAK UP"], ["Inn", "Hesper", "Murder!"]];
  for (const [place, npc, greeting] of hosts) {
    const { stand } = seen.welcome.places.find(({ name }) => name.includes(place));
    await click("#places button", place);
    await until(() => you().x === stand.x && you().y === stand.y);
    await shows("#npcs button", new RegExp(`${npc}beside you`));
    await say(`hi ${npc}`);
    await line(greeting).waitFor();
  }
});

test("a step out of reach ends the conversation, Nearby agrees, and a greeting walks you back", async () => {
  await shows("#partner", "Hesper");
  await page.keyboard.press("Escape");
  while (seen.frame.in_reach.includes("hesper")) {
    await page.keyboard.press("ArrowLeft");
    await ticks(3);
  }
  await page.locator("#dialogue").waitFor({ state: "hidden" });
  await shows("#npcs button", /Hesper\d tile/);
  await say("hi hesper");
  await shows("#log .event", "You walk over to Hesper.");
  await shows("#partner", "Hesper");
  await shows("#npcs button", "Hesperbeside you");
  await click("#leave");
  await shows("#suggestions");
});

test("going from Hesper to Jethro opens his interview, with numbered questions", async () => {
  await page.locator('.figure[data-id="hesper"]').click();
  await shows("#partner", "Hesper");
  await click("#npcs button", "Jethro");
  await line("Nothing happened").waitFor();
  await ticks(5);
  assert.deepEqual((await options()).slice(0, 2), ["1. who do you suspect", "2. the horses"]);
});

test("a clicked question is logged and asked once, and its clue is announced once", async () => {
  await find("#options button", "who do you suspect").dblclick();
  await line("one enormous marrow").waitFor();
  await shows("#clues", "Clues: 1");
  assert.equal(await countInLog(/^Youwho do you suspect/), 1);
  assert.equal(await countInLog("New clue"), 1);
  assert.deepEqual(await page.locator("#clue option").allTextContents(), ["chutney recipe"]);
});

test("Examine, Confront and Give leave the questions as they were", async () => {
  const questions = await options();
  assert.ok(questions.includes("2. the horses"));
  for (const [action, answer] of [["Examine", "The ostler"], ["Confront", "almost relieved"], ["Give bread", "doesn't want that"]]) {
    await click("#dialogue button", action);
    await line(answer).waitFor();
    assert.deepEqual(await options(), questions);
  }
});

test("a patrol is told of once, and leaves the questions alone however long they wait", async () => {
  const questions = await options();
  await until(() => says.filter(({ text }) => text === "A crow lands.").length >= 3);
  assert.equal(await countInLog("A crow lands."), 1);
  assert.equal(await countInLog("The crow flaps off."), 1);
  assert.deepEqual(await options(), questions);
});

test("a question is no accusation, even after one that was refused", async () => {
  await say("accuse jethro");
  await line("1 of 3 clues").waitFor();
  await click("#options button", "the horses");
  await line("fair parade").waitFor();
});

test("the clue picker keeps its choice", async () => {
  await click("#npcs button", "Ludmila");
  await click("#options button", "what did you hear");
  await page.locator("#clue").selectOption({ label: "midnight splat" });
  await click("#examine");
  await line("The pastrycook").waitFor();
  await click("#confront");
  await line("looks blankly at the midnight splat").waitFor();
  assert.equal(await page.locator("#clue").inputValue(), "splat");
});

test("Leave takes one click, in an interview or out of one", async () => {
  for (const npc of ["Ludmila", "Hesper"]) {
    await click("#npcs button", npc);
    await shows("#partner", npc);
    await ticks(3);
    await click("#leave");
    await shows("#suggestions");
    await ticks(3);
    assert.ok(await page.locator("#dialogue").isHidden());
  }
  assert.deepEqual(faults, []);
});

test("on a phone, a tapped character's reply is in view, and no picker is cut off", async () => {
  await page.close();
  const phone = await joinAsPlayer(browser, server.url, PHONE);
  async function assertInView(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height, String(locator));
  }
  /** A picker that is as wide as it wants to be shows its longest choice. */
  async function assertWhole(picker) {
    await assertInView(picker);
    const missingPixels = await picker.evaluate((select) => {
      const copy = select.parentElement.appendChild(select.cloneNode(true));
      Object.assign(copy.style, { position: "fixed", maxWidth: "none" });
      const wanted = copy.offsetWidth;
      copy.remove();
      return wanted - select.offsetWidth;
    });
    assert.ok(missingPixels <= 1, `${picker} lacks ${missingPixels} pixels`);
  }

  await phone.find("#npcs button", "Jethro").tap();
  await phone.shows("#partner", "Jethro");
  await assertInView(phone.line("Nothing happened"));
  await phone.find("#options button", "who do you suspect").tap();
  await phone.shows("#clues", "Clues: 1");
  await assertInView(phone.line("one enormous marrow"));
  await assertWhole(phone.find("#clue"));
  await assertWhole(phone.find("#address"));
  await phone.find("#open-quick").tap();
  await phone.find("#quick-search").fill("which way is it");
  await assertWhole(phone.find("#phrases select"));
  assert.deepEqual(phone.faults, []);
});
