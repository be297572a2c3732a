// The pages that `solve`, `check` and `compare` write.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFitsAcross,
  CHROMIUM,
  isInView,
  MOVING,
  PHONE,
  photograph,
  press,
  replay,
  run,
  sees,
} from "./common.js";

test("a tour plays by itself, pauses, steps and slides", async (t) => {
  const tour = run("solve -b 8 -s e4 -f text").stdout.trim().split(" ");
  const page = await replay(t, "solve -b 8 -s e4", MOVING);
  await page.waitForFunction(() => document.querySelectorAll(".numbers > g").length > 1);
  await page.getByRole("button", { name: "Pause" }).click();
  await page.locator("#step").fill("20");
  await page.getByRole("button", { name: "Step forward" }).click();
  await sees(page, ".status", `Square 21 is ${tour[20]}.`);
  await page.keyboard.press("ArrowLeft");
  await sees(page, ".status", `Square 20 is ${tour[19]}.`);
  assert.equal(await page.locator(".numbers > g").count(), 19);
  await page.locator("#speed").selectOption("100");
  await page.getByRole("button", { name: "Play" }).click();
  await sees(page, ".status", `Ends on ${tour[63]}, after 64 squares.`);
  await sees(page, "#toggle", "Play");
});

test("the exits on view are those that the rule goes by", async (t) => {
  const tour = run("solve -s a1 --rule-only -f text").stdout.trim().split(" ");
  const page = await replay(t, "solve -s a1 --rule-only");
  assert.equal(await page.locator("#place").textContent(), "36 / 36", "it opens at rest");
  await page.getByLabel("Show each move's exits").check();
  await page.keyboard.press("Home");
  assert.deepEqual(await page.locator(".marks text").allTextContents(), ["5", "5"]);
  for (const [index, next] of tour.slice(1).entries()) {
    assert.match(await page.locator(".status").innerText(), new RegExp(`exits: .*${next}`));
    await page.keyboard.press("ArrowRight");
    if (index === 12) await photograph(page, "solve");
  }
});

test("check stops at the faulty step and marks it", async (t) => {
  const options = { input: "a1 b3 c5 e4 d2 d4 b5", colorScheme: /** @type {const} */ ("dark") };
  const page = await replay(t, "check -b 5", options);
  await sees(page, ".flaw", /d2.*d4/);
  assert.equal(await page.locator("#place").textContent(), "6 / 6");
  assert.equal(await page.locator(".marks .fault").first().getAttribute("data-square"), "8");
  await photograph(page, "check");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".fault").count(), 0);
});

test("a path that is faulty from its first square still has a page", async (t) => {
  const page = await replay(t, "check -b 5 --holes a1", { input: "a1 b3 c5" });
  await sees(page, ".flaw", "hole");
});

test("compare plays the rule beside the longest path, and shows the fatal move", async (t) => {
  const stuck = run("solve -b 5 -s c5 --rule-only -f text").stdout.trim().replaceAll(" ", ",");
  const { fatal } = JSON.parse(run(`hint -b 5 --played ${stuck} -f json`).stdout);
  const page = await replay(t, "compare -b 5");
  await page.locator("#starts button", { hasText: "a1" }).click();
  assert.ok(await page.locator("#to-flaw").isHidden());
  await page.locator("#starts button", { hasText: "c5" }).click();
  const [rule, longest] = await page.locator(".status").allTextContents();
  assert.ok(rule.includes("17 squares") && longest.includes("25 squares"));
  await page.locator("#to-flaw").click();
  await sees(page, ".flaw", new RegExp(`${fatal.square}.*${fatal.instead}`));
  assert.equal(await page.locator("#place").textContent(), `${fatal.step} / 25`);
  await photograph(page, "compare");
});

test("a replay fits a phone", CHROMIUM, async (t) => {
  const page = await replay(t, "compare -b 8 -s a1,b1,c1,d1,e1,f1,g1,h1,d4", PHONE);
  await page.getByRole("button", { name: "Step back" }).tap();
  await sees(page, "#place", "63 / 64");
  await assertFitsAcross(page);
  await photograph(page, "compare-phone");
});

test("a move across a seam is drawn in two parts", async (t) => {
  const page = await replay(t, "solve -b 5 --wrap cols --played a1,e3 --rule-only");
  await page.locator("#step").fill("2");
  assert.equal(await page.locator(".trail path").getAttribute("d"), "M0 4L-0.5 3M4.5 3L4 2");
});

test("a large tour takes few elements, and can be followed up close", async (t) => {
  const page = await replay(t, "solve -b 100 -s a1");
  await page.locator("#step").fill("7000");
  const moves = () => page.locator(".trail").innerHTML();
  assert.equal((await moves()).split("L").length - 1, 6999);
  assert.ok((await page.locator(".board *").count()) < 1000);
  await photograph(page, "large");
  await page.getByLabel("Follow the piece").check();
  await sees(page, ".numbers text", /^6999$/);
  assert.equal(await page.locator("#speed").inputValue(), "3");
  await photograph(page, "close-up");
});

