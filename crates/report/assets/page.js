// Makes the report interactive: links from cells to battles, tooltips, arrow keys in tables, plots and the theme.

const tip = one("#tip", HTMLElement);

/**
 * Shows text over a box of the window, or under it if there is no room.
 * @param {string} text
 * @param {DOMRect} box
 */
function showTip(text, box) {
  tip.textContent = text;
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const room = document.documentElement.clientWidth - width - 4;
  tip.style.left = `${clamp(box.left + (box.width - width) / 2, 4, room)}px`;
  tip.style.top = `${box.top > height + 10 ? box.top - height - 6 : box.bottom + 6}px`;
}

/** @param {Event} event */
function tipAround(event) {
  const [cell, tile] = [around(event, "[data-tip]"), around(event, ".tiles i")];
  tip.hidden = true;
  if (cell) showTip(cell.dataset.tip ?? "", cell.getBoundingClientRect());
  if (tile?.parentElement) {
    const { children, dataset } = tile.parentElement;
    const [index, columns, side] = [[...children].indexOf(tile), Number(dataset.columns), Number(dataset.side)];
    const at = `(${(index % columns) * side}, ${Math.floor(index / columns) * side})`;
    showTip(`${tile.dataset.value} ${side > 1 ? `in the ${side} × ${side} tiles from` : "at"} ${at}`, tile.getBoundingClientRect());
  }
}

/**
 * Makes a table one stop for the tab key, with the arrow keys moving between its links and tips.
 * @param {HTMLTableElement} table
 */
function steerTable(table) {
  const stops = [...table.tBodies[0].rows].map((row) =>
    [...row.cells].map((cell) => cell.querySelector("button") ?? (cell.dataset.tip ? cell : null)),
  );
  const each = stops.flat().filter((stop) => stop !== null);
  each.forEach((stop, index) => (stop.tabIndex = index ? -1 : 0));
  /** @type {Record<string, Point | undefined>} */
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  table.onkeydown = (event) => {
    const [cell, arrow] = [around(event, "td, th"), arrows[event.key]];
    if (!arrow || !(cell instanceof HTMLTableCellElement && cell.parentElement instanceof HTMLTableRowElement)) return;
    event.preventDefault();
    let [x, y] = [cell.cellIndex, cell.parentElement.sectionRowIndex];
    do [x, y] = [x + arrow[0], y + arrow[1]];
    while (stops[y]?.[x] === null);
    const next = stops[y]?.[x];
    if (next) each.forEach((stop) => (stop.tabIndex = stop === next ? 0 : -1));
    next?.focus();
  };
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
  area.onpointerleave = () => (cursor.hidden = true);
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
    const shown = lines.filter((_, index) => isShown(index)).slice(0, 16);
    showTip([heading, ...shown].join("\n"), new DOMRect(event.clientX, event.clientY - 16, 0, 32));
  };
}

/**
 * The title for a cell's battles, made from the headings of its row and its column.
 * @param {HTMLTableCellElement} cell
 */
function cellTitle(cell) {
  const table = cell.closest("table");
  const row = cell.parentElement?.firstElementChild?.textContent ?? "";
  const column = table?.rows[0].cells[cell.cellIndex]?.textContent ?? "";
  if (cell.cellIndex === 0) return row;
  const rows = [...(table?.tBodies[0].rows ?? [])].map((other) => other.cells[0]?.textContent ?? "");
  // A wide table heads each column with only a symbol, so the full name is taken from the row with that symbol.
  const rival = rows.find((other) => other === column || other.endsWith(` (${column})`));
  if (rival !== undefined) return `${row} against ${rival}`;
  return `${Number.isNaN(Number(row)) ? row : `${table?.rows[0].cells[0].textContent} ${row}`}: ${column}`;
}

/** @param {Viewer} viewer */
function linkRecordings(viewer) {
  /** @param {HTMLElement} recording */
  const play = (recording) => viewer.open([recording], recording.dataset.label ?? "", "");
  if (!(viewer.stage instanceof HTMLDialogElement)) return play(one(".recording", HTMLElement));
  document.addEventListener("click", (event) => {
    const [button, cell] = [around(event, "[data-recording]"), around(event, "td, th")];
    const link = cell?.querySelector("button");
    if (button) play(one(`#recording-${button.dataset.recording}`, HTMLElement));
    if (link && cell instanceof HTMLTableCellElement) {
      link.focus();
      viewer.open(all(`.recording[data-of-study="${link.dataset.study}"]`), cellTitle(cell), cell.dataset.tip ?? "");
    }
  });
}

const stage = document.getElementById("stage");
const viewer = stage && new Viewer(stage);
if (viewer) linkRecordings(viewer);
document.querySelectorAll("table").forEach(steerTable);
all(".plot").forEach(steerPlot);
document.addEventListener("pointerover", tipAround);
document.addEventListener("focusin", tipAround);
document.addEventListener("scroll", () => (tip.hidden ||= !document.activeElement?.matches("table :focus-visible")), true);
document.addEventListener("keydown", (event) => (tip.hidden ||= event.key === "Escape"));

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
darkSystem.onchange = () => viewer?.recolour();
one("#theme", HTMLElement).onclick = () => {
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme ? dataset.theme === "dark" : darkSystem.matches) ? "light" : "dark";
  viewer?.recolour();
};
