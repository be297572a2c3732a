// A game, and its place in the address.

/** @import { Board, Square } from "../../report/html/board.js" */
import { nameOf } from "../../report/html/board.js";

/**
 * The board and the kind of tour, in the words of the command line's flags.
 * @typedef {Record<"board" | "piece" | "wrap" | "holes" | "kind" | "end", string>} Rules
 */

/**
 * What the server makes of an address.
 * @typedef {object} Setup
 * @property {Rules} rules
 * @property {Board} board
 * @property {Square | null} end
 * @property {Square[]} played
 * @property {[number, Square][]} clues
 * @property {string} task The rules of a puzzle, in words.
 */

export class Game {
  /** @param {Setup} setup */
  constructor({ rules, board, end, played }) {
    this.rules = rules;
    this.board = board;
    this.end = end;
    /** The squares played, and then those that were undone. */
    this.line = played;
    /** How many of them are on the board. */
    this.length = played.length;
  }

  get path() {
    return this.line.slice(0, this.length);
  }

  /** The squares played, as `--played` reads them. */
  get text() {
    return this.path.map((square) => nameOf(this.board, square)).join(",");
  }

  get query() {
    return queryOf({ ...this.rules, played: this.text });
  }

  /**
   * Makes `path` the squares played. What was undone stays, if it follows on.
   * @param {Square[]} path
   */
  play(path) {
    if (path.some((square, index) => square !== this.line[index])) this.line = path;
    this.length = path.length;
  }
}

/**
 * The part of an address after the `?`, kept short and easy to read.
 * @param {Record<string, string>} fields
 */
export function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== "");
  return `${new URLSearchParams(given)}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/**
 * Writes the game into the address, and what can be redone into the history.
 * @param {Game} game
 * @param {"pushState" | "replaceState"} how
 */
export function record(game, how) {
  const state = { rules: queryOf(game.rules), line: game.line, length: game.length };
  try {
    history[how](state, "", `?${game.query}`);
  } catch {
    // Some browsers ration changes of address. The next one catches up.
  }
}

/**
 * Sets the game to the history's current entry, if that is on the same board.
 * @param {Game} game
 */
export function recall(game) {
  if (history.state?.rules !== queryOf(game.rules)) return false;
  game.line = history.state.line;
  game.length = history.state.length;
  return true;
}