/**
 * The grid of a tour of 8×8, with one number changed.
 * @param {number} from
 * @param {number} to
 */
const miswritten = (from, to) => run("solve -b 8").stdout.replace(`${from}`, `${to}`.padStart(2));

test("check draws what was written, and marks both squares of a number that comes twice", async (t) => {
  for (const number of [14, 1]) {
    const page = await replay(t, "check", { input: miswritten(41, number) });
    assert.deepEqual(await page.locator(".marks .bad").allTextContents(), [
      `${number}`,
      `${number}`,
    ]);
    assert.equal(await page.locator(".marks .fault").count(), 2);
    await sees(page, ".marks .step", "64");
    assert.ok(await page.locator("#to-flaw").isDisabled());
    await photograph(page, `twice-${number}`);
  }
});

test("check keeps the writer's numbering, and shows its notes", async (t) => {
  const input = run("solve -b 5").stdout.replace(/\d+/g, (step) => `${Number(step) - 1}`);
  const page = await replay(t, "check", { input });
  assert.equal(await page.locator(".numbers .start").textContent(), "0");
  const pairs = await replay(t, "check -b 5", { input: "(0,0) (1,2) (0,4)" });
  await sees(pairs, "#notes li", "from 0");
});

test("a stuck path shows its missing squares, and the move that lost the tour", async (t) => {
  const input = run("solve -b 8 -s d8 --rule-only -f text").stdout;
  const played = input.trim().replaceAll(" ", ",");
  const { fatal } = JSON.parse(run(`hint -b 8 --played ${played} -f json`).stdout);
  const page = await replay(t, "check", { input });
  await sees(page, "#summary", /stuck on f5/);
  assert.equal(await page.locator("#place").textContent(), "60 / 60");
  assert.equal(await page.locator(".marks .missing").count(), 4);
  await photograph(page, "stuck");
  await press(page, "Show where it went wrong");
  await sees(page, "#flaw", new RegExp(`${fatal.square} lost the tour; ${fatal.instead}`));
  assert.equal(await page.locator("#place").textContent(), `${fatal.step} / 60`);
});

test("a tour of the wrong kind is shown to fail", async (t) => {
  const options = { input: run("solve --kind open").stdout, ...MOVING };
  const page = await replay(t, "check --kind closed", options);
  await sees(page, "#summary.flaw", /✕ .*closed/);
  assert.equal(await page.locator("#toggle").textContent(), "Play");
});

test(
  "on a phone the boards and their controls stay in view, and the starts stay put",
  CHROMIUM,
  async (t) => {
    const page = await replay(t, "compare -b 5", PHONE);
    const start = (/** @type {string} */ name) => page.locator("#starts button", { hasText: name });
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const places = new Set();
    for (const name of ["a1", "b1", "c5"]) {
      await start(name).tap();
      places.add((await start("c3").boundingBox())?.y);
    }
    assert.equal(places.size, 1);
    await photograph(page, "starts-phone");
    await page.evaluate(() => scrollTo(0, 90));
    await page.locator("#to-flaw").tap();
    for (const part of [".board", "#transport", "#flaw"])
      assert.ok(await isInView(page, part), part);
    await photograph(page, "flaw-phone");
    assert.deepEqual(
      [await start("a1").textContent(), (await start("b1").textContent())?.[2]],
      ["a1✓", "∅"],
    );
    await start("e1").tap();
    await page.reload();
    await sees(page, "#summary", "From e1");
  },
);

test("the longest path follows the rule up to its fatal move", async (t) => {
  const page = await replay(t, "compare -b 5 -s c5");
  await press(page, "Show where it went wrong");
  await press(page, "Step back");
  const [rule, longest] = await page
    .locator(".trail")
    .evaluateAll((all) => all.map((own) => own.innerHTML));
  assert.ok(rule.includes("L"));
  assert.equal(rule, longest);
});

test("Space plays and pauses after any other control", async (t) => {
  const page = await replay(t, "solve -b 8");
  for (const control of ["#back", "#exits", "#step", "#speed"]) {
    await (control === "#speed" ? page.focus(control) : page.click(control));
    for (const label of ["Pause", "Play"]) {
      await page.keyboard.press("Space");
      assert.equal(await page.locator("#toggle").textContent(), label, control);
    }
  }
  assert.ok(await page.locator("#exits").isChecked());
});

test("numbers are drawn only where they can be read, and a strip opens up close", async (t) => {
  const page = await replay(t, "solve -b 30");
  assert.equal(await page.locator(".numbers .step").count(), 0);
  await photograph(page, "thirty");
  const strip = await replay(t, "solve -b 3x200");
  assert.ok(((await strip.locator(".board").boundingBox())?.height ?? 0) > 120);
  await photograph(strip, "strip");
});

test("a page of several tours offers each", async (t) => {
  const tours = run("sample -n 8 --seed 1").stdout.trim().split("\n");
  const page = await replay(t, "sample -n 8 --seed 1");
  await page.locator("#starts button", { hasText: "7" }).click();
  await sees(page, ".status", `Ends on ${tours[6].slice(-2)}`);
  await photograph(page, "gallery");
});
