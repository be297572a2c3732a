// The page of `destrier play`.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsAcross, CHROMIUM, isInView, open, MOVING, PHONE, photograph } from "./common.js";
import { press, run, sees, serve, square } from "./common.js";

/** @param {Page} page */
const moves = (page) => page.locator("#moves").inputValue();

/** @param {Page} page */
const settled = (page) => page.locator("#stage[aria-busy=false]").waitFor();

/**
 * @param {Page} page
 * @param {string} names
 */
async function play(page, names) {
  for (const name of names.split(" ")) await square(page, name).click();
  await settled(page);
}

test("a game is won by clicks, and its moves are copied as a tour", CHROMIUM, async (t) => {
  const { address } = await serve(t, "-b 3x4");
  const page = await open(t, address, { permissions: ["clipboard-read", "clipboard-write"] });
  await play(page, "a3 c2");
  await square(page, "c1").click({ force: true });
  assert.equal(await moves(page), "a3,c2", "an illegal move is refused");
  await sees(page, "#status", "c1 is not a move from c2.");
  await play(page, "a1 b3 d2 b1 c3 a2 c1 d3 b2 d1");
  await sees(page, "#status", "Complete: an open tour!");
  await photograph(page, "won");
  await press(page, "Copy");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(run(`hint -b 3x4 --played ${copied}`).stdout, /complete/);
  await sees(page, "#copy", "Copied");
  await page.keyboard.press("u");
  await sees(page, "#place", "11 / 12");
  await page.keyboard.press("Enter");
  await sees(page, "#place", "12 / 12");
});

test("a game is lost, traced to its fatal move, and finished", async (t) => {
  const { address } = await serve(t, "-b 5 --played a1,b3");
  const page = await open(t, address, MOVING);
  await play(page, "c5 e4 d2 c4 a5");
  await sees(page, "#status", "Stuck on a5");
  await press(page, "Where did I go wrong?");
  await sees(page, "#status", "c4 lost the tour here. b1 would have kept it.");
  assert.equal(await moves(page), "a1,b3,c5,e4,d2");
  await settled(page);
  await photograph(page, "lost");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowDown", "Enter"])
    await page.keyboard.press(key);
  assert.equal(await moves(page), "a1,b3,c5,e4,d2,b1", "the keyboard is on the board");
  await press(page, "Finish it for me");
  await sees(page, "#status", "Complete");
  assert.match(await moves(page), /^a1,b3,c5,e4,d2,/);
  assert.equal(run("check -b 5", await moves(page)).status, 0);
});

test("undo, redo, restart, reload and Back keep the game", async (t) => {
  const page = await open(t, (await serve(t, "-b 6")).address);
  await play(page, "a1 b3 c5");
  await press(page, "Undo");
  await page.reload();
  assert.equal(await moves(page), "a1,b3");
  await press(page, "Redo");
  await press(page, "Restart");
  assert.equal(await moves(page), "");
  await page.goBack();
  await sees(page, "#status", "On c5");
  const elsewhere = await open(t, page.url());
  assert.equal(await moves(elsewhere), "a1,b3,c5");
});

test("each level of hints says what the command line says", async (t) => {
  const played = "a1,b3,a5,c6,e5,f3,e1,c2,a3,b5,d4";
  const page = await open(t, (await serve(t, `--played ${played}`)).address);
  const { rows } = JSON.parse(run(`hint --played ${played} -f json`).stdout);
  /** @type {Record<string, (row: {can_finish: string, tours: string}) => RegExp>} */
  const levels = {
    Off: () => /legal move$/,
    Exits: () => /\d exits?$/,
    "Can finish": (row) => (row.can_finish === "yes" ? /can finish$/ : /cannot finish$/),
    Tours: ({ tours }) => (tours === "0" ? /cannot finish$/ : new RegExp(` ${tours} tours?$`)),
  };
  assert.ok(rows.length > 1);
  for (const [level, expected] of Object.entries(levels)) {
    await page.locator("#levels label", { hasText: level }).click();
    await settled(page);
    for (const row of rows) {
      const label = await square(page, row.square).getAttribute("aria-label");
      assert.match(`${label}`.replaceAll(",", ""), expected(row));
    }
  }
  await photograph(page, "tours");
});

