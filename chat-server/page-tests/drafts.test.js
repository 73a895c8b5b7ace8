// An unsent line comes back after a reload, aimed where it was.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer } from "./harness.js";

let server, browser, wren, guest;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY);
  browser = await startBrowser();
  wren = await joinAsPlayer(browser, server.url);
  guest = await joinAsPlayer(browser, server.url);
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

async function draft(label, text) {
  await wren.page.locator("#address").selectOption({ label });
  await wren.page.locator("#text").fill(text);
}

async function reload() {
  await wren.page.reload();
  await wren.page.locator(".figure.you").waitFor();
}

async function assertDraft(label, text) {
  assert.equal(await wren.page.locator("#text").inputValue(), text);
  assert.equal(await wren.page.locator("#address option:checked").textContent(), label);
  assert.equal(await wren.page.locator("#address option", { hasText: label }).count(), 1);
}

test("a whisper comes back as a whisper", async () => {
  await draft("Grimsby", "my secret spot");
  await reload();
  await assertDraft("Grimsby", "my secret spot");
  await wren.page.locator("#text").press("Enter");
  await wren.line(/to Grimsby.*my secret spot/).waitFor();
  await guest.ticks(3);
  assert.equal(await guest.line("my secret spot").count(), 0);
});

test("a guild line comes back for the guild", async () => {
  await draft("Guild", "meet at the bank");
  await reload();
  await assertDraft("Guild", "meet at the bank");
  await wren.page.locator("#text").press("Enter");
  await guest.line(/guild.*meet at the bank/).waitFor();
});

test("a whisper to a bot that has gone reaches no other player", async () => {
  await wren.page.locator("#address").evaluate((picker) => picker.append(new Option("Gone", '{"to":"gone"}')));
  await draft("Gone", "for your ears only");
  await reload();
  await assertDraft("Gone", "for your ears only");
  await wren.page.locator("#text").press("Enter");
  await guest.ticks(5);
  assert.equal(await guest.line("for your ears only").count(), 0);
});

test("a whisper stays one before the world has answered, through a second reload too", async () => {
  await draft("Grimsby", "still a secret");
  await wren.page.routeWebSocket(/play\/socket/, () => {});
  for (let count = 0; count < 2; count++) {
    await wren.page.reload();
    await wren.page.locator("#suggestions button").first().waitFor();
    await assertDraft("Grimsby", "still a secret");
  }
  assert.deepEqual([...wren.faults, ...guest.faults], []);
});
