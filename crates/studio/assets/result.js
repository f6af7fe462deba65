// One question's result: whether it is current, its findings and its sections.

/** @typedef {"empty" | "working" | "refining" | "finished" | "stale" | "failed"} PaneState */

/** How many findings are shown before the rest are asked for. */
const OPEN_FINDINGS = 2;

class ResultPane {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   * @param {string} busy What it says until the first answer comes.
   * @param {(result: ResultView) => void} shown Is called with each answer, once that is on the page.
   */
  constructor(session, viewer, busy, shown = () => {}) {
    this.session = session;
    this.viewer = viewer;
    this.busy = busy;
    this.shown = shown;
    /** @type {ResultView | null} */
    this.result = null;
    /** @type {PaneState} */
    this.state = "empty";
    /** @type {AbortController | null} */
    this.request = null;
    /** @type {Map<string, SectionSlot>} */
    this.slots = new Map();
    this.words = Object.assign(make("span", "status-words"), { role: "status" });
    this.bar = Object.assign(document.createElement("progress"), { ariaLabel: "Progress" });
    this.stop = button("Stop", () => {
      this.request?.abort();
      this.setState("stale", "Stopped before it was finished.");
      this.restart.hidden = false;
      this.restart.focus();
    });
    this.restart = button("Start again", () => {});
    this.exporter = button("Export report", () => this.export());
    this.copier = button("Copy command", () => copyText(this.result?.command ?? ""));
    this.failure = Object.assign(make("div", "failure"), { role: "alert" });
    this.findings = make("div", "findings-box");
    /** The panel puts here what the user can take from the result. */
    this.offer = make("div", "offer");
    this.sections = make("div", "sections");
    this.content = make("div", "content", this.findings, this.offer, this.sections);
    const status = make("div", "status", this.words, this.bar, this.stop, this.restart, this.exporter, this.copier);
    const why = make("p", "", "The results appear here as soon as the fault above is mended.");
    this.blank = Object.assign(make("div", "blank", make("h2", "", "No battle can be played yet"), why), { hidden: true });
    this.showsAllFindings = false;
    this.element = make("div", "result", status, this.failure, this.blank, this.content);
    wireCells(this.sections, (cell) => this.watch(cell.study, cell));
    session.on(["edited"], () => this.cancel("Out of date. The rules have changed."));
    session.on(["checked", "connection"], () => this.explainWait());
    this.setState("empty", "");
  }

  /**
   * @param {PaneState} state
   * @param {string} words
   */
  setState(state, words) {
    this.state = this.element.dataset.state = state;
    this.words.textContent = words;
    const isRunning = state === "working" || state === "refining";
    this.element.ariaBusy = String(isRunning);
    this.bar.hidden = this.stop.hidden = !isRunning;
    this.restart.hidden = true;
    this.exporter.hidden = this.copier.hidden = state !== "finished";
    this.copier.disabled = !this.result?.command;
    this.copier.title = this.result?.command ?? "No command can name these rules until they are saved.";
    // What an old result offers no longer fits the rules.
    this.offer.inert = state !== "finished";
  }

  /** @param {string} why */
  cancel(why) {
    this.request?.abort();
    this.failure.replaceChildren();
    this.setState(this.result ? "stale" : "empty", this.result ? why : "");
  }

  clear() {
    this.result = null;
    this.cancel("");
    this.slots.clear();
    [this.findings, this.offer, this.sections].forEach((part) => part.replaceChildren());
  }

  explainWait() {
    const { isOnline, state } = this.session;
    if (!isOnline && this.state !== "finished") this.cancel("Out of date, since the studio has stopped.");
    else if (state === "invalid") this.cancel("This is the last good result. It does not include the values that are wrong.");
    this.blank.hidden = state !== "invalid" || this.result !== null;
  }

  /** @param {Question} question */
  async ask(question) {
    this.cancel("");
    this.restart.onclick = () => this.ask(question);
    const { signal } = (this.request = new AbortController());
    this.setState("working", this.result ? `Out of date. ${this.busy}` : this.busy);
    this.bar.removeAttribute("value");
    const body = JSON.stringify({ type: "ask", draft: this.session.draft(), question });
    for await (const reply of replies(address("/api"), body, signal)) {
      if (reply.type === "result") this.show(reply);
      // Each refinement counts its own work, so a bar would start again and again.
      else if (reply.type === "progress" && reply.total && question.name !== "matchups") this.bar.value = reply.done / reply.total;
      else if (reply.type === "problems") return this.refuse(reasons(reply), signal);
      else if (reply.type !== "progress") return this.session.mend(reply);
    }
    if (!signal.aborted && this.state !== "finished") this.fail(["The studio gave no answer. Its terminal may say why."]);
  }

  /**
   * If the edits are to blame, their check marks the cells and ends the request.
   * @param {string[]} lines
   * @param {AbortSignal} signal
   */
  async refuse(lines, signal) {
    await this.session.checking;
    if (!signal.aborted) this.fail(lines);
  }

  /** @param {string[]} lines */
  fail(lines) {
    this.request?.abort();
    this.setState("failed", this.result ? "Out of date. This is the last result that could be had." : "");
    this.failure.replaceChildren(...lines.map((line) => make("p", "problem error-text", ...prose(line))));
  }

