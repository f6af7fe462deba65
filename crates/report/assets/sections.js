// Makes the sections of a report interactive.

/** @type {WeakSet<HTMLElement>} */
const wiredSections = new WeakSet();

/**
 * Gives each section under a root its filter, fold, tooltips and keys. Call it again after adding or replacing some.
 * @param {ParentNode} root
 */
function wireSections(root) {
  tipBox().hidden = true;
  for (const section of all("section.part", root).filter((section) => !wiredSections.has(section))) {
    wiredSections.add(section);
    wireTips(section);
    section.querySelectorAll("table").forEach(steerTable);
    all(".plot", section).forEach(steerPlot);
    addFilter(section);
  }
}

/**
 * Lets a click on the legend show only some curves, and shows the values under the pointer.
 * @param {HTMLElement} plot
 */
function steerPlot(plot) {
  const [keys, curves, rows] = [all(".legend button", plot), all(".area g", plot), all("tbody tr", plot)];
  const [area, cursor] = [one(".area", HTMLElement, plot), one(".cursor", HTMLElement, plot)];
  /** @param {number} index */
  const isShown = (index) => keys[index].ariaPressed === "true" || keys.every((key) => key.ariaPressed !== "true");
  for (const key of keys) {
    key.onclick = () => {
      key.ariaPressed = String(key.ariaPressed !== "true");
      curves.forEach((curve, index) => curve.classList.toggle("faded", !isShown(index)));
    };
  }
  area.onpointerleave = () => (cursor.hidden = tipBox().hidden = true);
  area.onpointermove = (event) => {
    if (!rows.length) return;
    const { left, width } = area.getBoundingClientRect();
    /** @param {HTMLElement} row */
    const away = (row) => Math.abs(left + (width * Number(row.dataset.place)) / 100 - event.clientX);
    const row = rows.reduce((best, other) => (away(other) < away(best) ? other : best));
    const [x, ...values] = [...row.children].map((cell) => cell.textContent);
    const lines = values.map((value, index) => `${keys[index].textContent?.trim()}: ${value}`);
    cursor.hidden = false;
    cursor.style.left = `${row.dataset.place}%`;
    const heading = `${one("figcaption", HTMLElement, plot).textContent} = ${x}`;
    const shown = lines.filter((_, index) => isShown(index));
    showTip(heading, shown.join("\n"), new DOMRect(event.clientX, event.clientY - 16, 0, 32));
  };
}
