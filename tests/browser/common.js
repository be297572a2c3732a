// The binary, and a headless browser to show its pages in.

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const BINARY = process.env.DESTRIER ?? "destrier";
const FIND_CHROMIUM = ["-c", "command -v chromium || command -v chromium-browser"];

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? `${execFileSync("sh", FIND_CHROMIUM)}`.trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
const folder = mkdtempSync(join(tmpdir(), "destrier-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {BrowserContextOptions} */
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Runs the binary with these arguments, which are split at spaces.
 * @param {string} command
 */
export function run(command, input = "") {
  return spawnSync(BINARY, command.split(" "), { input, encoding: "utf8", cwd: folder });
}

/**
 * Opens a page. A script's error, or a request that leaves its origin, fails the test.
 * @param {TestContext} t
 * @param {string} address
 * @param {BrowserContextOptions} [options]
 */
export async function open(t, address, options) {
  const viewport = { width: 1100, height: 760 };
  const context = await browser.newContext({ viewport, reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(address).origin) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/**
 * Has a command write its page, and opens the file with the network off.
 * @param {TestContext} t
 * @param {string} command
 * @param {BrowserContextOptions & {input?: string}} [options]
 */
export function replay(t, command, { input, ...options } = {}) {
  const file = join(folder, "page.html");
  rmSync(file, { force: true });
  const { status, stderr } = run(`${command} -o page.html`, input);
  assert.ok(status === 0 || status === 1, stderr);
  return open(t, pathToFileURL(file).href, { offline: true, ...options });
}

/**
 * Starts `destrier play` on a free port, until the test ends.
 * @param {TestContext} t
 * @param {string} flags
 */
export async function serve(t, flags) {
  const words = `play --no-open --port 0 ${flags}`.split(" ");
  const server = spawn(BINARY, words, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const stop = () => {
    server.kill();
    return ended;
  };
  t.after(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  throw new Error("the server gave no address");
}

/**
 * Waits until an element's text matches.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export function sees(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/**
 * Saves a picture of the page, if SCREENSHOTS names a folder.
 * @param {Page} page
 * @param {string} name
 */
export async function photograph(page, name) {
  const pictures = process.env.SCREENSHOTS;
  if (pictures) await page.screenshot({ path: join(pictures, `${name}.png`) });
}

/** @param {Page} page */
export async function assertFitsAcross(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width);
}
