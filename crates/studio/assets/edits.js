// The unsaved edits, with their history. The browser stores them, so that they outlast the page and the server.

/**
 * @typedef {object} StoredEdit
 * @property {string} text
 * @property {string} was The file's value when the edit was made. If that changes, the two collide.
 */

/**
 * What one Undo takes back. `pins` says whether the field was pinned before it, and after it.
 * @typedef {{field: string, before: string, after: string, pins: boolean[]}[]} Step
 */

class Edits {
  /** @param {string} identity */
  constructor(identity) {
    this.key = `sandtable-edits-${identity}`;
    /** @type {Map<string, StoredEdit>} The oldest comes first. */
    this.entries = new Map();
    /** @type {Step[]} */
    this.done = [];
    /** @type {Step[]} */
    this.undone = [];
    // A tab has its own edits. A new tab starts with those of the tab that edited last.
    withStorage((storage) => {
      const { entries, done, undone } = JSON.parse(sessionStorage.getItem(this.key) ?? storage.getItem(this.key) ?? "");
      Object.assign(this, { entries: new Map(entries), done, undone });
    });
  }

  store() {
    const MOST_STEPS = 200;
    const text = JSON.stringify({ entries: [...this.entries], done: this.done.slice(-MOST_STEPS), undone: this.undone });
    withStorage((storage) => [sessionStorage, storage].forEach((place) => place.setItem(this.key, text)));
  }

  /** @returns {Edit[]} */
  list() {
    return [...this.entries].map(([field, { text }]) => ({ field, text }));
  }

  /**
   * @param {Field} field
   * @param {string} text
   * @param {boolean} isPinned It counts as an edit even if the file has that value, since the field would follow another.
   */
  set({ name, saved }, text, isPinned = false) {
    this.entries.delete(name);
    if (text !== saved || isPinned) this.entries.set(name, { text, was: saved });
  }

  /** @param {string} name */
  isPinned(name) {
    const entry = this.entries.get(name);
    return entry !== undefined && entry.text === entry.was;
  }

  /**
   * @param {Step} step
   * @param {boolean} continues It goes on from the last step, as more typing in one field does.
   */
  record(step, continues) {
    const last = this.done.at(-1);
    if (continues && last?.length === 1 && last[0].field === step[0].field) [last[0].after, last[0].pins[1]] = [step[0].after, step[0].pins[1]];
    else this.done.push(step);
    this.undone = [];
  }

  /**
   * Takes in the studio's own save, which collides with nothing. What was edited or undone meanwhile is still unsaved.
   * @param {Map<string, StoredEdit>} sent The edits that the save was given.
   * @param {Map<string, Field>} fields
   */
  settle(sent, fields) {
    for (const [name, { text, was }] of sent) {
      const field = fields.get(name);
      if (field?.saved === text) this.set(field, this.entries.get(name)?.text ?? was);
    }
  }

  /**
   * Holds the edits against a file that may have changed. Those that the file now has are dropped.
   * @param {Map<string, Field>} fields
   */
  reconcile(fields) {
    const [lost, colliding] = [/** @type {Edit[]} */ ([]), /** @type {Field[]} */ ([])];
    for (const [name, { text, was }] of this.entries) {
      const field = fields.get(name);
      if (!field) lost.push({ field: name, text });
      if (!field || (field.saved === text && was !== text)) this.entries.delete(name);
      else if (field.saved !== was) colliding.push(field);
    }
    this.store();
    return { lost, colliding };
  }
}
