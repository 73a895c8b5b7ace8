// Why shows a language model's part in a reply, and Teach shows its drafts.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { joinAsPlayer, startBrowser, startServer } from "./harness.js";

test("an answer, a refusal and their requests are shown as text, and a draft goes live only when it is saved", async (context) => {
  const answers = ["What a dapper plant.", "<img src=x onerror=alert(1)>", ...Array(2).fill("Q: my cactus wears a <i>hat\nQ: drop me\nA: It costs 5 gold.")];
  const completion = () => JSON.stringify({ choices: [{ message: { content: answers.shift() } }] });
  const model = createServer((_, response) => response.end(completion())).listen(0, "127.0.0.1");
  await once(model.unref(), "listening");
  const settings = ["--set", `llm_url=http://127.0.0.1:${model.address().port}/v1`, "--set", "llm_model=stand-in"];
  const server = await startServer(process.env.BOTCHAT_BINARY, {}, ["play", ...settings]);
  context.after(server.stop);
  const browser = await startBrowser();
  context.after(() => browser.close());
  const wren = await joinAsPlayer(browser, server.url);

  await wren.say("ivy my cactus has grown a little yellow hat");
  await wren.line(/what a dapper plant/i).click();
  await wren.shows(".steps .note", /passed the checks \(\d+ ms\)/);
  await wren.find(".steps summary", "The request").click();
  await wren.shows(".steps .brief", "Your name is Iron Ivy");

  await wren.say("my zorblat has eaten a sock");
  await wren.line("zorblat has eaten").click();
  await wren.shows(".steps .note", "it was refused");
  await wren.shows(".steps .brief", "<img src=x");

  wren.page.setDefaultTimeout(180_000);
  await wren.page.locator("#tab-teach").click();
  const card = wren.find("#groups .group", /Model.*dapper plant/i);
  const click = (name) => card.getByRole("button", { name }).click();
  await click("Draft with the model");
  await click("Drop the draft");
  assert.ok(await card.locator(".others").isHidden());
  await click("Draft with the model");
  await wren.shows(".remark", "yours to type");
  assert.equal(await card.locator(".others").inputValue(), "my cactus wears a <i>hat\ndrop me");
  assert.equal(await card.locator(".answer").inputValue(), "");
  assert.deepEqual(readdirSync(server.pack), []);
  await card.locator(".others").fill("my cactus wears a hat");
  await card.locator(".answer").fill("Hats suit a cactus.");
  await click("Save answer");
  await wren.shows("#teach-result .good", "Hats suit a cactus.");
  assert.doesNotMatch(readFileSync(join(server.pack, "taught.answers.toml"), "utf8"), /drop me/);
  assert.deepEqual(wren.faults, []);
});