test("the rule plays as it does in solve, and the kind asked for is held to", async (t) => {
  const page = await open(t, (await serve(t, "-b 5 --kind closed --played a1")).address);
  await press(page, "Let the rule play");
  await sees(page, "#status", "not by the tour asked for");
  const route = run("solve -b 5 -s a1 --rule-only -f text").stdout;
  assert.equal(await moves(page), route.trim().replaceAll(" ", ","));
  await press(page, "Where did I go wrong?");
  await sees(page, "#status", /This board has no such tour: .*even number/);
});

test("the size, piece and wrap are changed on the page", async (t) => {
  const page = await open(t, (await serve(t, "-b 6 --holes c3")).address, { colorScheme: "dark" });
  await page.getByText("Another board").click();
  await page.getByLabel("Size").fill("99");
  await press(page, "Set up the board");
  await sees(page, "#trouble", "at most 32");
  await page.getByLabel("Size").fill("5x7");
  await page.locator("#piece").fill("zebra");
  await page.getByLabel("Wrap").selectOption("both");
  await press(page, "Set up the board");
  await sees(page, "h1", /5x7.*zebra/);
  await play(page, "a1 e4 g2");
  await photograph(page, "torus");
  assert.equal(await moves(page), "a1,e4,g2");
  await page.evaluate(() => history.go(-4));
  await sees(page, "h1", "6x6 with 1 hole");
});

test("a game is played by keyboard alone", async (t) => {
  const page = await open(t, (await serve(t, "-b 5 --holes b5")).address);
  for (const key of "Tab Enter ArrowRight ArrowDown Space".split(" ")) {
    await page.keyboard.press(key);
  }
  assert.equal(await moves(page), "a5,c4");
  await page.keyboard.press("u");
  assert.equal(await moves(page), "a5");
});

test("a game is played by touch on a phone", CHROMIUM, async (t) => {
  const page = await open(t, (await serve(t, "-b 8 --end h8")).address, PHONE);
  for (const name of ["e4", "g5", "h7", "f6"]) await square(page, name).tap();
  await sees(page, "#status", "On f6. A tour is still possible.");
  await assertFitsAcross(page);
  await photograph(page, "phone");
});

test("a click does not wait for its hints, and stale hints are dropped", CHROMIUM, async (t) => {
  const page = await open(t, (await serve(t, "-b 5")).address);
  await settled(page);
  const isFirstMove = (/** @type {URL} */ url) => url.searchParams.get("played") === "a1";
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => page.route(isFirstMove, resolve));
  await square(page, "a1").click();
  assert.equal(await page.locator("#status").textContent(), "On a1.");
  const stale = await held;
  await play(page, "b3");
  await stale.fulfill({ json: { prospect: "lost", moves: [], fatal: null } });
  await page.evaluate(() => fetch("api/setup"));
  assert.match(await page.locator("#status").innerText(), /On b3. A tour is still possible/);
});

test("a slow answer reads unknown, never no", async (t) => {
  const { address } = await serve(t, "-b 8 --kind closed --played a1 --time-limit 1ns");
  const page = await open(t, address);
  await sees(page, "#status", "unknown");
  assert.deepEqual(await page.locator(".marks text").allTextContents(), ["?", "?"]);
});

test("a stopped server is reported, and the game goes on", async (t) => {
  const { address, stop } = await serve(t, "-b 5");
  const page = await open(t, address);
  await play(page, "a1");
  await stop();
  await play(page, "b3");
  await sees(page, "#trouble", "The server has stopped");
  assert.equal(await moves(page), "a1,b3");
});

