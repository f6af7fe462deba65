// The text beside the board: units, events, status and the selected unit's thoughts.

const MOST_UNITS_LISTED = 200;
const MOST_EVENTS_LISTED = 120;

class Panels {
  /** @param {(id: number) => void} select */
  constructor(select) {
    this.units = one("#units", HTMLElement);
    this.log = one("#log", HTMLElement);
    this.select = select;
    /** @type {Map<number, {row: HTMLElement, piece: Piece | null}>} Rows are reused, so the focus is kept. */
    this.rows = new Map();
  }

  /**
   * @param {Recording} recording
   * @param {number} index
   * @param {number | null} selected
   */
  show(recording, index, selected) {
    const frame = recording.frames[index];
    const chosen = frame.pieces.get(selected ?? -1);
    const status = frame.status.map(([label, value]) => make("div", "", make("dt", "", label), make("dd", "", value)));
    one("#status", HTMLElement).replaceChildren(...status);
    one("#thoughts", HTMLElement).replaceChildren(...(chosen?.thoughts ?? []).map((line) => make("div", "", line)));
    one("#log-title", HTMLElement).textContent = chosen ? `Events: ${chosen.name}` : "Events";
    this.showUnits(frame, selected);
    this.showLog(recording, index, chosen);
  }

  /**
   * @param {Frame} frame
   * @param {number | null} selected
   */
  showUnits({ pieces }, selected) {
    const fightersFirst = [...pieces.values()].sort((a, b) => Number(!a.hp) - Number(!b.hp));
    const listed = fightersFirst.slice(0, MOST_UNITS_LISTED);
    const title = pieces.size > listed.length ? `Units: the first ${listed.length} of ${pieces.size}` : "Units";
    one("#units-title", HTMLElement).textContent = title;
    const ids = new Set(listed.map((piece) => piece.id));
    for (const [id, { row }] of this.rows) {
      if (!ids.has(id) && this.rows.delete(id)) row.remove();
    }
    let place = this.units.firstElementChild;
    for (const piece of listed) {
      const { row, piece: shown } = this.rows.get(piece.id) ?? { row: make("button", ""), piece: null };
      if (row === place) place = place.nextElementSibling;
      else this.units.insertBefore(row, place);
      if (shown !== piece) fillRow(row, piece);
      row.onclick = () => this.select(piece.id);
      row.ariaPressed = String(piece.id === selected);
      this.rows.set(piece.id, { row, piece });
    }
  }

  /**
   * @param {Recording} recording
   * @param {number} index
   * @param {Piece | undefined} chosen
   */
  showLog({ frames, log }, index, chosen) {
    const firstNew = frames[index - 1]?.logged ?? 0;
    const lines = [];
    for (let at = frames[index].logged - 1; at >= 0 && lines.length < MOST_EVENTS_LISTED; at--) {
      const { frame, what, piece, text } = log[at];
      if (chosen && piece !== chosen.id) continue;
      const style = `${at >= firstNew ? "now" : ""} ${what === "died" ? "died" : ""}`;
      lines.push(make("li", style, make("span", "", String(frame)), make("div", "", text)));
    }
    this.log.replaceChildren(...lines.reverse());
    this.log.scrollTop = this.log.scrollHeight;
  }
}

/**
 * @param {HTMLElement} row
 * @param {Piece} piece
 */
function fillRow(row, piece) {
  const { hp } = piece;
  row.className = isDead(piece) ? "dead" : "";
  row.style.setProperty("--hue", inkVariable(piece.ink));
  row.style.setProperty("--v", `${hp && hp[1] > 0 ? clamp((100 * hp[0]) / hp[1], 0, 100) : 0}%`);
  row.replaceChildren(
    make("span", "symbol", piece.symbol),
    make("span", "name", piece.name, make("small", "", piece.note)),
    make("span", hp ? "meter" : ""),
    make("span", "hp", hp ? `${hp[0] < 10 ? hp[0] : Math.ceil(hp[0])}/${hp[1]}` : ""),
  );
}