  /** @param {ResultView} result */
  show(result) {
    this.result = result;
    this.setState(result.is_finished ? "finished" : "refining", result.is_finished ? result.title : "A first answer. More battles are refining it…");
    this.showFindings(result);
    const slots = new Map();
    for (const { index, title, html, is_measured } of result.sections) {
      const alike = result.sections.filter((other) => other.title === title && other.index < index).length;
      const key = [title, alike, html === null].join();
      const slot = this.slots.get(key) ?? new SectionSlot(title, html === null, (slot) => this.fetchSection(slot));
      slots.set(key, Object.assign(slot, { index }));
      // Fair prices come last. Until then the old ones are a better placeholder than dashes.
      const isPending = !result.is_finished && !is_measured && slot.isMeasured;
      slot.isMeasured ||= is_measured;
      if (isPending || html === null) slot.markOutdated(slot.html !== "");
      else slot.fill(html);
      if (!isPending && html === null && slot.isOpen()) this.fetchSection(slot);
    }
    this.slots = slots;
    const elements = [...slots.values()].map(({ element }) => element);
    // Moving an element would reset its scroll and its focus, so those that are in place stay there.
    [...this.sections.children].forEach((old) => elements.includes(old) || old.remove());
    elements.forEach((element, at) => this.sections.children[at] === element || this.sections.insertBefore(element, this.sections.children[at] ?? null));
    this.shown(result);
  }

  /** @param {ResultView} result */
  showFindings({ findings, baseline_findings: earlier, warnings, has_battles }) {
    /** @param {string[]} lines */
    const list = (lines) => make("ul", "findings", ...lines.map((line) => make("li", "", ...prose(line))));
    const wasOpen = this.findings.querySelector("details")?.open;
    // The box never shrinks while the result is refined, so that the tables below it stay where they are.
    this.findings.style.minHeight = this.state === "refining" ? `${this.findings.offsetHeight}px` : "";
    this.findings.replaceChildren(...warnings.map(({ field, text }) => make("p", "warning", field ? `${this.session.title(field)}: ` : "", ...prose(text))));
    if (findings.length) this.findings.append(this.folded(list(findings)));
    if (has_battles) this.findings.append(make("p", "watch", button("Watch a battle that went differently", () => this.watch(null))));
    if (!earlier) return;
    const key = make(
      "span",
      "change-key",
      make("ins", "up", "+12"),
      " is a real change from the baseline, ",
      make("ins", "noise", "noise"),
      " is within chance.",
    );
    const before = Object.assign(make("details", "", make("summary", "", "The baseline's findings"), list(earlier)), { open: wasOpen });
    this.findings.append(make("div", "baseline", before, key));
  }

  /**
   * The later findings wait behind a button, which leaves the screen to the heat map.
   * @param {HTMLElement} list
   */
  folded(list) {
    const rest = /** @type {HTMLElement[]} */ ([...list.children].slice(OPEN_FINDINGS));
    if (rest.length < 2) return list;
    const fold = () => {
      rest.forEach((finding) => (finding.hidden = !this.showsAllFindings));
      toggle.textContent = this.showsAllFindings ? "Fewer findings" : `${rest.length} more findings`;
      toggle.ariaExpanded = String(this.showsAllFindings);
    };
    const flip = () => {
      this.showsAllFindings = !this.showsAllFindings;
      fold();
    };
    const toggle = button("", flip, "quiet");
    fold();
    return make("div", "first-findings", list, toggle);
  }

  /** @param {SectionSlot} slot */
  async fetchSection(slot) {
    const id = this.result?.id;
    const reply = await call({ type: "section", result: id, index: slot.index });
    if (id !== this.result?.id) return;
    if (reply.type === "html") slot.fill(reply.html);
    else toast(reasons(reply));
  }

  /**
   * @param {number | null} study
   * @param {ChosenCell} [cell]
   */
  async watch(study, cell) {
    if (this.state !== "finished" && this.state !== "refining") return toast(["This result is out of date, so its battles are not shown."]);
    document.body.classList.add("waiting");
    const reply = await call({ type: "battles", result: this.result?.id, study });
    document.body.classList.remove("waiting");
    const battles = reply.type === "html" ? parseBattles(reply.html) : [];
    if (battles.length) this.viewer.open(battles, cell);
    else toast(reply.type === "html" ? ["This battle is too large to show here."] : reasons(reply));
  }

  async export() {
    this.exporter.disabled = true;
    const reply = await call({ type: "export", result: this.result?.id });
    this.exporter.disabled = false;
    if (reply.type === "download") download(reply);
    else toast(reasons(reply), true);
  }
}

/** A tab of results. It asks its question whenever it is in view and the rules have changed. */
class QuestionPanel {
  /**
   * @param {Session} session
   * @param {(Node | string)[]} contents
   */
  constructor(session, ...contents) {
    this.session = session;
    this.element = make("div", "", ...contents);
    /** The count of the session's changes that was last asked about. */
    this.asked = -1;
    session.on(["checked"], () => this.opened());
  }

  opened() {
    const { session } = this;
    if (!this.element.hidden && session.state === "valid" && this.asked !== session.changes) this.start();
  }

  start() {
    this.asked = this.session.changes;
    this.refresh();
  }

  /** The panel's own controls have changed. */
  askAgain() {
    this.asked = -1;
    this.opened();
  }

  refresh() {}
}
