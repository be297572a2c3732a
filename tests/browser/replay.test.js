// The pages that `solve`, `check` and `compare` write.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsAcross, PHONE, photograph, replay, run, sees } from "./common.js";

test("a tour plays by itself, pauses, steps and slides", async (t) => {
  const tour = run("solve -b 8 -s e4 -f text").stdout.trim().split(" ");
  const page = await replay(t, "solve -b 8 -s e4", { reducedMotion: "no-preference" });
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
  assert.equal(await page.locator(".marks .fault").getAttribute("data-square"), "8");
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

test("a replay fits a phone", async (t) => {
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
  await photograph(page, "close-up");
});
