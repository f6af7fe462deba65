// The tabs that need no question from the user: the match-ups, and what the edits have changed.

class BalancePanel extends QuestionPanel {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   */
  constructor(session, viewer) {
    super(session);
    this.pane = new ResultPane(session, viewer, "Playing battles…", (result) => this.offerPrices(result));
    this.prices = make("div", "take-prices");
    this.element.append(this.pane.element);
    session.on(["edited"], () => {
      this.prices.inert = true;
      // Most edits are valid, so the battles start while the edit is still being checked.
      if (!this.element.hidden && session.isOnline) this.start();
    });
  }

  refresh() {
    this.pane.ask({ name: "matchups", armies: [] });
  }

  /** @param {ResultView} result */
  offerPrices({ offer, is_finished }) {
    if (!is_finished) return;
    if (offer?.type !== "prices") return this.prices.remove();
    const take = button("Take the fair prices", () => this.session.change(offer.edits), "primary");
    take.disabled = !offer.edits.length;
    this.prices.replaceChildren(take, make("span", "", offer.note || `It changes ${counted(offer.edits.length, "cell")}, and Undo takes it back.`));
    this.prices.inert = false;
    // The table of prices is the report's first section.
    [...this.pane.slots.values()].find(({ index }) => index === 0)?.element.append(this.prices);
  }
}

class ChangesPanel extends QuestionPanel {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   */
  constructor(session, viewer) {
    super(session);
    this.list = make("div", "differences");
    this.pane = new ResultPane(session, viewer, "Playing the same battles under both rule sets…");
    this.element.append(this.list, this.pane.element);
    session.on(["edited", "checked"], () => this.element.hidden || this.listDifferences());
  }

  opened() {
    this.listDifferences();
    super.opened();
  }

  listDifferences() {
    const { session } = this;
    const rows = session.differences().map(({ name, saved, baseline }) => {
      const revert = button("Revert", () => session.change([{ field: name, text: baseline ?? saved }]));
      revert.ariaLabel = `Revert ${session.title(name)}`;
      const state = session.edits.entries.has(name) ? "unsaved" : session.followers.has(name) ? "follows an edit" : "in the file";
      return [session.title(name), shownValue(baseline ?? saved), shownValue(session.text(name)), state, revert];
    });
    this.list.replaceChildren();
    if (rows.length) this.list.append(make("div", "scroll", listTable(["", "baseline", "now", "", ""], rows)));
    else if (!session.view.has_moved) {
      const about = "The baseline is the file as it was opened. Edit a cell, and this tab shows what that changes, on the same battles.";
      this.list.append(make("div", "blank", make("h2", "", "Nothing differs from the baseline"), make("p", "", about)));
    }
    if (session.view.has_moved) {
      const rebase = button("Make the saved file the baseline", () => session.reread("rebase"));
      this.list.append(make("p", "buttons", rebase, make("span", "", "The baseline is still the file as it was before.")));
    }
  }

  refresh() {
    const { view, edits } = this.session;
    // Edits may take a file that has moved back to the baseline.
    if (this.session.differences().length || (view.has_moved && !edits.entries.size)) this.pane.ask({ name: "compare" });
    else this.pane.clear();
  }
}
