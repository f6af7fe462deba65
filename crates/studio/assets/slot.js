// The place of one section of a result, which keeps the reader's scroll, filter and focus as its figures change.

/** A heat map with more rows than this is drawn in a way that skips those out of view. */
const VAST_ROWS = 30;

class SectionSlot {
  /**
   * @param {string} title
   * @param {boolean} isFolded
   * @param {(slot: SectionSlot) => void} opened Is called when a folded section is opened.
   */
  constructor(title, isFolded, opened) {
    this.body = make("div", "slot-body");
    this.element = isFolded ? make("details", "slot", make("summary", "", title), this.body) : make("div", "slot", this.body);
    this.element.ontoggle = () => this.isOpen() && opened(this);
    /** The section's number in its result. */
    this.index = 0;
    this.html = "";
    this.isMeasured = false;
  }

  isOpen() {
    return !this.element.matches("details:not([open])");
  }

  /** @param {boolean} isOutdated */
  markOutdated(isOutdated) {
    this.element.classList.toggle("outdated", isOutdated);
    this.body.inert = isOutdated;
  }

  /** @param {string} html A section as the report draws it, with all of the user's text escaped. */
  fill(html) {
    this.markOutdated(false);
    if (html === this.html) return;
    this.html = html;
    const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    if (this.patchHeatMap(fresh)) return;
    const { scrollLeft, scrollTop } = this.body.querySelector(".scroll") ?? { scrollLeft: 0, scrollTop: 0 };
    const filters = () => [...this.body.querySelectorAll("input")];
    const [queries, focused] = [filters().map(({ value }) => value), filters().findIndex((input) => input === document.activeElement)];
    const wasUnfolded = this.body.querySelector('.unfold[aria-expanded="true"]');
    all("table.slanted", fresh).forEach((table) => table.classList.toggle("vast", all("tr", table).length > VAST_ROWS));
    this.body.replaceChildren(fresh);
    wireSections(this.body);
    filters().forEach((input, index) => {
      input.value = queries[index] ?? "";
      input.dispatchEvent(new Event("input"));
    });
    filters()[focused]?.focus();
    if (wasUnfolded) all(".unfold", this.body)[0]?.click();
    this.body.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  }

  /**
   * Changes only the cells that differ, if the map has the same rows and columns. It may have ten thousand cells, and an
   * edit changes few of them.
   * @param {DocumentFragment} fresh
   */
  patchHeatMap(fresh) {
    const [table, source] = [this.body, fresh].map((root) => root.querySelector("table.heat"));
    const [texts, newTexts] = [this.body, fresh].map((root) => all("section > :is(h2, p)", root));
    if (!(table instanceof HTMLTableElement && source instanceof HTMLTableElement)) return false;
    const [shape, newShape] = [table, source].map((it) => all("th", it).map((heading) => heading.textContent).join("\t"));
    if (shape !== newShape || texts.length !== newTexts.length) return false;
    texts.forEach((text, index) => text.isEqualNode(newTexts[index]) || text.replaceWith(newTexts[index]));
    const [cells, newCells] = [table, source].map((it) => all("tbody :is(th, td)", it));
    /** @param {HTMLElement} cell */
    const look = (cell) => [cell.className, cell.textContent, cell.querySelector("button")?.dataset.study, cell.querySelector("ins")?.className].join();
    cells.forEach((cell, index) => {
      const next = newCells[index];
      if (!source.dataset.packedTips) setTip(cell, next.dataset.tip);
      if (look(cell) === look(next)) return;
      const hadFocus = cell.contains(document.activeElement);
      if (next.className) cell.className = next.className;
      else cell.removeAttribute("class");
      cell.replaceChildren(...next.childNodes);
      const link = cell.querySelector("button");
      if (link) link.tabIndex = -1;
      if (hadFocus) setTabStop(table, link ?? cell);
      if (hadFocus) (link ?? cell).focus({ preventScroll: true });
    });
    if (!table.querySelector('[tabindex="0"]')) resetTabStop(table);
    const { html } = this;
    if (source.dataset.packedTips) {
      inflate(source.dataset.packedTips).then((tips) => html === this.html && tips.split("\n").forEach((tip, index) => setTip(cells[index], tip)));
    }
    return true;
  }
}

/**
 * @param {HTMLElement} cell
 * @param {string | undefined} tip
 */
function setTip(cell, tip) {
  if (!tip) delete cell.dataset.tip;
  else if (cell.dataset.tip !== tip) cell.dataset.tip = tip;
}
