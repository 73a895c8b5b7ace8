// Joining a playground that has a token. Each test carries on from the last.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { openTab, startBrowser, startServer, until } from "./harness.js";

const TOKEN = "a/token+with,odd=signs==";
let server, browser, page, faults, say, line, shows;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY, {}, ["play", "--set", `token="${TOKEN}"`]);
  browser = await startBrowser();
  ({ page, faults, say, line, shows } = await openTab(browser, server.url));
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

/** The page empties the box when it has read it. */
async function offer(token) {
  await page.locator("#token").fill(token);
  await page.keyboard.press("Enter");
  await until(async () => (await page.locator("#token").inputValue()) === "");
}

test("a wrong token, in any script, gets a message and another try", async () => {
  for (const wrong of ["not/the=token", "пароль 密码 🔑", "bell\u0007"]) {
    await shows("#sign-in");
    assert.equal(await page.locator("#token-trouble").textContent(), "");
    await offer(wrong);
    await shows("#token-trouble", "That token is wrong");
    assert.ok(!(await page.locator("body").textContent()).includes(wrong));
    await page.reload();
  }
});

test("the right token joins after a wrong one, and is kept for a reload", async () => {
  await offer("неверно");
  await shows("#token-trouble", "That token is wrong");
  await offer(` ${TOKEN} `);
  await shows("#status", "You are Wren");
  await say("ivy whats ur mining lvl");
  await line("My Mining level is 45.").waitFor();
  await page.reload();
  await shows("#status", /You are \w+/);
  assert.deepEqual(faults.filter((fault) => !fault.includes("401")), []);
});
