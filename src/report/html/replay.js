// The page of `solve`, `check`, `compare` and others: routes that were found before it was written.

/** @import { Board, Square } from "./board.js" */
/** @import { Aside, Mark, Position } from "./view.js" */
import { candidates, nameOf } from "./board.js";
import { button, counted, element, find, input, markup } from "./dom.js";
import { pageData, prefersStillness } from "./dom.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

/**
 * The step at which a path goes wrong. An illegal one comes just past the path's end.
 * @typedef {object} Flaw
 * @property {number} step Counted from 1.
 * @property {Square | null} square Where it leads, if that is on the board.
 * @property {Square | null} instead A move that would have worked.
 * @property {string} text
 */

/**
 * @typedef {object} Track
 * @property {string} title
 * @property {Square[]} path As far as it is legal.
 * @property {boolean} isClosed
 * @property {Flaw | null} flaw
 * @property {[number, Square][]} later The numbers that were written past that.
 * @property {[Square, Square][]} laterMoves
 * @property {Square[]} blamed The squares that a verdict names.
 * @property {Square[]} missing
 */

/**
 * Tracks that are played side by side. `compare` has a scene for each start, `list` for each tour.
 * @typedef {object} Scene
 * @property {string} summary
 * @property {string[]} notes
 * @property {Square | null} start
 * @property {number | null} gap
 * @property {boolean | null} hasTour
 * @property {boolean} hasFailed
 * @property {boolean} isFromZero
 * @property {Track[]} tracks
 * @property {[number, Square][]} clues The steps that were given, counted from 1.
 */

/** A board that is lower or narrower than this many pixels opens up close. */
const SLIVER = 90;

const { board, scenes } = /** @type {{board: Board, scenes: Scene[]}} */ (pageData());
const name = (/** @type {Square} */ square) => nameOf(board, square);
/** What each scene is called on its button, and in the address. */
const labelsOfScenes = scenes.map(({ start }, at) => (start === null ? `${at + 1}` : name(start)));
const figures = scenes[0].tracks.map(addFigure);
const transport = new Transport(showStep);
let scene = scenes[0];
const numberOf = (/** @type {number} */ step) => step - Number(scene.isFromZero);

