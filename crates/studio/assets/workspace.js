// The studio's one screen: the rules at the left, and their results at the right.

/** @param {DocumentView} view */
async function openWorkspace(view) {
  const session = new Session(view);
  const viewer = new Viewer(one("#stage", HTMLElement));
  const [inputs, outputs] = ["#inputs", "#outputs"].map((id) => new Tabs(one(id, HTMLElement)));
  const units = new UnitsPanel(session, (field) => {
    sweep.sweep(field);
    outputs.choose("Sweep");
  });
  const editors = { Units: units, Model: new FormPanel(session, "model"), Rules: new FormPanel(session, "rules") };
  const armies = new ArmiesPanel(session, viewer);
  const sweep = new SweepPanel(session, viewer, armies);
  const results = {
    Balance: new BalancePanel(session, viewer),
    Changes: new ChangesPanel(session, viewer),
    Sweep: sweep,
    Armies: armies,
    Tune: new TunePanel(session, viewer, armies, () => units.grid.fieldAt(units.grid.active)?.name ?? ""),
  };
  Object.entries(editors).forEach(([name, panel]) => inputs.add(name, panel));
  Object.entries(results).forEach(([name, panel]) => outputs.add(name, panel));

  /** @param {string} field */
  const reveal = (field) => {
    const tab = session.titles.has(field) ? "Units" : session.view.model.some(({ name }) => name === field) ? "Model" : "Rules";
    inputs.choose(tab);
    editors[tab].reveal(field);
  };
  new Toolbar(session, reveal, () => {
    if (units.grid.editor) units.grid.select(units.grid.active);
    [...editors.Model.rows, ...editors.Rules.rows].filter(({ waiting }) => waiting).forEach((row) => row.commit());
  });
  const remarks = Object.assign(make("details", "remarks"), { hidden: true });
  inputs.parent.append(remarks);
  session.on(["document"], () => {
    inputs.offer("Units", session.view.kinds.length > 0);
    inputs.offer("Model", session.view.model.length > 0);
  });
  session.on(["checked"], () => {
    outputs.offer("Armies", Boolean(session.checked?.prices.length));
    showProblems(session, remarks, reveal);
  });
  wireDivider(one("#divider", HTMLElement), one("#workspace", HTMLElement));
  one("#workspace", HTMLElement).hidden = false;
  outputs.choose("Balance");
  outputs.offer("Armies", false);
  await (session.reading = session.adopt(view));
  if (document.activeElement === document.body && view.kinds.length) units.grid.select(units.grid.active);
  session.follow();
}

/**
 * Errors stand above the results that they hold up. Warnings and notes are folded below the rules.
 * @param {Session} session
 * @param {HTMLElement} remarks
 * @param {(field: string) => void} reveal
 */
function showProblems(session, remarks, reveal) {
  /** @param {Problem} problem */
  const line = ({ field, text }) => {
    const place = field ? [button(session.title(field), () => reveal(field), "link"), ": "] : [];
    return make("p", text.includes("\n") ? "quoted" : "", ...place, ...prose(text));
  };
  const errors = session.problems.filter(({ severity }) => severity === "error");
  one("#errors", HTMLElement).replaceChildren(...errors.map(line));
  if (errors.length) return;
  const warnings = session.problems.filter(({ severity }) => severity === "warning").length;
  const counts = [[warnings, "warning"], [session.problems.length - warnings, "note"]];
  const summary = counts.filter(([count]) => count).map(([count, noun]) => counted(Number(count), String(noun)));
  remarks.replaceChildren(make("summary", warnings ? "has-warnings" : "", summary.join(" and ")), make("div", "", ...session.problems.map(line)));
  remarks.hidden = !session.problems.length;
}

/**
 * @param {HTMLElement} divider
 * @param {HTMLElement} workspace
 */
function wireDivider(divider, workspace) {
  const KEY = "sandtable-divider";
  /** @param {number} percent */
  const place = (percent) => {
    divider.ariaValueNow = String(clamp(Math.round(percent * 10) / 10, 20, 75));
    workspace.style.setProperty("--split", `${divider.ariaValueNow}%`);
    withStorage((storage) => storage.setItem(KEY, divider.ariaValueNow ?? ""));
  };
  place(Number(withStorage((storage) => storage.getItem(KEY))) || 42);
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX }) => divider.hasPointerCapture(pointerId) && place((100 * clientX) / workspace.clientWidth);
  divider.onkeydown = ({ key }) => place(Number(divider.ariaValueNow) + ({ ArrowLeft: -3, ArrowRight: 3 }[key] ?? 0));
}
