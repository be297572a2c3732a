// The binary, and a headless browser to show its pages in.

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const BINARY = process.env.DESTRIER ?? "destrier";

/** @param {string[]} names */
const findProgram = (...names) =>
  `${execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")])}`.trim();

// ENGINE=firefox runs the tests in that. It must be later than ESR 140.
// Later releases of playwright cannot drive Debian's.
const IS_FIREFOX = process.env.ENGINE === "firefox";
const browser = await (IS_FIREFOX
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: findProgram("firefox-esr", "firefox"),
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser"),
      args: ["--disable-gpu", "--disable-quic"],
    }));
const folder = mkdtempSync(join(tmpdir(), "destrier-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** For a test that needs a touch screen, the clipboard, a printer or a hand on the network. */
export const CHROMIUM = { skip: IS_FIREFOX };

/** @type {BrowserContextOptions} */
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** @type {BrowserContextOptions} */
export const MOVING = { reducedMotion: "no-preference" };

/**
 * Runs the binary with these arguments, which are split at spaces.
 * @param {string} command
 */
export function run(command, input = "") {
  return spawnSync(BINARY, command.split(" "), { input, encoding: "utf8", cwd: folder });
}

/** @param {string} name A file that a command wrote. */
export const written = (name) => readFileSync(join(folder, name));

/**
 * Firefox takes no more than a viewport from outside, so a script answers for the motion.
 * @param {BrowserContextOptions} settings
 */
async function imitate({ viewport, reducedMotion }) {
  const media = { colorScheme: null, contrast: null, forcedColors: null, reducedMotion: null };
  const context = await browser.newContext({ viewport, ...media });
  await context.addInitScript(
    `window.matchMedia = () => ({ matches: ${reducedMotion === "reduce"} })`,
  );
  return context;
}

/**
 * Opens a page. A script's error, or a request that leaves its origin, fails the test.
 * @param {TestContext} t
 * @param {string} address
 * @param {BrowserContextOptions} [options]
 */
export async function open(t, address, options) {
  const viewport = { width: 1100, height: 760 };
  /** @type {BrowserContextOptions} */
  const settings = { viewport, reducedMotion: "reduce", ...options };
  const context = await (IS_FIREFOX ? imitate(settings) : browser.newContext(settings));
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
  const server = spawn(BINARY, words, { stdio: ["ignore", "pipe", "ignore"], cwd: folder });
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

/**
 * @param {Page} page
 * @param {string} name
 */
export const square = (page, name) => page.locator(`[data-name=${name}]`);

/**
 * @param {Page} page
 * @param {string} name
 */
export const press = (page, name) => page.getByRole("button", { name }).click();

/**
 * Whether all of an element is on the screen, with nothing over it.
 * @param {Page} page
 * @param {string} selector
 */
export function isInView(page, selector) {
  return page
    .locator(selector)
    .first()
    .evaluate((own) => {
      const { x, width, top, bottom } = own.getBoundingClientRect();
      const isOnTop = own.contains(document.elementFromPoint(x + width / 2, (top + bottom) / 2));
      return top >= -1 && bottom <= innerHeight + 1 && isOnTop;
    });
}

/** @param {Page} page */
export async function assertFitsAcross(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width);
}
