// The controls of a replay: play and pause, a step each way, the slider and the speed.

import { button, element, input, isSpokenFor, select } from "./dom.js";

/** A replay starts at the slowest speed that ends it within this many seconds. */
const PATIENCE = 40;
/** The usual moves in a second. */
const WALK = 3;

export class Transport {
  #slider = input("step");
  #speed = select("speed");
  #toggle = button("toggle");
  /** The animation frame that is awaited, while playing. */
  #frame = 0;
  #show;

  /** @param {(step: number) => void} show Draws the first `step` squares. */
  constructor(show) {
    this.#show = show;
    const toggle = () => (this.#frame ? this.pause() : this.play());
    /** @type {Record<string, () => void>} */
    const keys = {
      Home: () => this.seek(1),
      ArrowLeft: () => this.seek(this.step - 1),
      ArrowRight: () => this.seek(this.step + 1),
      End: () => this.seek(this.last),
      " ": toggle,
    };
    this.#toggle.onclick = toggle;
    button("back").onclick = keys.ArrowLeft;
    button("forward").onclick = keys.ArrowRight;
    this.#slider.oninput = () => this.seek(this.step);
    this.#speed.onchange = () => this.#setGlide();
    // Space plays wherever the focus is, but for a checkbox reached by Tab, which has no other key.
    let isTabbing = false;
    document.addEventListener("pointerdown", () => {
      isTabbing = false;
    });
    document.addEventListener("keydown", (event) => {
      isTabbing ||= event.key === "Tab";
      const isBox = event.target instanceof Element && event.target.matches("[type=checkbox]");
      const isTaken = event.key === " " ? isBox && isTabbing : isSpokenFor(event);
      if (isTaken || !(event.key in keys)) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  get step() {
    return this.#slider.valueAsNumber;
  }

  get last() {
    return Number(this.#slider.max);
  }

  /**
   * @param {number} steps
   * @param {boolean} isCloseUp The eye can follow a close-up only at a walk.
   */
  chooseSpeedFor(steps, isCloseUp) {
    const least = Math.max(WALK, isCloseUp ? 0 : steps / PATIENCE);
    const speeds = [...this.#speed.options].map(({ value }) => Number(value));
    this.#speed.value = `${speeds.find((speed) => speed >= least) ?? speeds.at(-1)}`;
    this.#setGlide();
  }

  /** @param {number} last */
  load(last) {
    this.#slider.max = `${last}`;
    this.seek(last);
  }

  /** @param {number} step */
  seek(step) {
    this.pause();
    this.#go(step);
  }

  /** Plays on, or from the start if it is at the end. */
  play() {
    this.seek(this.step === this.last ? 1 : this.step);
    let [then, owed] = [performance.now(), 0];
    const tick = (/** @type {number} */ now) => {
      // A hidden tab gets no frames, and should not race to make up for them.
      owed += (Math.min(Math.max(now - then, 0), 250) / 1000) * Number(this.#speed.value);
      then = now;
      if (owed >= 1) this.#go(this.step + Math.floor(owed));
      owed %= 1;
      if (this.step === this.last) this.pause();
      else this.#frame = requestAnimationFrame(tick);
    };
    this.#setFrame(requestAnimationFrame(tick));
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#setFrame(0);
  }

  /** @param {number} frame */
  #setFrame(frame) {
    this.#frame = frame;
    this.#toggle.textContent = frame ? "Pause" : "Play";
    // A screen reader could not keep up with the moves.
    element("stage").ariaLive = frame ? "off" : "polite";
  }

  /** @param {number} step */
  #go(step) {
    this.#slider.valueAsNumber = step;
    element("place").textContent = `${this.step} / ${this.last}`;
    this.#show(this.step);
  }

  #setGlide() {
    const seconds = Math.min(0.22, 0.7 / Number(this.#speed.value));
    document.body.style.setProperty("--glide", `${seconds < 0.05 ? 0 : seconds}s`);
  }
}
