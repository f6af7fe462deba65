// Plays recordings: the clock, the controls and the keys.

/**
 * The battles in the HTML that `battles_html` of src/page/shared.rs gives.
 * @param {string} html
 */
function parseBattles(html) {
  return all(".recording", Object.assign(document.createElement("template"), { innerHTML: html }).content);
}

class Viewer {
  /**
   * @param {HTMLElement} stage It holds viewer.html. If it is a `dialog`, the viewer opens and closes it.
   * @param {boolean} isWholePage Otherwise a viewer that is not a dialog takes keys only while the focus is in it.
   */
  constructor(stage, isWholePage = false) {
    this.stage = stage;
    this.isWholePage = isWholePage;
    this.dialog = stage instanceof HTMLDialogElement ? new HistoryDialog(stage) : null;
    this.panels = new Panels(stage, (id) => this.select(id));
    this.scrubber = one("#scrubber", HTMLInputElement, stage);
    this.speed = one("#speed", HTMLSelectElement, stage);
    this.calm = matchMedia("(prefers-reduced-motion: reduce)");
    /** @type {HTMLElement[]} The stored battles that were last asked for. */
    this.battles = [];
    /** @type {BattleScreen[]} The longest comes first, and sets the pace. */
    this.screens = [];
    /** @type {BattleScreen | null} The one that the panels are about. */
    this.chosen = null;
    /** @type {Box | null} */
    this.closeUp = null;
    /** @type {number | null} */
    this.selected = null;
    this.index = 0;
    /** How long this frame has been shown, at normal speed. */
    this.shownMs = 0;
    /** The animation frame that was asked for, or 0 when paused. */
    this.request = 0;
    /** Whether the focus got where it is by the tab key. A control that was only clicked leaves the keys to the viewer. */
    this.isTabbing = false;
    this.listen();
  }

  /** @param {string} id */
  part(id) {
    return one(`#${id}`, HTMLElement, this.stage);
  }

  get frames() {
    return this.screens[0]?.recording.frames ?? [];
  }

  listen() {
    const { stage } = this;
    stage.tabIndex = -1;
    this.part("play").onclick = () => this.toggle();
    this.part("back").onclick = () => this.seek(this.index - 1);
    this.part("forward").onclick = () => this.seek(this.index + 1);
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.part("whole").onclick = () => {
      this.part("whole").ariaPressed = String(this.part("whole").ariaPressed !== "true");
      this.draw();
    };
    document.addEventListener("pointerdown", () => (this.isTabbing = false));
    document.addEventListener("keydown", (event) => this.press(event));
    // Some browsers click the focused button when Space is released, whatever became of the press.
    document.addEventListener("keyup", (event) => event.key === " " && this.takes(event) && event.preventDefault());
    document.addEventListener("themechange", () => {
      this.screens.forEach(({ board }) => board.colours.clear());
      this.draw();
    });
    window.addEventListener("resize", () => this.draw());
    if (stage instanceof HTMLDialogElement) {
      this.part("close").onclick = () => stage.close();
      stage.addEventListener("close", () => stage.open || this.pause());
    }
  }

