// Starts the playground and a browser for it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export async function until(condition) {
  for (const deadline = Date.now() + 30_000; !(await condition()); await sleep(25)) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
  }
}

/** `files` go into a pack of its own, by name. Bots do not speak first unless asked to. */
export async function startServer(binary, files = {}, command = ["play"], { chatter = 0, tickMs = 100, listen = "127.0.0.1:0" } = {}) {
  const pack = mkdtempSync(join(tmpdir(), "botchat-page-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(pack, name), text);
  const args = [...command, "--listen", listen, "--pack", pack, "--set", `tick_ms=${tickMs}`, "--set", "beat_ms=100", "--set", `chatter=${chatter}`];
  const child = spawn(binary, args, { cwd: pack, stdio: ["ignore", "pipe", "inherit"], env: { RUST_LOG: "warn", ...process.env } });
  const exited = once(child, "exit");
  const [first] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /http:\S+/.exec(first)?.[0];
  async function stop() {
    child.kill();
    await exited;
    rmSync(pack, { recursive: true, force: true });
  }
  if (url) return { url, pack, stop };
  await stop();
  throw new Error(`botchat play did not start: ${first}`);
}

export const startBrowser = () =>
  chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });

const DESKTOP = { viewport: { width: 1366, height: 820 } };
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** Saves building the binary again after each change to a script or a style. */
function serveFromDisk(route) {
  const name = basename(new URL(route.request().url()).pathname);
  return route.fulfill({ path: fileURLToPath(new URL(`../page/${name}`, import.meta.url)) });
}

/** Opens a tab. `seen` has the latest message of each type, `says` every say, and `faults` the page's errors. */
export async function openTab(browser, url, device = DESKTOP) {
  const page = await browser.newPage(device);
  const seen = {};
  const says = [];
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      const message = JSON.parse(payload);
      seen[message.type] = message;
      if (message.type === "say") says.push(message);
    }),
  );
  if (process.env.PAGE_FROM_DISK) await page.route("**/page/*", serveFromDisk);
  await page.goto(url);
  async function say(text) {
    await page.locator("#text").fill(text);
    await page.keyboard.press("Enter");
  }
  async function ticks(count) {
    const end = seen.frame.tick + count;
    await until(() => seen.frame.tick >= end);
  }
  const line = (hasText) => page.locator("#log .line", { hasText }).last();
  const find = (selector, hasText) => page.locator(selector, { hasText }).first();
  const shows = (selector, hasText) => find(selector, hasText).waitFor();
  const actor = (id) => seen.frame.actors.find((actor) => actor.id === id);
  const you = () => actor(seen.welcome.you);
  return { page, seen, says, faults, say, ticks, line, find, shows, actor, you };
}

/** Opens a tab as a new player. */
export async function joinAsPlayer(browser, url, device) {
  const tab = await openTab(browser, url, device);
  await tab.page.locator(".figure.you").waitFor();
  return tab;
}
