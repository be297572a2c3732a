// Asking the server. Only the latest question is ever answered.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Setup } from "./game.js" */
import { element } from "../../report/html/dom.js";

/**
 * What a move leaves possible. What is not known is null. A count may pass 2^53.
 * @typedef {{square: Square, canFinish: boolean | null, tours: string | null}} Outlook
 */

/**
 * @typedef {object} Hints
 * @property {"alive" | "finished" | "lost" | "unknown"} prospect
 * @property {Outlook[]} moves Before the first move, the starts.
 * @property {{index: number, instead: Square | null} | null} fatal The move that lost the game.
 * @property {string | null} why Before the first move, why there is no tour.
 */

/**
 * How the entries of a puzzle stand.
 * @typedef {object} Marking
 * @property {boolean | null} [canFinish]
 * @property {Square[]} wrong
 * @property {{clue: [number, Square] | null, reason: string}} [tip]
 */

/**
 * The whole game played on, or why it cannot be.
 * @typedef {{path: Square[]} | {path?: undefined, why: string, isLost?: boolean}} Continuation
 */

/**
 * @typedef {object} Answers
 * @property {Setup} setup
 * @property {Hints} quick What can be had at once.
 * @property {Hints} hints The same, with all the time that is allowed.
 * @property {Hints} tours The same again, with the counts that those leave out.
 * @property {Continuation} finish
 * @property {Continuation} rule
 * @property {Marking} review
 * @property {Marking} tip The same, with the next square.
 */

/** The server gives up long before this many milliseconds, so it must be stuck or suspended. */
const SILENCE = 15_000;
const STOPPED =
  "The server has stopped, so there are no hints. Run destrier play again: " +
  "the game is safe in the address.";

/** The server calls off a search whose connection is dropped. */
let latest = new AbortController();

/** @param {string} words */
export function complain(words) {
  element("trouble").textContent = words;
}

export function dropQuestion() {
  latest.abort();
  latest = new AbortController();
  element("stage").ariaBusy = "false";
}

/**
 * The answer, or null if the question has been dropped. A failure is told, and gives undefined.
 * @template {keyof Answers} Topic
 * @param {Topic} topic
 * @param {string} query
 * @returns {Promise<Answers[Topic] | null | undefined>}
 */
export async function ask(topic, query) {
  dropQuestion();
  element("stage").ariaBusy = "true";
  const dropped = latest.signal;
  const signal = AbortSignal.any([dropped, AbortSignal.timeout(SILENCE)]);
  const answer = await fetch(`api/${topic}?${query}`, { signal })
    .then((response) => response.json())
    .catch(() => ({ error: STOPPED }));
  if (dropped.aborted) return null;
  element("stage").ariaBusy = "false";
  if (!answer.error) return answer;
  complain(answer.error);
  return undefined;
}
