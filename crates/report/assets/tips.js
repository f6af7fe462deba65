// The tooltip of cells, map tiles and curves.

/** The page's one tooltip, which is made when it is first needed. */
function tipBox() {
  const known = document.getElementById("tip");
  if (known) return known;
  const tip = Object.assign(make("div", ""), { id: "tip", role: "tooltip", hidden: true });
  document.body.append(tip);
  // The arrow keys scroll a table as they move through it, which must not hide the tip of the cell that they reach.
  document.addEventListener("scroll", () => (tip.hidden ||= !document.activeElement?.matches("table :focus-visible")), true);
  document.addEventListener("keydown", (event) => (tip.hidden ||= event.key === "Escape"));
  return tip;
}

/**
 * Shows text over a box of the window, or under it if there is no room.
 * @param {string} heading
 * @param {string} text
 * @param {DOMRect} box
 */
function showTip(heading, text, box) {
  const tip = tipBox();
  tip.replaceChildren(make("b", "", heading), ...prose(text));
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const room = document.documentElement.clientWidth - width - 4;
  tip.style.left = `${clamp(box.left + (box.width - width) / 2, 4, room)}px`;
  tip.style.top = `${box.top > height + 10 ? box.top - height - 6 : box.bottom + 6}px`;
}

/** @param {HTMLElement} section */
function wireTips(section) {
  section.addEventListener("pointerover", tipAround);
  section.addEventListener("focusin", tipAround);
  section.addEventListener("focusout", () => (tipBox().hidden = true));
  // A finger leaves as soon as it has tapped, and the tip must stay to be read.
  section.addEventListener("pointerleave", ({ pointerType }) => (tipBox().hidden ||= pointerType !== "touch"));
}

/** @param {Event} event */
function tipAround(event) {
  const [cell, tile] = [around(event, "[data-tip], .heat td"), around(event, ".tiles i")];
  tipBox().hidden = true;
  if (cell instanceof HTMLTableCellElement) {
    const title = cell.matches(".heat td") ? cellTitle(cell) : "";
    showTip(title, cell.dataset.tip ?? "", cell.getBoundingClientRect());
  }
  if (tile?.parentElement) {
    const { children, dataset } = tile.parentElement;
    const [index, columns, side] = [[...children].indexOf(tile), Number(dataset.columns), Number(dataset.side)];
    const at = `(${(index % columns) * side}, ${Math.floor(index / columns) * side})`;
    showTip("", `${tile.dataset.value} ${side > 1 ? `in the ${side} × ${side} tiles from` : "at"} ${at}`, tile.getBoundingClientRect());
  }
}
