// The tabs that list fields one below another: a roster's model, and the other rules of any game.

/** A field is taken once the typing has paused for this long. */
const TYPING_PAUSE_MS = 400;
/** The names in a formula. Quoted words and the names of functions match too, so that they can be passed over. */
const FORMULA_WORDS = /'[^']*'|"[^"]*"|[\p{L}\p{N}_]+\s*\(|[\p{L}\p{N}_]+/gu;

class FieldRow {
  /**
   * @param {Session} session
   * @param {Field} field
   * @param {string} label
   * @param {boolean} isFormula
   */
  constructor(session, field, label, isFormula) {
    this.session = session;
    this.field = field;
    this.input = field.options.length
      ? dropdown("", field.options.map((option) => [option, option]))
      : Object.assign(document.createElement("textarea"), { rows: 1, spellcheck: false, placeholder: "unset" });
    Object.assign(this.input, { id: `field-${field.name}`, ariaLabel: field.name });
    this.columns = isFormula ? make("div", "reads") : null;
    this.problems = make("div", "");
    const title = Object.assign(make("label", "", label), { htmlFor: this.input.id });
    const about = make("p", "about", ...prose(field.about));
    this.element = make("div", "field", title, make("div", "", this.input, this.problems, this.columns ?? "", about));
    /** The timer of typing that is yet to be taken. */
    this.waiting = 0;
    /** Whether an edit has been made since the field got the focus. One Undo takes all of those back. */
    this.isTyping = false;
    this.input.oninput = () => {
      clearTimeout(this.waiting);
      this.waiting = setTimeout(() => this.commit(), TYPING_PAUSE_MS);
    };
    this.input.onchange = () => this.commit();
    this.input.onblur = () => {
      this.isTyping = false;
      this.paint();
    };
    this.input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || this.input.matches("select") || this.input.value.includes("\n")) return;
      if (event.shiftKey) return;
      event.preventDefault();
      this.commit();
    };
  }

  commit() {
    clearTimeout(this.waiting);
    const continues = this.isTyping;
    this.isTyping = document.activeElement === this.input && !this.input.matches("select");
    this.session.change([{ field: this.field.name, text: this.input.value }], continues);
    this.waiting = 0;
  }

  paint() {
    const { session, field, input } = this;
    const text = session.text(field.name);
    if (!this.isTyping && !this.waiting) input.value = text;
    input.classList.toggle("drawing", text.trim().includes("\n"));
    const problems = markField(this.element, field, session);
    input.ariaInvalid = String(this.element.matches(".wrong"));
    this.problems.replaceChildren(...problems.map((problem) => problemAt(text, problem)));
    if (problems.length) this.element.closest("details")?.setAttribute("open", "");
    this.paintColumns(text);
  }

  /**
   * Each column that a formula reads is a menu, which puts another column in its place.
   * @param {string} formula
   */
  paintColumns(formula) {
    if (!this.columns || this.columns.dataset.formula === formula) return;
    this.columns.dataset.formula = formula;
    const { session, field } = this;
    /** @type {[string, string][]} */
    const options = session.view.columns.map(({ stat, heading }) => [stat, heading]);
    const words = new Set(formula.toLowerCase().match(FORMULA_WORDS));
    const menus = [...words].filter((word) => options.some(([stat]) => stat === word)).map((stat) => {
      const menu = dropdown(`The column that ${field.name} reads as ${stat}`, options, stat);
      /** @param {string} word */
      const swap = (word) => (word.toLowerCase() === stat ? menu.value : word);
      menu.onchange = () => session.change([{ field: field.name, text: formula.replace(FORMULA_WORDS, swap) }]);
      return menu;
    });
    if (!menus.length) {
      const menu = dropdown(`The column that means ${field.name}`, [["", "Take it from a column…"], ...options]);
      menu.onchange = () => session.change([{ field: field.name, text: menu.value }]);
      menus.push(menu);
    }
    const focused = all("select", this.columns).findIndex((menu) => menu === document.activeElement);
    this.columns.replaceChildren(...menus);
    if (focused >= 0) (menus[focused] ?? menus[0]).focus();
  }
}

/**
 * A problem, under a copy of the formula in which its place is marked.
 * @param {string} formula
 * @param {Problem} problem
 */
