//! The board as plain text.

use sandtable_core::names::printable;
use unicode_width::UnicodeWidthStr;

use super::words;
use crate::{Battle, Happening, Spot};

/// More bees than this in one place are counted, not drawn.
const DRAWN_BEES: usize = 3;

pub(super) fn draw(battle: &Battle, happenings: &[Happening]) -> String {
    let stage = battle.stage();
    let cell = |at: Spot| {
        let symbol = |kind| stage.kind(kind).symbol.as_str();
        let mut cell: String = battle.place(at).ants().map(|ant| symbol(ant.kind)).collect();
        match battle.queue(at).count() {
            0..=DRAWN_BEES => cell.extend(battle.queue(at).map(|bee| symbol(bee.kind))),
            bees => cell += &format!("*{bees}"),
        }
        match (cell.is_empty(), stage.board.is_water(at.step)) {
            (true, true) => "~".into(),
            (true, false) => ".".into(),
            (false, _) => cell,
        }
    };
    let mut lines = vec![format!("turn {}  food {}  hive {}", battle.turn(), battle.food(), battle.hive().len())];
    for tunnel in 0..stage.board.tunnels {
        let cells = (0..stage.board.length).map(|step| cell(Spot { tunnel, step }));
        let padded = cells.map(|cell| format!("{cell}{}", " ".repeat(DRAWN_BEES.saturating_sub(cell.width()) + 1)));
        lines.push(format!("base | {}| hive", padded.collect::<String>()));
    }
    for happening in happenings {
        if let Happening::Refused(order, why) = *happening {
            lines.push(words::refusal(stage, order, why));
        }
    }
    lines.extend(battle.end().map(|end| words::ending(end).into()));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}
