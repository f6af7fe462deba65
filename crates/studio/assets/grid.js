// The table of kinds, which is edited as a spreadsheet is.

/** @typedef {{row: number, column: number}} Place */

/** @type {Record<string, [number, number] | undefined>} Each key's move, in rows and columns. */
const GRID_MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

class UnitGrid {
  /**
   * @param {Session} session
   * @param {() => void} moved Is called when another cell is chosen.
   */
  constructor(session, moved) {
    this.session = session;
    this.moved = moved;
    this.table = Object.assign(make("table", "units"), { role: "grid", ariaLabel: "Units", ariaMultiSelectable: "true" });
    this.element = make("div", "grid", this.table);
    /** @type {HTMLElement[][]} */
    this.cells = [];
    /** @type {Map<string, Place>} */
    this.places = new Map();
    /** @type {Set<string>} The fields whose cells have a mark, or another text than the file has. */
    this.painted = new Set();
    /** @type {Place} The cell that typing goes to. */
    this.active = { row: 0, column: 0 };
    /** @type {Place} The far corner of the selection. */
    this.corner = this.active;
    /** @type {HTMLTextAreaElement | null} */
    this.editor = null;
    session.on(["document"], () => this.build());
    session.on(["edited", "checked"], () => this.paint());
    this.listen();
  }

