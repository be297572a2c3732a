// The page of `play`: what each click and key does.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Level } from "./advice.js" */
/** @import { Remark } from "./display.js" */
/** @import { Answers, Hints } from "./engine.js" */
/** @import { Setup } from "./game.js" */
import { candidates, nameOf } from "../../report/html/board.js";
import { button, element, find, input, isSpokenFor, select } from "../../report/html/dom.js";
import { pageData, prefersStillness } from "../../report/html/dom.js";
import { isExact } from "./advice.js";
import { Display } from "./display.js";
import { ask, dropQuestion } from "./engine.js";
import { Game, queryOf, recall, record } from "./game.js";

/** The server sends the game of the address, or else that of its flags and what was wrong. */
const opening = /** @type {{setup: Setup, error: string | null}} */ (pageData());
let game = new Game(opening.setup);
let display = new Display(game, choose);
/** @type {Hints | null} */
let hints = null;
/** @type {Remark | null} */
let remark = null;
/** The timer of the moves that the page is playing out. */
let playback = 0;

const level = () => /** @type {Level} */ (find("[name=level]:checked", HTMLInputElement).value);
const redraw = () => display.show(level(), hints, remark);

/** @param {string} words */
function complain(words) {
  element("trouble").textContent = words;
}

/**
 * Asks the server. If it fails, says why and gives undefined.
 * @template {keyof Answers} Topic
 * @param {Topic} topic
 */
async function consult(topic, query = game.query) {
  try {
    return await ask(topic, query);
  } catch (error) {
    complain(error instanceof Error ? error.message : `${error}`);
    return undefined;
  }
}

/**
 * Shows the position at once, and its hints when they come.
 * @param {Remark | null} [newRemark]
 */
async function refresh(newRemark = null) {
  clearInterval(playback);
  [hints, remark, playback] = [null, newRemark, 0];
  redraw();
  element("stage").ariaBusy = "true";
  for (const topic of /** @type {const} */ (["quick", "hints", "tours"])) {
    if (!isWanted(topic)) continue;
    const answer = await consult(topic);
    if (answer === null) return;
    if (answer === undefined) break;
    hints = answer;
    redraw();
  }
  element("stage").ariaBusy = "false";
}

/**
 * Whether a question could add to the hints on view.
 * @param {"quick" | "hints" | "tours"} topic
 */
function isWanted(topic) {
  if (hints === null) return true;
  if (topic === "hints") {
    return isExact(level()) && hints.moves.some((move) => move.canFinish === null);
  }
  return level() === "tours" && hints.moves.some((move) => move.canFinish && move.tours === null);
}

/**
 * @param {Square[]} path
 * @param {Remark | null} [newRemark]
 */
function go(path, newRemark = null) {
  complain("");
  if (path.length !== game.length) {
    game.play(path);
    record(game, "pushState");
  }
  refresh(newRemark);
}

/** @param {Square} square */
function choose(square) {
  const { board, path } = game;
  const isLegal = candidates(board, path).some((move) => move.square === square);
  if (playback) refresh();
  else if (path.length === 0 && square === game.end) refresh({ words: "The tour must end there." });
  else if (isLegal || path.length === 0) go([...path, square]);
}

/**
 * Has the server carry on the game, and plays out its moves. A click skips to the end.
 * @param {"finish" | "rule"} topic
 */
async function playOut(topic) {
  complain("");
  clearInterval(playback);
  element("status").textContent = "Searching…";
  element("stage").ariaBusy = "true";
  const answer = await consult(topic);
  if (answer === null) return;
  if (!answer?.path) return refresh(answer && { words: answer.why, isLost: answer.isLost });
  if (prefersStillness()) return go(answer.path);
  let shown = game.length;
  game.play(answer.path);
  record(game, "pushState");
  const pause = Math.max(16, Math.min(180, 6000 / (game.length - shown)));
  playback = window.setInterval(() => {
    shown += 1;
    if (shown < game.length) display.showMoment(shown);
    else refresh();
  }, pause);
}

/** Goes back to just before the first move after which no tour was left. */
async function blame() {
  const answer = hints?.fatal ? hints : await consult("hints");
  if (answer === null) return;
  if (answer === undefined) return refresh();
  if (!answer.fatal) return refresh({ words: "Where it went wrong is unknown: time ran out." });
  const { board, path } = game;
  const { index, instead } = answer.fatal;
  const fatal = nameOf(board, path[index]);
  if (instead === null) return go([], { words: `No such tour starts on ${fatal}.` });
  const words = `${fatal} lost the tour here. ${nameOf(board, instead)} would have kept it.`;
  go(path.slice(0, index), { words, fatal: path[index], instead });
}

/**
 * Sets up another board.
 * @param {string} query
 * @param {"pushState" | "replaceState"} how
 */
async function load(query, how) {
  complain("");
  clearInterval(playback);
  const setup = await consult("setup", query);
  if (setup === null) return;
  if (setup) {
    game = new Game(setup);
    display = new Display(game, choose);
    if (how === "replaceState") recall(game);
    record(game, how);
  }
  refresh();
}

/** @param {SubmitEvent} event */
function changeBoard(event) {
  event.preventDefault();
  const [board, piece] = [input("size").value.trim(), input("piece").value.trim()];
  // Holes and an end are squares of the old size.
  const kept = board === game.rules.board ? game.rules : {};
  const [wrap, kind] = [select("wrap").value, select("kind").value];
  load(queryOf({ ...kept, board: board || game.rules.board, piece, wrap, kind }), "pushState");
}

async function copyMoves() {
  input("moves").select();
  try {
    await navigator.clipboard.writeText(game.text);
    button("copy").textContent = "Copied";
    setTimeout(() => button("copy").replaceChildren("Copy"), 1500);
  } catch {
    complain("The browser would not copy the moves. They are selected for you to copy.");
  }
}

button("undo").onclick = () => go(game.path.slice(0, -1));
button("redo").onclick = () => go(game.line.slice(0, game.length + 1));
button("restart").onclick = () => go([]);
button("finish").onclick = () => playOut("finish");
button("rule").onclick = () => playOut("rule");
button("blame").onclick = blame;
button("copy").onclick = copyMoves;
element("rules").onsubmit = changeBoard;
element("levels").onchange = () => {
  sessionStorage.setItem("level", level());
  refresh(remark);
};
document.addEventListener("keydown", (event) => {
  const id = { u: "undo", r: "redo" }[event.key];
  if (id && !isSpokenFor(event)) button(id).click();
});
addEventListener("popstate", () => {
  dropQuestion();
  if (recall(game)) refresh();
  else load(location.search.slice(1), "replaceState");
});

for (const choice of element("levels").querySelectorAll("input")) {
  if (choice.value === sessionStorage.getItem("level")) choice.checked = true;
}
// A faulty address is left as it is, to be mended.
if (opening.error) complain(`This address is no game: ${opening.error}`);
else {
  recall(game);
  record(game, "replaceState");
}
refresh();
