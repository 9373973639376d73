// Saves in the background, in order. What is not yet saved outlasts a reload, and is sent again.
import { NoAnswer, post, Refusal } from "./page.js";

const RETRY_MS = 2000;
const KEY = "unsaved";

const warn = (event) => event.preventDefault();

export class Outbox {
  #waiting = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  #sending = null;
  /** Why the first of them has not gone yet, if it is late. */
  trouble = null;

  /** `changed` is called whenever there is news; with a correction and the reason if it is refused. */
  constructor(changed) {
    this.changed = changed;
  }

  get size() {
    return this.#waiting.length;
  }

  get imageIds() {
    return this.#waiting.flatMap((correction) => correction.image_ids);
  }

  /** Each correction has its `batch`, so that sending it twice does no harm. */
  add(correction) {
    this.#waiting.push(correction);
    this.#store();
    return this.flush();
  }

  /** Resolves once nothing is waiting. */
  flush() {
    this.#sending ??= this.#sendAll().finally(() => { this.#sending = null; });
    return this.#sending;
  }

  async #sendAll() {
    while (this.#waiting.length) {
      const [correction] = this.#waiting;
      const error = await post("/api/corrections", correction).then(() => null, (thrown) => thrown);
      if (error && !(error instanceof Refusal)) throw error;
      this.trouble = error instanceof NoAnswer ? error.message : null;
      if (this.trouble) {
        this.changed();
        await new Promise((resolve) => { setTimeout(resolve, RETRY_MS); });
      } else {
        this.#waiting.shift();
        this.#store();
        this.changed(error && correction, error?.message);
      }
    }
  }

  #store() {
    sessionStorage.setItem(KEY, JSON.stringify(this.#waiting));
    (this.size ? addEventListener : removeEventListener)("beforeunload", warn);
  }
}
