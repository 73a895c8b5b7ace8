// Reviewing a long list of lines from live play. Each test carries on from the last.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startBrowser, startServer } from "./harness.js";

/** Twenty-one lines, no two of them alike. */
const LINES = [..."bcdfghjklmnpqrstvwxyz"].map((letter) => `${letter}q${letter}x${letter}7${letter}j`);
let server, browser, page;

async function hear(...texts) {
  const chats = texts.map((text) => ({ type: "chat", from: "p", to: "b", text }));
  const events = [{ type: "bot", id: "b" }, { type: "player", id: "p" }, ...chats];
  const response = await fetch(`${server.url}/v1/worlds/w/events`, { method: "POST", body: JSON.stringify(events) });
  assert.ok(response.ok);
}

before(async () => {
  const lessons = Array.from({ length: 12 }, (_, index) => `vrook ${"o".repeat(index)}ble`);
  const files = { "taught.intents.toml": `greet.examples = ${JSON.stringify(lessons)}` };
  const settings = ["--set", "collect_unknown=true", "--set", "collect_whispers=true"];
  server = await startServer(process.env.BOTCHAT_BINARY, files, ["serve", "--store", "memory.sqlite", ...settings]);
  browser = await startBrowser();
  await hear(...LINES);
  page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await page.goto(server.url);
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const shows = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
const turn = (pages, name) => page.locator(pages).getByRole("button", { name }).click();
const listedLines = () => page.locator("#groups .wording").evaluateAll((boxes) => boxes.map(({ value }) => value));

test("long lists are paged, and fit a phone", async () => {
  const listed = [];
  for (const position of ["1–10 of 21", "11–20 of 21", "21–21 of 21"]) {
    if (listed.length) await turn("#group-pages", "Next");
    await shows("#group-pages", position);
    listed.push(...(await listedLines()));
  }
  assert.deepEqual(listed.sort(), LINES);
  await turn("#lesson-pages", "Next");
  assert.equal(await page.locator(".lesson").count(), 2);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a search looks through every page of both lists", async () => {
  await page.locator("#teach-search").fill(" MQM");
  assert.deepEqual(await listedLines(), ["mqmxm7mj"]);
  assert.equal(await page.locator(".lesson").count(), 0);
  await page.locator("#teach-search").fill("k oble");
  assert.deepEqual(await page.locator(".lesson span").allTextContents(), ["vrook oble"]);
  await page.locator("#teach-search").fill("");
});

test("an edit keeps its text, intent, caret and place when more frequent lines arrive", async () => {
  const card = page.locator("#groups .group").last();
  const original = await card.locator(".wording").inputValue();
  await card.locator("select").selectOption("thanks");
  await card.locator(".wording").fill("ac");
  await page.keyboard.press("ArrowLeft");
  await page.mouse.move(0, 0);
  await hear("blorf", "blorf", "blorf", `${original}z`);
  await shows("#group-pages", "of 22");
  await page.keyboard.type("b");
  assert.equal(await card.locator(".wording").inputValue(), "abc");
  assert.equal(await card.locator("select").inputValue(), "thanks");
  assert.equal(await card.locator(".count").textContent(), "×2");

  await page.keyboard.press("Escape");
  await page.locator("#teach-search").focus();
  await page.locator('#groups .group:first-child input[value="blorf"]').waitFor();
});

test("a dismissed line stays away when it is said again", async () => {
  await page.locator("#groups .group").first().getByRole("button", { name: "Dismiss" }).click();
  await shows("#group-pages", "of 21");
  await hear("blorf", "wuzzock", "wuzzock", "wuzzock");
  await page.reload();
  await shows("#group-pages", "of 22");
  const listed = await listedLines();
  assert.equal(listed[0], "wuzzock");
  assert.ok(!listed.includes("blorf"));
});

test("a double click dismisses one card, and Undo brings it back", async () => {
  const [first, second] = await listedLines();
  await page.locator("#groups .group").first().getByRole("button", { name: "Dismiss" }).dblclick({ delay: 150 });
  await shows("#teach-result", `Dismissed “${first}”`);
  await shows("#group-pages", "of 21");
  assert.equal((await listedLines())[0], second);
  await page.getByRole("button", { name: "Undo" }).click();
  await shows("#group-pages", "of 22");
});

test("on a phone, the result is in sight from the end of the list", async () => {
  await page.locator("#groups .group").last().getByRole("button", { name: "Dismiss" }).click();
  await shows("#teach-result", "Dismissed");
  const { y, height } = await page.locator("#teach-result").boundingBox();
  assert.ok((await page.evaluate(() => scrollY)) > 800 && y >= 0 && y + height <= 800, `${y}`);
});