test("text in the address stays text", async (t) => {
  const { address } = await serve(t, "-b 5");
  const markup = "</script><img src=x>";
  for (const field of ["board", "piece", "wrap", "holes", "kind", "end", "played"]) {
    const page = await open(t, `${address}?${field}=${encodeURIComponent(markup)}`);
    await sees(page, "#trouble", "This address is no game");
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("setting up keeps the holes, the end and an unchanged game", async (t) => {
  const { address } = await serve(t, "-b 5");
  const page = await open(t, `${address}?Board=6X6&holes=A1,f1&end=c3&played=b1`);
  await page.getByText("Another board").click();
  for (const size of ["6", "6 x 6", "6*6"]) {
    await page.getByLabel("Size").fill(size);
    await press(page, "Set up the board");
    await page.waitForFunction(() => document.activeElement?.matches("[data-name=b1]"));
    assert.match(page.url(), /holes=a1,f1&end=c3&played=b1$/);
  }
  await press(page, "Click squares to make holes");
  await sees(page, "#status", "make or fill a hole");
  await square(page, "d4").click();
  await sees(page, "h1", "3 holes");
  await square(page, "a1").click();
  await sees(page, "h1", "2 holes");
  await photograph(page, "holes");
  await press(page, "Done with the holes");
  await sees(page, "#carve", "Click squares");
  await play(page, "a1");
  assert.match(page.url(), /holes=d4,f1&end=c3&played=a1$/);
});

test("undo takes back all that was played for me, and a double click plays once", async (t) => {
  const page = await open(t, (await serve(t, "-b 8 --played a1,b3")).address, MOVING);
  await press(page, "Finish it for me");
  await sees(page, "#status", "Playing");
  await press(page, "Undo");
  assert.equal(await moves(page), "a1,b3");
  const entries = await page.evaluate(() => history.length);
  await page.locator("#finish").dblclick();
  await sees(page, "#status", "Playing");
  await square(page, "h8").click({ force: true });
  await sees(page, "#status", "Complete");
  assert.equal(await page.evaluate(() => history.length), entries + 1);
  await press(page, "Undo");
  assert.equal(await moves(page), "a1,b3");
});

test("the rule is watched step by step, and its fatal tie is shown", async (t) => {
  const page = await open(t, (await serve(t, "-b 5 --played c5")).address, MOVING);
  await press(page, "Let the rule play");
  await sees(page, "#place", "2 / 25");
  await press(page, "Pause the rule");
  await sees(page, "#status", /fewest exits/);
  const before = await moves(page);
  await press(page, "Redo");
  assert.equal((await moves(page)).length, before.length + 3);
  await press(page, "Let the rule play");
  await sees(page, "#rule", "Pause");
  await square(page, "a1").click({ force: true });
  await press(page, "Where did I go wrong?");
  await sees(page, "#status", /They tie, with \d exits? each/);
  const [bad, good] = ["bad", "good"].map((tone) => page.locator(`.marks .${tone}`).textContent());
  assert.match(`${await bad}`, /^\d$/);
  assert.equal(await bad, await good);
  await photograph(page, "tie");
});

test("a board without a tour says so at every level of hints", async (t) => {
  const page = await open(t, (await serve(t, "-b 4")).address);
  for (const level of ["Off", "Exits", "Tours"]) {
    await page.locator("#levels label", { hasText: level }).click();
    await sees(page, "#status", "This board has no such tour");
  }
});

test("a long search is shown, and a reload does not wait for it", CHROMIUM, async (t) => {
  const { address } = await serve(t, "-b 8 --played a1 --time-limit 10s -j 1");
  const page = await open(t, address);
  await page.locator("#levels label", { hasText: "Tours" }).click();
  await page.locator("#busy").waitFor();
  const dropped = page.waitForEvent("requestfailed");
  await page.goto(`${address}?board=5&played=a1`);
  await dropped;
  await sees(page, "#outlooks", "152 tours");
});

test("after Back to a faulty address, the page is that of the address", async (t) => {
  const { address } = await serve(t, "-b 5");
  const page = await open(t, `${address}?board=6&played=a1,a2`);
  await play(page, "a1");
  await page.goBack();
  await sees(page, "#trouble", "This address is no game");
  assert.equal(await moves(page), "");
});

test("on a phone a large board comes into view, and is played up close", CHROMIUM, async (t) => {
  const page = await open(t, (await serve(t, "-b 5")).address, PHONE);
  await page.getByText("Another board").tap();
  await page.getByLabel("Size").fill("20");
  await press(page, "Set up the board");
  await sees(page, "h1", "20x20");
  assert.ok(await isInView(page, "#picture"));
  for (const name of ["j10", "k12", "m13"]) await square(page, name).tap();
  assert.ok(((await square(page, "o14").boundingBox())?.width ?? 0) > 40);
  assert.ok(await isInView(page, "[data-name=o14]"));
  await settled(page);
  await photograph(page, "phone-close-up");
});
