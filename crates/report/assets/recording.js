// Unpacks a recording into whole frames. src/recording/delta.rs writes the changes that this applies.

/**
 * @typedef {[number, number]} Point
 * @typedef {string | {side: number}} Ink
 * @typedef {object} Figure One of these is set.
 * @property {{at: Point, size: Point}} [rect]
 * @property {Point[]} [line]
 * @property {{at: Point, radius: number}} [circle]
 * @property {number[]} [skyline]
 * @typedef {{figure: Figure, ink: Ink}} Mark
 * @typedef {{frame: number, what: string, piece: number | null, text: string}} Entry
 *
 * @typedef {object} Piece
 * @property {number} id
 * @property {string} name
 * @property {string} kind
 * @property {string} symbol
 * @property {Ink} ink
 * @property {Point} size
 * @property {Point} at
 * @property {Point | null} hp
 * @property {string} note
 * @property {string[]} thoughts
 * @property {Mark[]} reach
 *
 * @typedef {object} Frame
 * @property {number} number
 * @property {number} afterMs How long the frame before it is shown.
 * @property {boolean} tiled
 * @property {Point} size
 * @property {Mark[]} ground
 * @property {Mark[]} marks
 * @property {Point[]} flight
 * @property {[string, string][]} status
 * @property {Map<number, Piece>} pieces
 * @property {number} logged How many entries of the log have happened by now.
 *
 * @typedef {object} Summary
 * @property {number} stride How many steps of the battle there are to one frame.
 * @property {boolean} inspected Whether the pieces have their thoughts and their reach.
 * @property {string} ending
 * @property {Ink | null} winner
 *
 * @typedef {Summary & {frames: Frame[], log: Entry[]}} Recording
 *
 * @typedef {object} Change One of these is set.
 * @property {[number, number]} [after]
 * @property {[string, number, number]} [board]
 * @property {Mark[]} [ground]
 * @property {Mark[]} [marks]
 * @property {Point[]} [flight]
 * @property {[string, string][]} [status]
 * @property {[[number, string, number | null, string][], number]} [log]
 * @property {number[]} [gone]
 * @property {[number, string, string, string, Ink, Point][]} [looks]
 * @property {[number, number, number][]} [moves]
 * @property {[number, Point | null][]} [hp]
 * @property {[number, string][]} [notes]
 * @property {[number, string[]][]} [thoughts]
 * @property {[number, Mark[]][]} [reach]
 */

/** @type {Piece} */
const BLANK_PIECE = {
  id: 0, name: "", kind: "", symbol: "", ink: "neutral", size: [0, 0], at: [0, 0], hp: null, note: "", thoughts: [],
  reach: [],
};

/**
 * @param {string} packed
 * @returns {Promise<Recording>}
 */
async function unpack(packed) {
  /** @type {Summary & {frames: Change[][]}} */
  const stored = JSON.parse(await inflate(packed));
  /** @type {Entry[]} */
  const log = [];
  /** @type {Frame} */
  let frame = {
    number: 0, afterMs: 0, tiled: true, size: [1, 1], ground: [], marks: [], flight: [], status: [],
    pieces: new Map(), logged: 0,
  };
  const frames = stored.frames.map((changes) => {
    frame = { ...frame, flight: [], pieces: new Map(frame.pieces) };
    for (const change of changes) {
      changeFrame(frame, change, log);
      changePieces(frame.pieces, change);
    }
    frame.logged = log.length;
    return frame;
  });
  return { ...stored, frames, log };
}

/**
 * @param {Frame} frame
 * @param {Change} change
 * @param {Entry[]} log
 */
function changeFrame(frame, change, log) {
  if (change.after) {
    frame.number += change.after[0];
    frame.afterMs = change.after[1];
  }
  if (change.board) {
    frame.tiled = change.board[0] === "tiles";
    frame.size = [Math.max(change.board[1], 1), Math.max(change.board[2], 1)];
  }
  frame.ground = change.ground ?? frame.ground;
  frame.marks = change.marks ?? frame.marks;
  frame.flight = change.flight ?? frame.flight;
  frame.status = change.status ?? frame.status;
  const [events, omitted] = change.log ?? [[], 0];
  for (const [age, what, piece, text] of events) log.push({ frame: frame.number - age, what, piece, text });
  if (omitted) log.push({ frame: frame.number, what: "", piece: null, text: `… and ${omitted} more` });
}

/**
 * Frames share the pieces that stay the same, so a changed one is a copy.
 * @param {Map<number, Piece>} pieces
 * @param {Change} change
 */
function changePieces(pieces, change) {
  /** @type {(id: number, fields: Partial<Piece>) => unknown} */
  const set = (id, fields) => pieces.set(id, { ...(pieces.get(id) ?? BLANK_PIECE), ...fields, id });
  change.gone?.forEach((id) => pieces.delete(id));
  change.looks?.forEach(([id, name, kind, symbol, ink, size]) => set(id, { name, kind, symbol, ink, size }));
  change.moves?.forEach(([id, dx, dy]) => {
    const [x, y] = (pieces.get(id) ?? BLANK_PIECE).at;
    set(id, { at: [x + dx, y + dy] });
  });
  change.hp?.forEach(([id, hp]) => set(id, { hp }));
  change.notes?.forEach(([id, note]) => set(id, { note }));
  change.thoughts?.forEach(([id, thoughts]) => set(id, { thoughts }));
  change.reach?.forEach(([id, reach]) => set(id, { reach }));
}

/** @param {Piece} piece */
function isDead(piece) {
  return piece.hp !== null && piece.hp[0] <= 0;
}