  /**
   * Whether a key is meant for the viewer, and not for the page or the control that has the focus.
   * @param {KeyboardEvent} event
   */
  takes(event) {
    const isActive = this.dialog ? this.dialog.element.open : this.isWholePage || around(event, "#stage") !== null;
    const controls = event.key === " " ? "select, footer, button" : "select, footer";
    const isForControl = around(event, "textarea, input:not([type=range])") || (this.isTabbing && around(event, controls));
    return isActive && !isForControl && !event.ctrlKey && !event.metaKey && !event.altKey;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    this.isTabbing ||= event.key === "Tab";
    if (!this.takes(event)) return;
    const stride = event.shiftKey ? 10 : 1;
    const quicken = (by = 1) => (this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, this.speed.length - 1));
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      " ": () => event.repeat || this.toggle(),
      ArrowLeft: () => this.seek(this.index - stride),
      ArrowRight: () => this.seek(this.index + stride),
      ",": () => this.seek(this.index - 1),
      ".": () => this.seek(this.index + 1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      "+": () => quicken(),
      "=": () => quicken(),
      "-": () => quicken(-1),
    };
    if (keys[event.key]) event.preventDefault();
    keys[event.key]?.();
  }

  /**
   * Offers these stored battles, and plays the first. The two halves of a comparison are shown side by side instead,
   * at their end, where they differ.
   * @param {HTMLElement[]} battles
   * @param {{title?: string, about?: string, row?: string}} cell What `wireCells` gives, if a cell was chosen.
   */
  async open(battles, { title = battles[0]?.dataset.label ?? "", about = "", row = "" } = {}) {
    this.pause();
    this.battles = battles;
    const recordings = await Promise.all(battles.map((battle) => unpack(battle.textContent ?? "")));
    if (this.battles !== battles || !battles.length) return;
    await this.dialog?.open();
    const markers = markersOf(recordings, row);
    const screens = recordings.map((recording, index) => new BattleScreen(recording, markers[index]));
    const kind = battles.length === 2 ? battles[0].dataset.compared : undefined;
    const takes = battles.map((battle, index) => {
      const take = make("button", "", battle.dataset.label ?? "");
      take.onclick = () => {
        takes.forEach((other) => (other.ariaPressed = String(other === take)));
        this.chosen = screens[index];
        this.part("viewer-command").textContent = battle.dataset.command ?? "";
        if (kind !== undefined) return this.show();
        this.mount([screens[index]]);
        this.seek(0);
        this.toggle();
      };
      screens[index].board.canvas.onclick = (click) => {
        if (kind !== undefined) take.click();
        this.select(screens[index].board.pieceAt(click));
      };
      return take;
    });
    // A long name wraps between its words.
    this.part("viewer-title").replaceChildren(...title.split(/(?<=_)/).flatMap((word) => [word, make("wbr", "")]));
    this.part("viewer-about").replaceChildren(...prose(kind === undefined ? about : markDifference(screens, kind)));
    const isOffered = kind === undefined && (takes.length > 1 || takes[0].textContent !== title);
    this.part("takes").replaceChildren(...(isOffered ? takes : []));
    if (kind !== undefined) {
      screens.forEach(({ element }, index) => element.prepend(make("figcaption", "", takes[index])));
      this.mount(screens);
      this.seek(Infinity);
    }
    takes[kind === undefined ? 0 : 1].click();
    this.isTabbing = false;
    if (this.dialog || this.isWholePage) this.part("play").focus({ preventScroll: true });
  }

  /** @param {BattleScreen[]} screens */
  mount(screens) {
    this.part("screens").replaceChildren(...screens.map(({ element }) => element));
    one(".viewer", HTMLElement, this.stage).classList.toggle("compared", screens.length > 1);
    screens.forEach(({ board }, index) => {
      board.canvas.id = index ? "other-board" : "board";
      board.colours.clear();
    });
    this.screens = [...screens].sort((a, b) => b.steps - a.steps);
    [this.closeUp, this.selected] = [closeUp(screens.flatMap(({ recording }) => recording.frames)), null];
    this.scrubber.max = String(this.frames.length - 1);
    const stride = Math.max(...screens.map(({ recording }) => recording.stride));
    this.part("viewer-note").textContent = stride > 1 ? `This page holds one frame in ${stride}. The terminal player shows them all.` : "";
  }

  /** @param {number | null} id */
  select(id) {
    this.selected = id === this.selected ? null : id;
    this.show();
  }

  /** @param {number} index */
  seek(index) {
    [this.index, this.shownMs] = [clamp(index, 0, Number(this.scrubber.max)), 0];
    this.pause();
    this.show();
  }

  isAtEnd() {
    return !this.frames[this.index + 1];
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.part("play").textContent = this.index > 0 && this.isAtEnd() ? "Again" : "Play";
  }

  toggle() {
    if (this.request) return this.seek(this.index);
    if (this.isAtEnd()) this.seek(0);
    this.part("play").textContent = "Pause";
    let before = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      this.request = requestAnimationFrame(tick);
      // The elapsed time is capped, so that a tab which was hidden resumes where it stopped.
      this.advance(clamp(now - before, 0, 250) * Number(this.speed.value));
      before = now;
    };
    this.request = requestAnimationFrame(tick);
  }

  /** @param {number} ms */
  advance(ms) {
    const from = this.index;
    this.shownMs += ms;
    for (let next; (next = this.frames[this.index + 1]); this.index++) {
      const lasts = Math.max(next.afterMs, 1) + next.flight.length * FLIGHT_POINT_MS;
      if (this.shownMs < lasts) break;
      this.shownMs -= lasts;
    }
    if (this.isAtEnd()) this.seek(this.index);
    else if (this.index === from) this.draw();
    else this.show();
  }

  show() {
    const { frames, screens } = this;
    if (!screens.length) return;
    screens.forEach((screen) => screen.seek(this.isAtEnd() ? Infinity : this.index * screens[0].recording.stride));
    const clock = `Frame ${frames[this.index].number} of ${frames[frames.length - 1].number}`;
    this.part("clock").textContent = this.scrubber.ariaValueText = clock;
    this.scrubber.value = String(this.index);
    this.draw();
    this.panels.show(this.chosen ?? screens[0], this.selected);
  }

  draw() {
    const { screens, selected, closeUp } = this;
    const state = { selected, closeUp, isWhole: this.part("whole").ariaPressed === "true", isCalm: this.calm.matches };
    // A battle that was thinned differently has its frames at other times, so it does not glide with the first.
    const shownMs = screens.map(({ recording }) => (recording.stride === screens[0].recording.stride ? this.shownMs : 0));
    this.part("whole").hidden = !screens.map((screen, index) => screen.draw({ ...state, shownMs: shownMs[index] })).includes(true);
  }
}
