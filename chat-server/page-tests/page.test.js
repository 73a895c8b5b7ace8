// One visit to the playground. Each test carries on from the last.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer, until } from "./harness.js";

let server, browser, page, seen, faults, say, line;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY);
  browser = await startBrowser();
  ({ page, seen, faults, say, line } = await joinAsPlayer(browser, server.url));
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const press = (selector, hasText) => page.locator(selector, { hasText }).first().press("Enter");
const you = () => seen.frame.actors.find(({ id }) => id === seen.welcome.you);

test("a bot tells its level, and Why explains it", async () => {
  await say("ivy whats ur mining lvl");
  await line("My Mining level is 45.").press("Enter");
  await shows("#why .bar", "ask_level");
  await shows("#why .entity", "skill: mining");
  await shows("#why .chosen", /\.toml:\d+.*Quick Chat \d+/);
});

test("it follows up, and remembers", async () => {
  await say("and fishing?");
  await line(/Iron Ivy.*Fishing level is \d+/).waitFor();
  await page.locator("#tab-why").press("ArrowLeft");
  await press("#bots button", "Iron Ivy");
  await shows("#why .bar", "friendliness");
  await shows("#why .entity", "skill: fishing");
});

test("it leads the way to the lake", async () => {
  const lake = seen.welcome.places.find(({ look }) => look === "lake");
  await say("ivy take me to the lake");
  await shows("#log .event", "Iron Ivy leads the way");
  await press("#tab-nearby");
  await press("#places button", lake.name);
  await until(() => seen.frame.actors.some(({ name, x, y }) => name === "Iron Ivy" && Math.hypot(x - lake.x, y - lake.y) < 3));
});

test("the keys walk", async () => {
  const { y } = you();
  await page.locator("#map").press("ArrowDown");
  await until(() => you().y < y);
});

test("the quest can be finished", async () => {
  await press("#npcs button", "Brannoch");
  await line("Mind the sparks").waitFor();
  await say("ask brannoch about the quest");
  await line("forging with a ladle").waitFor();
  await say("tell me about the hammer");
  await line("Tobrik borrowed her").waitFor();
  await press("#npcs button", "Tobrik");
  await line("Are you lunch?").waitFor();
  await press("#dialogue button", "Give bread");
  await shows("#items", "hammer");
  await press("#npcs button", "Brannoch");
  await shows("#dialogue b", "Brannoch");
  await press("#dialogue button", "Give hammer");
  await shows("#items", "horseshoe");
});

test("an NPC's options are buttons", async () => {
  await press("#npcs button", "Jethro");
  await press("#dialogue .option");
  await line("one enormous marrow").waitFor();
  await press("#dialogue button", "Leave");
});

test("a phrase can be picked from Quick Chat", async () => {
  await press("#open-quick");
  await page.keyboard.type("mining ore");
  const row = page.locator("#phrases .row", { hasText: "I'm mining ore" });
  await row.locator("select").selectOption({ label: "iron" });
  await row.locator("button").press("Enter");
  await line("I'm mining ore: iron.").waitFor();
});

test("a second tab is a second player, and markup stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const other = await joinAsPlayer(browser, server.url, { width: 390, height: 800 });
  assert.notEqual(other.seen.welcome.you, seen.welcome.you);
  await page.locator(".figure.player").waitFor({ state: "attached" });
  await other.say(markup);
  await line(markup).press("Enter");
  await shows("#why h2", markup);
  await shows(".bubble", markup);
  assert.equal(await page.locator("main img").count(), 0);
  assert.ok(await other.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await other.page.close();
  await page.locator(".figure.player").waitFor({ state: "detached" });
  assert.deepEqual([...faults, ...other.faults], []);
});
