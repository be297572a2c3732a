// Asking the server. Only the latest question is ever answered.

/** @import { Square } from "../../report/html/board.js" */
/** @import { Setup } from "./game.js" */

/**
 * What a move leaves possible. What is not known is null. A count may pass 2^53.
 * @typedef {{square: Square, canFinish: boolean | null, tours: string | null}} Outlook
 */

/**
 * @typedef {object} Hints
 * @property {"alive" | "finished" | "lost" | "unknown"} prospect
 * @property {Outlook[]} moves Before the first move, the starts.
 * @property {{index: number, instead: Square | null} | null} fatal The move that lost the game.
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
 */

/** The server gives up long before this many milliseconds, so it must be stuck or suspended. */
const SILENCE = 15_000;
const STOPPED =
  "The server has stopped, so there are no hints. Run destrier play again: " +
  "the game is safe in the address.";

/** Lets the server drop this tab's old question for its new one. */
const TAB = Math.random().toString(36).slice(2);
let latest = new AbortController();

export function dropQuestion() {
  latest.abort();
  latest = new AbortController();
}

/**
 * The answer, or null if the question has been dropped. A failure throws words for the player.
 * @template {keyof Answers} Topic
 * @param {Topic} topic
 * @param {string} query
 * @returns {Promise<Answers[Topic] | null>}
 */
export async function ask(topic, query) {
  dropQuestion();
  const dropped = latest.signal;
  const signal = AbortSignal.any([dropped, AbortSignal.timeout(SILENCE)]);
  const answer = await fetch(`/api/${topic}?tab=${TAB}&${query}`, { signal })
    .then((response) => response.json())
    .catch(() => ({ error: STOPPED }));
  if (dropped.aborted) return null;
  if (answer.error) throw new Error(answer.error);
  return answer;
}
