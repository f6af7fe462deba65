//! The classic text layout of a frame.

use std::collections::BTreeMap;
use std::fmt;

use crate::engine::Battle;

pub(super) struct Classic<'a>(pub(super) &'a Battle);

impl fmt::Display for Classic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let battle = self.0;
        writeln!(f, "Frame: {}\n", battle.frame())?;
        for (id, unit) in battle.units().iter().enumerate() {
            write!(f, "{id:X}({})", battle.kind_of(id).stats.symbol)?;
            if unit.is_alive() { write!(f, "{:02} ", unit.hp) } else { write!(f, "XX ") }?;
            if id % 4 == 3 {
                writeln!(f)?;
            }
        }

        let mut tiles = BTreeMap::<_, Vec<String>>::new();
        for (id, unit) in battle.living() {
            tiles.entry((unit.at.y as u32, unit.at.x as u32)).or_default().push(format!("{id:X}"));
        }
        let board = battle.rules().board;
        let columns: String = (0..board.width).map(last_digit).collect();
        let edge = "-".repeat(board.width as usize);
        writeln!(f, "\n\n  {columns}\n +{edge}+")?;
        for y in 0..board.height {
            let row: String = (0..board.width).map(|x| tiles.get(&(y, x)).map_or(" ", |ids| &ids[0])).collect();
            writeln!(f, "{}|{row}|", last_digit(y))?;
        }
        writeln!(f, " +{edge}+\n")?;
        for ids in tiles.values().filter(|ids| ids.len() > 1) {
            writeln!(f, "{}", ids.join("-"))?;
        }
        writeln!(f)
    }
}

fn last_digit(number: u32) -> char {
    b"0123456789ABCDEF"[number as usize % 16].into()
}
