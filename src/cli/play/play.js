// The page of `play`: what each click and key does.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Level } from "./advice.js" */
/** @import { Remark } from "./display.js" */
/** @import { Hints } from "./engine.js" */
/** @import { Setup } from "./game.js" */
import { candidates, nameOf } from "../../report/html/board.js";
import { button, element, find, input, isSpokenFor, select } from "../../report/html/dom.js";
import { counted, pageData, prefersStillness } from "../../report/html/dom.js";
import { isExact } from "./advice.js";
import { Display } from "./display.js";
import { ask, complain, dropQuestion } from "./engine.js";
import { Game, queryOf, recall, record } from "./game.js";

/** The server sends the game of the address, or else that of its flags and what was wrong. */
const opening = /** @type {{setup: Setup, error: string | null}} */ (pageData());
let game = new Game(opening.setup);
let isCarving = false;
let display = new Display(game, choose, isCarving);
/** @type {Hints | null} */
let hints = null;
/** @type {Remark | null} */
let remark = null;
/**
 * The moves that the page is playing out.
 * @type {{player: "finish" | "rule", timer: number} | null}
 */
let playback = null;
/**
 * How many moves were the user's own, if "Finish it for me" made the rest.
 * @type {number | null}
 */
let own = null;

const level = () => /** @type {Level} */ (find("[name=level]:checked", HTMLInputElement).value);
const redraw = () => display.show(level(), hints, remark, playback?.player);

/** Stops playing out moves. */
function halt() {
  clearInterval(playback?.timer);
  playback = null;
}

/**
 * Shows the position at once, and its hints when they come.
 * @param {Remark | null} [newRemark]
 */
async function refresh(newRemark = null) {
  halt();
  [hints, remark] = [null, newRemark];
  redraw();
  for (const topic of /** @type {const} */ (["quick", "hints", "tours"])) {
    if (!isWanted(topic)) continue;
    const answer = await ask(topic, game.query);
    if (!answer) return;
    hints = answer;
    redraw();
  }
}

/**
 * Whether a question could add to the hints on view.
 * @param {"quick" | "hints" | "tours"} topic
 */
