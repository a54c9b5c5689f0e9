import {Refusal} from './api.js';

/**
 * Something that the server has, with its last answer. One request runs at a time, and what is asked
 * for meanwhile becomes one more.
 * @template T
 */
export class Remote {
  /** @type {T | undefined} */
  value;
  /** @type {Refusal | undefined} */
  error;
  /** @type {Promise<void> | undefined} */
  #running;
  #stale = false;

  /**
   * @param {() => Promise<T>} ask
   * @param {() => void} redraw
   */
  constructor(ask, redraw) {
    this.ask = ask;
    this.redraw = redraw;
  }

  /** Settles when an answer has come that was asked for no earlier than this call. */
  refresh() {
    this.#stale = true;
    return (this.#running ??= this.#run());
  }

  async #run() {
    while (this.#stale) {
      this.#stale = false;
      const began = performance.now();
      try {
        this.value = await this.ask();
        this.error = undefined;
      } catch (error) {
        this.error = error instanceof Refusal ? error : new Refusal(0, String(error));
      }
      this.redraw();
      if (this.#stale) {
        // A busy deployment must not spend more than half its time on being watched.
        await new Promise((resolve) => setTimeout(resolve, Math.max(100, performance.now() - began)));
      }
    }
    this.#running = undefined;
  }
}
