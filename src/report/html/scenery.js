// What does not change during a game: the squares, their labels, and the shape of the piece.

/** @import { Board } from "./board.js" */
import { centre } from "./board.js";
import { shape } from "./dom.js";

/**
 * The columns and rows that are on view.
 * @typedef {{x: number, y: number, cols: number, rows: number}} Frame
 */

const KNIGHT =
  "M-22 36h52c1-11 0-21-2-30C24-15 14-28-1-31L-5-41-11-30-17-37-18-25C-24-19-27-10-35 2" +
  "c-2 5 2 10 7 9 3 3 7 1 10-3 6-2 12-4 16-10C-2 11-19 18-22 36z";
const PAWN = "M-24 36h48C23 22 11 16 8-6a17 17 0 1 0-16 0C-11 16-23 22-24 36z";

/** @param {Board} board */
export function pieceShape(board) {
  const body = shape("path", { d: board.isKnight ? KNIGHT : PAWN });
  const eye = board.isKnight ? [shape("circle", { cx: -14, cy: -15, r: 2.8 })] : [];
  return shape("g", { transform: "scale(.0098)" }, body, ...eye);
}

/**
 * The dark squares are a dashed line for each row, so that a step repaints only a few. As in
 * chess, a1 is one.
 * @param {Board} board
 */
export function chequers(board) {
  const { rows, cols, wraps } = board;
  const darkRows = Array.from({ length: rows }, (_, row) => {
    const first = (rows - 1 - row) % 2;
    return `M${first - 0.5} ${row}h${cols - first}`;
  });
  const holes = board.holes.map((hole) => centre(board, hole));
  const joinedEdges = [
    wraps.cols ? `M-.5 -.5v${rows}m${cols} 0v${-rows}` : "",
    wraps.rows ? `M-.5 -.5h${cols}m0 ${rows}h${-cols}` : "",
  ];
  return [
    shape("rect", { class: "light", x: -0.5, y: -0.5, width: cols, height: rows }),
    ...darkRows.map((d) => shape("path", { class: "dark", d })),
    shape("path", { class: "holes", d: holes.map(({ x, y }) => `M${x - 0.5} ${y}h1`).join("") }),
    shape("path", { class: "joined", d: joinedEdges.join("") }),
  ];
}

/**
 * The room for labels, in squares.
 * @param {{cols: number, rows: number}} frame
 */
export function gutter(frame) {
  return Math.max(frame.cols, frame.rows, 6) / 17;
}

/**
 * The ranks on the left of a frame and the files below it, as many as have room.
 * @param {Board} board
 * @param {Frame} frame
 */
export function labels(board, frame) {
  const room = gutter(frame);
  const every = Math.ceil(room * 0.8);
  // Browsers round very small fonts, so all text is set large and scaled down.
  const label = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ text) =>
    shape("text", { transform: `translate(${x} ${y}) scale(${room / 100})` }, text);
  const made = [];
  for (let col = 0; col < frame.cols; col += every) {
    made.push(label(col + 0.5, frame.rows + room / 2, board.files[frame.x + col]));
  }
  for (let row = frame.rows - 1; row >= 0; row -= every) {
    made.push(label(-room / 2, row + 0.5, `${board.rows - frame.y - row}`));
  }
  return made;
}
