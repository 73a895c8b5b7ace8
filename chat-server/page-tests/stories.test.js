// Two players play both stories at once: one only types, and the other clicks all but one "yes".
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer, until } from "./harness.js";

let server, browser, typist, clicker;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY);
  browser = await startBrowser();
  typist = await joinAsPlayer(browser, server.url);
  clicker = await joinAsPlayer(browser, server.url);
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

/** Does something, and checks that the next thing that an NPC says has `answer`, and is in the log. */
async function expectAnswer(player, act, answer) {
  const earlierCount = player.says.length;
  const next = () => player.says.slice(earlierCount).find(({ npc, intent }) => npc && !["departs", "arrives", "presence"].includes(intent));
  await act();
  await until(next);
  assert.match(next().text, answer);
  await player.shows("#log > *", next().npc.speech || next().text);
  await player.ticks(1);
}

/** Taps the arrow keys until the NPC is in reach, then goes back to the chat box. */
async function walkTo(id) {
  const { page, seen, actor, you, ticks } = typist;
  const tap = async (tiles, positive, negative) => {
    for (let count = Math.abs(tiles); count > 0; count--) await page.keyboard.press(tiles > 0 ? positive : negative);
  };
  await page.keyboard.press("Escape");
  await until(async () => {
    await tap(actor(id).x - you().x, "ArrowRight", "ArrowLeft");
    await tap(actor(id).y - 1 - you().y, "ArrowUp", "ArrowDown");
    await ticks(4);
    return seen.frame.in_reach.includes(id) && actor(id).x === you().x && actor(id).y - 1 === you().y;
  });
  await page.keyboard.press("Enter");
}

const type = (text, answer) =>
  expectAnswer(typist, async () => {
    await typist.page.keyboard.insertText(text);
    await typist.page.keyboard.press("Enter");
  }, answer);

const visit = (name, answer = /./) => expectAnswer(clicker, () => clicker.find("#npcs button", name).click(), answer);
const click = (label, answer = /./) => expectAnswer(clicker, () => clicker.find("#dialogue button", label).click(), answer);

/** Turns pages until the question is on show. */
async function ask(question, answer) {
  const isShown = (label) => clicker.find("#options button", label).isVisible();
  while (!(await isShown(question)) && (await isShown("Previous"))) await click("Previous");
  while (!(await isShown(question))) await click(/^More$/);
  await click(question, answer);
}

async function typeTheQuest() {
  await walkTo("brannoch");
  await type("hi brannoch", /Mind the sparks/);
  await type("got any work for me?", /forging with a ladle/);
  await type("what happened to your hammer?", /Tobrik borrowed her/);
  await walkTo("tobrik");
  await type("hello tobrik", /Are you lunch/);
  await type("do you have brannoch's hammer?", /softer lunch/);
  await type("here, have some bread", /Food that bends/);
  await walkTo("brannoch");
  await type("hi brannoch", /./);
  await type("i won't give you the hammer", /^(?!.*You're home)/);
  await type("here's your hammer", /You're home/);
  await type("what about the quest?", /^(?!.*hammer is gone)/);
}

async function clickTheQuest() {
  await visit("Brannoch", /Mind the sparks/);
  await click("quest", /forging with a ladle/);
  await click(/^hammer/i, /Tobrik borrowed her/);
  await visit("Tobrik", /Are you lunch/);
  await click(/^hammer/i, /softer lunch/);
  await click("Give bread", /Food that bends/);
  await visit("Brannoch");
  await click("Give hammer", /You're home/);
}

async function typeTheClues() {
  await walkTo("jethro");
  await type("hi jethro", /Nothing happened/);
  await type("who do you think did it?", /New clue: chutney recipe/);
  await walkTo("ludmila");
  await type("hello ludmila", /./);
  await type("did you hear anything last night?", /New clue: midnight splat/);
  await walkTo("osric");
  await type("talk to osric", /./);
  await type("were you ringing the bell at midnight?", /NOBODY ELSE HAS A KEY/);
  await type("did you see anyone from up there?", /New clue: kitchen silhouette/);
  await walkTo("hesper");
}

async function clickTheClues() {
  await visit("Jethro");
  await ask("who do you suspect", /New clue: chutney recipe/);
  await visit("Ludmila");
  await ask("what did you hear", /New clue: midnight splat/);
  await visit("Osric");
  await ask("who rang the midnight bell", /NOBODY ELSE HAS A KEY/);
  await ask("the view from the tower", /New clue: kitchen silhouette/);
}

async function typeTheMystery() {
  await walkTo("hesper");
  await type("hi hesper", /Murder!/);
  await type("what happened to the marrow?", /Flattened last night/);
  await typeTheClues();
  await type("it was osric", /Osric/);
  await type("yes", /you are wrong/);
  await type("try again", /./);
  assert.ok(await typist.find("#clues").isHidden());
  await typeTheClues();
  await type("jethro did it", /Jethro/);
  await type("yes", /Jethro confesses/);
  await type("hi hesper", /^(?!.*Murder!)/);
}

async function clickTheMystery() {
  await visit("Hesper", /Murder!/);
  await click(/^marrow/i, /Flattened last night/);
  await clickTheClues();
  await visit("Hesper");
  await click(/^accuse/i, /Who do you accuse/);
  await click("Jethro", /Do you accuse Jethro/);
  await click(/^No$/, /think better/);
  await click(/^accuse/i, /Who do you accuse/);
  await expectAnswer(clicker, () => clicker.find("#options button", "Ludmila").dblclick(), /Do you accuse Ludmila/);
  await expectAnswer(clicker, () => clicker.say("yes"), /you are wrong/);
  await click("Try again");
  assert.ok(await clicker.find("#confront").isHidden());

  await clickTheClues();
  await visit("Ludmila");
  await ask("the chutney recipe", /past pickling/);
  await click("Examine", /The pastrycook/);
  await ask("find anything in the pulp", /New clue: lost stirrup/);
  await visit("Jethro");
  await ask("the lost stirrup", /resting/);
  await ask("under the straw", /New clue: sticky saddle/);
  await clicker.find("#clue").selectOption({ label: "sticky saddle" });
  await click("Confront", /goes pale/);
  await visit("Hesper");
  await click(/^accuse/i, /Who do you accuse/);
  await click("Jethro", /Do you accuse Jethro/);
  await click(/^Yes$/, /Jethro confesses/);
}

test("both finish the quest, and Tobrik stays at the mine", async () => {
  const tobrik = typist.actor("tobrik");
  await Promise.all([typeTheQuest(), clickTheQuest()]);
  for (const { page, shows, actor } of [typist, clicker]) {
    await shows("#items", /^Bag: horseshoe$/);
    assert.equal(await page.locator("#log > *", { hasText: "horseshoe" }).count(), 1);
    assert.deepEqual(actor("tobrik"), tobrik);
  }
});

test("both accuse wrongly, try again, solve the mystery, and are paid once", async () => {
  await Promise.all([typeTheMystery(), clickTheMystery()]);
  for (const { page, shows, faults } of [typist, clicker]) {
    await shows("#earnings", /^25 experience$/);
    await shows("#purse", /^2,100 coins$/);
    const rewards = await page.locator("#log .good").allTextContents();
    assert.deepEqual(rewards, ["You earn 25 experience.", "You earn 100 coins."]);
    assert.deepEqual(faults, []);
  }
});

test("neither has seen what the other said to a character", async () => {
  assert.doesNotMatch(await clicker.page.locator("#log").textContent(), /it was osric|jethro did it/);
  assert.equal(await typist.page.locator("#log .line b.player").count(), 0);
});
