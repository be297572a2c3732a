// The squares as buttons, for the mouse, the finger, the keyboard and the screen reader.

/** @import { Square } from "../../report/html/board.js" */
/** @import { View } from "../../report/html/view.js" */
import { centre, nameOf } from "../../report/html/board.js";
import { setAttributes, shape } from "../../report/html/dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Squares {
  /** @type {Map<Square, SVGRectElement>} */
  #buttons = new Map();
  #view;

  /**
   * @param {View} view
   * @param {(square: Square) => void} choose
   * @param {boolean} [takesHoles] Whether holes can be chosen too.
   */
  constructor(view, choose, takesHoles = false) {
    const { board, surface } = view;
    this.#view = view;
    const holes = new Set(takesHoles ? [] : board.holes);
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
   * @param {(square: Square) => {words?: string, isOpen: boolean}} tell
   * @param {Square} [stop] The board is one stop for the Tab key.
   */
  describe(tell, stop = this.#buttons.keys().next().value) {
    for (const [square, made] of this.#buttons) {
      const { words, isOpen } = tell(square);
      setAttributes(made, {
        "aria-label": [made.dataset.name, words].filter(Boolean).join(", "),
        "aria-disabled": `${!isOpen}`,
        tabindex: square === stop ? 0 : -1,
      });
    }
  }

  /**
   * Gives the keyboard to a square, or else to the stop.
   * @param {Square} [square]
   */
  focus(square) {
    const stop = [...this.#buttons.values()].find((made) => made.tabIndex === 0);
    (square === undefined ? stop : this.#buttons.get(square))?.focus({ preventScroll: true });
  }

  /**
   * Moves the focus to the next square that way, over any holes.
   * @param {Square} from
   * @param {[number, number]} way
   */
  #travel(from, [right, down]) {
    const { rows, cols } = this.#view.board;
    let { x, y } = centre(this.#view.board, from);
    do {
      [x, y] = [x + right, y + down];
      if (x < 0 || x >= cols || y < 0 || y >= rows) return;
    } while (!this.#buttons.has(y * cols + x));
    this.#view.lookAt(y * cols + x);
    this.focus(y * cols + x);
  }
}
