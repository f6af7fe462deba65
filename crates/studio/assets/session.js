// One open document: its fields, the edits to them, and whether those are valid.

const POLL_MS = 500;

/**
 * It announces each change with an event:
 * - `document`: the file's own values are new.
 * - `edited`: the rules have changed, so every result is out of date.
 * - `checked`: the server has said whether they are valid.
 * - `connection`: the server has stopped, or is back.
 */
class Session extends EventTarget {
  /** @param {DocumentView} view */
  constructor(view) {
    super();
    this.view = view;
    this.edits = new Edits(view.identity);
    /** @type {Map<string, Field>} */
    this.fields = new Map();
    /** @type {Map<string, string>} What the table calls each cell, such as "Knight HP". */
    this.titles = new Map();
    /** @type {Map<string, string>} The fields that changed because their kind is `like` an edited one. */
    this.followers = new Map();
    /** @type {Set<string>} The fields that were given the file's value since the last check. They must not start to follow. */
    this.restored = new Set();
    /** @type {Map<string, StoredEdit>} The edits of a save whose file is yet to be read again. */
    this.sent = new Map();
    /** @type {Checked | null} The last verdict on valid rules. */
    this.checked = null;
    /** @type {Problem[]} */
    this.problems = [];
    /** @type {"checking" | "valid" | "invalid"} */
    this.state = "checking";
    this.isOnline = true;
    /** Counts the changes, so that a verdict on older rules can be told. */
    this.changes = 0;
    /** @type {Promise<void> | null} */
    this.checking = null;
    /** @type {Promise<unknown>} Whatever reads the file again takes its turn. */
    this.reading = Promise.resolve();
  }

  /**
   * @param {string[]} events
   * @param {() => void} listener
   */
  on(events, listener) {
    events.forEach((event) => this.addEventListener(event, listener));
  }

  /** @param {string} event */
  announce(event) {
    this.dispatchEvent(new Event(event));
  }

  /** @returns {Draft} */
  draft() {
    return { document: this.view.document, revision: this.view.revision, edits: this.edits.list() };
  }

  /** @param {string} name */
  text(name) {
    return this.edits.entries.get(name)?.text ?? this.followers.get(name) ?? this.fields.get(name)?.saved ?? "";
  }

  /** @param {string} name */
  title(name) {
    return this.titles.get(name) ?? name;
  }

  /** @param {string} kind */
  label(kind) {
    return this.view.kinds.find(({ name }) => name === kind)?.label ?? kind;
  }

  /** The fields whose values are not the baseline's. */
  differences() {
    return [...this.fields.values()].filter((field) => this.text(field.name) !== (field.baseline ?? field.saved));
  }

  /**
   * Makes these edits as one step of the history.
   * @param {Edit[]} edits
   * @param {boolean} continues It goes on from the last step, as more typing in one field does.
   */
  change(edits, continues = false) {
    /** @type {Step} */
    const step = [];
    for (const { field: name, text } of edits) {
      const field = this.fields.get(name);
      if (!field || text === this.text(name)) continue;
      const [before, wasPinned] = [this.edits.entries.get(name)?.text ?? field.saved, this.edits.isPinned(name)];
      this.edits.set(field, text, this.followers.has(name));
      step.push({ field: name, before, after: text, pins: [wasPinned, this.edits.isPinned(name)] });
      if (!this.edits.entries.has(name)) this.restored.add(name);
    }
    if (!step.length) return;
    this.edits.record(step, continues);
    this.changed();
  }

  /**
   * Drops a field's edit, so that it has the file's value or follows its kind again.
   * @param {Field} field
   */
  revert({ name, saved }) {
    this.edits.record([{ field: name, before: this.text(name), after: saved, pins: [this.edits.isPinned(name), false] }], false);
    this.edits.entries.delete(name);
    this.changed();
  }

  /**
   * Takes a step of the history back, or makes it again. It returns the first field that this changes.
   * @param {"undo" | "redo"} way
   */
  travel(way) {
    const { done, undone } = this.edits;
    const step = (way === "undo" ? done : undone).pop();
    if (!step) return null;
    (way === "undo" ? undone : done).push(step);
    this.restored.clear();
    for (const { field: name, before, after, pins } of step) {
      const field = this.fields.get(name);
      if (field) this.edits.set(field, way === "undo" ? before : after, pins[way === "undo" ? 0 : 1]);
    }
    this.changed();
    return step[0].field;
  }

  changed() {
    this.edits.store();
    this.changes += 1;
    this.state = "checking";
    this.announce("edited");
    this.check();
  }

  /** Only one check is under way at a time, so a burst of edits makes no queue. */
  check() {
    const checkLatest = async () => {
      let [reply, changes] = [failure(""), -1];
      while (changes !== this.changes) {
        changes = this.changes;
        reply = await call({ type: "check", draft: this.draft() });
      }
      this.checking = null;
      if (reply.type === "checked") this.accept(reply);
      else if (reply.type === "problems") Object.assign(this, { state: "invalid", problems: reply.problems });
      else return this.mend(reply);
      if (this.state === "valid" && this.pinRestored()) return this.changed();
      this.announce("checked");
    };
    return (this.checking ??= checkLatest());
  }

