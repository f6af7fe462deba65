// The tab in which two armies are built and fought, and a counter is searched for.

/**
 * @param {Army} army
 * @param {Session} session
 */
function armyWords(army, session) {
  return army.map(([count, kind]) => `${count} ${session.label(kind)}`).join(", ");
}

class ArmyBuilder {
  /**
   * @param {Session} session
   * @param {number} number
   * @param {() => void} changed
   */
  constructor(session, number, changed) {
    this.session = session;
    this.title = `Army ${number}`;
    this.changed = changed;
    /** @type {Army} */
    this.army = [];
    this.total = make("span", "about");
    this.groups = make("div", "");
    const add = button("Add a kind", () => this.add(), "quiet");
    add.ariaLabel = `Add a kind to army ${number}`;
    this.element = make("div", `army side${number}`, make("header", "", make("h2", "", this.title), this.total), this.groups, add);
  }

  get prices() {
    return new Map(this.session.checked?.prices);
  }

  get cost() {
    const { prices } = this;
    return this.army.reduce((sum, [count, kind]) => sum + count * (prices.get(kind) ?? 0), 0);
  }

  add() {
    const kinds = [...this.prices.keys()];
    this.set([...this.army, [1, kinds.find((kind) => this.army.every(([, other]) => other !== kind)) ?? kinds[0]]]);
    all("select", this.groups).at(-1)?.focus();
    this.changed();
  }

  /** @param {Army} army */
  set(army) {
    this.army = army;
    const kinds = new Set([...this.prices.keys(), ...army.map(([, kind]) => kind)]);
    const rows = army.map((group) => {
      const count = Object.assign(numberBox(`${this.title}: how many`, group[0]), { min: "1", step: "1" });
      const kind = dropdown(`${this.title}: kind`, [...kinds].map((name) => [name, this.session.label(name)]), group[1]);
      count.onchange = kind.onchange = () => {
        count.valueAsNumber = clamp(Math.round(count.valueAsNumber) || 1, 1, 100_000);
        [group[0], group[1]] = [count.valueAsNumber, kind.value];
        this.changed();
      };
      const remove = button("×", () => {
        this.set(army.filter((other) => other !== group));
        this.changed();
      }, "quiet");
      return make("div", "menus", count, kind, Object.assign(remove, { ariaLabel: "Remove this kind", disabled: army.length < 2 }));
    });
    this.groups.replaceChildren(...rows);
  }

  showTotal() {
    const units = this.army.reduce((sum, [count]) => sum + count, 0);
    this.total.textContent = `${counted(units, "unit")}, costing ${this.cost.toLocaleString("en")}`;
  }
}

/** Its element gets an `armies` event when an army changes. */
class ArmiesPanel extends QuestionPanel {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   */
  constructor(session, viewer) {
    super(session);
    this.builders = [1, 2].map((number) => new ArmyBuilder(session, number, () => this.changed(number)));
    this.fight = new ResultPane(session, viewer, "The armies are fighting…");
    this.counter = new ResultPane(session, viewer, "Searching for a counter…", (result) => this.offerArmies(result));
    this.budget = Object.assign(numberBox("Budget of the counter", ""), { min: "1", step: "1" });
    const search = button("Find a counter to army 2", () => this.findCounter());
    const builders = make("div", "armies", ...this.builders.map(({ element }) => element));
    this.element.append(make("div", "question", builders, make("div", "menus", search, "on a budget of", this.budget)), this.counter.element, this.fight.element);
    this.counter.element.classList.add("counter");
    session.on(["document"], () => this.builders.forEach((builder) => builder.set(builder.army)));
  }

  /** At first they are two kinds on about the same budget. */
  armies() {
    const prices = this.session.checked?.prices ?? [];
    if (!this.builders[0].army.length && prices.length) {
      const pair = [prices[0], prices[1] ?? prices[0]];
      const budget = (this.session.view.model.length ? 10 : 3) * Math.max(...pair.map(([, cost]) => cost));
      pair.forEach(([kind, cost], side) => this.builders[side].set([[clamp(Math.round(budget / cost) || 3, 1, 100), kind]]));
    }
    return this.builders.map(({ army }) => army);
  }

  /** @param {number} number */
  changed(number) {
    if (number === 2) this.counter.clear();
    this.fight.cancel("Out of date. An army has changed.");
    this.element.dispatchEvent(new Event("armies"));
    this.askAgain();
  }

  refresh() {
    const armies = this.armies();
    this.builders.forEach((builder) => builder.showTotal());
    this.budget.placeholder = String(Math.ceil(this.builders[1].cost));
    this.fight.ask({ name: "matchups", armies });
  }

  findCounter() {
    if (this.session.state === "invalid") return toast(["Mend the values that are wrong first."]);
    const budget = clamp(Math.round(this.budget.valueAsNumber || Number(this.budget.placeholder)), 1, 2 ** 32 - 1);
    this.counter.ask({ name: "counter", against: this.armies()[1], budget });
  }

  /** @param {ResultView} result */
  offerArmies({ offer }) {
    if (offer?.type !== "armies") return;
    /** @param {Army} army */
    const take = (army) => {
      this.builders[0].set(structuredClone(army));
      this.counter.clear();
      this.changed(1);
    };
    const buttons = offer.armies.map((army) => button(armyWords(army, this.session), () => take(army)));
    this.counter.offer.replaceChildren(make("p", "about", "Choose one to make it army 1, and fight."), make("div", "points", ...buttons));
  }
}
