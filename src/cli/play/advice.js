// What the page says about a position, on the board and in words.

/** @import { Mark } from "../../report/html/view.js" */
/** @import { Hints, Outlook } from "./engine.js" */
/** @import { Game } from "./game.js" */
import { candidates, nameOf, squareCount } from "../../report/html/board.js";
import { counted } from "../../report/html/dom.js";

/** @typedef {"off" | "exits" | "finish" | "tours"} Level */

/**
 * A mark, and what it means for those who cannot see it.
 * @typedef {Mark & {words: string}} Advice
 */

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Whether a level shows what only a search can tell.
 * @param {Level} level
 */
export const isExact = (level) => level === "finish" || level === "tours";

/**
 * A mark for each legal move. Before the first, one for each start that there is news of.
 * @param {Game} game
 * @param {Level} level
 * @param {Hints | null} hints Null while they are awaited.
 * @returns {Advice[]}
 */
export function advise(game, level, hints) {
  if (hints && isExact(level)) {
    const advice = hints.moves.map((move) => weigh(move, level));
    return game.length > 0 ? advice : advice.filter(({ text }) => text !== "✓");
  }
  return candidates(game.board, game.path).map(({ square, exits, isFewest }) => {
    if (level !== "exits") return { square, tone: "legal", words: "legal move" };
    const words = counted(exits, "exit");
    return { square, tone: isFewest ? "fewest" : "plain", text: `${exits}`, words };
  });
}

/**
 * @param {Outlook} move
 * @param {Level} level
 * @returns {Advice}
 */
function weigh({ square, canFinish, tours }, level) {
  if (canFinish === null) return { square, tone: "unknown", text: "?", words: "unknown" };
  if (!canFinish) {
    return { square, tone: "bad", text: level === "tours" ? "0" : "✕", words: "cannot finish" };
  }
  if (level !== "tours" || tours === null) {
    const words = level === "tours" ? "can finish, tours unknown" : "can finish";
    return { square, tone: "good", text: "✓", words };
  }
  const count = BigInt(tours);
  const text = count < 10_000 ? tours : COMPACT.format(count);
  return { square, tone: "good", text, words: counted(count, "tour") };
}

/**
 * How the game stands. With the stronger hints off, a loss is not told until the piece is stuck.
 * @param {Game} game
 * @param {Level} level
 * @param {Hints | null} hints
 * @returns {{state: "open" | "won" | "lost", words: string}}
 */
export function standing(game, level, hints) {
  const { board, path } = game;
  const left = squareCount(board) - path.length;
  const prospect = isExact(level) ? hints?.prospect : undefined;
  if (path.length === 0) {
    if (hints?.prospect !== "lost") return { state: "open", words: "Choose a start." };
    return {
      state: "lost",
      words: `This board has no such tour${hints.why ? `: ${hints.why}` : ""}.`,
    };
  }
  if (left === 0) return ending(game, hints);
  const at = nameOf(board, path[path.length - 1]);
  const moves = candidates(board, path);
  if (moves.length === 0) {
    return { state: "lost", words: `Stuck on ${at}, with ${counted(left, "square")} left.` };
  }
  if (prospect === "lost") return { state: "lost", words: `No tour can be finished from ${at}.` };
  if (level === "exits") {
    const fewest = moves.filter((move) => move.isFewest).map((move) => nameOf(board, move.square));
    const choice = fewest.length > 1 ? "A tie for the fewest exits" : "The fewest exits";
    return { state: "open", words: `On ${at}. ${choice}: ${fewest.join(", ")}.` };
  }
  const outlook =
    prospect === "alive" ? "A tour is still possible." : "Whether a tour is left is unknown.";
  return { state: "open", words: prospect ? `On ${at}. ${outlook}` : `On ${at}.` };
}

/**
 * The standing once every square is visited. Whether a kind or an end was met is for the server.
 * @param {Game} game
 * @param {Hints | null} hints
 * @returns {ReturnType<typeof standing>}
 */
function ending({ board, path, rules, end }, hints) {
  if (hints?.prospect === "lost") {
    return { state: "lost", words: "Every square is visited, but not by the tour asked for." };
  }
  if (hints?.prospect !== "finished" && (rules.kind !== "" || end !== null)) {
    return { state: "open", words: "Every square is visited." };
  }
  const isClosed = path.length > 2 && board.links[path[0]].includes(path[path.length - 1]);
  return { state: "won", words: `Complete: ${isClosed ? "a closed" : "an open"} tour!` };
}

/**
 * What the player is to do.
 * @param {Game} game
 */
export function aim({ rules, end }) {
  const demands = ["Visit every square once"];
  if (end !== null) demands.push(`end on ${rules.end}`);
  if (rules.kind === "closed") demands.push("end a move from the start");
  if (rules.kind === "open") demands.push("do not end a move from the start");
  return `${demands.join(", and ")}.`;
}
