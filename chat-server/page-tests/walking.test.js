// Getting about, on a tick that is slow enough for keys to outrun it. Each test carries on from the last.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer, until } from "./harness.js";

let server, browser, page, faults, say, ticks, line, find, shows, actor, you;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY, {}, ["play"], { tickMs: 300 });
  browser = await startBrowser();
  ({ page, faults, say, ticks, line, find, shows, actor, you } = await joinAsPlayer(browser, server.url));
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const tilesTo = (id) => Math.max(Math.abs(actor(id).x - you().x), Math.abs(actor(id).y - you().y));

async function assertArrowWalks() {
  const { y } = you();
  await page.keyboard.press("ArrowUp");
  await until(() => you().y === y + 1);
}

test("neither you nor Ivy starts on a building", async () => {
  for (const id of [you().id, "iron_ivy"]) {
    const figure = await page.locator(`.figure[data-id="${id}"]`).boundingBox();
    const [feetX, feetY] = [figure.x + figure.width / 2, figure.y + figure.height];
    for (const look of ["forge", "inn", "chapel", "bank", "well"]) {
      const { x, y, width, height } = await page.locator(`.terrain use[href$="#${look}"]`).boundingBox();
      assert.ok(feetX < x || feetX > x + width || feetY < y || feetY > y + height, `${id} is on the ${look}`);
    }
  }
});

test("every quick tap is a tile", async () => {
  const { x, y } = you();
  for (const key of [...Array(16).fill("ArrowLeft"), ...Array(4).fill("KeyW")]) {
    await page.keyboard.press(key);
    await page.waitForTimeout(30);
  }
  await ticks(12);
  assert.deepEqual([you().x, you().y], [x - 16, y + 4]);
});

test("a click on a bot walks up to it and shows its sheet, and the arrows still walk", async () => {
  assert.ok(tilesTo("iron_ivy") > 1);
  await page.locator('.figure[data-id="iron_ivy"]').click();
  await shows("#why h2", "Iron Ivy");
  await until(() => tilesTo("iron_ivy") === 1);
  await assertArrowWalks();
});

test("the arrows still walk after a click on a tab, a bot in Nearby or a line", async () => {
  await say("ivy whats ur mining lvl");
  for (const control of [find("#tab-nearby"), find("#bots button", "Iron Ivy"), line("My Mining level is 45.")]) {
    await control.click();
    await ticks(3);
    await assertArrowWalks();
  }
  assert.deepEqual(faults, []);
});
