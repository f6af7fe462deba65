// The text beside the board: units, events, status and the selected unit's thoughts.

const MOST_UNITS_LISTED = 200;
const MOST_EVENTS_LISTED = 120;

class Panels {
  /**
   * @param {HTMLElement} stage
   * @param {(id: number) => void} select
   */
  constructor(stage, select) {
    this.stage = stage;
    this.units = one("#units", HTMLElement, stage);
    this.log = one("#log", HTMLElement, stage);
    this.select = select;
    /** @type {Map<number, {row: HTMLElement, piece: Piece | null}>} Rows are reused, so the focus is kept. */
    this.rows = new Map();
  }

  /**
   * @param {BattleScreen} screen
   * @param {number | null} selected
   */
  show({ recording, index, markers }, selected) {
    const frame = recording.frames[index];
    const chosen = frame.pieces.get(selected ?? -1);
    const status = frame.status.map(([label, value]) => make("div", "", make("dt", "", label), make("dd", "", value)));
    one("#status", HTMLElement, this.stage).replaceChildren(...status);
    const lost = chosen && !recording.inspected ? ["The page has no room for what the units of this battle see and intend."] : [];
    const thoughts = [...(chosen?.thoughts ?? []), ...lost].map((line) => make("div", "", ...prose(line)));
    one("#thoughts", HTMLElement, this.stage).replaceChildren(...thoughts);
    one("#log-title", HTMLElement, this.stage).textContent = chosen ? `Events: ${chosen.name}` : "Events";
    this.showUnits(frame, markers, selected);
    this.showLog(recording, index, chosen);
  }

  /**
   * @param {Frame} frame
   * @param {Markers} markers
   * @param {number | null} selected
   */
  showUnits({ pieces }, markers, selected) {
    const fightersFirst = [...pieces.values()].sort((a, b) => Number(!a.hp) - Number(!b.hp));
    const listed = fightersFirst.slice(0, MOST_UNITS_LISTED);
    const title = pieces.size > listed.length ? `Units: the first ${listed.length} of ${pieces.size}` : "Units";
    one("#units-title", HTMLElement, this.stage).textContent = title;
    const ids = new Set(listed.map((piece) => piece.id));
    for (const [id, { row }] of this.rows) {
      if (!ids.has(id) && this.rows.delete(id)) row.remove();
    }
    let place = this.units.firstElementChild;
    for (const piece of listed) {
      const { row, piece: shown } = this.rows.get(piece.id) ?? { row: make("button", ""), piece: null };
      if (row === place) place = place.nextElementSibling;
      else this.units.insertBefore(row, place);
      if (shown !== piece) fillRow(row, piece, markers);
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
    for (let at = frames[index].logged - 1; at >= 0; at--) {
      const { frame, what, piece, text } = log[at];
      if (chosen && piece !== chosen.id) continue;
      if (lines.length === MOST_EVENTS_LISTED) {
        lines.push(make("li", "", make("span", "", "…"), make("div", "", "Step back to see earlier events.")));
        break;
      }
      const style = `${at >= firstNew ? "now" : ""} ${what === "died" ? "died" : ""}`;
      lines.push(make("li", style, make("span", "", String(frame)), make("div", "", ...prose(text))));
    }
    this.log.replaceChildren(...lines.reverse());
    this.log.scrollTop = this.log.scrollHeight;
  }
}

/**
 * @param {HTMLElement} row
 * @param {Piece} piece
 * @param {Markers} markers
 */
function fillRow(row, piece, markers) {
  const { hp } = piece;
  row.title = piece.name;
  row.className = isDead(piece) ? "dead" : "";
  row.style.setProperty("--hue", markers.colour(piece.ink));
  row.style.setProperty("--v", `${hp && hp[1] > 0 ? clamp((100 * hp[0]) / hp[1], 0, 100) : 0}%`);
  row.replaceChildren(
    make("span", "symbol", markers.symbol(piece)),
    make("span", "name", piece.name, make("small", "", piece.note)),
    make("span", hp ? "meter" : ""),
    make("span", "hp", hp ? `${hp[0] < 10 ? hp[0] : Math.ceil(hp[0])}/${hp[1]}` : ""),
  );
}