  listen() {
    const { table } = this;
    table.onkeydown = (event) => event.target === this.editor || this.press(event);
    table.onmousedown = (event) => {
      const place = this.placeOf(event);
      if (!place) return;
      event.preventDefault();
      this.select(event.shiftKey ? this.active : place, place);
    };
    table.onmouseover = (event) => {
      const place = event.buttons === 1 && !this.editor && this.hasFocus() && this.placeOf(event);
      if (place) this.select(this.active, place);
    };
    table.ondblclick = (event) => this.placeOf(event) && this.edit(false);
    // A browser sends these to the document if the focus is not in a text field.
    document.addEventListener("copy", (event) => this.copy(event));
    document.addEventListener("cut", (event) => this.copy(event) && this.fill([[""]]));
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain");
      if (!this.hasFocus() || this.editor || !text) return;
      event.preventDefault();
      this.fill(parseBlock(text));
    });
  }

  hasFocus() {
    return this.table.contains(document.activeElement);
  }

  /** @param {Event} event */
  placeOf(event) {
    const cell = event.target === this.editor ? null : around(event, "td");
    if (!(cell instanceof HTMLTableCellElement && cell.parentElement instanceof HTMLTableRowElement)) return null;
    return { row: cell.parentElement.sectionRowIndex, column: cell.cellIndex - 1 };
  }

  /** @param {Place} place */
  fieldAt({ row, column }) {
    return this.session.view.kinds[row]?.cells[column] ?? null;
  }

  /**
   * An empty cell counts as a number only in a column of numbers.
   * @param {Place} place
   */
  isNumber(place) {
    const text = this.session.text(this.fieldAt(place)?.name ?? "");
    return text ? !Number.isNaN(Number(text)) : this.inNumberColumn(place);
  }

  /** @param {Place} place */
  inNumberColumn({ row, column }) {
    return this.cells[row]?.[column]?.matches(".n") ?? false;
  }

  /**
   * In a roster's column of numbers, 2,25 is 2.25. With three digits after it, a comma may group thousands, and stays.
   * @param {Place} place
   * @param {string} text
   */
  withDecimalPoint(place, text) {
    return this.session.view.model.length && this.inNumberColumn(place) ? text.replace(/^(-?\d+),(?!\d{3}%?$)(\d+%?)$/, "$1.$2") : text;
  }

  build() {
    const { kinds, columns } = this.session.view;
    const hadFocus = this.hasFocus();
    const wasActive = [...this.places].find(([, { row, column }]) => row === this.active.row && column === this.active.column);
    // What is being typed must outlast a change of the file.
    const typed = this.editor?.value;
    this.closeEditor();
    this.places.clear();
    this.painted.clear();
    const areNumbers = columns.map((_, column) => kinds.every(({ cells }) => !Number.isNaN(Number(cells[column]?.saved ?? ""))));
    this.cells = kinds.map(({ cells }, row) =>
      cells.map((field, column) => {
        if (field) this.places.set(field.name, { row, column });
        if (field && field.baseline !== null) this.painted.add(field.name);
        return make("td", field ? (areNumbers[column] ? "n" : "") : "absent", cellText(field?.saved ?? ""));
      }),
    );
    // In a roster, a cell has something to say only if the file overrules its sheet.
    for (const [row, { cells }] of this.session.view.model.length ? kinds.entries() : []) {
      cells.forEach((field, column) => this.cells[row][column].classList.toggle("overruled", Boolean(field?.about)));
    }
    const headings = columns.map(({ heading }, column) => make("th", areNumbers[column] ? "n" : "", heading));
    const rows = kinds.map(({ label }, row) => make("tr", "", Object.assign(make("th", "", label), { scope: "row", title: label }), ...this.cells[row]));
    this.table.replaceChildren(make("thead", "", make("tr", "", make("th", "", "Kind"), ...headings)), make("tbody", "", ...rows));
    const place = wasActive && this.places.get(wasActive[0]);
    this.select(place ?? this.active, place ?? this.active, hadFocus);
    if (typed !== undefined && place) this.edit(false, typed);
  }

  /** Only the cells that have or had a mark are touched, so a large table costs no more than a small one. */
  paint() {
    const { session } = this;
    const marked = [...session.edits.entries.keys(), ...session.followers.keys(), ...session.problems.map(({ field }) => field ?? "")];
    marked.forEach((name) => this.painted.add(name));
    for (const name of this.painted) {
      const [place, field] = [this.places.get(name), session.fields.get(name)];
      if (!place || !field) continue;
      const [cell, text] = [this.cells[place.row][place.column], cellText(session.text(name))];
      if (cell.firstChild && cell.firstChild.nodeValue !== text) cell.firstChild.nodeValue = text;
      markField(cell, field, session);
      cell.ariaInvalid = cell.matches(".wrong") ? "true" : null;
    }
    all("thead th + th", this.table).forEach((heading, column) => {
      const isUnused = session.checked?.unused.includes(session.view.columns[column].stat) ?? false;
      heading.classList.toggle("unused", isUnused);
      heading.title = isUnused ? "No formula reads this column." : "";
    });
  }

  /** The selected places, row by row. */
  selection() {
    /** @param {"row" | "column"} axis */
    const span = (axis) => {
      const [first, last] = [this.active[axis], this.corner[axis]].sort((a, b) => a - b);
      return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
    };
    return span("row").map((row) => span("column").map((column) => ({ row, column })));
  }

  /**
   * @param {Place} active
   * @param {Place} corner
   * @param {boolean} takesFocus
   */
  select(active, corner = active, takesFocus = true) {
    if (!this.cells[0]?.length) return;
    this.commit();
    /** @param {Place} place */
    const inside = ({ row, column }) => ({ row: clamp(row, 0, this.cells.length - 1), column: clamp(column, 0, this.cells[0].length - 1) });
    [this.active, this.corner] = [inside(active), inside(corner)];
    const [earlier, cell] = [all("[aria-selected]", this.table), this.cells[this.active.row][this.active.column]];
    cell.tabIndex = 0;
    if (takesFocus) cell.focus({ preventScroll: true });
    for (const other of earlier) {
      other.ariaSelected = null;
      if (other !== cell) other.removeAttribute("tabindex");
    }
    this.selection().flat().forEach(({ row, column }) => (this.cells[row][column].ariaSelected = "true"));
    if (takesFocus) {
      // The browser would count a cell as in view while it lies under the fixed headings.
      const { offsetHeight, offsetWidth } = one("th", HTMLElement, this.table);
      this.element.style.scrollPadding = `${offsetHeight}px 0 0 ${offsetWidth}px`;
      this.cells[this.corner.row][this.corner.column].scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    this.moved();
  }

  /** @param {number[]} move In rows and columns. */
  step([rows, columns]) {
    this.select({ row: this.active.row + rows, column: this.active.column + columns });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, shiftKey, altKey } = event;
    const [move, isCommand] = [GRID_MOVES[key], event.ctrlKey || event.metaKey];
    const [lastRow, lastColumn] = [this.cells.length - 1, this.cells[0].length - 1];
    if (altKey && (key === "ArrowUp" || key === "ArrowDown")) this.nudge((key === "ArrowUp" ? 1 : -1) * (shiftKey ? 10 : 1));
    else if (move && !altKey) {
      const [rows, columns] = move.map((cells) => (isCommand && cells ? cells * Infinity : cells));
      if (shiftKey) this.select(this.active, { row: this.corner.row + rows, column: this.corner.column + columns });
      else this.step([rows, columns]);
    } else if (key === "Tab") {
      // At the end of a row, Tab leaves the table.
      if (this.active.column === (shiftKey ? 0 : lastColumn)) return;
      this.step([0, shiftKey ? -1 : 1]);
    } else if (key === "Escape") this.element.parentElement?.querySelector("footer")?.focus();
    else if (key === "Enter" || key === "F2") this.edit(false);
    else if (key === "Delete" || key === "Backspace") this.fill([[""]]);
    else if (isCommand && key === "a") this.select({ row: 0, column: 0 }, { row: lastRow, column: lastColumn });
    else {
      // The key itself then goes on to the editor, so that accents and input methods work.
      const isTyping = [...key].length === 1 || key === "Dead" || key === "Process";
      if (isTyping && (!isCommand || event.getModifierState("AltGraph"))) this.edit(true);
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {boolean} replaces It starts empty, and the arrow keys end it. Otherwise they move in its text.
   * @param {string} [text]
   */
  edit(replaces, text) {
    const field = this.fieldAt(this.active);
    if (!field || this.editor) return;
    this.select(this.active);
    const editor = Object.assign(document.createElement("textarea"), { spellcheck: false, ariaLabel: this.session.title(field.name) });
    editor.value = text ?? (replaces ? "" : this.session.text(field.name));
    editor.oninput = () => {
      const lines = editor.value.split("\n");
      Object.assign(editor, { rows: lines.length, cols: clamp(Math.max(...lines.map((line) => line.length)) + 1, 2, 50) });
      editor.classList.toggle("drawing", lines.length > 1);
    };
    editor.onblur = () => document.hasFocus() && this.commit();
    editor.onkeydown = (event) => {
      const { key, shiftKey, altKey } = event;
      const way = shiftKey ? -1 : 1;
      const move = key === "Enter" ? [way, 0] : key === "Tab" ? [0, way] : replaces && key.startsWith("Arrow") && GRID_MOVES[key];
      if (event.isComposing || !(move || key === "Escape")) return;
      event.preventDefault();
      event.stopPropagation();
      if (key === "Enter" && altKey) {
        editor.setRangeText("\n", editor.selectionStart, editor.selectionEnd, "end");
        return editor.dispatchEvent(new Event("input"));
      }
      if (key === "Escape") this.closeEditor();
      this.step(move || [0, 0]);
    };
    editor.dispatchEvent(new Event("input"));
    this.cells[this.active.row][this.active.column].append((this.editor = editor));
    editor.focus();
    editor.selectionStart = editor.value.length;
  }

  closeEditor() {
    const { editor } = this;
    this.editor = null;
    editor?.remove();
  }

  /** Ends the typing in a cell, and keeps what was typed. */
  commit() {
    const [field, text] = [this.fieldAt(this.active), this.editor?.value];
    this.closeEditor();
    if (field && text !== undefined) this.session.change([{ field: field.name, text: text.includes("\n") ? text : this.withDecimalPoint(this.active, text.trim()) }]);
  }

  /**
   * Moves each selected number by some steps of its last digit.
   * @param {number} steps
   */
  nudge(steps) {
    const edits = this.selection().flat().flatMap((place) => {
      const field = this.fieldAt(place);
      const text = field && this.session.text(field.name);
      if (!field || text === null || !this.isNumber(place)) return [];
      const decimals = Math.max(...[text, field.saved].map((number) => number.split(".")[1]?.length ?? 0));
      return [{ field: field.name, text: String(Number((Number(text) + steps / 10 ** decimals).toFixed(decimals))) }];
    });
    this.session.change(edits);
  }

  /** @param {ClipboardEvent} event */
  copy(event) {
    if (!this.hasFocus() || this.editor) return false;
    const texts = this.selection().map((row) => row.map((place) => this.session.text(this.fieldAt(place)?.name ?? "")));
    event.clipboardData?.setData("text/plain", blockText(texts));
    event.preventDefault();
    return true;
  }

  /**
   * One value fills the whole selection. A block starts at the selection's first cell.
   * @param {string[][]} block
   */
  fill(block) {
    const selection = this.selection();
    const [{ row: top, column: left }, isOneValue] = [selection[0][0], block.flat().length === 1];
    /** @type {(place: Place, text: string) => {field: Field | null, text: string}} */
    const target = (place, text) => ({ field: this.fieldAt(place), text: this.withDecimalPoint(place, text) });
    const targets = isOneValue
      ? selection.flat().map((place) => target(place, block[0][0]))
      : block.flatMap((texts, row) => texts.map((text, column) => target({ row: top + row, column: left + column }, text)));
    this.session.change(targets.flatMap(({ field, text }) => (field ? [{ field: field.name, text }] : [])));
    const missed = targets.filter(({ field, text }) => !field && text).length;
    if (missed) toast([`The table has no cell for ${counted(missed, "pasted value")}.`]);
  }
}

/** @param {string} text */
function cellText(text) {
  return text.trim().includes("\n") ? "drawing…" : text;
}
