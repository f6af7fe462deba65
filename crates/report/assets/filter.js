// A long section gets a filter, and is folded to its first items.

/**
 * What a section can list, and how many items stay in view while it is folded. A heat map is read as a whole, so it
 * scrolls and never folds.
 */
const LISTS = [
  { box: ".scroll:has(> .heat)", items: "tbody tr", noun: "rows", unfolded: Infinity },
  { box: ".scroll:has(> .list)", items: "tbody tr", noun: "rows", unfolded: 10 },
  { box: ".bars", items: "[role=listitem]", noun: "bars", unfolded: 12 },
  { box: ".lines", items: ".line:not(:empty)", noun: "lines", unfolded: 6 },
  { box: ".maps", items: "figure", noun: "maps", unfolded: 6 },
  { box: ".cards", items: "article", noun: "cards", unfolded: 6 },
];
/** A list up to this long needs neither a filter nor a fold. */
const SHORT_LIST = 16;

/** @param {HTMLElement} section */
function addFilter(section) {
  const list = LISTS.find(({ box }) => section.querySelector(`:scope > ${box}`));
  if (!list) return;
  const box = one(`:scope > ${list.box}`, HTMLElement, section);
  const [items, headings] = [all(list.items, box), all(".heat thead th + th", box)];
  if (Math.max(items.length, headings.length) <= SHORT_LIST) return;

  const [itemField, columnField] = [filterField(list.noun), filterField("columns")];
  const [count, unfold] = [make("output", ""), make("button", "unfold")];
  box.before(make("div", "filter", itemField, ...(headings.length ? [columnField] : []), count));
  box.after(unfold);
  let isOpen = false;
  const update = () => {
    const [found, columns] = [matching(items, itemField.value), matching(headings, columnField.value)];
    const isFoldable = found.size > Math.max(SHORT_LIST, list.unfolded);
    let place = 0;
    for (const item of items) {
      item.hidden = !found.has(item);
      const isLate = !item.hidden && ++place > list.unfolded;
      item.classList.toggle("folded", isFoldable && !isOpen && isLate && !item.querySelector(".marked"));
    }
    headings.forEach((heading, column) => {
      if (heading.hidden === !columns.has(heading)) return;
      for (const row of all("tr", box)) row.children[column + 1]?.toggleAttribute("hidden", !columns.has(heading));
    });
    const shown = items.filter((item) => item.matches(":not([hidden], .folded)")).length;
    const counts = [someOf(shown, items.length, list.noun), ...(headings.length ? [someOf(columns.size, headings.length, "columns")] : [])];
    count.textContent = counts.join(", ");
    unfold.hidden = !isFoldable;
    unfold.ariaExpanded = String(isOpen);
    unfold.textContent = isOpen ? "Show fewer" : `Show all ${found.size.toLocaleString("en")} ${list.noun}`;
    box.querySelectorAll("table").forEach(resetTabStop);
  };
  itemField.oninput = columnField.oninput = update;
  unfold.onclick = () => {
    isOpen = !isOpen;
    update();
    if (!isOpen) unfold.scrollIntoView({ block: "nearest" });
  };
  update();
}

/** @param {string} noun */
function filterField(noun) {
  const [label, title] = [`Filter ${noun}`, "Type part of a name, or several with commas between them"];
  return Object.assign(document.createElement("input"), { type: "search", placeholder: label, ariaLabel: label, title, spellcheck: false });
}

/**
 * @param {number} shown
 * @param {number} count
 * @param {string} noun
 */
function someOf(shown, count, noun) {
  return `${shown < count ? `${shown.toLocaleString("en")} of ` : ""}${count.toLocaleString("en")} ${noun}`;
}

/**
 * The items whose name has all the words of any part of a query, which is split at its commas. If no name matches,
 * all of each item's text is searched.
 * @param {HTMLElement[]} items
 * @param {string} query
 */
function matching(items, query) {
  const parts = query.toLowerCase().split(",").map((part) => part.split(/[\s_]+/).filter(Boolean)).filter((words) => words.length);
  if (!parts.length) return new Set(items);
  /** @param {string} text */
  const fits = (text) => parts.some((words) => words.every((word) => text.toLowerCase().includes(word)));
  /** @param {HTMLElement} item */
  const name = (item) => textOf(item.firstElementChild);
  const named = items.filter((item) => fits(name(item)));
  return new Set(named.length ? named : items.filter((item) => fits(textOf(item))));
}
