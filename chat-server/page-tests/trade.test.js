// Trading and grouping with a bot: by keyboard on a desktop, and by touch on a phone.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { joinAsPlayer, PHONE, startBrowser, startServer, until } from "./harness.js";

let server, browser, wren;

before(async () => {
  server = await startServer(process.env.BOTCHAT_BINARY);
  browser = await startBrowser();
  wren = await joinAsPlayer(browser, server.url);
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

/** Asks Ivy for a deal, agrees to her price, and returns the trade that she offers. */
async function askForOffer(tab, request) {
  for (const text of [request, "deal"]) {
    if (tab.seen.frame.offer) break;
    const heard = tab.says.length;
    await tab.say(`ivy ${text}`);
    await until(() => tab.says.slice(heard).some(({ to }) => to === tab.seen.welcome.you));
    await tab.ticks(2);
  }
  await tab.shows("#trade");
  return tab.seen.frame.offer.trade;
}

const purse = (count) => new RegExp(`^${count.toLocaleString("en")} coins$`);
const focused = ({ page }) => page.evaluate(() => document.activeElement.id);

/** Goes back from the chat box to a button, as a keyboard does. */
async function tabBackTo(tab, id) {
  await tab.page.locator("#text").focus();
  for (let presses = 0; (await focused(tab)) !== id; presses++) {
    assert.ok(presses < 5, `#${id} is far from the chat box`);
    await tab.page.keyboard.press("Shift+Tab");
  }
}

test("ore is bought by keyboard and some is sold back, and the purse and the bag show it", async () => {
  const coins = wren.seen.frame.purse.count;
  await wren.shows("#purse", purse(coins));
  const cost = (await askForOffer(wren, "sell me 5 iron ore")).gives.count;
  await wren.shows("#terms", `Iron Ivy offers 5 iron ore for ${cost} coins.`);
  await tabBackTo(wren, "accept");
  await wren.page.keyboard.press("Enter");
  await wren.shows("#items", /^Bag: bread, iron ore ×5$/);
  await wren.shows("#purse", purse(coins - cost));
  await wren.shows("#log .good", `You get 5 iron ore for ${cost} coins from Iron Ivy.`);
  assert.equal(await focused(wren), "map");

  const paid = (await askForOffer(wren, "wts 2 iron ore")).gets.count;
  await wren.find("#accept").dblclick();
  await wren.shows("#items", /^Bag: bread, iron ore ×3$/);
  await wren.shows("#purse", purse(coins - cost + paid));
  assert.equal(await wren.page.locator("#log .bad").count(), 0);
});

test("a declined offer changes nothing", async () => {
  const belongings = await wren.find("#belongings").textContent();
  await askForOffer(wren, "sell me 1 iron ore");
  await wren.find("#decline").click();
  await wren.shows("#log .event", "You decline Iron Ivy's offer.");
  await wren.ticks(2);
  assert.ok(await wren.find("#trade").isHidden());
  assert.equal(await wren.find("#belongings").textContent(), belongings);
});

test("a group is shown, and is left by keyboard", async () => {
  await wren.find("#suggestions button", "join my group").click();
  await wren.shows("#members", /^Group: You, Iron Ivy$/);
  await tabBackTo(wren, "leave-group");
  await wren.page.keyboard.press("Enter");
  await wren.shows("#log .event", "You are no longer in a group with Iron Ivy.");
  assert.ok(await wren.find("#group").isHidden());
  assert.deepEqual(wren.faults, []);
});

test("on a phone, both bars fit, and a player who has strayed walks over to accept", async () => {
  const guest = await joinAsPlayer(browser, server.url, PHONE);
  await guest.say("ivy join my group");
  await guest.shows("#group");
  await askForOffer(guest, "sell me 2 iron ore");
  for (const id of ["#accept", "#decline", "#leave-group"]) {
    const { x, y, width, height } = await guest.find(id).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height, id);
  }
  assert.ok(await wren.find("#trade").isHidden());

  const bank = guest.seen.welcome.places.find(({ look }) => look === "bank");
  await guest.find("#places button", bank.name).tap();
  await until(() => guest.you().x === bank.stand.x);
  await guest.find("#accept", "Walk over").tap();
  await guest.find("#accept", "Accept").tap();
  await guest.shows("#items", /iron ore ×2/);
  assert.deepEqual(guest.faults, []);
});
