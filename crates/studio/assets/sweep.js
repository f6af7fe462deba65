// The tab that shows what one number does, as a curve. A click on a point takes its value.

class SweepPanel extends QuestionPanel {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   * @param {ArmiesPanel} armiesPanel
   */
  constructor(session, viewer, armiesPanel) {
    super(session);
    this.range = new RangePicker(session, "", () => this.askAgain());
    /** Until the user chooses a metric, it follows the swept kind. */
    this.hasOwnMetric = false;
    this.metric = new MetricPicker(session, true, () => {
      this.hasOwnMetric = true;
      this.askAgain();
    });
    this.battles = new BattlePicker(session, armiesPanel, () => {
      this.hasOwnMetric = false;
      this.askAgain();
    });
    this.pane = new ResultPane(session, viewer, "Trying each value…", (result) => this.offerPoints(result));
    const lines = [formLine("Vary", this.range.element), formLine("Measure", this.metric.menus, this.metric.about), this.battles.element];
    this.element.append(make("div", "question", ...lines), this.pane.element);
    session.on(["document"], () => (this.range.field && session.fields.has(this.range.field)) || this.range.choose(""));
    armiesPanel.element.addEventListener("armies", () => this.battles.menu.value && this.askAgain());
    this.pane.sections.addEventListener("click", (event) => this.takePoint(event));
    /** Counts the questions, so that an answer to an older one can be told. */
    this.questions = 0;
  }

  /** @param {string} field */
  sweep(field) {
    this.range.choose(field);
    this.asked = -1;
  }

  async refresh() {
    const [question, changes] = [++this.questions, this.session.changes];
    this.pane.cancel("Out of date.");
    const reply = await this.battles.metrics();
    if (question !== this.questions || changes !== this.session.changes) return;
    if (reply.type !== "metrics") return this.pane.fail(reasons(reply));
    const { field } = this.range;
    this.metric.offer(reply.metrics, this.hasOwnMetric ? this.metric.parts : metricOfKind(reply.metrics, field));
    this.pane.ask({ name: "sweep", field, values: this.range.values(), metric: this.metric.name || null, armies: this.battles.armies() });
  }

  /** @param {ResultView} result */
  offerPoints({ offer }) {
    if (offer?.type !== "points") return;
    const { session } = this;
    const hadFocus = this.pane.offer.contains(document.activeElement);
    const points = offer.values.map((text) => {
      const point = button(text, () => session.change([{ field: offer.field, text }]));
      return Object.assign(point, { ariaPressed: String(text === session.text(offer.field)) });
    });
    const about = `Click a point of the curve, or a value here, to give it to ${session.title(offer.field)}.`;
    this.pane.offer.replaceChildren(make("p", "about", about), make("div", "points", ...points));
    if (hadFocus) points.find(({ ariaPressed }) => ariaPressed === "true")?.focus();
  }

  /** @param {MouseEvent} event */
  takePoint(event) {
    const [area, plot, offer] = [around(event, ".area"), around(event, ".plot"), this.pane.result?.offer];
    if (!area || !plot || offer?.type !== "points" || this.pane.state !== "finished") return;
    const { left, width } = area.getBoundingClientRect();
    /** @param {HTMLElement} row */
    const away = (row) => Math.abs(left + (width * Number(row.dataset.place)) / 100 - event.clientX);
    const row = all("tr[data-place]", plot).reduce((best, other) => (away(other) < away(best) ? other : best));
    // The chart may round a value, so the nearest that was played is taken.
    const x = Number(textOf(row.firstElementChild).replaceAll(",", ""));
    const text = offer.values.reduce((best, other) => (Math.abs(Number(other) - x) < Math.abs(Number(best) - x) ? other : best));
    this.session.change([{ field: offer.field, text }]);
  }
}
