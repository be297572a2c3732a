// A board as the library describes it. What a move is comes with it, in `links` and `seams`.

/**
 * A square's place in the reading order of the rectangle, from 0.
 * @typedef {number} Square
 */

/**
 * @typedef {object} Board
 * @property {string} title
 * @property {number} rows
 * @property {number} cols
 * @property {string[]} files The letters of the columns.
 * @property {Square[]} holes
 * @property {Square[][]} links For each square, those that are a move from it.
 * @property {Record<string, string>} seams Under "FROM TO", the stroke of a move across an edge.
 * @property {{cols: boolean, rows: boolean}} wraps
 * @property {boolean} isKnight
 */

/**
 * The centre of a square, in squares from the centre of the top left one.
 * @param {Board} board
 * @param {Square} square
 */
export function centre(board, square) {
  return { x: square % board.cols, y: Math.floor(square / board.cols) };
}

/**
 * @param {Board} board
 * @param {Square} square
 */
export function nameOf(board, square) {
  const { x, y } = centre(board, square);
  return `${board.files[x]}${board.rows - y}`;
}

/** @param {Board} board */
export function squareCount(board) {
  return board.rows * board.cols - board.holes.length;
}

/**
 * The SVG path of one move.
 * @param {Board} board
 * @param {Square} from
 * @param {Square} to
 */
export function stroke(board, from, to) {
  const [a, b] = [centre(board, from), centre(board, to)];
  return board.seams[`${from} ${to}`] ?? `M${a.x} ${a.y}L${b.x} ${b.y}`;
}

/**
 * The legal moves after `path`, each with the number of legal moves after it.
 * @param {Board} board
 * @param {Square[]} path
 */
export function candidates(board, path) {
  const visited = new Uint8Array(board.links.length);
  for (const square of path) visited[square] = 1;
  const onward = (/** @type {Square} */ from) => board.links[from].filter((to) => !visited[to]);
  const squares = path.length > 0 ? onward(path[path.length - 1]) : [];
  const moves = squares.map((square) => ({ square, exits: onward(square).length }));
  const fewest = Math.min(...moves.map((move) => move.exits));
  return moves.map((move) => ({ ...move, isFewest: move.exits === fewest }));
}
