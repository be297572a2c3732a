// Showing a game: the board, and the panel beside it.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Aside, Mark } from "../../report/html/view.js" */
/** @import { Advice, Level } from "./advice.js" */
/** @import { Hints } from "./engine.js" */
/** @import { Game } from "./game.js" */
import { nameOf, squareCount } from "../../report/html/board.js";
import { button, element, find, input, select } from "../../report/html/dom.js";
import { View } from "../../report/html/view.js";
import { advise, aim, standing } from "./advice.js";
import { Squares } from "./squares.js";

/**
 * Something to say about this position alone, perhaps about the move that lost the game from it.
 * @typedef {{words: string, isLost?: boolean, fatal?: Square, instead?: Square}} Remark
 */

/** @type {Record<Level, string>} */
const LEGENDS = {
  off: "A dot marks each legal move.",
  exits: "The moves onward from each. Warnsdorff's rule takes the fewest.",
  finish: "✓ can still finish, ✕ cannot, ? is unknown.",
  tours: "The tours that each move leaves. A ✓ leaves some, but how many is unknown.",
};

export class Display {
  #game;
  #view;
  #squares;

  /**
   * @param {Game} game
   * @param {(square: Square) => void} choose
   */
  constructor(game, choose) {
    this.#game = game;
    this.#view = new View(element("picture"), game.board);
    this.#squares = new Squares(this.#view, choose);
    document.title = `A ${game.board.isKnight ? "knight's " : ""}tour of ${game.board.title}`;
    element("title").textContent = document.title;
    element("summary").textContent = aim(game);
    input("size").value = game.rules.board;
    input("piece").value = game.rules.piece || "knight";
    select("wrap").value = game.rules.wrap;
    select("kind").value = game.rules.kind;
    find("#progress", HTMLProgressElement).max = squareCount(game.board);
  }

  /**
   * Shows a moment on the way to the game's position.
   * @param {number} length
   */
  showMoment(length) {
    this.#draw(this.#game.line.slice(0, length), [], []);
    this.#tell("open", "Playing…");
    element("outlooks").replaceChildren();
    button("blame").hidden = true;
  }

  /**
   * @param {Level} level
   * @param {Hints | null} hints
   * @param {Remark | null} remark
   */
  show(level, hints, remark) {
    const game = this.#game;
    const { path } = game;
    const { state, words } = standing(game, level, hints);
    const advice = advise(game, level, hints);
    const asides = this.#asides(state === "won", remark);
    const pointed = (/** @type {Square} */ square) => asides.find((aside) => aside.to === square);
    /** @type {(mark: Mark) => Mark} */
    const stressed = (mark) => {
      const { square, tone } = mark;
      if (!pointed(square) || tone === "good" || tone === "bad") return mark;
      const isFatal = pointed(square)?.tone === "fault";
      return { square, tone: isFatal ? "bad" : "good", text: isFatal ? "✕" : "✓" };
    };
    this.#draw(path, advice.map(stressed), asides);
    this.#squares.describe(path, advice);
    this.#tell(state, remark?.words ?? words);
    this.#list(level === "tours" && hints && path.length > 0 ? advice : []);
    element("legend").textContent = LEGENDS[level];
    input("moves").value = game.text;
    const isOver = state !== "open" || path.length === squareCount(game.board);
    button("blame").hidden = path.length === 0 || !(state === "lost" || remark?.isLost);
    button("undo").disabled = button("restart").disabled = path.length === 0;
    button("copy").disabled = path.length === 0;
    button("redo").disabled = path.length === game.line.length;
    button("finish").disabled = isOver;
    button("rule").disabled = path.length === 0 || advice.length === 0;
  }

  /**
   * @param {boolean} isWon
   * @param {Remark | null} remark
   * @returns {Aside[]}
   */
  #asides(isWon, remark) {
    const { board, path } = this.#game;
    const from = path[path.length - 1];
    if (remark?.fatal !== undefined && remark.instead !== undefined) {
      return [
        { from, to: remark.fatal, tone: "fault" },
        { from, to: remark.instead, tone: "good" },
      ];
    }
    const closes = isWon && path.length > 2 && board.links[from].includes(path[0]);
    return closes ? [{ from, to: path[0], tone: "closing" }] : [];
  }

  /**
   * @param {Square[]} path
   * @param {Mark[]} marks
   * @param {Aside[]} asides
   */
  #draw(path, marks, asides) {
    const { board, end } = this.#game;
    /** @type {Mark[]} */
    const goal = end === null ? [] : [{ square: end, tone: "goal" }];
    this.#view.show({ path, marks: [...goal, ...marks], asides });
    find("#progress", HTMLProgressElement).value = path.length;
    element("place").textContent = `${path.length} / ${squareCount(board)}`;
  }

  /**
   * @param {string} state
   * @param {string} words
   */
  #tell(state, words) {
    const status = element("status");
    status.dataset.state = state;
    if (status.textContent !== words) status.textContent = words;
  }

  /**
   * Gives in full the counts that the board has to round.
   * @param {Advice[]} advice
   */
  #list(advice) {
    const item = (/** @type {Advice} */ { square, words }) => {
      const made = document.createElement("li");
      made.append(document.createElement("b"), ` ${words}`);
      made.children[0].textContent = nameOf(this.#game.board, square);
      return made;
    };
    element("outlooks").replaceChildren(...advice.map(item));
  }
}
