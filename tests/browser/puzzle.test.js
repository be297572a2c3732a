// The page of `play --clues`, the worksheet, and the pictures in a second renderer.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertFitsAcross,
  CHROMIUM,
  open,
  PHONE,
  photograph,
  press,
  replay,
  run,
} from "./common.js";
import { sees, serve, square, written } from "./common.js";

run("puzzle -b 5 --piece king --difficulty easy --show-ends --seed 1 -o clues.txt -o clues.json");
/** @type {{solution: string[], clues: (number | null)[][]}} */
const { solution, clues } = JSON.parse(`${written("clues.json")}`);
const given = new Set(clues.flat());

test("a puzzle is solved by clicks, down from its last clue", async (t) => {
  const page = await open(t, (await serve(t, "--clues clues.txt")).address);
  await sees(page, "#summary", "any touching square");
  for (const [index, name] of solution.toReversed().entries()) {
    await square(page, name).click();
    if (index !== 11) continue;
    await photograph(page, "puzzle");
    const place = await page.locator("#place").textContent();
    await page.reload();
    assert.equal(await page.locator("#place").textContent(), place);
    await square(page, name).click();
    await page.getByLabel("Count down").check();
  }
  await sees(page, "#status", "Solved!");
});

test("hints with reasons lead to the solution, on a phone", CHROMIUM, async (t) => {
  const page = await open(t, (await serve(t, "--clues clues.txt")).address, PHONE);
  for (let left = 25 - (given.size - 1); left > 0; left -= 1) {
    await press(page, "Give me a hint");
    await sees(page, "#status", /goes on .*: .*no other empty square/);
    const [, step, name] = /(\d+) goes on (\w+)/.exec(await page.innerText("#status")) ?? [];
    assert.equal(solution[Number(step) - 1], name);
    if (left === 9) await photograph(page, "puzzle-phone");
    await square(page, name).tap();
  }
  await sees(page, "#status", "Solved!");
  await assertFitsAcross(page);
});

test("a wrong entry is marked, and can be erased", async (t) => {
  run("puzzle -b 5 --seed 1 -o sparse.json");
  const sparse = JSON.parse(`${written("sparse.json")}`);
  const steps = new Set(sparse.clues.flat());
  const page = await open(t, (await serve(t, "--clues sparse.json")).address);
  const [step, other] = [...Array(25).keys()]
    .map((index) => index + 1)
    .filter((own) => [-1, 0, 1].every((by) => !steps.has(own + by)));
  await page.getByLabel("Write").fill(`${step}`);
  await square(page, sparse.solution[other - 1]).click();
  await press(page, "Check my work");
  await sees(page, "#status", "1 number is in the wrong place.");
  assert.equal(await page.locator(".marks .fault").count(), 1);
  await press(page, "Erase");
  await press(page, "Check my work");
  await sees(page, "#status", "All right so far.");
  await page.goto(`${page.url()}?entries=99:a1,<img>`);
  await sees(page, "#trouble", "99:a1, <img>");
});

test(
  "a worksheet prints on A4 and Letter, with its key on pages of its own",
  CHROMIUM,
  async (t) => {
    const page = await replay(t, "puzzle -n 10 --piece king --difficulty easy --seed 1");
    for (const format of ["A4", "Letter"]) {
      const input = await page.pdf({ format });
      if (process.env.SCREENSHOTS)
        writeFileSync(join(process.env.SCREENSHOTS, `${format}.pdf`), input);
      const pages = `${execFileSync("pdftotext", ["-", "-"], { input })}`.split("\f").slice(0, -1);
      const key = pages.findIndex((text) => text.includes("Key:"));
      const puzzles = (/** @type {string[]} */ some) => some.join().match(/\d+\. easy/g)?.length;
      assert.deepEqual([puzzles(pages.slice(0, key)), puzzles(pages.slice(key))], [10, 10]);
      assert.ok(pages.every((text) => text.includes("easy")));
    }
  },
);

test("librsvg draws every kind of picture", CHROMIUM, () => {
  const grid = run("solve -b 8").stdout.replace("41", "14");
  const commands = ["count", "count -b 3x4..20", "count -b 5 --by move", "count -b 3x30", "check"];
  commands.push("solve --kind closed", "solve -b 4 -s a1", "solve -b 100", "solve --wrap both");
  commands.push(
    "compare -b 6",
    "compare -b 8",
    "compare -b 30",
    "sample -n 6 --seed 1",
    "puzzle --seed 1",
  );
  for (const command of commands) {
    const picture = execFileSync("rsvg-convert", {
      input: run(`${command} -f svg`, grid).stdout,
      maxBuffer: 2 ** 26,
    });
    assert.ok(picture.length > 5000, command);
    if (process.env.SCREENSHOTS)
      writeFileSync(join(process.env.SCREENSHOTS, `${command}.png`), picture);
  }
});
