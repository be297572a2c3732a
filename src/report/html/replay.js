// The page of `solve`, `check` and `compare`: routes that were found before it was written.

/** @import { Board, Square } from "./board.js" */
/** @import { Aside, Mark, Position } from "./view.js" */
import { candidates, nameOf } from "./board.js";
import { button, counted, element, find, input, pageData, prefersStillness } from "./dom.js";
import { Transport } from "./transport.js";
import { MOST_NUMBERED, View } from "./view.js";

/**
 * The step at which a path goes wrong. An illegal one comes just past the path's end.
 * @typedef {object} Flaw
 * @property {number} step Counted from 1.
 * @property {Square | null} square Where it leads, if that is on the board.
 * @property {Square | null} instead A move that would have worked.
 * @property {string} text
 */

/** @typedef {{title: string, path: Square[], isClosed: boolean, flaw: Flaw | null}} Track */

/**
 * Tracks that are played side by side. `compare` has a scene for each start.
 * @typedef {object} Scene
 * @property {string} summary
 * @property {Square | null} start
 * @property {number | null} gap
 * @property {Track[]} tracks
 * @property {number[]} clues The steps that were given, counted from 1.
 */

const { board, scenes } = /** @type {{board: Board, scenes: Scene[]}} */ (pageData());
const name = (/** @type {Square} */ square) => nameOf(board, square);
const figures = scenes[0].tracks.map(addFigure);
const transport = new Transport(showStep);
let scene = scenes[0];

function addFigure() {
  const figure = document.importNode(find("#track", HTMLTemplateElement).content, true);
  const part = (/** @type {string} */ selector) => find(selector, HTMLElement, figure);
  const parts = { title: part("h2"), status: part(".status"), flaw: part(".flaw") };
  const view = new View(part(".picture"), board);
  view.picture.role = "img";
  view.picture.ariaLabel = board.title;
  element("stage").append(figure);
  return { ...parts, view };
}

/**
 * @param {Track} track
 * @param {number} step
 * @returns {Position}
 */
function positionAt({ path: whole, isClosed, flaw }, step) {
  const path = whole.slice(0, step);
  const moves = input("exits").checked && step !== flaw?.step ? candidates(board, path) : [];
  /** @type {Mark[]} */
  const marks = moves.map(({ square, exits, isFewest }) => ({
    square,
    tone: isFewest ? "fewest" : "plain",
    text: `${exits}`,
  }));
  for (const clue of scene.clues.filter((given) => given !== step)) {
    marks.push({ square: whole[clue - 1], tone: "clue", text: `${clue}` });
  }
  /** @type {Aside[]} */
  const asides = [];
  if (isClosed && step >= whole.length) {
    asides.push({ from: whole[whole.length - 1], to: whole[0], tone: "closing" });
  }
  if (flaw && step >= flaw.step) {
    const from = flaw.step > 1 ? whole[flaw.step - 2] : null;
    const [to, blamed] = [flaw.square, flaw.square ?? from];
    if (blamed !== null) marks.push({ square: blamed, tone: "fault" });
    if (from !== null && to !== null) asides.push({ from, to, tone: "fault" });
    if (from !== null && flaw.instead !== null && step === flaw.step) {
      asides.push({ from, to: flaw.instead, tone: "good" });
      marks.push({ square: flaw.instead, tone: "good", text: "✓" });
    }
  }
  return { path, marks, asides };
}

/**
 * @param {Track} track
 * @param {Position} position
 */
function describe(track, { path, marks }) {
  if (path.length === 0) return "";
  const at = name(path[path.length - 1]);
  if (path.length === track.path.length) {
    return `Ends on ${at}, after ${counted(path.length, "square")}.`;
  }
  const fewest = marks.filter((mark) => mark.tone === "fewest").map((mark) => name(mark.square));
  const choice = fewest.length > 0 ? ` Fewest exits: ${fewest.join(", ")}.` : "";
  return `Square ${path.length} is ${at}.${choice}`;
}

/** @param {number} step */
function showStep(step) {
  scene.tracks.forEach((track, index) => {
    const { view, status, flaw } = figures[index];
    const position = positionAt(track, step);
    view.isCloseUp = input("close-up").checked;
    view.show(position);
    status.textContent = describe(track, position);
    flaw.textContent = track.flaw && step >= track.flaw.step ? `✕ ${track.flaw.text}` : "";
  });
}

/** @param {Scene} chosen */
function showScene(chosen) {
  scene = chosen;
  element("summary").textContent = scene.summary;
  scene.tracks.forEach((track, index) => {
    figures[index].title.textContent = track.title;
  });
  [...element("starts").children].forEach((choice, index) => {
    choice.ariaPressed = `${scenes[index] === scene}`;
  });
  const { path, flaw } = scene.tracks[0];
  button("to-flaw").hidden = !flaw;
  button("to-flaw").onclick = () => transport.seek(flaw?.step ?? 1);
  transport.load(Math.max(1, flaw?.step ?? 0, ...scene.tracks.map((track) => track.path.length)));
  // Whoever checks a faulty tour wants the fault first.
  const endsInFault = flaw !== null && flaw.step > path.length;
  if (!endsInFault && !prefersStillness()) transport.play();
}

/** Lays out a button for each start as on the board, less the rows and columns that have none. */
function offerStarts() {
  const starts = scenes.map((each) => each.start ?? 0);
  /** @type {(line: (square: Square) => number) => string[]} */
  const places = (line) => {
    const lines = [...new Set(starts.map(line))].sort((a, b) => a - b);
    return starts.map((start) => `${lines.indexOf(line(start)) + 1}`);
  };
  const rows = places((square) => Math.floor(square / board.cols));
  const cols = places((square) => square % board.cols);
  scenes.forEach((each, index) => {
    const choice = element("starts").appendChild(document.createElement("button"));
    const shortfall = document.createElement("small");
    shortfall.textContent = each.gap === null ? "?" : each.gap > 0 ? `−${each.gap}` : "✓";
    choice.append(name(starts[index]), shortfall);
    choice.classList.toggle("short", (each.gap ?? 0) > 0);
    choice.ariaLabel = each.summary;
    choice.style.gridArea = `${rows[index]} / ${cols[index]}`;
    choice.onclick = () => showScene(each);
  });
  element("chooser").hidden = false;
}

element("title").textContent = document.title;
element("close-up-option").hidden = Math.max(board.rows, board.cols) <= MOST_NUMBERED / 2;
for (const option of ["exits", "close-up"]) input(option).onchange = () => showStep(transport.step);
document.body.classList.toggle("pair", figures.length > 1);
if (scene.start !== null) offerStarts();
transport.chooseSpeedFor(scene.tracks[0].path.length);
// Of several starts, one where the rule loses a tour has the most to show.
showScene(scenes.find((each) => each.tracks[0].flaw) ?? scenes[0]);
