// Tables: their headings, their keys, and the links from their cells to battles.

/**
 * @typedef {object} ChosenCell
 * @property {number} study
 * @property {string} title
 * @property {string} about
 * @property {string} row The heading of its row.
 * @property {HTMLElement} section
 */

/**
 * Calls `choose` when a cell with a study is clicked. Once is enough for a root, however its sections change.
 * @param {HTMLElement} root
 * @param {(cell: ChosenCell) => void} choose
 */
function wireCells(root, choose) {
  root.addEventListener("click", (event) => {
    const [cell, section] = [around(event, "td, th"), around(event, "section.part")];
    const link = cell?.querySelector("[data-study]");
    if (!(section && link instanceof HTMLElement && cell instanceof HTMLTableCellElement)) return;
    link.focus();
    tipBox().hidden = true;
    const row = textOf(cell.parentElement?.firstElementChild);
    choose({ study: Number(link.dataset.study), title: cellTitle(cell), about: cell.dataset.tip ?? "", row, section });
  });
}

/** @param {Element | null | undefined} element */
function textOf(element) {
  return element?.textContent?.trim() ?? "";
}

/**
 * A cell's name, made from the headings of its row and its column.
 * @param {HTMLTableCellElement} cell
 */
function cellTitle(cell) {
  const table = cell.closest("table");
  const [row, column] = [cell.parentElement?.firstElementChild, table?.rows[0].cells[cell.cellIndex]].map(textOf);
  if (cell.cellIndex === 0) return row;
  if ([...(table?.tBodies[0].rows ?? [])].some((other) => textOf(other.cells[0]) === column)) {
    if (Number.isNaN(Number(row))) return `${row} against ${column}`;
  }
  return `${Number.isNaN(Number(row)) ? row : `${textOf(table?.rows[0].cells[0])} ${row}`}: ${column}`;
}

/**
 * Unpacks a table's tips, lights up the heading of the column under the pointer, and wires the keys.
 * @param {HTMLTableElement} table
 */
async function steerTable(table) {
  for (const type of ["pointerover", "focusin", "pointerleave"]) {
    table.addEventListener(type, (event) => {
      const cell = around(event, ".heat td");
      table.querySelector(".current")?.classList.remove("current");
      if (cell instanceof HTMLTableCellElement) table.rows[0].cells[cell.cellIndex]?.classList.add("current");
    });
  }
  if (table.dataset.packedTips) {
    const cells = all("tbody :is(th, td)", table);
    (await inflate(table.dataset.packedTips)).split("\n").forEach((tip, index) => tip && (cells[index].dataset.tip = tip));
  }
  steerKeys(table);
}

/**
 * Makes a table one stop for the tab key, with the arrow keys moving between its links and tips.
 * @param {HTMLTableElement} table
 */
function steerKeys(table) {
  /** @param {HTMLTableCellElement} cell */
  const stopOf = (cell) => cell.querySelector("button") ?? (cell.dataset.tip ? cell : null);
  table.querySelectorAll("button").forEach((link) => (link.tabIndex = -1));
  resetTabStop(table);
  /** @type {Record<string, Point | undefined>} */
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  table.onkeydown = (event) => {
    const [cell, arrow] = [around(event, "td, th"), arrows[event.key]];
    if (!arrow || event.altKey || !(cell instanceof HTMLTableCellElement && cell.parentElement instanceof HTMLTableRowElement)) return;
    event.preventDefault();
    let [x, y] = [cell.cellIndex, cell.parentElement.sectionRowIndex];
    for (let next; (next = table.tBodies[0].rows[(y += arrow[1])]?.cells[(x += arrow[0])]); ) {
      const stop = next.closest("[hidden], .folded") ? null : stopOf(next);
      if (!stop) continue;
      setTabStop(table, stop);
      // The browser would count a cell as in view while it lies under the fixed headings.
      const { offsetHeight: top = 0 } = table.tHead ?? {};
      table.parentElement?.style.setProperty("scroll-padding", `${top}px 0 0 ${x ? table.rows[0].cells[0].offsetWidth : 0}px`);
      next.scrollIntoView({ block: "nearest", inline: "nearest" });
      return stop.focus({ preventScroll: true });
    }
  };
}

/**
 * Puts a table's tab stop on its first link or tip that is in view.
 * @param {HTMLTableElement} table
 */
function resetTabStop(table) {
  const stop = all("tbody button, [data-tip]:not(:has(button))", table).find((stop) => !stop.closest("[hidden], .folded"));
  if (stop) setTabStop(table, stop);
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLElement} stop
 */
function setTabStop(table, stop) {
  table.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  stop.tabIndex = 0;
}