  /** @param {Checked} checked */
  accept(checked) {
    Object.assign(this, { state: "valid", checked, problems: checked.problems });
    this.followers = new Map(Object.entries(checked.values));
    // An edit is shown as it was understood: 70% is 0.7, and 100.0 is no change to 100.
    for (const [name, entry] of this.edits.entries) {
      const understood = this.followers.get(name);
      if (understood !== undefined) entry.text = understood;
      else if (entry.text !== entry.was) this.edits.entries.delete(name);
      this.followers.delete(name);
    }
    this.edits.store();
  }

  /** Pins each field that was given the file's value and would now follow another. It says whether there were any. */
  pinRestored() {
    const names = [...this.restored].filter((name) => this.followers.has(name));
    this.restored.clear();
    for (const name of names) {
      const [field, change] = [this.fields.get(name), this.edits.done.flat().findLast(({ field }) => field === name)];
      if (field) this.edits.set(field, field.saved, true);
      if (change) change.pins[1] = true;
    }
    return names.length > 0;
  }

  /**
   * Acts on a reply which says that the page is behind the file, or that the server is gone.
   * @param {Reply} reply
   */
  mend(reply) {
    if (reply.type === "outdated") this.reread("open");
    if (reply.type === "offline") this.setOnline(false);
  }

  /** @param {boolean} isOnline */
  setOnline(isOnline) {
    if (isOnline === this.isOnline) return;
    this.isOnline = isOnline;
    this.announce("connection");
    if (isOnline) this.changed();
  }

  /** @param {"open" | "rebase"} type */
  reread(type) {
    return (this.reading = this.reading.then(async () => {
      const reply = await call({ type, document: this.view.document });
      if (reply.type === "document" && reply.revision !== this.view.revision) await this.adopt(reply);
    }));
  }

  /**
   * Takes the file as it is now, and asks what to do about edits that collide with it.
   * @param {DocumentView} view
   */
  async adopt(view) {
    this.view = view;
    this.followers.clear();
    const cells = view.kinds.flatMap(({ label, cells }) =>
      cells.flatMap((field, column) => (field ? [{ field, title: `${label} ${view.columns[column].heading}` }] : [])),
    );
    this.titles = new Map(cells.map(({ field, title }) => [field.name, title]));
    this.fields = new Map([...cells.map(({ field }) => field), ...view.model, ...view.rules].map((field) => [field.name, field]));
    this.edits.settle(this.sent, this.fields);
    this.sent.clear();
    const { lost, colliding } = this.edits.reconcile(this.fields);
    this.announce("document");
    this.changed();
    if (lost.length) {
      const edits = lost.map(({ field, text }) => `${field} = ${shownValue(text)}`);
      toast([`The file no longer has a place for these edits, so they were dropped: ${edits.join("; ")}.`], true);
    }
    if (!colliding.length) return;
    const keepsEdits = await askAboutCollision(this, colliding);
    colliding.forEach((field) => this.edits.set(field, this.text(field.name)));
    this.edits.store();
    if (!keepsEdits) this.change(colliding.map(({ name, saved }) => ({ field: name, text: saved })));
  }

  /** Follows the file for as long as the page is open. */
  async follow() {
    for (;;) {
      await new Promise((resume) => setTimeout(resume, this.isOnline ? POLL_MS : 10 * POLL_MS));
      await this.reading;
      const { revision, document } = this.view;
      const reply = await call({ type: "poll", document });
      this.setOnline(reply.type !== "offline");
      await this.reading;
      if (reply.type !== "polled" || reply.revision === revision || revision !== this.view.revision) continue;
      await this.reread("open");
      if (!this.view.unreadable.length) toast([`${this.view.name} has changed on disk, and the studio has followed.`]);
    }
  }
}

/**
 * Resolves to whether the edits are kept. Closing the dialog keeps them, since that loses nothing.
 * @param {Session} session
 * @param {Field[]} fields
 * @returns {Promise<boolean>}
 */
function askAboutCollision(session, fields) {
  const dialog = one("#collision", HTMLDialogElement);
  const rows = fields.map(({ name, saved }) => {
    const values = [session.edits.entries.get(name)?.was ?? "", session.text(name), saved].map(shownValue);
    return make("tr", "", make("th", "", session.title(name)), ...values.map((value) => make("td", "", value)));
  });
  one("tbody", HTMLElement, dialog).replaceChildren(...rows);
  one("#keep-mine", HTMLElement).onclick = () => dialog.close();
  one("#take-theirs", HTMLElement).onclick = () => dialog.close("theirs");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue !== "theirs")));
}

/**
 * Marks a cell or a row of a form with how its field stands.
 * @param {HTMLElement} element
 * @param {Field} field
 * @param {Session} session
 */
function markField(element, { name, baseline, saved }, session) {
  const problems = session.problems.filter(({ field }) => field === name);
  const isWrong = problems.some(({ severity }) => severity === "error");
  element.classList.toggle("edited", session.edits.entries.has(name));
  element.classList.toggle("moved", session.text(name) !== (baseline ?? saved));
  element.classList.toggle("wrong", isWrong);
  element.classList.toggle("doubtful", problems.length > 0 && !isWrong);
  return problems;
}
