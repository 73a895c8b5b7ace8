// Two players in one guild, one of whom whispers.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer, until } from "./harness.js";

let server, browser, wren, guest;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY, {}, ["play"], { chatter: 1 });
  browser = await startBrowser();
  wren = await joinAsPlayer(browser, server.url);
  guest = await joinAsPlayer(browser, server.url);
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

test("bots speak first, and Why shows the script", async () => {
  await wren.page.locator("#log .line").first().click({ timeout: 60_000 });
  await wren.page.locator("#why h3", { hasText: "Script" }).waitFor();
  await wren.page.locator("#why .chosen", { hasText: /chatter\.toml:\d+/ }).waitFor();
});

test("only the one who whispers reads the answer", async () => {
  await wren.page.locator("#address").selectOption({ label: "Grimsby" });
  await wren.say("whats ur fishing lvl");
  await wren.line(/whisper.*Grimsby.*81/).click();
  await wren.page.locator("#why .bar", { hasText: "ask_level" }).waitFor();
  assert.equal(await guest.page.locator("#log .whisper").count(), 0);
  assert.notEqual(guest.seen.trace?.text, "whats ur fishing lvl");
});

test("a distant guild member answers, for the whole guild to read", async () => {
  await wren.page.locator("#address").selectOption({ label: "Guild" });
  await wren.say("nettle whats ur fishing lvl");
  await guest.line(/guild.*Nettle.*90/).waitFor();
  assert.deepEqual([...wren.faults, ...guest.faults], []);
});

test("Why ticks each bot's own answer to a group", async () => {
  const { page, says, say, ticks, line, shows, actor } = wren;
  let replies = [];
  await until(async () => {
    const earlierCount = says.length;
    await say("hi everyone");
    await ticks(40);
    replies = says.slice(earlierCount).filter(({ to, channel }) => to === wren.you().id && channel);
    return replies.length > 1;
  });
  const { from, text } = replies[1];
  await line(actor(from).name + text).click();
  await shows("#why h2", "hi everyone");
  assert.deepEqual(await page.locator("#why .chosen b").allTextContents(), [`✓ ${text}`]);
  await shows("#why .note", `${actor(from).name} answered too.`);
});
