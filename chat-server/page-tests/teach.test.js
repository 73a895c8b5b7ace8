// Teaching in the playground, judged by what a bot then answers. Each test carries on from the last.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { joinAsPlayer, startBrowser, startServer, until } from "./harness.js";

const LESSONS = "taught.intents.toml";
const FILES = {
  "own.intents.toml": `
    hail = { repeatable = true, examples = ["vrook vrook", "vrook to thee"] }
    part = { repeatable = true, examples = ["skibbet skibbet", "skibbet to thee"] }
    mute.examples = ["mumph mumph", "mumph to thee"]`,
  "own.replies.toml": `
    hail = { on = "hail", replies = [{ type = "Hail!", exact = true }] }
    part = { on = "part", replies = [{ type = "Part!", exact = true }] }`,
  [LESSONS]: "# Mine\r\n[hail]\r\nexamples = ['vrook indeed'] # by hand\r\n",
};
let server, browser, page, seen, faults, say;

before(async () => {
  // Ivy wanders, and must hear from anywhere.
  server = await startServer(process.env.BOTCHAT_BINARY, FILES, ["play", "--set", "earshot=200"]);
  browser = await startBrowser();
  ({ page, seen, faults, say } = await joinAsPlayer(browser, server.url));
  page.setDefaultTimeout(180_000);
  await page.locator("#tab-teach").click();
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const storedLessons = () => readFileSync(join(server.pack, LESSONS), "utf8");
const listedLines = () => page.locator("#groups .wording").evaluateAll((boxes) => boxes.map(({ value }) => value));
const cardOf = (text) => page.locator(`#groups .group:has(input[value="${text}"])`);
const remove = (text) => page.locator(".lesson", { hasText: text }).getByRole("button", { name: "Remove" }).click();

/** Ivy is asked by a new player, whom she cannot be tired of. Gives the intent, and checks any `answer`. */
async function askIvy(line, answer) {
  const asker = await joinAsPlayer(browser, server.url);
  const text = `ivy ${line}`;
  await asker.say(text);
  await until(() => asker.seen.trace?.text === text);
  const { intent, bot, reason } = asker.seen.trace;
  assert.equal(bot, "iron_ivy", reason);
  if (answer) await asker.line(new RegExp(`Iron Ivy.*${answer}`)).waitFor();
  await asker.page.close();
  return intent;
}

async function teach(text, intent) {
  await page.locator("#own-line .wording").fill(text);
  await page.locator("#own-line select").selectOption(intent);
  await page.locator("#own-line .wording").press("Enter");
}

test("only lines that a bot did not understand are listed, without its name", async () => {
  for (const text of ["iron ivy hi", "iron ivy blorf", "ivy zibwop"]) {
    await say(text);
    await until(() => seen.trace?.text === text);
  }
  await cardOf("zibwop").waitFor();
  assert.deepEqual((await listedLines()).sort(), ["blorf", "zibwop"]);
});

test("Enter teaches a listed line, and the bot answers as the page says", async () => {
  assert.notEqual(await askIvy("zibwop"), "part");
  await cardOf("zibwop").locator("select").selectOption("part");
  await cardOf("zibwop").locator("select").press("Enter");
  await shows("#teach-result .good", "Part!");
  await shows("#teach-result", /reads? differently/);
  await cardOf("zibwop").waitFor({ state: "detached" });
  await askIvy("zibwop", "Part!");
});

test("a name that is typed into a lesson is left out", async () => {
  await teach("Ivy, quoxle <b>", "hail");
  await shows("#teach-result", "Taught “quoxle <b>” as: Says something like “vrook");
  await shows(".lesson", "quoxle <b>");
  assert.doesNotMatch(storedLessons(), /ivy/i);
  await askIvy("quoxle <b>", "Hail!");
  assert.equal(await page.locator("#own-line .wording").inputValue(), "");
});

test("a line that is taught again moves", async () => {
  await teach("zibwop", "hail");
  await shows("#teach-result", "moved from: Says something like “skibbet");
  await shows("#teach-result .good", "Hail!");
  assert.equal(storedLessons().match(/zibwop/g).length, 1);
  await askIvy("zibwop", "Hail!");
});

test("a lesson that no bot answers is not green", async () => {
  await teach("frazzum", "mute");
  await shows("#teach-result .doubtful", "reply rules of mute");
  assert.equal(await page.locator("#teach-result .good").count(), 0);
  assert.deepEqual(faults, []);
});

test("a removal that fails says why, and loses nothing", async () => {
  const stored = storedLessons();
  const broken = join(server.pack, "broken.replies.toml");
  writeFileSync(broken, "[");
  await shows("#teach-trouble", "broken.replies.toml:1");
  await remove("zibwop");
  await shows("#teach-result .bad", "nothing was changed");
  assert.equal(storedLessons(), stored);
  rmSync(broken);
  await page.locator("#teach-trouble:empty").waitFor({ state: "attached" });
});

test("each lesson has its own Remove, and the file ends as it began", async () => {
  for (const text of ["zibwop", "frazzum", "quoxle"]) {
    await remove(text);
    await shows("#teach-result", new RegExp(`Removed the lesson.*“${text}`));
    await page.locator(".lesson", { hasText: text }).waitFor({ state: "detached" });
  }
  assert.equal(storedLessons(), FILES[LESSONS]);
  assert.deepEqual(await page.locator(".lesson span").allTextContents(), ["vrook indeed"]);
  assert.notEqual(await askIvy("zibwop"), "hail");
});

test("any line of the log can be given an answer, which can be edited, removed and brought back", async () => {
  await say("ivy whats the discord");
  await until(() => seen.trace?.text === "ivy whats the discord" && seen.say?.line === seen.trace.line);
  await page.locator("#log .line", { hasText: "Iron Ivy" }).last().click();
  await page.getByRole("button", { name: "Teach a better answer" }).click();
  await page.keyboard.type("::discord\n");
  await shows("#teach-result .bad", "command_prefixes");
  await page.locator("#own-line .answer").fill("Type ::discord, <b>friend");
  await page.keyboard.press("Enter");
  await shows("#teach-result .good", "Type ::discord, <b>friend");
  await askIvy("whats the discord", "Type ::discord, <b>friend");

  await page.getByRole("button", { name: "Edit “whats the discord”" }).click();
  await page.locator("#own-line .answer").fill("Type ::invite.");
  await page.keyboard.press("Enter");
  await shows("#teach-result .good", "Type ::invite.");
  await remove("Type ::invite.");
  await shows("#teach-result", "Removed the answer");
  assert.doesNotMatch(await askIvy("whats the discord"), /^answer_/);
  await page.getByRole("button", { name: "Undo" }).click();
  await shows("#teach-result", "Undone");
  await askIvy("whats the discord", "Type ::invite.");
});

test("a reload shows what check would report, and brings in a new village", async () => {
  const [answers, scene] = ["faq.answers.toml", "own.conversations.toml"].map((name) => join(server.pack, name));
  writeFileSync(answers, 'home = { ask = "how do i get home", answer = "::home" }');
  writeFileSync(scene, 'scene.village.bots = [{ id = "pickles", name = "Gherkin", tile = { x = 3281, y = 3361 } }]');
  await shows("#findings", "faq.answers.toml:1: mistake: this answer is never said");
  await page.locator("#ground .name", { hasText: "Gherkin" }).waitFor({ state: "attached" });
  assert.equal(await page.locator(".figure.bot").count(), 4);
  rmSync(answers);
  await page.locator("#findings").waitFor({ state: "hidden" });
});

test("new intents and phrases appear without reloading the page", async () => {
  await page.locator("#own-line select").selectOption("part");
  writeFileSync(join(server.pack, "new.phrases.toml"), '[phrases]\n30000 = "I like my wombat."');
  writeFileSync(join(server.pack, "new.intents.toml"), 'wombat.examples = ["womble womble"]');
  for (const form of [page.locator("#own-line"), cardOf("blorf")]) {
    await form.locator("option[value=wombat]").waitFor({ state: "attached" });
  }
  assert.equal(await page.locator("#own-line select").inputValue(), "part");
  await page.locator("#open-quick").click();
  await page.keyboard.type("wombat");
  await page.locator("#phrases button", { hasText: "I like my wombat." }).click();
  await shows("#log .line", "I like my wombat.");
});
