// A dialog that the browser's Back button closes, as people expect of whatever fills a phone's screen.

class HistoryDialog {
  /** @param {HTMLDialogElement} element */
  constructor(element) {
    this.element = element;
    /** @type {Promise<unknown>} Going back takes a moment, and the dialog must not open again before it is done. */
    this.leaving = Promise.resolve();
    /** Whether the dialog has an entry in the history, which it must take back when it closes. */
    this.hasEntry = false;
    window.addEventListener("popstate", () => {
      this.hasEntry = false;
      element.close();
    });
    element.addEventListener("close", () => element.open || this.leave());
    element.onpointerdown = ({ clientX: x, clientY: y, target }) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      if (target === element && (x < left || x > right || y < top || y > bottom)) element.close();
    };
  }

  async open() {
    await this.leaving;
    if (!this.hasEntry) history.pushState(history.state, "");
    this.hasEntry = true;
    if (!this.element.open) this.element.showModal();
  }

  leave() {
    if (!this.hasEntry) return;
    this.hasEntry = false;
    this.leaving = new Promise((done) => window.addEventListener("popstate", done, { once: true }));
    history.back();
  }
}
