// The page of `play --clues`: a puzzle that is filled in from any clue, in either direction.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Aside, Mark } from "../../report/html/view.js" */
/** @import { Setup } from "./game.js" */
import { nameOf, squareCount } from "../../report/html/board.js";
import { button, counted, element, find, input } from "../../report/html/dom.js";
import { isSpokenFor, pageData } from "../../report/html/dom.js";
import { View } from "../../report/html/view.js";
import { ask, complain, dropQuestion } from "./engine.js";
import { Squares } from "./squares.js";

/** @typedef {[step: number, square: Square]} Entry */
/** @typedef {{words: string, state?: "won" | "lost", marks?: Mark[]}} News */

const { board, clues, task } = /** @type {{setup: Setup}} */ (pageData()).setup;
const last = squareCount(board);
const name = (/** @type {Square} */ square) => nameOf(board, square);
const view = new View(element("picture"), board);
const squares = new Squares(view, choose);
/**
 * What the solver has written, oldest first.
 * @type {Entry[]}
 */
let entries = [];
/**
 * The square of the number that they are going on from.
 * @type {Square | undefined}
 */
let chosen;

const placed = () => new Map([...clues, ...entries]);
const written = () => new Map([...placed()].map(([step, square]) => [square, step]));
const query = () => `entries=${entries.map(([step, own]) => `${step}:${name(own)}`).join(",")}`;
const isFree = (/** @type {number} */ step) =>
  Number.isInteger(step) && step >= 1 && step <= last && !placed().has(step);

/**
 * Why a number cannot be written in an empty square, if it cannot.
 * @param {Entry} entry
 */
function objection([step, square]) {
  if (!isFree(step)) return `Give a number from 1 to ${last} that is not on the board yet.`;
  for (const other of [step - 1, step + 1]) {
    const at = placed().get(other);
    if (at === undefined || board.links[at].includes(square)) continue;
    return `${step} must be a move from ${other}, and ${name(square)} is not.`;
  }
  return undefined;
}

/**
 * Goes on from a number: the way that the solver is counting, unless only the other is free.
 * @param {Entry} entry
 */
function goOnFrom([step, square]) {
  let way = input("down").checked ? -1 : 1;
  if (!isFree(step + way) && isFree(step - way)) way = -way;
  const onward = Array.from(
    { length: last },
    (_, far) => ((step - 1 + way * far + last) % last) + 1,
  );
  const taken = placed();
  chosen = square;
  input("down").checked = way < 0;
  input("next").value = `${onward.find((own) => !taken.has(own)) ?? ""}`;
}

/** @param {Square} square */
function choose(square) {
  const step = written().get(square);
  /** @type {Entry} */
  const entry = [step ?? Number(input("next").value), square];
  const words = step === undefined ? objection(entry) : undefined;
  if (words) return draw({ words, marks: [{ square, tone: "fault" }] });
  if (step === undefined) entries.push(entry);
  goOnFrom(entry);
  update();
}

/** @param {Entry | undefined} entry */
function erase(entry) {
  if (!entry) return;
  entries = entries.filter((own) => own !== entry);
  const [before, after] = [placed().get(entry[0] - 1), placed().get(entry[0] + 1)];
  chosen = input("down").checked ? (after ?? before) : (before ?? after);
  input("next").value = `${entry[0]}`;
  update();
}

/** Keeps the entries in the address and shows them. A full board is marked at once. */
function update() {
  dropQuestion();
  complain("");
  history.replaceState(null, "", entries.length > 0 ? `?${query()}` : ".");
  draw();
  if (placed().size === last) mark("review");
}

/** @param {"review" | "tip"} topic */
async function mark(topic) {
  const marking = await ask(topic, query());
  if (!marking) return;
  const { canFinish, wrong, tip } = marking;
  if (canFinish === false) {
    const count = `${counted(wrong.length, "number")} ${wrong.length === 1 ? "is" : "are"}`;
    const words = wrong.length > 0 ? `${count} in the wrong place.` : "This cannot be finished.";
    return draw({
      words,
      state: "lost",
      marks: wrong.map((square) => ({ square, tone: "fault" })),
    });
  }
  if (!canFinish) return draw({ words: "Time ran out. Whether this can be finished is unknown." });
  if (placed().size === last) return draw({ words: "Solved!", state: "won" });
  if (!tip?.clue) return draw({ words: tip?.reason ?? "All right so far." });
  const [step, square] = tip.clue;
  chosen = undefined;
  input("next").value = `${step}`;
  draw({ words: tip.reason, marks: [{ square, tone: "unknown", text: `${step}` }] });
}