function addFigure() {
  const figure = document.importNode(find("#track", HTMLTemplateElement).content, true);
  const part = (/** @type {string} */ selector) => find(selector, HTMLElement, figure);
  const parts = { title: part("h2"), status: part(".status") };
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
function positionAt(track, step) {
  const { path: whole, isClosed, flaw } = track;
  const path = whole.slice(0, step);
  const hasExits = input("exits").checked && step !== flaw?.step && step < whole.length;
  /** @type {Mark[]} */
  const marks = (hasExits ? candidates(board, path) : []).map(({ square, exits, isFewest }) => ({
    square,
    tone: isFewest ? "fewest" : "plain",
    text: `${exits}`,
  }));
  for (const [clue, square] of scene.clues) {
    const isMet = clue <= step && whole[clue - 1] === square;
    const isWrittenOver = step === transport.last && track.blamed.includes(square);
    if (isWrittenOver || (isMet && clue === path.length)) continue;
    marks.push({ square, tone: "clue", text: `${numberOf(clue)}` });
  }
  /** @type {Aside[]} */
  const asides = [];
  if (isClosed && step >= whole.length) {
    asides.push({ from: whole[whole.length - 1], to: whole[0], tone: "closing" });
  }
  if (flaw && flaw.square !== null && step >= flaw.step) {
    const from = whole[flaw.step - 2];
    marks.push({ square: flaw.square, tone: "fault" });
    if (from !== undefined) asides.push({ from, to: flaw.square, tone: "fault" });
    if (flaw.instead !== null && step === flaw.step) {
      asides.push({ from, to: flaw.instead, tone: "good" });
      marks.push({ square: flaw.instead, tone: "good", text: "✓" });
    }
  }
  const position = { path, marks, asides };
  return step === transport.last ? withTheRest(track, position) : position;
}

/**
 * Adds what was written past the legal path, and marks what the verdict names.
 * @param {Track} track
 * @param {Position} position
 * @returns {Position}
 */
function withTheRest({ later, laterMoves, blamed, missing }, { path, marks, asides }) {
  const marked = (/** @type {Mark["tone"]} */ tone) =>
    new Set(marks.filter((mark) => mark.tone === tone).map((mark) => mark.square));
  const [given, ringed] = [marked("clue"), marked("fault")];
  const numbers = new Map(later.map(([number, square]) => [square, number]));
  for (const square of blamed.filter((own) => path.slice(0, -1).includes(own))) {
    numbers.set(square, numberOf(path.indexOf(square) + 1));
  }
  for (const [square, number] of numbers) {
    const tone = blamed.includes(square) ? "bad" : "step";
    if (!given.has(square)) marks.push({ square, tone, text: `${number}` });
  }
  for (const square of missing) marks.push({ square, tone: "missing" });
  for (const square of blamed) if (!ringed.has(square)) marks.push({ square, tone: "fault" });
  for (const [from, to] of laterMoves) asides.push({ from, to, tone: "written" });
  return { path, marks, asides, focus: blamed[0] };
}

/**
 * @param {Track} track
 * @param {Position} position
 */
function describe(track, { path, marks }) {
  if (path.length === 0) return "";
  const at = name(path[path.length - 1]);
  if (path.length === track.path.length) {
    const verb = track.later.length > 0 ? "Joined up as far as" : "Ends on";
    return `${verb} ${at}, after ${counted(path.length, "square")}.`;
  }
  const fewest = marks.filter((mark) => mark.tone === "fewest").map((mark) => name(mark.square));
  const choice = fewest.length > 0 ? ` Fewest exits: ${fewest.join(", ")}.` : "";
  return `Square ${numberOf(path.length)} is ${at}.${choice}`;
}

/** @param {number} step */
function showStep(step) {
  scene.tracks.forEach((track, index) => {
    const { view, status } = figures[index];
    const position = positionAt(track, step);
    [view.isCloseUp, view.first] = [input("close-up").checked, numberOf(1)];
    view.show(position);
    status.textContent = describe(track, position);
  });
  const { flaw } = scene.tracks[0];
  element("flaw").textContent = flaw?.text && step >= flaw.step ? `✕ ${flaw.text}` : "";
  button("to-flaw").classList.toggle("absent", !flaw?.text);
  button("to-flaw").disabled = step === flaw?.step;
}

/** Shows the scene that the address names, or else one where the rule loses a tour. */
function showScene() {
  const named = scenes[labelsOfScenes.indexOf(location.hash.slice(1).toLowerCase())];
  scene = named ?? scenes.find((each) => each.tracks[0].flaw) ?? scenes[0];
  element("summary").textContent = `${scene.hasFailed ? "✕ " : ""}${scene.summary}`;
  element("summary").classList.toggle("flaw", scene.hasFailed);
  element("notes").replaceChildren(...scene.notes.map((note) => markup("li", note)));
  scene.tracks.forEach((track, index) => {
    figures[index].title.textContent = track.title;
  });
  [...element("starts").children].forEach((choice, index) => {
    choice.ariaPressed = `${scenes[index] === scene}`;
  });
  const lengths = scene.tracks.map((track) => track.path.length);
  transport.load(Math.max(1, scene.tracks[0].flaw?.step ?? 0, ...lengths));
  // Whoever checks a faulty tour wants the fault first.
  if (!scene.hasFailed && !prefersStillness()) transport.play();
}

/**
 * How the rule fares from a start, in a sign or two.
 * @param {Scene} each
 */
function grade({ gap, hasTour }) {
  const shortfall = gap === null ? "?" : gap > 0 ? `−${gap}` : hasTour ? "✓" : "=";
  return hasTour === false ? `∅ ${shortfall}` : shortfall;
}

/** Lays out a button for each start as on the board, less the rows and columns that have none. */
function offerScenes() {
  const isOfStarts = scene.start !== null;
  const width = isOfStarts ? board.cols : 6;
  const starts = scenes.map((each, index) => each.start ?? index);
  /** @type {(line: (square: Square) => number) => string[]} */
  const places = (line) => {
    const lines = [...new Set(starts.map(line))].sort((a, b) => a - b);
    return starts.map((start) => `${lines.indexOf(line(start)) + 1}`);
  };
  const rows = places((square) => Math.floor(square / width));
  const cols = places((square) => square % width);
  scenes.forEach((each, index) => {
    const label = labelsOfScenes[index];
    const choice = markup("button", label, markup("small", isOfStarts ? grade(each) : ""));
    choice.classList.toggle("short", (each.gap ?? 0) > 0);
    choice.ariaLabel = each.summary;
    choice.style.gridArea = `${rows[index]} / ${cols[index]}`;
    choice.onclick = () => {
      // A whole address, since in a notebook's frame a relative one would be the notebook's.
      history.replaceState(null, "", new URL(`#${label}`, location.href));
      showScene();
    };
    element("starts").append(choice);
  });
  element("choice").textContent = isOfStarts ? "Start" : "Tour";
  element("key").hidden = !isOfStarts;
  element("chooser").hidden = false;
}

function offerCloseUp() {
  element("close-up-option").hidden = !figures[0].view.isCrowded && !input("close-up").checked;
}

function chooseSpeed() {
  transport.chooseSpeedFor(scene.tracks[0].path.length, input("close-up").checked);
}

element("title").textContent = document.title;
document.body.classList.toggle("pair", figures.length > 1);
const { isCrowded, wholePitch } = figures[0].view;
const isSliver = wholePitch * Math.min(board.rows, board.cols) < SLIVER;
input("close-up").checked = isCrowded && (isSliver || scene.tracks[0].blamed.length > 0);
input("exits").onchange = () => showStep(transport.step);
input("close-up").onchange = () => {
  chooseSpeed();
  showStep(transport.step);
};
button("to-flaw").hidden = !scenes.some((each) => each.tracks[0].flaw?.text);
button("to-flaw").onclick = () => transport.seek(scene.tracks[0].flaw?.step ?? 1);
addEventListener("resize", offerCloseUp);
addEventListener("hashchange", showScene);
if (scene.start !== null || scenes.length > 1) offerScenes();
offerCloseUp();
chooseSpeed();
showScene();
