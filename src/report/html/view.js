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
 * @property {"legal" | "plain" | "fewest" | "good" | "bad" | "unknown" | "fault" | "goal" | "clue"} tone
 * @property {string} [text]
 */

/**
 * A move that is no part of the trail.
 * @typedef {{from: Square, to: Square, tone: "fault" | "good" | "closing"}} Aside
 */

/** @typedef {{path: Square[], marks: Mark[], asides: Aside[]}} Position */

/** With more squares than this along a side, numbers would be too small to read. */
export const MOST_NUMBERED = 30;
const CLOSE_UP = 13;
/** The trail is in stretches of this many moves, so that a step redraws only the last. */
const STRETCH = 24;
/** @type {Record<string, number | undefined>} */
const HEIGHTS = { legal: 26, step: 44, start: 48, fault: 86, goal: 86 };

export class View {
  /** @type {Square[]} */
  #path = [];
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

  /**
   * @param {HTMLElement} parent What it holds is replaced.
   * @param {Board} board
   */
  constructor(parent, board) {
    this.board = board;
    /** Whether to show only the squares around the piece. */
    this.isCloseUp = false;
    this.#piece.append(pieceShape(board));
    const layers = [this.#trail, this.#asides, this.#numbers, this.#piece, this.#marks];
    const drawing = shape("g", { "aria-hidden": "true" }, ...chequers(board), ...layers);
    /** The part that is in the board's own units. */
    this.surface = shape("svg", {}, drawing);
    this.picture = shape("svg", { class: "board" }, this.#labels, this.surface);
    parent.replaceChildren(this.picture);
  }

  /** @param {Position} position */
  show({ path, marks, asides }) {
    this.#aim(path.at(-1) ?? 0);
    this.#drawTrail(path);
    this.#drawNumbers(path);
    this.#movePiece(path.at(-1));
    this.#path = path;
    this.#marks.replaceChildren(...marks.map((m) => this.#badge(m.square, m.tone, m.text)));
    const line = (/** @type {Aside} */ { from, to, tone }) =>
      shape("path", { class: tone, d: stroke(this.board, from, to) });
    this.#asides.replaceChildren(...asides.map(line));
  }

  /**
   * Frames the board. A close-up moves only when the piece nears its edge.
   * @param {Square} square
   */
  #aim(square) {
    const { board } = this;
    const [old, at] = [this.#frame, centre(board, square)];
    const most = this.isCloseUp ? CLOSE_UP : Infinity;
    const [cols, rows] = [Math.min(board.cols, most), Math.min(board.rows, most)];
    /** @type {(first: number, place: number, spare: number) => number} */
    const follow = (first, place, spare) => {
      const isWellInside = place >= first + 2 && place < first + most - 2;
      return Math.max(0, Math.min(isWellInside ? first : place - (CLOSE_UP - 1) / 2, spare));
    };
    const x = follow(old.x, at.x, board.cols - cols);
    const y = follow(old.y, at.y, board.rows - rows);
    if (x === old.x && y === old.y && cols === old.cols && rows === old.rows) return;
    this.#frame = { x, y, cols, rows };
    const room = gutter(this.#frame);
    const [width, height] = [cols + room, rows + room];
    const viewBox = `${x - 0.5} ${y - 0.5} ${cols} ${rows}`;
    setAttributes(this.surface, { width: cols, height: rows, viewBox });
    setAttributes(this.picture, { viewBox: `${-room} 0 ${width} ${height}` });
    this.picture.style.setProperty("--aspect", `${width / height}`);
    this.picture.classList.toggle("distant", Math.max(cols, rows) > MOST_NUMBERED);
    this.#labels.replaceChildren(...labels(board, this.#frame));
  }

  /** @param {Square[]} path */
  #drawTrail(path) {
    let shared = 0;
    while (shared < path.length && path[shared] === this.#path[shared]) shared += 1;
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
    const isDistant = Math.max(cols, rows) > MOST_NUMBERED;
    const stale = this.#badges;
    this.#badges = new Map();
    path.slice(0, isDistant ? 1 : -1).forEach((square, index) => {
      const at = centre(this.board, square);
      if (at.x < x || at.x >= x + cols || at.y < y || at.y >= y + rows) return;
      const key = `${square} ${index}`;
      const badge =
        stale.get(key) ??
        this.#numbers.appendChild(this.#badge(square, index ? "step" : "start", `${index + 1}`));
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
    const from = this.#path.at(-1);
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
   * @param {Mark["tone"] | "step" | "start"} tone
   * @param {string} text
   */
  #badge(square, tone, text = "") {
    const { x, y } = centre(this.board, square);
    const height = HEIGHTS[tone] ?? 56;
    const width = Math.min(94, Math.max(height, text.length * height * 0.36 + 16));
    const rx = ["bad", "fewest", "goal", "clue"].includes(tone) ? 9 : height / 2;
    const plate = shape("rect", { x: -width / 2, y: -height / 2, width, height, rx });
    const size = Math.min(height * 0.58, 29, 104 / Math.max(text.length, 1));
    const transform = `translate(${x} ${y}) scale(.01)`;
    const words = shape("text", { "font-size": size }, text);
    return shape("g", { class: tone, transform, "data-square": square }, plate, words);
  }
}
