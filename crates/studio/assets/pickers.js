// Menus for what a sweep and a search both need: a stat with a range, a metric, and whose battles to measure.

/** A number of a kind or of the rules, with the values to try. */
class RangePicker {
  /**
   * @param {Session} session
   * @param {string} field The one to start with, if it is a number.
   * @param {() => void} changed
   */
  constructor(session, field, changed) {
    this.session = session;
    this.field = field;
    this.changed = changed;
    this.menus = make("span", "menus");
    this.from = numberBox("From", "", changed);
    this.to = numberBox("To", "", changed);
    this.step = numberBox("Step", "", changed);
    this.element = make("div", "picker", this.menus, make("span", "menus", "from", this.from, "to", this.to, "by", this.step));
    this.choose(field);
  }

  /** Each kind, and then the rules, with the fields of it that hold a number. */
  owners() {
    const { session } = this;
    const { kinds, columns, rules } = session.view;
    /** @param {Field | null} field */
    const isNumber = (field) => field !== null && session.text(field.name) !== "" && !Number.isNaN(Number(session.text(field.name)));
    const areNumbers = columns.map((_, column) => kinds.some(({ cells }) => isNumber(cells[column])));
    const ofKinds = kinds.map(({ label, cells }) => ({
      label,
      fields: cells.flatMap((field, column) => (field && (isNumber(field) || (areNumbers[column] && !session.text(field.name))) ? [[field.name, columns[column].heading]] : [])),
    }));
    const ofRules = rules.filter((field) => field.name !== "seed" && isNumber(field)).map(({ name }) => [name, name]);
    return [...ofKinds, { label: "The rules", fields: ofRules }].filter(({ fields }) => fields.length);
  }

  /**
   * Chooses a field, with a range round its value. If it is no number, the first kind's hit points stand in.
   * @param {string} wanted
   */
  choose(wanted) {
    const owners = this.owners();
    const at = Math.max(0, owners.findIndex(({ fields }) => fields.some(([name]) => name === wanted)));
    const fields = /** @type {[string, string][]} */ (owners[at]?.fields ?? []);
    const [field, heading] = fields.find(([name]) => name === wanted) ?? fields.find(([name]) => /\.(hp|health)$/.test(name)) ?? fields[0] ?? [""];
    this.field = field;
    const kind = dropdown("Kind", owners.map(({ label }, index) => [String(index), label]), String(at));
    const stat = dropdown("Stat", fields, field);
    /** @param {HTMLSelectElement} menu */
    const follow = (menu) => {
      const others = owners[Number(kind.value)].fields;
      this.choose(menu === stat ? stat.value : (others.find(([, other]) => other === heading) ?? others[0])[0]);
      all("select", this.menus)[menu === stat ? 1 : 0].focus();
      this.changed();
    };
    [kind, stat].forEach((menu) => (menu.onchange = () => follow(menu)));
    this.menus.replaceChildren(kind, stat);
    [this.from.value, this.to.value, this.step.value] = rangeAround(Number(this.session.text(field))).map(String);
  }

  /** As the command takes them. */
  values() {
    return `${this.from.value}..${this.to.value}${this.step.value ? `:${this.step.value}` : ""}`;
  }
}

/**
 * The first value, the last and the step of a range from about half of a value to about half as much again.
 * @param {number} value
 */
function rangeAround(value) {
  const tenth = Math.abs(value) / 10 || 1;
  const power = 10 ** Math.floor(Math.log10(tenth));
  const round = power * ([5, 2, 1].find((factor) => factor * power <= tenth) ?? 1);
  const step = Number.isInteger(value) ? Math.max(1, round) : round;
  const steps = Math.max(5, Math.round(Math.abs(value) / 2 / step));
  const first = value < 0 ? value - steps * step : Math.max(value - steps * step, Math.min(value, step));
  return [first, value + steps * step, step].map((number) => Number(number.toPrecision(12)));
}

/** A metric, chosen part by part: `duel`, then `knight`, then `pikeman`. */
class MetricPicker {
  /**
   * @param {Session} session
   * @param {boolean} takesMany Whether the last parts may be left open, which stands for all such metrics.
   * @param {() => void} changed
   */
  constructor(session, takesMany, changed) {
    this.session = session;
    this.takesMany = takesMany;
    this.changed = changed;
    /** @type {MetricFamily[]} */
    this.families = [];
    /** @type {string[]} */
    this.parts = [];
    this.menus = make("span", "menus");
    this.about = make("p", "about");
  }

  get name() {
    return this.parts.join(".");
  }

  get family() {
    return this.families.find(({ family }) => family === this.parts[0]);
  }

  /**
   * @param {MetricFamily[]} families
   * @param {string[]} wanted As much of it is taken as there is a metric for.
   */
  offer(families, wanted = this.parts) {
    this.families = families;
    this.parts = [];
    this.menus.replaceChildren();
    let names = families.flatMap(({ names }) => names.map((name) => name.split(".")));
    for (let depth = 0; names.some((name) => name.length > depth); depth++) {
      const choices = [...new Set(names.map((name) => name[depth]).filter(Boolean))];
      const other = choices.find((choice) => !this.parts.includes(choice)) ?? choices[0];
      const part = choices.includes(wanted[depth]) ? wanted[depth] : this.takesMany ? "" : other;
      /** @type {[string, string][]} */
      const options = choices.map((choice) => [choice, depth ? this.session.label(choice) : choice]);
      if (this.takesMany) options.unshift(["", depth ? "each" : "whatever moves most"]);
      const menu = dropdown(depth ? `Part ${depth + 1} of the metric` : "Metric", options, part);
      menu.onchange = () => {
        this.offer(this.families, [...this.parts.slice(0, depth), menu.value, ...this.parts.slice(depth + 1)]);
        all("select", this.menus)[depth].focus();
        this.changed();
      };
      this.menus.append(menu);
      if (!part) break;
      this.parts.push(part);
      names = names.filter((name) => name[depth] === part);
    }
    this.about.textContent = this.family ? `${this.family.about}.` : "";
  }
}

/** The game's usual battles, or the fight of the two armies. It knows what can be measured in them. */
class BattlePicker {
  /**
   * @param {Session} session
   * @param {ArmiesPanel} armiesPanel
   * @param {() => void} changed
   */
  constructor(session, armiesPanel, changed) {
    this.session = session;
    this.armiesPanel = armiesPanel;
    this.menu = dropdown("Battles", [["", "The usual match-ups"], ["armies", "The fight in the Armies tab"]]);
    this.menu.onchange = changed;
    this.about = make("span", "about");
    this.element = formLine("In", this.menu, this.about);
  }

  armies() {
    return this.menu.value ? this.armiesPanel.armies() : [];
  }

  /** Resolves to the metrics, or to the reply that came in their place. */
  async metrics() {
    const { session } = this;
    this.element.hidden = !session.checked?.prices.length;
    this.about.textContent = this.armies().map((army) => armyWords(army, session)).join(" against ");
    const reply = await call({ type: "metrics", draft: session.draft(), armies: this.armies() });
    session.mend(reply);
    return reply;
  }
}

/**
 * The metric that says most directly how a kind fares.
 * @param {MetricFamily[]} families
 * @param {string} field One of the kind's fields.
 */
function metricOfKind(families, field) {
  const kind = field.split(".")[0];
  const likely = [["army", "1"], ["duel", kind]];
  return likely.find(([family, part]) => families.some(({ names }) => names.some((name) => `${name}.`.startsWith(`${family}.${part}.`)))) ?? [];
}
