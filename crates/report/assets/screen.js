// One recording on one board, with the words that it ends on. A comparison has two of them.

const FLIGHT_POINT_MS = 1000 / 60;
/** On tiles a piece rests for most of a frame, and moves in this last part of it. */
const SLIDING_PART = 0.4;

class BattleScreen {
  /**
   * @param {Recording} recording
   * @param {Markers} markers
   */
  constructor(recording, markers) {
    this.recording = recording;
    this.markers = markers;
    this.board = new Board(document.createElement("canvas"));
    Object.assign(this.board.canvas, { role: "img", ariaLabel: "The board" });
    this.ending = make("div", "ending");
    this.ending.role = "status";
    this.ending.style.setProperty("--hue", markers.colour(recording.winner ?? "neutral"));
    this.element = make("figure", "screen", this.board.canvas, this.ending);
    this.index = 0;
    /** @type {number[]} The pieces that are pointed out. */
    this.marked = [];
    /** @type {Piece[]} */
    this.ringed = [];
  }

  /** How many steps of the battle it holds. */
  get steps() {
    return (this.recording.frames.length - 1) * this.recording.stride;
  }

  /** @param {number} step */
  seek(step) {
    const { frames, stride, ending } = this.recording;
    this.index = Math.min(Math.floor(step / stride), frames.length - 1);
    const words = this.index === frames.length - 1 ? ending : "";
    if (this.ending.textContent !== words) this.ending.textContent = words;
    this.ringed = this.marked.flatMap((id) => {
      let index = this.index;
      while (index >= 0 && !frames[index].pieces.has(id)) index--;
      return frames[index]?.pieces.get(id) ?? [];
    });
  }

  /**
   * Draws the frame as it is after being shown for a while, and says whether it has a nearer view than the whole map.
   * @param {{shownMs: number, selected: number | null, closeUp: Box | null, isWhole: boolean, isCalm: boolean}} state
   */
  draw({ shownMs, selected, closeUp, isWhole, isCalm }) {
    const frame = this.recording.frames[this.index];
    const next = this.recording.frames[this.index + 1] ?? frame;
    const part = clamp(shownMs / Math.max(next.afterMs, 1), 0, 1);
    const moved = frame.tiled ? Math.max(0, 1 - (1 - part) / SLIDING_PART) : part;
    const flown = next === frame ? 0 : Math.ceil((shownMs - next.afterMs) / FLIGHT_POINT_MS);
    const whole = { x: 0, y: 0, width: frame.size[0], height: frame.size[1] };
    const scene = {
      frame,
      next,
      slide: isCalm || next.flight.length ? 0 : moved,
      shell: next.flight.slice(0, Math.max(flown, 0)),
      view: closeUp ?? whole,
      selected,
      markers: this.markers,
      ringed: this.ringed,
    };
    const near = following(scene) ?? closeUp;
    this.board.draw({ ...scene, view: (!isWhole && near) || whole });
    return near !== null;
  }
}

/**
 * Marks the units that end differently on two screens, and returns a sentence about them. Units of the given kind
 * come first, and a unit that lives on only one screen comes before one that only has other HP.
 * @param {BattleScreen[]} screens
 * @param {string} kind
 */
function markDifference(screens, kind) {
  const [before, after] = screens.map(({ recording }) => recording);
  const others = everyPiece(after);
  const units = [...everyPiece(before).values()].filter(({ id, hp, kind }) => hp && others.get(id)?.kind === kind);
  /** @param {Piece} unit */
  const left = ({ id }) => [before, after].map(({ frames }) => Math.max(frames.at(-1)?.pieces.get(id)?.hp?.[0] ?? 0, 0));
  const flipped = units.filter((unit) => left(unit)[0] > 0 !== left(unit)[1] > 0);
  const changed = units.filter((unit) => left(unit)[0] !== left(unit)[1]);
  const own = [flipped, changed, units].map((some) => some.filter((unit) => unit.kind === kind));
  const marked = [own[0], own[1], flipped, own[2], changed].find((some) => some.length) ?? [];
  screens.forEach((screen) => (screen.marked = marked.map(({ id }) => id)));
  if (!marked.length) return "Every unit that is in both battles ends them with the same HP.";
  const [old, now] = left(marked[0]).map((hp) => (hp > 0 ? `ends with ${hp} HP` : "dies"));
  const fate = old === now ? `${old} both times` : `${old} before the patch, and ${now} after it`;
  const { name } = marked[0];
  return marked.length > 1 ? `${marked.length} units are ringed. One is ${name}, which ${fate}.` : `The ringed unit is ${name}. It ${fate}.`;
}

/**
 * The part of a large board on which a battle takes place, if that is a small part.
 * @param {Frame[]} frames
 * @returns {Box | null}
 */
function closeUp(frames) {
  const { size, tiled } = frames[0];
  const sideOn = frames[0].ground.some((mark) => mark.figure.skyline);
  const isResized = frames.some((frame) => frame.size[0] !== size[0] || frame.size[1] !== size[1]);
  if (sideOn || isResized || (tiled && Math.max(...size) <= 32)) return null;
  let [left, top, right, bottom] = [size[0], size[1], 0, 0];
  for (const frame of frames) {
    for (const { at: [x, y] } of frame.pieces.values()) {
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
  }
  const margin = tiled ? 6 : 160;
  const width = Math.min(size[0], Math.max(right - left + margin, (bottom - top + margin) * 1.6));
  const height = Math.min(size[1], Math.max(bottom - top + margin, width / 2));
  if (right < left || width * height > 0.6 * size[0] * size[1]) return null;
  const x = clamp((left + right - width) / 2, 0, size[0] - width);
  return { x, y: clamp((top + bottom - height) / 2, 0, size[1] - height), width, height };
}

/**
 * A view of a large board that follows a piece as it slides toward the next frame.
 * @param {Scene} scene
 * @returns {Box | null}
 */
function following({ frame, next, slide, view, selected }) {
  const piece = frame.pieces.get(selected ?? -1);
  const zoom = Math.max(view.width / 2, view.height) / (frame.tiled ? 20 : 640);
  if (!piece || zoom < 1.5 || frame.ground.some((mark) => mark.figure.skyline)) return null;
  const goal = next.pieces.get(piece.id) ?? piece;
  const [width, height] = [view.width / zoom, view.height / zoom];
  const [x, y] = [width, height].map((side, axis) => {
    const at = piece.at[axis] + (goal.at[axis] - piece.at[axis]) * slide;
    return clamp(at - side / 2, 0, frame.size[axis] - side);
  });
  return { x, y, width, height };
}
