// The tab that searches for the smallest change that meets some goals, and shows it before it is made.

/** A metric, and the band that it should be in. */
class GoalRow {
  /**
   * @param {Session} session
   * @param {() => void} changed
   */
  constructor(session, changed) {
    this.metric = new MetricPicker(session, false, () => {
      this.showUnit();
      changed();
    });
    this.low = numberBox("At least", 45, changed);
    this.high = numberBox("At most", 55, changed);
    this.unit = make("span", "");
    this.element = make("div", "picker", this.metric.menus, make("span", "menus", "from", this.low, "to", this.high, this.unit));
  }

  showUnit() {
    this.unit.textContent = this.metric.family?.is_percentage ? "%" : "";
    this.element.append(this.metric.about);
  }

  /** As the command takes it. An empty end is open. */
  band() {
    return [this.low, this.high].map(({ value }) => value && value + this.unit.textContent).join("..");
  }
}

/**
 * Rows that the user can add to and remove from.
 * @template {{element: HTMLElement}} Row
 */
class RowList {
  /**
   * @param {string} noun
   * @param {() => Row} create
   * @param {() => void} changed
   */
  constructor(noun, create, changed) {
    /** @type {Row[]} */
    this.rows = [];
    this.noun = noun;
    this.create = create;
    this.changed = changed;
    this.list = make("div", "rows");
    this.element = make("div", "row-list", this.list, button(`Add a ${noun}`, () => this.add().element.querySelector("select")?.focus(), "quiet"));
  }

  add() {
    const row = this.create();
    const remove = button("×", () => {
      this.rows.splice(this.rows.indexOf(row), 1);
      line.remove();
      this.changed();
    }, "quiet");
    const line = make("div", "row", row.element, Object.assign(remove, { ariaLabel: `Remove this ${this.noun}` }));
    this.rows.push(row);
    this.list.append(line);
    this.changed();
    return row;
  }
}

/** A search may be long, so it starts only when it is asked to. */
class TunePanel extends QuestionPanel {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   * @param {ArmiesPanel} armiesPanel
   * @param {() => string} chosenField The cell that is chosen in the table.
   */
  constructor(session, viewer, armiesPanel, chosenField) {
    super(session);
    this.pane = new ResultPane(session, viewer, "Searching…", (result) => this.propose(result));
    const changed = () => this.pane.cancel("Out of date. The goals or the stats have changed.");
    /** @type {MetricFamily[]} */
    this.families = [];
    this.stats = new RowList("stat", () => new RangePicker(session, chosenField(), changed), changed);
    this.goals = new RowList("goal", () => this.offerMetrics(new GoalRow(session, changed)), changed);
    const battlesChanged = () => {
      changed();
      this.askAgain();
    };
    this.battles = new BattlePicker(session, armiesPanel, battlesChanged);
    armiesPanel.element.addEventListener("armies", () => this.battles.menu.value && battlesChanged());
    const search = button("Find the smallest change", () => this.search(), "primary");
    const lines = [formLine("Goals", this.goals.element), formLine("May change", this.stats.element), this.battles.element];
    this.element.append(make("div", "question", ...lines, formLine("", search)), this.pane.element);
  }

  /** @param {GoalRow} row */
  offerMetrics(row) {
    const isKnown = this.families.some(({ family }) => family === row.metric.parts[0]);
    row.metric.offer(this.families, isKnown ? row.metric.parts : metricOfKind(this.families, this.stats.rows[0]?.field ?? ""));
    row.showUnit();
    return row;
  }

  async refresh() {
    const reply = await this.battles.metrics();
    if (reply.type !== "metrics") return this.session.state === "valid" && this.pane.fail(reasons(reply));
    const isFirst = !this.families.length;
    this.families = reply.metrics;
    if (isFirst) [this.stats, this.goals].forEach((list) => list.add());
    this.goals.rows.forEach((row) => this.offerMetrics(row));
  }

  search() {
    if (this.session.state === "invalid") return toast(["Mend the values that are wrong first."]);
    if (!this.stats.rows.length || !this.goals.rows.length) return this.pane.fail(["Give a goal, and a stat that may change."]);
    const vary = this.stats.rows.map((row) => [row.field, row.values()]);
    const goals = this.goals.rows.map((row) => [row.metric.name, row.band()]);
    this.pane.ask({ name: "tune", vary, goals, armies: this.battles.armies() });
  }

  /** @param {ResultView} result */
  propose({ offer }) {
    if (offer?.type !== "proposal") return;
    const { session, pane } = this;
    pane.offer.replaceChildren();
    if (!offer.edits.length) return;
    const rows = offer.edits.map(({ field, text }) => [session.title(field), shownValue(session.text(field)), make("strong", "", text)]);
    const accept = () => {
      session.change(offer.edits);
      pane.clear();
      toast([`${counted(offer.edits.length, "stat")} changed. Undo takes that back.`]);
    };
    const buttons = [button(offer.is_met ? "Accept" : "Accept it anyway", accept, offer.is_met ? "primary" : ""), button("Dismiss", () => pane.clear())];
    const title = make("h2", "", offer.is_met ? "The proposal" : "The nearest miss, which does not meet the goals");
    pane.offer.append(make("div", "proposal", title, listTable(["", "now", "proposed"], rows), make("p", "buttons", ...buttons)));
  }
}
