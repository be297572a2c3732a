// Drawing a position. Inside the board, one unit is one square, centred on whole numbers.

/** @import { Board, Square } from "./board.js" */
/** @import { Frame } from "./scenery.js" */
import { centre, stroke } from "./board.js";
import { setAttributes, shape } from "./dom.js";
import { chequers, gutter, labels, pieceShape } from "./scenery.js";

/**
 * A sign on a square. Each tone has a shape of its own, as well as a colour.
 * @typedef {object} Mark
 * @property {Square} square
 * @property {MoveTone | "step" | "entry" | "clue" | "fault" | "goal" | "missing"} tone
 * @property {string} [text]
 */

/** @typedef {"legal" | "plain" | "fewest" | "good" | "bad" | "unknown"} MoveTone */

/**
 * A move that is no part of the trail.
 * @typedef {{from: Square, to: Square, tone: "fault" | "good" | "closing" | "written"}} Aside
 */

/**
 * @typedef {object} Position
 * @property {Square[]} path
 * @property {Mark[]} marks
 * @property {Aside[]} asides
 * @property {Square} [focus] What a close-up follows, if not the piece.
 */

/** On squares of fewer pixels than this, numbers are too small to read. */
const LEAST_PITCH = 31;
/** The pixels of a square in a close-up, which a finger can hit. */
const CLOSE_PITCH = 42;
/** A close-up keeps this many squares on view around the piece. */
const MARGIN = 3;
/** The trail is in stretches of this many moves, so that a step redraws only the last. */
const STRETCH = 24;
/** @type {Record<string, number | undefined>} */
const HEIGHTS = { legal: 26, step: 48, start: 52, entry: 70, clue: 70, fault: 86, goal: 86 };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export class View {
  /** @type {Position} */
  #position = { path: [], marks: [], asides: [] };
  /** @type {Map<string, SVGElement>} */
  #badges = new Map();
  /** @type {Frame} */
  #frame = { x: 0, y: 0, cols: 0, rows: 0 };
  #labels = shape("g", { class: "labels", "aria-hidden": "true" });
  #trail = shape("g", { class: "trail" });
  #asides = shape("g", { class: "asides" });
  #numbers = shape("g", { class: "numbers" });
  #piece = shape("g", { class: "piece" });
  #marks = shape("g", { class: "marks" });
  #window = shape("svg", {});
  #parent;

  /**
   * @param {HTMLElement} parent What it holds is replaced.
   * @param {Board} board
   */
  constructor(parent, board) {
    this.board = board;
    this.#parent = parent;
    /** Whether to show only the squares around the piece. */
    this.isCloseUp = false;
    /** The number of the start. */
    this.first = 1;
    this.#piece.append(pieceShape(board));
    const layers = [this.#trail, this.#asides, this.#numbers, this.#piece, this.#marks];
    const drawing = shape("g", { "aria-hidden": "true" }, ...chequers(board), ...layers);
    /** The part that is in the board's own units. It slides behind the window. */
    this.surface = shape("g", { class: "surface" }, drawing);
    this.#window.append(this.surface);
    this.picture = shape("svg", { class: "board" }, this.#labels, this.#window);
    parent.replaceChildren(this.picture);
    new ResizeObserver(() => this.show(this.#position)).observe(parent);
  }

  /** The pixels of a square with the whole board on view. */
  get wholePitch() {
    return this.#pitch(this.board);
  }

  /** Whether the whole board is too large for its numbers to be read. */
  get isCrowded() {
    return this.wholePitch < LEAST_PITCH;
  }

  /** @param {Position} position */
  show(position) {
    const { path, marks, asides, focus = path.at(-1) } = position;
    this.#aim(focus);
    this.#drawTrail(path);
    this.#drawNumbers(path);
    this.#movePiece(path.at(-1));
    this.#position = position;
    const isLegible = (/** @type {Mark} */ { tone }) => tone !== "step" || !this.#isDistant;
    const badges = marks.filter(isLegible).map((m) => this.#badge(m.square, m.tone, m.text));
    this.#marks.replaceChildren(...badges);
    const line = (/** @type {Aside} */ { from, to, tone }) =>
      shape("path", { class: tone, d: stroke(this.board, from, to) });
    this.#asides.replaceChildren(...asides.map(line));
  }

  /** @param {Square} focus */
  lookAt(focus) {
    this.show({ ...this.#position, focus });
  }

  get #isDistant() {
    return this.picture.classList.contains("distant");
  }

  /** The pixels that the board may take. The style sheet sets them. */
  get #room() {
    const { maxHeight } = getComputedStyle(this.picture);
    return { width: this.#parent.clientWidth, height: Number.parseFloat(maxHeight) || 0 };
  }

  /** @param {{cols: number, rows: number}} size */
  #pitch(size) {
    const [{ width, height }, edge] = [this.#room, gutter(size)];
    return Math.min(width / (size.cols + edge), height / (size.rows + edge));
  }

  /**
   * Frames the board. A close-up moves no further than it must.
   * @param {Square | undefined} focus
   */
  #aim(focus) {
    const [{ board }, old, room] = [this, this.#frame, this.#room];
    const at = centre(board, focus ?? 0);
    /** @type {(pixels: number, whole: number, first: number, place: number) => number[]} */
    const span = (pixels, whole, first, place) => {
      if (!this.isCloseUp || focus === undefined) return [0, whole];
      const count = Math.min(whole, Math.max(5, Math.floor(pixels / CLOSE_PITCH) - 1));
      const margin = Math.min(MARGIN, Math.floor((count - 1) / 2));
      const wanted = clamp(first, place + margin + 1 - count, place - margin);
      return [clamp(wanted, 0, whole - count), count];
    };
    const [x, cols] = span(room.width, board.cols, old.x, at.x);
    const [y, rows] = span(room.height, board.rows, old.y, at.y);
    const pitch = this.#pitch({ cols, rows });
    this.picture.classList.toggle("distant", pitch < LEAST_PITCH);
    this.picture.style.setProperty("--pitch", `${Math.max(pitch, 1)}`);
    if (x === old.x && y === old.y && cols === old.cols && rows === old.rows) return;
    this.#frame = { x, y, cols, rows };
    const edge = gutter(this.#frame);
    const [width, height] = [cols + edge, rows + edge];
    this.surface.classList.toggle("sliding", cols === old.cols && rows === old.rows);
    this.surface.style.transform = `translate(${0.5 - x}px, ${0.5 - y}px)`;
    setAttributes(this.#window, { width: cols, height: rows });
    setAttributes(this.picture, { viewBox: `${-edge} 0 ${width} ${height}` });
    this.#labels.replaceChildren(...labels(board, this.#frame));
  }

  /** @param {Square[]} path */
  #drawTrail(path) {
    let shared = 0;
    while (shared < path.length && path[shared] === this.#position.path[shared]) shared += 1;
    const kept = Math.floor(Math.max(shared - 1, 0) / STRETCH);
    while (this.#trail.children.length > kept) this.#trail.lastChild?.remove();
    for (let first = kept * STRETCH; first + 1 < path.length; first += STRETCH) {
      const ends = path.slice(first + 1, first + 1 + STRETCH);
      const d = ends.map((to, move) => stroke(this.board, path[first + move], to)).join("");
      this.#trail.append(shape("path", { d }));
    }
  }

  /**
   * Numbers the squares on view that the piece has left. From afar, only the start.
   * @param {Square[]} path
   */
  #drawNumbers(path) {
    const { x, y, cols, rows } = this.#frame;
    /** @type {(place: number, first: number, count: number) => boolean} */
    const isNear = (place, first, count) =>
      place >= first - MARGIN && place < first + count + MARGIN;
    const stale = this.#badges;
    this.#badges = new Map();
    path.slice(0, this.#isDistant ? Math.min(1, path.length - 1) : -1).forEach((square, index) => {
      const at = centre(this.board, square);
      if (!isNear(at.x, x, cols) || !isNear(at.y, y, rows)) return;
      const [key, text] = [`${square} ${index}`, `${index + this.first}`];
      const badge =
        stale.get(key) ??
        this.#numbers.appendChild(this.#badge(square, index ? "step" : "start", text));
      stale.delete(key);
      this.#badges.set(key, badge);
    });
    for (const badge of stale.values()) badge.remove();
  }

  /**
   * The piece glides along one move that stays on the board, and otherwise just appears.
   * @param {Square | undefined} to
   */
  #movePiece(to) {
    const from = this.#position.path.at(-1);
    this.#piece.style.display = to === undefined ? "none" : "";
    if (to === undefined || to === from) return;
    const isMove = from !== undefined && this.board.links[from].includes(to);
    this.#piece.classList.toggle("gliding", isMove && !(`${from} ${to}` in this.board.seams));
    const { x, y } = centre(this.board, to);
    this.#piece.style.transform = `translate(${x}px, ${y}px)`;
  }

  /**
   * A plate with a few characters on it. Its measures are in hundredths of a square.
   * @param {Square} square
   * @param {Mark["tone"] | "start"} tone
   * @param {string} text
   */
  #badge(square, tone, text = "") {
    const { x, y } = centre(this.board, square);
    const height = HEIGHTS[tone] ?? 56;
    const size = Math.min(height * 0.56, 116 / Math.max(text.length, 1));
    const width = clamp(text.length * size * 0.64 + 16, height, 94);
    const rx = ["bad", "fewest", "goal", "clue", "missing"].includes(tone) ? 9 : height / 2;
    const plate = shape("rect", { x: -width / 2, y: -height / 2, width, height, rx });
    const transform = `translate(${x} ${y}) scale(.01)`;
    const words = shape("text", { "font-size": size }, text);
    return shape("g", { class: tone, transform, "data-square": square }, plate, words);
  }
}
