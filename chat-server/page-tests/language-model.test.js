// Why shows a language model's part in a reply.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { joinAsPlayer, startBrowser, startServer } from "./harness.js";

test("an answer, a refusal and their requests are shown as text", async (context) => {
  const answers = ["What a dapper plant.", "<img src=x onerror=alert(1)>"];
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
  assert.deepEqual(wren.faults, []);
});
