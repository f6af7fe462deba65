// Small parts that the whole page uses.

const TOAST_MS = 6000;

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {string} className
 */
function button(label, act, className = "") {
  return Object.assign(document.createElement("button"), { type: "button", textContent: label, className, onclick: act });
}

/**
 * @param {string} label What a screen reader calls it.
 * @param {[string, string][]} options Each value with its text.
 * @param {string} [chosen]
 */
function dropdown(label, options, chosen) {
  const select = Object.assign(document.createElement("select"), { ariaLabel: label });
  select.append(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
  return select;
}

/**
 * @param {string} label What a screen reader calls it.
 * @param {string | number} value
 * @param {(() => void) | null} onchange
 */
function numberBox(label, value, onchange = null) {
  return Object.assign(document.createElement("input"), { type: "number", step: "any", ariaLabel: label, value: String(value), onchange });
}

/**
 * A line of a form, with its title at the left.
 * @param {string} title
 * @param {(Node | string)[]} controls
 */
function formLine(title, ...controls) {
  return make("div", "form-line", make("span", "form-title", title), make("div", "form-controls", ...controls));
}

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
function listTable(headings, rows) {
  const head = make("thead", "", make("tr", "", ...headings.map((heading) => make("th", "", heading))));
  const body = rows.map(([first, ...rest]) => make("tr", "", make("th", "", first), ...rest.map((cell) => make("td", "", cell))));
  return make("table", "list", head, make("tbody", "", ...body));
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A value in a sentence or a narrow cell.
 * @param {string} text
 */
function shownValue(text) {
  return text.trim().includes("\n") ? "a drawing" : text || "empty";
}

/**
 * Says what has just happened. A message that matters stays until it is closed.
 * @param {string[]} lines
 * @param {boolean} stays
 */
function toast(lines, stays = false) {
  const box = make("div", "toast", make("div", "", ...lines.map((line) => make("p", "", ...prose(line)))));
  if (stays) box.append(button("Close", () => box.remove()));
  else setTimeout(() => box.remove(), TOAST_MS);
  all("#toasts > .toast:not(:has(button))").forEach((earlier) => earlier.remove());
  one("#toasts", HTMLElement).append(box);
}

/**
 * Shows a state that lasts, across the top of the page. With no contents, it takes the banner down.
 * @param {string} name
 * @param {(Node | string)[]} contents
 */
function banner(name, ...contents) {
  document.querySelector(`#banners > .${name}`)?.remove();
  if (contents.length) one("#banners", HTMLElement).append(make("div", name, ...contents));
}

/** @param {Download} file */
function download({ name, base64 }) {
  const blob = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(["Copied.", text.length > 300 ? `${text.slice(0, 300)}…` : text]);
  } catch {
    toast(["The browser does not allow copying. Select this instead:", text], true);
  }
}

/** @typedef {{element: HTMLElement, opened?: () => void}} Panel */

/** A row of tabs, of which one has its panel in view. */
class Tabs {
  /** @param {HTMLElement} parent It holds the row, and gets the panels. */
  constructor(parent) {
    this.parent = parent;
    this.row = one(".tabs", HTMLElement, parent);
    /** @type {Map<string, {tab: HTMLElement, panel: Panel}>} */
    this.entries = new Map();
    this.row.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const tabs = all("button:not([hidden])", this.row);
      const next = step && tabs.at((tabs.findIndex((tab) => tab === event.target) + step) % tabs.length);
      if (!next) return;
      next.click();
      next.focus();
    };
  }

  /**
   * @param {string} name
   * @param {Panel} panel
   */
  add(name, panel) {
    const tab = Object.assign(button(name, () => this.choose(name)), { role: "tab" });
    Object.assign(panel.element, { role: "tabpanel", id: `${name.toLowerCase()}-panel`, ariaLabel: name, hidden: true });
    panel.element.classList.add("panel");
    tab.setAttribute("aria-controls", panel.element.id);
    this.entries.set(name, { tab, panel });
    this.row.append(tab);
    this.parent.append(panel.element);
  }

  /** @param {string} name */
  choose(name) {
    for (const [other, { tab, panel }] of this.entries) {
      Object.assign(tab, { ariaSelected: String(other === name), tabIndex: other === name ? 0 : -1 });
      panel.element.hidden = other !== name;
    }
    this.entries.get(name)?.panel.opened?.();
  }

  /**
   * Offers a tab only while it has something to show. If it was in view, the first that is offered takes its place.
   * @param {string} name
   * @param {boolean} isOffered
   */
  offer(name, isOffered) {
    const tab = this.entries.get(name)?.tab;
    if (tab) tab.hidden = !isOffered;
    if (!this.row.querySelector('[aria-selected="true"]:not([hidden])')) all("button:not([hidden])", this.row)[0]?.click();
  }
}
