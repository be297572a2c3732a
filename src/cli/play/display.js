// Showing a game: the board, and the panel beside it.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Aside, Mark } from "../../report/html/view.js" */
/** @import { Advice, Level } from "./advice.js" */
/** @import { Hints } from "./engine.js" */
/** @import { Game } from "./game.js" */
import { nameOf, squareCount } from "../../report/html/board.js";
import { button, element, find, input, markup, select } from "../../report/html/dom.js";
import { View } from "../../report/html/view.js";
import { advise, aim, standing } from "./advice.js";
import { Squares } from "./squares.js";

/**
 * Something to say about this position alone, perhaps about the move that lost the game from it.
 * @typedef {object} Remark
 * @property {string} words
 * @property {boolean} [isLost]
 * @property {Square} [fatal]
 * @property {Square} [instead]
 * @property {Square} [refused] A square that was chosen, and is no legal move.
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
  #isCarving;

  /**
   * @param {Game} game
   * @param {(square: Square) => void} choose
   * @param {boolean} isCarving Whether a click makes or fills a hole.
   */
  constructor(game, choose, isCarving) {
    this.#game = game;
    this.#isCarving = isCarving;
    this.#view = new View(element("picture"), game.board);
    this.squares = new Squares(this.#view, choose, isCarving);
    input("close-up").checked = this.#view.isCrowded;
    button("carve").ariaPressed = `${isCarving}`;
    button("carve").textContent = isCarving ? "Done with the holes" : "Click squares to make holes";
    document.title = `A ${game.board.isKnight ? "knight's " : ""}tour of ${game.board.title}`;
    element("title").textContent = document.title;
    element("summary").textContent = aim(game);
    input("size").value = game.rules.board;
    input("piece").value = game.rules.piece || "knight";
    input("holes").value = game.rules.holes;
    input("end").value = game.rules.end;
    select("wrap").value = game.rules.wrap;
    select("kind").value = game.rules.kind;
    find("#progress", HTMLProgressElement).max = squareCount(game.board);
  }

  /**
   * @param {Level} level
   * @param {Hints | null} hints
   * @param {Remark | null} remark
   * @param {"finish" | "rule"} [player] Who is making the moves, if not the user.
   */
  show(level, hints, remark, player) {
    const game = this.#game;
    const { path } = game;
    const { state, words } = standing(game, level, hints);
    const advice = player === "finish" ? [] : advise(game, level, hints);
    /** @type {(mark: Mark) => Mark} */
    const stressed = (mark) => {
      const [{ square, tone }, isFatal] = [mark, mark.square === remark?.fatal];
      if (!(isFatal || square === remark?.instead) || tone === "good" || tone === "bad")
        return mark;
      // The exits stay, since a tie among them is often the cause.
      const text = level === "exits" ? mark.text : isFatal ? "✕" : "✓";
      return { square, tone: isFatal ? "bad" : "good", text };
    };
    const marks = advice.map(stressed);
    if (remark?.refused !== undefined) marks.push({ square: remark.refused, tone: "fault" });
    this.#draw(path, marks, this.#asides(state === "won", remark));
    this.#describe(path, advice);
    const isHopeless = path.length === 0 && state === "lost";
    const news = player === "finish" ? "Playing…" : isHopeless ? words : (remark?.words ?? words);
    this.#tell(
      state,
      this.#isCarving ? `Click a square to make or fill a hole. ${isHopeless ? words : ""}` : news,
    );
    this.#list(level === "tours" && hints && path.length > 0 ? advice : []);
    element("legend").textContent = LEGENDS[level];
    input("moves").value = game.text;
    const isOver = state !== "open" || path.length === squareCount(game.board);
    button("blame").hidden = path.length === 0 || !(state === "lost" || remark?.isLost);
    button("undo").disabled = button("restart").disabled = path.length === 0;
    button("copy").disabled = path.length === 0;
    button("redo").disabled = path.length === game.line.length;
    button("finish").disabled = isOver || player === "finish";
    button("rule").disabled = path.length === 0 || advice.length === 0;
    button("rule").textContent = player === "rule" ? "Pause the rule" : "Let the rule play";
  }

  /**
   * @param {Square[]} path
   * @param {Advice[]} advice
   */
  #describe(path, advice) {
    const moves = new Map(advice.map((each) => [each.square, each.words]));
    const steps = new Map(path.map((square, index) => [square, `square ${index + 1}`]));
    const holes = new Set(this.#game.board.holes);
    const tell = (/** @type {Square} */ square) => ({
      words: holes.has(square) ? "hole" : (steps.get(square) ?? moves.get(square)),
      isOpen: this.#isCarving || path.length === 0 || moves.has(square),
    });
    this.squares.describe(tell, path.at(-1));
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
    element("close-up-option").hidden = !this.#view.isCrowded && !input("close-up").checked;
    this.#view.isCloseUp = input("close-up").checked && !this.#isCarving;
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
    const item = (/** @type {Advice} */ { square, words }) =>
      markup("li", markup("b", nameOf(this.#game.board, square)), ` ${words}`);
    element("outlooks").replaceChildren(...advice.map(item));
  }
}