function isWanted(topic) {
  if (hints === null) return true;
  if (topic === "hints") {
    if (game.length === 0 && hints.prospect === "unknown") return true;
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
  own = null;
  game.play(path);
  if (game.length !== history.state?.length) record(game, "pushState");
  refresh(newRemark);
}

/** Ends a playback where it is, or at its last move. */
function settle(length = game.length) {
  const kept = own;
  go(game.line.slice(0, length));
  own = kept;
}

/** @param {Square} square */
function choose(square) {
  const { board, path } = game;
  if (isCarving) return toggleHole(square);
  if (playback) return settle(game.line.length);
  const isLegal = candidates(board, path).some((move) => move.square === square);
  if (isLegal || (path.length === 0 && square !== game.end)) return go([...path, square]);
  if (square === path.at(-1)) return;
  const [name, last] = [nameOf(board, square), path[path.length - 1]];
  let words = `The tour must end on ${name}.`;
  if (path.length > 0) words = `${name} is not a move from ${nameOf(board, last)}.`;
  if (path.includes(square)) words = `${name} is visited already.`;
  remark = { words, refused: square };
  redraw();
}

/**
 * Has the server carry on the game, and plays out its moves. A click on the board skips to the end.
 * @param {"finish" | "rule"} player
 */
async function playOut(player) {
  complain("");
  halt();
  const answer = await ask(player, game.query);
  if (answer === null) return;
  if (!answer?.path) return refresh(answer && { words: answer.why, isLost: answer.isLost });
  if (player === "rule") find("[name=level][value=exits]", HTMLInputElement).checked = true;
  own = player === "finish" ? game.length : null;
  [game.line, hints, remark] = [answer.path, null, null];
  const left = game.line.length - game.length;
  if (prefersStillness() || left === 0) return settle(game.line.length);
  // The rule is slow enough for each choice to be read.
  const [longest, whole] = player === "rule" ? [900, 60_000] : [180, 6000];
  const step = () => {
    game.length += 1;
    if (game.length < game.line.length) redraw();
    else settle();
  };
  playback = { player, timer: window.setInterval(step, Math.min(longest, whole / left)) };
  redraw();
}

/** Goes back to just before the first move after which no tour was left. */
async function blame() {
  const answer = hints?.fatal ? hints : await ask("hints", game.query);
  if (!answer) return;
  if (!answer.fatal) return refresh({ words: "Where it went wrong is unknown: time ran out." });
  const { board, path } = game;
  const { index, instead } = answer.fatal;
  const [fatal, before] = [path[index], path.slice(0, index)];
  if (instead === null) go([], { words: `No such tour starts on ${nameOf(board, fatal)}.` });
  else {
    const moves = candidates(board, before);
    const [taken, better] = [fatal, instead].map((to) => moves.find((move) => move.square === to));
    const isTie = taken && taken.exits === better?.exits;
    const words =
      `${nameOf(board, fatal)} lost the tour here. ${nameOf(board, instead)} would have kept it.` +
      (isTie ? ` They tie, with ${counted(taken.exits, "exit")} each.` : "");
    go(before, { words, fatal, instead });
  }
  display.squares.focus();
}

/**
 * Sets up a board, and says whether that was done. The same board keeps its game.
 * @param {Setup["rules"]} rules
 */
async function load(rules) {
  complain("");
  if (playback) settle();
  const setup = await ask("setup", queryOf(rules));
  if (!setup) return false;
  if (queryOf(setup.rules) !== queryOf(game.rules)) {
    [game, own] = [new Game(setup), null];
    record(game, "pushState");
  }
  display = new Display(game, choose, isCarving);
  refresh();
  return true;
}

/** @param {Square} square */
async function toggleHole(square) {
  const { board, rules } = game;
  const others = board.holes.filter((hole) => hole !== square);
  const holes = others.length < board.holes.length ? others : [...others, square];
  const names = holes.map((hole) => nameOf(board, hole));
  if (await load({ ...rules, holes: names.join(",") })) display.squares.focus(square);
}

/**
 * Sets up the board of the form, and brings it into view.
 * @param {boolean} carves Whether clicks are then to make holes.
 */
async function changeBoard(carves) {
  const [board, piece, holes, end] = ["size", "piece", "holes", "end"].map((id) => input(id).value);
  const [wrap, kind] = [select("wrap").value, select("kind").value];
  const was = isCarving;
  isCarving = carves;
  if (await load({ board: board.trim() || game.rules.board, piece, wrap, holes, kind, end })) {
    element("title").scrollIntoView({ block: "nearest" });
    display.squares.focus();
  } else isCarving = was;
}

async function copyMoves() {
  try {
    await navigator.clipboard.writeText(game.text);
    button("copy").textContent = "Copied";
    setTimeout(() => button("copy").replaceChildren("Copy"), 1500);
    display.squares.focus();
  } catch {
    input("moves").select();
    complain("The browser would not copy the moves. They are selected for you to copy.");
  }
}

button("undo").onclick = () => go(game.path.slice(0, own ?? -1));
button("redo").onclick = () => go(game.line.slice(0, game.length + 1));
button("restart").onclick = () => go([]);
for (const player of /** @type {const} */ (["finish", "rule"])) {
  button(player).onclick = ({ detail: clicks }) => {
    if (clicks > 1) return;
    if (playback?.player === player) settle();
    else playOut(player);
  };
}
button("blame").onclick = blame;
button("copy").onclick = copyMoves;
button("carve").onclick = () => changeBoard(!isCarving);
input("close-up").onchange = redraw;
element("rules").onsubmit = (event) => {
  event.preventDefault();
  changeBoard(false);
};
element("levels").onchange = () => {
  sessionStorage.setItem("level", level());
  if (playback) redraw();
  else refresh(remark);
};
document.addEventListener("keydown", (event) => {
  const id = { u: "undo", r: "redo" }[event.key];
  if (id && !isSpokenFor(event)) button(id).click();
});
addEventListener("popstate", () => {
  dropQuestion();
  own = null;
  if (recall(game)) refresh();
  else location.reload();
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
