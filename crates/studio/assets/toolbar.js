// The top of the page: the file's name and state, Undo, Redo and Save, and the banners.

class Toolbar {
  /**
   * @param {Session} session
   * @param {(field: string) => void} reveal
   * @param {() => void} commitTyping
   */
  constructor(session, reveal, commitTyping) {
    this.session = session;
    this.commitTyping = commitTyping;
    this.isSaving = false;
    /** @param {"undo" | "redo"} way */
    const travel = (way) => {
      const field = session.travel(way);
      if (field) reveal(field);
    };
    one("#undo", HTMLElement).onclick = () => travel("undo");
    one("#redo", HTMLElement).onclick = () => travel("redo");
    one("#save", HTMLElement).onclick = () => this.save();
    document.addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
      if (key === "s") this.save();
      // A text field has an undo of its own.
      else if ((key === "z" || key === "y") && !around(event, "input, textarea")) travel(key === "y" || event.shiftKey ? "redo" : "undo");
      else return;
      event.preventDefault();
    });
    session.on(["edited", "checked", "connection"], () => this.paint());
    session.on(["document", "checked", "connection"], () => this.raiseBanners());
    all("#file, #actions").forEach((part) => (part.hidden = false));
  }

  paint() {
    const { view, edits, isOnline } = this.session;
    const count = edits.entries.size;
    document.title = `${count ? "• " : ""}${view.name} – sandtable studio`;
    one("#file-name", HTMLElement).textContent = view.name;
    const state = one("#file-state", HTMLElement);
    state.textContent = count ? counted(count, "unsaved edit") : "No unsaved edits";
    state.classList.toggle("unsaved", count > 0);
    one("#undo", HTMLButtonElement).disabled = !edits.done.length;
    one("#redo", HTMLButtonElement).disabled = !edits.undone.length;
    Object.assign(one("#save", HTMLButtonElement), { textContent: view.is_file ? "Save" : "Download", disabled: !count || !isOnline });
  }

  raiseBanners() {
    const { view, edits, isOnline } = this.session;
    const copy = () => copyText(blockText(edits.list().map(({ field, text }) => [field, text])));
    const stopped = `The studio has stopped. Your edits are kept in this browser: start it again with \`--port ${location.port}\`, and they return.`;
    banner("offline", ...(isOnline ? [] : [make("p", "", ...prose(stopped)), button("Copy my edits", copy)]));
    const unreadable = `${view.name} cannot be read as it is on disk now, so the studio shows it as it last could be.`;
    const problems = view.unreadable.map(({ text }) => text).join("\n");
    banner("unreadable", ...(problems ? [make("p", "", unreadable), make("pre", "", problems)] : []));
    // A typo that is saved in a cell can lead to another guess, which would change the results in silence.
    const guesses = this.session.checked?.doubts ? view.model.filter(({ baseline }) => baseline !== null) : [];
    const formulas = guesses.map(({ name, saved }) => `${name} is now \`${saved || "unset"}\``).join(", ");
    const guessed = `The file's new values have changed the guessed model: ${formulas}. Check the cells that it reads.`;
    banner("guess", ...(formulas ? [make("p", "", ...prose(guessed))] : []));
  }

  async save() {
    const { session } = this;
    this.commitTyping();
    await session.checking;
    if (this.isSaving || !session.edits.entries.size) return;
    if (session.state === "invalid") return toast(["Nothing was saved. Mend the values that are wrong first."]);
    this.isSaving = true;
    // It takes the poll's turn, which would report the studio's own change as someone else's.
    const saving = session.reading.then(async () => {
      const sent = structuredClone(session.edits.entries);
      const reply = await call({ type: "save", draft: session.draft() });
      if (reply.type === "saved" && reply.written.length) session.sent = sent;
      return reply;
    });
    session.reading = saving;
    const reread = session.reread("open");
    const reply = await saving;
    if (reply.type === "saved") {
      reply.downloads.forEach(download);
      const [written, downloaded] = [reply.written.join(" and "), reply.downloads.map(({ name }) => name).join(" and ")];
      const lines = [written && `Saved ${written}.`, downloaded && !reply.notes.length ? `Downloaded ${downloaded}.` : "", ...reply.notes];
      toast(lines.filter(Boolean), reply.notes.length > 0);
    } else {
      toast(reply.type === "outdated" ? ["Nothing was saved, since the file has just changed on disk. Check it, and save again."] : reasons(reply), true);
    }
    await reread;
    this.isSaving = false;
  }
}
