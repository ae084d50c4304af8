// A live region that shows one request's wait, and then its error if it has one.

import { button, html } from "./dom.js";

export class Status {
  #running = null;

  constructor(node) {
    this.node = node;
  }

  get busy() {
    return this.#running !== null;
  }

  /** Runs `work(signal)` in place of any earlier work, whose requests are aborted so that they cannot land late. */
  async during(message, work) {
    this.clear();
    const running = (this.#running = new AbortController());
    this.wait(message);
    try {
      await work(running.signal);
      if (this.#running === running) this.node.replaceChildren();
    } catch (error) {
      // Any other kind is a fault of the page, whose trace is wanted.
      if (!["Error", "AbortError"].includes(error.name)) reportError(error);
      if (this.#running === running) this.fail(error.message, error.mayPass && (() => this.during(message, work)));
    } finally {
      if (this.#running === running) this.#running = null;
    }
  }

  wait(message) {
    if (this.node.textContent !== message) this.node.replaceChildren(html("p", { class: "waiting" }, message));
  }

  fail(message, retry) {
    this.node.replaceChildren(
      html("p", { class: "error" }, html("span", {}, message), retry && button("Try again", retry)),
    );
  }

  clear() {
    this.#running?.abort();
    this.#running = null;
    this.node.replaceChildren();
  }
}