function problemAt(formula, { severity, text, offset }) {
  const box = make("p", `problem ${severity}-text`, ...prose(text));
  if (offset === null) return box;
  const characters = [...formula];
  const [before, rest] = [characters.slice(0, offset).join(""), characters.slice(offset).join("")];
  const word = rest.match(/^([\p{L}\p{N}_.]+|.)/u)?.[0] ?? "";
  box.prepend(make("span", "place", before, make("mark", "", word || " "), rest.slice(word.length)));
  return box;
}

class FormPanel {
  /**
   * @param {Session} session
   * @param {"model" | "rules"} part
   */
  constructor(session, part) {
    this.session = session;
    this.part = part;
    this.intro = make("div", "");
    this.element = make("div", "form");
    /** @type {FieldRow[]} */
    this.rows = [];
    session.on(["document"], () => this.build());
    session.on(["edited", "checked"], () => this.paint());
  }

  build() {
    const { session, part } = this;
    const focused = this.rows.find(({ input }) => input === document.activeElement);
    /** @type {Map<string, FieldRow[]>} */
    const groups = new Map();
    for (const field of session.view[part]) {
      const dot = field.name.lastIndexOf(".");
      const [group, label] = [field.name.slice(0, Math.max(dot, 0)), field.name.slice(dot + 1)];
      const row = new FieldRow(session, field, label, part === "model" && !group.startsWith("tables."));
      groups.set(group, [...(groups.get(group) ?? []), row]);
    }
    this.rows = [...groups.values()].flat();
    this.element.replaceChildren(this.intro, ...[...groups].flatMap(([group, rows]) => this.group(group, rows)));
    const row = this.rows.find(({ field }) => field.name === focused?.field.name);
    if (!focused || !row) return;
    // What is being typed must outlast a change of the file.
    this.reveal(row.field.name);
    if (!focused.waiting) return;
    clearTimeout(focused.waiting);
    row.input.value = focused.input.value;
    row.input.dispatchEvent(new Event("input"));
  }

  /**
   * A model's formulas that the file leaves to their defaults are folded, except those that every unit needs.
   * @param {string} name
   * @param {FieldRow[]} rows
   */
  group(name, rows) {
    /** @param {FieldRow} row */
    const isFolded = ({ field }) =>
      this.part === "model" && !field.is_given && !this.session.edits.entries.has(field.name) && !/^unit\.(hp|cost)$|^weapons\..*\.damage$/.test(field.name);
    const [shown, folded] = [rows.filter((row) => !isFolded(row)), rows.filter(isFolded)];
    const summary = make("summary", "", `More: ${folded.map(({ field }) => field.name.split(".").at(-1)).join(", ")}`);
    const more = folded.length ? [make("details", "", summary, ...folded.map(({ element }) => element))] : [];
    return [...(name ? [make("h2", "", groupTitle(name))] : []), ...shown.map(({ element }) => element), ...more];
  }

  paint() {
    this.rows.forEach((row) => row.paint());
    if (this.part !== "model") return;
    const { view, checked } = this.session;
    const unused = view.columns.filter(({ stat }) => checked?.unused.includes(stat)).map(({ heading }) => heading);
    const lines = [
      checked?.doubts ? "This model was guessed from the headings. Check it against your game." : "",
      ...(checked?.doubts ?? []),
      unused.length ? `No formula reads ${unused.join(", ")}.` : "",
    ].filter(Boolean);
    this.intro.replaceChildren(
      make("p", "note", ...prose("A formula says what the columns mean. It reads the unit's own cells by name, and its target's as in `target.armor`.")),
      ...(lines.length ? [make("ul", "doubts", ...lines.map((line) => make("li", "", ...prose(line))))] : []),
    );
  }

  /**
   * Puts the focus on a field, if this tab has it.
   * @param {string} name
   */
  reveal(name) {
    const row = this.rows.find(({ field }) => field.name === name);
    row?.element.closest("details")?.setAttribute("open", "");
    row?.input.focus();
  }
}

/** @param {string} name Such as `unit` or `weapons.main`. */
function groupTitle(name) {
  const titles = new Map([["unit", "Every unit"], ["weapons", "Weapon"], ["effects", "Effect"], ["let", "Named formulas"], ["tables", "Table"]]);
  const [table, ...parts] = name.split(".");
  return [titles.get(table) ?? table, parts.join(", ")].filter(Boolean).join(": ");
}