/** @param {News} [news] */
function draw(news) {
  const [steps, numbers, next] = [placed(), written(), Number(input("next").value)];
  const anchor = steps.get(next - 1) ?? steps.get(next + 1);
  const near = anchor === undefined || news?.marks?.[0]?.text ? [] : board.links[anchor];
  const legal = near.filter((square) => !numbers.has(square) && !objection([next, square]));
  /** @type {(tone: Mark["tone"]) => (entry: Entry) => Mark} */
  const numbered = (tone) => (entry) => ({ square: entry[1], tone, text: `${entry[0]}` });
  const marks = [...clues.map(numbered("clue")), ...entries.map(numbered("entry"))];
  for (const square of legal) marks.push({ square, tone: "legal" });
  if (chosen !== undefined) marks.push({ square: chosen, tone: "goal" });
  /** @type {Aside[]} */
  const asides = [...steps].flatMap(([step, from]) => {
    const to = steps.get(step + 1);
    return to === undefined ? [] : [{ from, to, tone: "written" }];
  });
  const focus = news?.marks?.[0]?.square ?? chosen;
  view.isCloseUp = input("close-up").checked;
  view.show({ path: [], marks: [...marks, ...(news?.marks ?? [])], asides, focus });
  squares.describe((square) => ({ words: numbers.get(square)?.toString(), isOpen: true }), focus);
  element("status").textContent = news?.words ?? (isFree(next) ? `Where does ${next} go?` : "");
  element("status").dataset.state = news?.state ?? "open";
  find("#progress", HTMLProgressElement).value = steps.size / last;
  element("place").textContent = `${steps.size} / ${last}`;
  element("close-up-option").hidden = !view.isCrowded && !view.isCloseUp;
  button("undo").disabled = button("restart").disabled = entries.length === 0;
  button("erase").disabled = !entries.some(([, square]) => square === chosen);
  button("tip").disabled = news?.state === "won";
}

/** Takes up the entries of the address, and gives those that are no entries of this puzzle. */
function resume() {
  const holes = new Set(board.holes);
  const named = new Map([...board.links.keys()].map((square) => [name(square), square]));
  const words = new URLSearchParams(location.search.toLowerCase()).get("entries")?.split(",") ?? [];
  return words.filter((word) => {
    const [step, square] = [Number(word.split(":")[0]), named.get(word.split(":")[1])];
    const isEmpty = square !== undefined && !holes.has(square) && !written().has(square);
    if (!isEmpty || objection([step, square])) return word !== "";
    entries.push([step, square]);
    return false;
  });
}

function begin() {
  const from = entries.at(-1) ?? clues[0];
  if (from) goOnFrom(from);
  else input("next").value = "1";
}

button("undo").onclick = () => erase(entries.at(-1));
button("erase").onclick = () => erase(entries.find(([, square]) => square === chosen));
button("restart").onclick = () => {
  // Back brings the work back.
  history.pushState(null, "", ".");
  entries = [];
  begin();
  update();
};
button("tip").onclick = () => mark("tip");
button("review").onclick = () => mark("review");
input("next").oninput = input("close-up").onchange = () => draw();
input("down").onchange = () => {
  const step = chosen === undefined ? undefined : written().get(chosen);
  if (step !== undefined && chosen !== undefined) goOnFrom([step, chosen]);
  draw();
};
document.addEventListener("keydown", (event) => {
  const id = { u: "undo", h: "tip", Delete: "erase", Backspace: "erase" }[event.key];
  if (id && !isSpokenFor(event)) button(id).click();
});
addEventListener("popstate", () => location.reload());

document.title = element("title").textContent = `A puzzle on ${board.title}`;
element("summary").textContent = task;
input("close-up").checked = view.isCrowded;
const strays = resume();
begin();
// A faulty address is left as it is, to be mended.
if (strays.length === 0) update();
else {
  complain(`These entries of the address do not fit this puzzle: ${strays.join(", ")}`);
  draw();
}
