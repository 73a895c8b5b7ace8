// One visit to the playground. Each test carries on from the last.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { joinAsPlayer, PHONE, startBrowser, startServer, until } from "./harness.js";

let server, browser, page, seen, faults, say, ticks, line, find, shows, you;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY);
  browser = await startBrowser();
  ({ page, seen, faults, say, ticks, line, find, shows, you } = await joinAsPlayer(browser, server.url));
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const press = (selector, hasText) => find(selector, hasText).press("Enter");

test("the bot beside you has a label", async () => {
  await shows(".name.shown", "Iron Ivy");
  await shows(".name.shown", "You");
});

test("the keys walk as soon as the page has loaded, a tile to a tap", async () => {
  const { y } = you();
  await page.keyboard.press("ArrowUp");
  await until(() => you().y > y);
  await page.keyboard.down("KeyS");
  await until(() => you().y < y - 2);
  await page.keyboard.up("KeyS");
  await ticks(3);
  for (let tile = you().y; tile < y; tile++) {
    await page.keyboard.press("ArrowUp");
    await until(() => you().y === tile + 1);
  }
  await page.keyboard.press("Enter");
  await page.keyboard.type("wasd");
  assert.equal(await page.locator("#text").inputValue(), "wasd");
});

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

test("Why says when a reply was dropped", async () => {
  await page.evaluate(() => {
    // Both lines must arrive before Ivy has typed her answer.
    for (const text of ["ivy whats ur goal", "ivy not you"]) {
      document.querySelector("#text").value = text;
      document.querySelector("#say").requestSubmit();
    }
  });
  await line("whats ur goal").click();
  await shows("#why .dropped", "Dropped");
  await shows("#why .note", "A reply from Iron Ivy was dropped");
  assert.doesNotMatch(await page.locator("#why").textContent(), /✓/);
  await line("My Mining level is 45.").click();
  await shows("#why .chosen", "✓");
});

test("it leads the way to the lake", async () => {
  const lake = seen.welcome.places.find(({ look }) => look === "lake");
  await say("ivy take me to the lake");
  await shows("#log .event", "Iron Ivy leads the way");
  await press("#tab-nearby");
  await press("#places button", lake.name);
  await until(() => seen.frame.actors.some(({ name, x, y }) => name === "Iron Ivy" && Math.hypot(x - lake.stand.x, y - lake.stand.y) < 3));
});

test("Nearby keeps up while it has the focus", async () => {
  const ivy = find("#bots button", "Iron Ivy");
  await ivy.focus();
  await page.keyboard.down("ArrowLeft");
  await until(() => you().x === seen.welcome.bounds.west);
  await page.keyboard.up("ArrowLeft");
  const isNear = ({ x, y }) => Math.max(Math.abs(x - you().x), Math.abs(y - you().y)) <= 12;
  const isListed = (actor) => actor.kind === "bot" && (isNear(actor) || actor.name === "Iron Ivy");
  await until(async () => {
    const listed = await page.locator("#bots button:visible b").allTextContents();
    return listed.join() === seen.frame.actors.filter(isListed).map(({ name }) => name).join();
  });
  assert.ok(await ivy.evaluate((row) => row === document.activeElement));
});

test("Quick Chat's groups are in plain words, and hold every phrase", async () => {
  await press("#open-quick");
  const counts = await page.locator("#phrases summary small").allTextContents();
  assert.equal(counts.reduce((sum, count) => sum + Number(count), 0), seen.welcome.phrases.length);
  await find("#phrases summary", "Tell your levels").click();
  await find("#phrases button", "My Agility level is").click();
  await line(/My Agility level is \d+\./).waitFor();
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
  const other = await joinAsPlayer(browser, server.url, PHONE);
  assert.notEqual(other.seen.welcome.you, seen.welcome.you);
  await page.locator(".figure.player").waitFor({ state: "attached" });
  await press("#bots button", other.you().name);
  await until(() => Math.abs(you().x - other.you().x) <= 1);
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

test("a pack that fails to reload is shown until it is mended", async () => {
  const broken = join(server.pack, "broken.replies.toml");
  writeFileSync(broken, "[");
  await shows("#trouble", "broken.replies.toml:1");
  rmSync(broken);
  await page.locator("#trouble").waitFor({ state: "hidden" });
});

test("a line that cannot be sent stays in the box, through a rejoin too", async () => {
  await server.stop();
  await shows("#status", "Disconnected");
  await say("anyone there?");
  await shows("#log .bad", "not sent");
  assert.equal(await page.locator("#text").inputValue(), "anyone there?");

  server = await startServer(process.env.BOTCHAT_BINARY, {}, ["play"], { listen: new URL(server.url).host });
  await page.locator("#rejoin").click();
  await shows("#status", "You are Wren");
  await press("#text");
  await line("anyone there?").waitFor();
});
