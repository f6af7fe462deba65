// The colour and the symbol that each piece is drawn with, so that no two kinds look alike and no side changes colour.

/** How many colours the style sheet has for sides. */
const SIDE_COLOURS = 8;

class Markers {
  /**
   * @param {Map<number, number>} colours For each side, the number of its colour.
   * @param {Map<string, string>} symbols For each kind, its symbol.
   */
  constructor(colours = new Map(), symbols = new Map()) {
    this.colours = colours;
    this.symbols = symbols;
  }

  /**
   * The style sheet's name for an ink's colour.
   * @param {Ink} ink
   */
  colour(ink) {
    return typeof ink === "string" ? `var(--${ink})` : `var(--side${(this.colours.get(ink.side) ?? ink.side) % SIDE_COLOURS})`;
  }

  /** @param {Piece} piece */
  symbol(piece) {
    return this.symbols.get(piece.kind) ?? piece.symbol;
  }
}

/**
 * The markers of each of a cell's battles. A study gives each side a turn at being the first, so the sides are told by
 * their kinds: the side with the row's kind gets the first colour, and the others keep their order in the first battle.
 * @param {Recording[]} recordings
 * @param {string} row
 */
function markersOf(recordings, row) {
  const pieces = recordings.map((recording) => [...everyPiece(recording).values()]);
  const [sides, symbols] = [pieces.map(kindsBySide), distinctSymbols(pieces.flat())];
  const order = sides[0].map(({ kinds }) => String(kinds));
  /** @param {string[]} kinds */
  const rank = (kinds) => (kinds.includes(row) ? 0 : order.length + 1) + [...order, String(kinds)].indexOf(String(kinds));
  return sides.map((own) => {
    const ranked = own.length > 1 ? [...own].sort((a, b) => rank(a.kinds) - rank(b.kinds)) : [];
    return new Markers(new Map(ranked.map(({ side }, colour) => [side, colour])), symbols);
  });
}

/**
 * Each piece of a recording, as it first appears.
 * @param {Recording} recording
 */
function everyPiece({ frames }) {
  /** @type {Map<number, Piece>} */
  const pieces = new Map();
  for (const frame of frames) frame.pieces.forEach((piece, id) => pieces.has(id) || pieces.set(id, piece));
  return pieces;
}

/**
 * The sides in their order, each with the sorted names of its kinds.
 * @param {Piece[]} pieces
 */
function kindsBySide(pieces) {
  /** @type {Map<number, Set<string>>} */
  const sides = new Map();
  for (const { ink, kind } of pieces) {
    if (typeof ink !== "string") sides.set(ink.side, (sides.get(ink.side) ?? new Set()).add(kind));
  }
  return [...sides].sort(([a], [b]) => a - b).map(([side, kinds]) => ({ side, kinds: [...kinds].sort() }));
}

/**
 * A symbol for each kind. A kind that has a card on the page has the card's. Other kinds that share one are numbered.
 * @param {Piece[]} pieces
 */
function distinctSymbols(pieces) {
  const carded = new Map(all(".cards article").map((card) => [card.dataset.kind, textOf(card.querySelector(".symbol"))]));
  const own = new Map(pieces.filter(({ kind }) => kind).map(({ kind, symbol }) => [kind, symbol]));
  const taken = new Set(carded.values());
  /** @type {Map<string, string>} */
  const symbols = new Map();
  for (const [kind, symbol] of own) {
    const isShared = [...own].some(([other, same]) => other !== kind && same === symbol);
    let number = 1;
    while (taken.has(symbol + number)) number++;
    const marker = carded.get(kind) || (isShared ? symbol + number : symbol);
    symbols.set(kind, marker);
    taken.add(marker);
  }
  return symbols;
}
