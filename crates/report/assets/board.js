// Draws a frame on the canvas.

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 *
 * @typedef {object} Scene
 * @property {Frame} frame
 * @property {Frame} next
 * @property {number} slide How far the pieces have gone toward the next frame, from 0 to 1.
 * @property {Point[]} shell The part of the next frame's flight that has been flown.
 * @property {Box} view The part of the board to show.
 * @property {number | null} selected
 * @property {Markers} markers
 * @property {Piece[]} ringed Each as it was last seen, which for a dead one is where it fell.
 */

/** The opacity of a filled figure of each ink. Other inks are solid. */
const OPACITIES = new Map(
  Object.entries({ fog: 0.42, vision: 0.16, zone: 0.34, attack: 0.3, path: 0.25, goal: 0.35, prize: 0.35 }),
);

class Board {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Map<string, string>} Cleared when the theme changes. */
    this.colours = new Map();
    /** @type {Map<number, Box>} Where each piece was last drawn, in the canvas's pixels. */
    this.boxes = new Map();
    /** How many canvas pixels make one CSS pixel. */
    this.dot = 1;
    /** How many canvas pixels make one unit of the picture's coordinates. */
    this.scale = 1;
    /** @type {Point} */
    this.origin = [0, 0];
    /** The offset from a tile's corner to its middle, or 0 on a board with no tiles. */
    this.middle = 0;
    this.markers = new Markers();
  }

  /** @param {Ink} ink */
  colour(ink) {
    const variable = this.markers.colour(ink);
    if (!this.colours.has(variable)) {
      this.canvas.style.color = variable;
      this.colours.set(variable, getComputedStyle(this.canvas).color);
    }
    return this.colours.get(variable) ?? "";
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  place([x, y], offset = this.middle) {
    return [this.origin[0] + (x + offset) * this.scale, this.origin[1] + (y + offset) * this.scale];
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { frame, view } = scene;
    const { canvas, pen } = this;
    this.markers = scene.markers;
    canvas.style.aspectRatio = `${view.width} / ${view.height}`;
    this.dot = window.devicePixelRatio;
    // Setting the size also clears the canvas and its clip.
    canvas.width = Math.round(canvas.clientWidth * this.dot);
    canvas.height = Math.round(canvas.clientHeight * this.dot);
    this.scale = Math.min(canvas.width / view.width, canvas.height / view.height);
    const [width, height] = [view.width * this.scale, view.height * this.scale];
    const [left, top] = [(canvas.width - width) / 2, (canvas.height - height) / 2];
    this.origin = [left - view.x * this.scale, top - view.y * this.scale];
    this.middle = frame.tiled ? 0.5 : 0;
    pen.roundRect(left, top, width, height, 8 * this.dot);
    pen.strokeStyle = this.colour("rule");
    pen.lineWidth = 2 * this.dot;
    pen.stroke();
    pen.clip();
    pen.fillStyle = this.colour("board");
    pen.fill();
    pen.lineJoin = pen.lineCap = "round";

    frame.ground.forEach((mark) => this.mark(mark, frame));
    if (frame.tiled && this.scale >= 7 * this.dot) this.grid(frame.size);
    frame.pieces.get(scene.selected ?? -1)?.reach.forEach((mark) => this.mark(mark, frame));
    frame.marks.forEach((mark) => this.mark(mark, frame));
    this.flight(scene.shell.length ? scene.shell : frame.flight, scene.shell.length > 0);

    this.boxes = this.layOut(frame);
    if (scene.slide > 0) this.slide(this.layOut(scene.next), scene);
    for (const [id, box] of this.boxes) {
      const piece = frame.pieces.get(id);
      if (piece) this.piece(piece, box, frame.tiled, id === scene.selected);
    }
    scene.ringed.forEach((piece) => this.ring(piece, frame));
  }

  /**
   * Draws a ring round a piece, and a cross in the ring if the piece is dead.
   * @param {Piece} piece
   * @param {Frame} frame
   */
  ring(piece, { tiled }) {
    const { pen, dot } = this;
    const box = this.boxes.get(piece.id);
    const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : this.place(piece.at);
    const radius = Math.max(tiled ? 0.62 : 0.75 * Math.max(...piece.size), (6 * dot) / this.scale) * this.scale;
    pen.strokeStyle = this.colour("ink");
    pen.lineWidth = 2 * dot;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.stroke();
    if (box) return;
    pen.strokeStyle = this.colour(piece.ink);
    pen.lineWidth = 2.5 * dot;
    pen.beginPath();
    for (const arm of [0.4 * radius, -0.4 * radius]) {
      pen.moveTo(x - arm, y - 0.4 * radius);
      pen.lineTo(x + arm, y + 0.4 * radius);
    }
    pen.stroke();
  }

  /** @param {Point} size */
  grid([columns, rows]) {
    const [left, top] = this.place([0, 0], 0);
    const line = Math.max(1, Math.round(this.dot));
    this.pen.fillStyle = this.colour("grid");
    for (let x = 1; x < columns; x++) this.pen.fillRect(Math.round(left + x * this.scale), top, line, rows * this.scale);
    for (let y = 1; y < rows; y++) this.pen.fillRect(left, Math.round(top + y * this.scale), columns * this.scale, line);
  }

  /**
   * @param {Mark} mark
   * @param {Frame} frame
   */
  mark({ figure: { rect, line, circle, skyline }, ink }, frame) {
    const { pen } = this;
    pen.fillStyle = pen.strokeStyle = this.colour(ink);
    pen.beginPath();
    if (rect) {
      // Round to whole pixels, so that no seam shows between neighbours.
      const [left, top] = this.place(rect.at, 0).map(Math.round);
      const [right, bottom] = this.place([rect.at[0] + rect.size[0], rect.at[1] + rect.size[1]], 0).map(Math.round);
      pen.rect(left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
    }
    if (skyline) {
      const [width, height] = frame.size;
      pen.moveTo(...this.place([0, height], 0));
      skyline.forEach((y, column) => {
        pen.lineTo(...this.place([(column * width) / skyline.length, y], 0));
        pen.lineTo(...this.place([((column + 1) * width) / skyline.length, y], 0));
      });
      pen.lineTo(...this.place([width, height], 0));
    }
    line?.forEach((point) => pen.lineTo(...this.place(point)));
    if (circle) pen.arc(...this.place(circle.at), circle.radius * this.scale, 0, 2 * Math.PI);

    if (rect || skyline) {
      pen.globalAlpha = typeof ink === "string" ? (OPACITIES.get(ink) ?? 1) : 0.3;
      pen.fill();
    } else {
      pen.globalAlpha = ink === "zone" || ink === "vision" ? 0.55 : 0.9;
      pen.lineWidth = (ink === "attack" ? 2 : 1.25) * this.dot;
      pen.setLineDash(ink === "path" || ink === "vision" ? [3 * this.dot, 4 * this.dot] : []);
      pen.stroke();
      pen.setLineDash([]);
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {Point[]} points
   * @param {boolean} inTheAir
   */
  flight(points, inTheAir) {
    const { pen } = this;
    pen.fillStyle = pen.strokeStyle = this.colour(inTheAir ? "attack" : "path");
    pen.globalAlpha = 0.5;
    pen.lineWidth = this.dot;
    pen.beginPath();
    points.forEach((point) => pen.lineTo(...this.place(point)));
    pen.stroke();
    pen.globalAlpha = 1;
    if (!inTheAir) return;
    pen.beginPath();
    pen.arc(...this.place(points[points.length - 1]), 3.5 * this.dot, 0, 2 * Math.PI);
    pen.fill();
  }

  /**
   * The box of each living piece. Those that share a tile divide it.
   * @param {Frame} frame
   */
  layOut(frame) {
    /** @type {Map<string, Piece[]>} */
    const crowds = new Map();
    for (const piece of frame.pieces.values()) {
      const key = String(frame.tiled ? piece.at : piece.id);
      if (!isDead(piece)) (crowds.get(key) ?? crowds.set(key, []).get(key))?.push(piece);
    }
    /** @type {Map<number, Box>} */
    const boxes = new Map();
    for (const crowd of crowds.values()) {
      const columns = Math.ceil(Math.sqrt(crowd.length));
      const rows = Math.ceil(crowd.length / columns);
      const pitch = this.scale / columns;
      const disc = pitch * (columns > 1 ? 0.86 : 0.68);
      crowd.forEach((piece, index) => {
        const sides = frame.tiled ? [disc, disc] : piece.size.map((side) => side * this.scale);
        const [width, height] = sides.map((side) => Math.max(side, 4 * this.dot));
        const [x, y] = this.place(piece.at);
        boxes.set(piece.id, {
          x: x + ((index % columns) - (columns - 1) / 2) * pitch - width / 2,
          y: y + (Math.floor(index / columns) - (rows - 1) / 2) * pitch - height / 2,
          width,
          height,
        });
      });
    }
    return boxes;
  }

  /**
   * @param {Map<number, Box>} goals
   * @param {Scene} scene
   */
  slide(goals, { frame, next, slide }) {
    // New tiles mean a new stage, so the pieces jump to their positions and do not slide.
    if (frame.size !== next.size || (frame.tiled && frame.ground !== next.ground)) return;
    for (const [id, box] of this.boxes) {
      const goal = goals.get(id) ?? box;
      for (const key of /** @type {const} */ (["x", "y", "width", "height"])) box[key] += (goal[key] - box[key]) * slide;
    }
  }

  /**
   * @param {Piece} piece
   * @param {Box} box
   * @param {boolean} round
   * @param {boolean} selected
   */
  piece(piece, { x, y, width, height }, round, selected) {
    const { pen, dot } = this;
    const side = Math.min(width, height);
    const corner = side * (round ? 0.5 : 0.22);
    pen.fillStyle = this.colour(piece.ink);
    pen.strokeStyle = this.colour(selected ? "ink" : "board");
    pen.lineWidth = (selected ? 6 : 1.5) * dot;
    pen.beginPath();
    pen.roundRect(x, y, width, height, corner);
    pen.stroke();
    pen.fill();
    if (piece.hp && piece.hp[1] > 0 && side >= 6 * dot && (round || piece.hp[0] < piece.hp[1])) {
      const thick = clamp(side * 0.09, 1.5 * dot, 4 * dot);
      const top = y + height + thick * 0.6;
      pen.fillRect(x, top, width * clamp(piece.hp[0] / piece.hp[1], 0, 1), thick);
      pen.globalAlpha = 0.25;
      pen.fillRect(x, top, width, thick);
      pen.globalAlpha = 1;
    }
    if (side < 8 * dot) return;
    pen.fillStyle = this.colour("surface");
    const symbol = this.markers.symbol(piece);
    pen.font = `700 ${Math.round(clamp(side * (symbol === piece.symbol ? 0.6 : 0.44), 8 * dot, 28 * dot))}px system-ui, sans-serif`;
    pen.textAlign = "center";
    const { actualBoundingBoxAscent: above, actualBoundingBoxDescent: below } = pen.measureText(symbol);
    pen.fillText(symbol, x + width / 2, y + (height + above - below) / 2, width * 0.9);
  }

  /**
   * The piece under a click, or near it.
   * @param {MouseEvent} click
   */
  pieceAt(click) {
    let [nearest, least] = [/** @type {number | null} */ (null), 16 * this.dot];
    for (const [id, { x, y, width, height }] of this.boxes) {
      const away = Math.hypot(click.offsetX * this.dot - x - width / 2, click.offsetY * this.dot - y - height / 2);
      const gap = away - Math.max(width, height) / 2;
      if (gap < least) [nearest, least] = [id, gap];
    }
    return nearest;
  }
}
