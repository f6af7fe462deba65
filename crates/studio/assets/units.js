// The tab of units: the table, and below it what there is to say of the chosen cell and of the file.

class UnitsPanel {
  /**
   * @param {Session} session
   * @param {(field: string) => void} sweep
   */
  constructor(session, sweep) {
    this.session = session;
    this.sweep = sweep;
    this.grid = new UnitGrid(session, () => this.describeCell());
    this.about = Object.assign(make("footer", "cell-about"), { tabIndex: -1 });
    this.element = make("div", "", this.grid.element, this.about);
    session.on(["edited", "checked"], () => this.describeCell());
  }

  describeCell() {
    const { session, grid } = this;
    const field = grid.fieldAt(grid.active);
    if (!field) return this.about.replaceChildren(make("p", "", "This kind has no such field."));
    const { name, saved, baseline, about } = field;
    const text = session.text(name);
    const history = [
      text !== saved && `The file has ${shownValue(saved)}.`,
      baseline !== null && `The baseline has ${shownValue(baseline)}.`,
      session.followers.has(name) && "It follows the kind that it is like.",
    ].filter(Boolean);
    const keys = "Type to replace it, or press Enter to edit it. Alt+↑ and Alt+↓ nudge a number.";
    const problems = session.problems.filter(({ field }) => field === name);
    const actions = make("div", "buttons");
    if (session.edits.entries.has(name)) actions.append(button("Revert", () => this.revert(field)));
    if (grid.isNumber(grid.active)) actions.append(button("Sweep this stat", () => this.sweep(name)));
    const lines = problems.length
      ? problems.map(({ severity, text }) => make("p", `problem ${severity}-text`, ...prose(text)))
      : [make("p", "", ...prose([...history, about].join(" ").trim() || keys))];
    this.about.replaceChildren(make("div", "", make("strong", "", session.title(name)), ...lines), actions);
  }

  /** @param {Field} field */
  revert(field) {
    this.session.revert(field);
    this.grid.select(this.grid.active);
  }

  /**
   * Puts the focus on a field, if this tab has it.
   * @param {string} name
   */
  reveal(name) {
    const place = this.grid.places.get(name);
    if (place) this.grid.select(place);
  }
}
