// Plays recordings: the clock, the controls and the keys.

const FLIGHT_POINT_MS = 1000 / 60;
/** On tiles a piece rests for most of a frame, and moves in this last part of it. */
const SLIDING_PART = 0.4;

class Viewer {
  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
    this.board = new Board(one("#board", HTMLCanvasElement));
    this.panels = new Panels((id) => this.select(id));
    this.scrubber = one("#scrubber", HTMLInputElement);
    this.speed = one("#speed", HTMLSelectElement);
    this.whole = one("#whole", HTMLButtonElement);
    this.calm = matchMedia("(prefers-reduced-motion: reduce)");
    /** @type {HTMLElement | null} The stored recording that was last asked for. */
    this.source = null;
    /** @type {Recording | null} */
    this.recording = null;
    /** @type {Box | null} */
    this.closeUp = null;
    /** @type {number | null} */
    this.selected = null;
    this.index = 0;
    /** How long this frame has been shown, at normal speed. */
    this.shownMs = 0;
    /** The animation frame that was asked for, or 0 when paused. */
    this.request = 0;
    this.listen();
  }

  listen() {
    one("#play", HTMLElement).onclick = () => this.toggle();
    one("#back", HTMLElement).onclick = () => this.seek(this.index - 1);
    one("#forward", HTMLElement).onclick = () => this.seek(this.index + 1);
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.board.canvas.onclick = (click) => this.select(this.board.pieceAt(click));
    this.whole.onclick = () => {
      this.whole.ariaPressed = String(this.whole.ariaPressed !== "true");
      this.draw();
    };
    document.addEventListener("keydown", (event) => this.press(event));
    window.addEventListener("resize", () => this.draw());
    const { stage } = this;
    if (stage instanceof HTMLDialogElement) {
      one("#close", HTMLElement).onclick = () => stage.close();
      stage.onclose = () => this.pause();
      stage.onpointerdown = ({ clientX: x, clientY: y, target }) => {
        const { left, right, top, bottom } = stage.getBoundingClientRect();
        if (target === stage && (x < left || x > right || y < top || y > bottom)) stage.close();
      };
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const closed = this.stage instanceof HTMLDialogElement && !this.stage.open;
    if (closed || event.ctrlKey || event.metaKey || event.altKey || around(event, "select, footer")) return;
    if (event.key === " " && around(event, "button")) return;
    const stride = event.shiftKey ? 10 : 1;
    const quicken = (by = 1) => (this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, this.speed.length - 1));
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      " ": () => this.toggle(),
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
   * Shows these stored recordings, and plays the first.
   * @param {HTMLElement[]} sources
   * @param {string} title
   * @param {string} about
   */
  open(sources, title, about) {
    one("#viewer-title", HTMLElement).textContent = title;
    one("#viewer-about", HTMLElement).textContent = about;
    const takes = sources.map((source) => {
      const take = make("button", "", source.dataset.label ?? "");
      take.onclick = () => {
        takes.forEach((other) => (other.ariaPressed = String(other === take)));
        this.load(source);
      };
      return take;
    });
    one("#takes", HTMLElement).replaceChildren(...(takes.length > 1 || takes[0].textContent !== title ? takes : []));
    if (this.stage instanceof HTMLDialogElement) this.stage.showModal();
    one("#play", HTMLElement).focus({ preventScroll: true });
    takes[0].click();
  }

  /** @param {HTMLElement} source */
  async load(source) {
    this.pause();
    this.source = source;
    const recording = await unpack(source.textContent ?? "");
    if (this.source !== source) return;
    [this.recording, this.closeUp, this.selected] = [recording, closeUp(recording), null];
    this.scrubber.max = String(recording.frames.length - 1);
    one("#viewer-command", HTMLElement).textContent = source.dataset.command ?? "";
    one("#viewer-note", HTMLElement).textContent =
      recording.stride > 1
        ? `This page holds one frame in ${recording.stride}. The terminal player shows them all.`
        : "";
    this.seek(0);
    this.toggle();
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
    return !this.recording?.frames[this.index + 1];
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    one("#play", HTMLElement).textContent = this.index > 0 && this.isAtEnd() ? "Again" : "Play";
  }

  toggle() {
    if (this.request) return this.seek(this.index);
    if (this.isAtEnd()) this.seek(0);
    one("#play", HTMLElement).textContent = "Pause";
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
    for (let next; (next = this.recording?.frames[this.index + 1]); this.index++) {
      const lasts = Math.max(next.afterMs, 1) + next.flight.length * FLIGHT_POINT_MS;
      if (this.shownMs < lasts) break;
      this.shownMs -= lasts;
    }
    if (this.isAtEnd()) this.seek(this.index);
    else if (this.index === from) this.draw();
    else this.show();
  }

  show() {
    if (!this.recording) return;
    const { frames, end } = this.recording;
    const clock = `Frame ${frames[this.index].number} of ${frames[frames.length - 1].number}`;
    one("#clock", HTMLElement).textContent = this.isAtEnd() && end ? `${clock}: ${end}` : clock;
    this.scrubber.value = String(this.index);
    this.scrubber.ariaValueText = clock;
    this.draw();
    this.panels.show(this.recording, this.index, this.selected);
  }

  draw() {
    if (!this.recording) return;
    const frame = this.recording.frames[this.index];
    const next = this.recording.frames[this.index + 1] ?? frame;
    const part = clamp(this.shownMs / Math.max(next.afterMs, 1), 0, 1);
    const moved = frame.tiled ? Math.max(0, 1 - (1 - part) / SLIDING_PART) : part;
    const flown = Math.ceil((this.shownMs - next.afterMs) / FLIGHT_POINT_MS);
    const whole = { x: 0, y: 0, width: frame.size[0], height: frame.size[1] };
    const scene = {
      frame,
      next,
      slide: this.calm.matches || next.flight.length ? 0 : moved,
      shell: next.flight.slice(0, Math.max(flown, 0)),
      view: this.closeUp ?? whole,
      selected: this.selected,
    };
    const near = following(scene) ?? this.closeUp;
    this.whole.hidden = !near;
    this.board.draw({ ...scene, view: (this.whole.ariaPressed !== "true" && near) || whole });
  }

  recolour() {
    this.board.colours.clear();
    this.draw();
  }
}
