// The squares as buttons, for the mouse, the finger, the keyboard and the screen reader.

/** @import { Square } from "../../report/html/board.js" */
/** @import { View } from "../../report/html/view.js" */
/** @import { Advice } from "./advice.js" */
import { centre, nameOf } from "../../report/html/board.js";
import { setAttributes, shape } from "../../report/html/dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Squares {
  /** @type {Map<Square, SVGRectElement>} */
  #buttons = new Map();
  #board;

  /**
   * @param {View} view
   * @param {(square: Square) => void} choose
   */
  constructor({ board, surface }, choose) {
    this.#board = board;
    const holes = new Set(board.holes);
    for (const square of board.links.keys()) {
      if (holes.has(square)) continue;
      const { x, y } = centre(board, square);
      const made = shape("rect", { x: x - 0.5, y: y - 0.5, width: 1, height: 1, role: "button" });
      made.dataset.name = nameOf(board, square);
      made.onclick = () => choose(square);
      made.onkeydown = (event) => {
        const arrow = ARROWS[event.key];
        if (event.altKey || !(arrow || event.key === "Enter" || event.key === " ")) return;
        event.preventDefault();
        if (arrow) this.#travel(square, arrow);
        else choose(square);
      };
      this.#buttons.set(square, made);
    }
    const group = { class: "squares", role: "group", "aria-label": "The board" };
    surface.append(shape("g", group, ...this.#buttons.values()));
  }

  /**
   * @param {Square[]} path
   * @param {Advice[]} advice
   */
  describe(path, advice) {
    const words = new Map(advice.map((each) => [each.square, each.words]));
    const steps = new Map(path.map((square, index) => [square, `square ${index + 1}`]));
    // The board is one stop for the Tab key: where the piece stands.
    const stop = path.at(-1) ?? this.#buttons.keys().next().value;
    for (const [square, made] of this.#buttons) {
      const label = [made.dataset.name, steps.get(square) ?? words.get(square)];
      setAttributes(made, {
        "aria-label": label.filter(Boolean).join(", "),
        "aria-disabled": `${path.length > 0 && !words.has(square)}`,
        tabindex: square === stop ? 0 : -1,
      });
    }
  }

  /**
   * Moves the focus to the next square that way, over any holes.
   * @param {Square} from
   * @param {[number, number]} way
   */
  #travel(from, [right, down]) {
    const { rows, cols } = this.#board;
    let { x, y } = centre(this.#board, from);
    do {
      [x, y] = [x + right, y + down];
      if (x < 0 || x >= cols || y < 0 || y >= rows) return;
    } while (!this.#buttons.has(y * cols + x));
    this.#buttons.get(y * cols + x)?.focus();
  }
}
