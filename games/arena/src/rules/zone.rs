//! The tiles that a unit can aim at, as offsets from it.

use std::ops::RangeInclusive;

use sandtable_core::Diagnostic;

use crate::geometry::Tile;

const SIDE_MAX: usize = 255;
/// Room for the largest drawing with spaces between its tiles. Each kind that is `like` another copies its drawing.
const BYTES_MAX: usize = 4 * SIDE_MAX * SIDE_MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    /// `unit` is the column and row of the unit itself in `rows`.
    Drawn { rows: Vec<Vec<bool>>, unit: Tile },
    /// All the tiles within a range of Manhattan distances.
    Ring(RangeInclusive<u32>),
}

impl Zone {
    /// Spaces and empty lines mean nothing, and `/` or `|` ends a row too, so that a drawing fits in a sheet's cell.
    pub(crate) fn parse(drawing: &str) -> Result<Self, Diagnostic> {
        let too_large = || {
            Diagnostic::new(format!("the zone is over the limit of {SIDE_MAX} by {SIDE_MAX} tiles"))
                .advise("draw a smaller one, or set `range`")
        };
        if drawing.len() > BYTES_MAX {
            return Err(too_large());
        }
        let (mut rows, mut unit) = (Vec::<Vec<bool>>::new(), None);
        let lines = drawing.lines().enumerate();
        for (line, text) in lines.flat_map(|(line, text)| text.split(['/', '|', '\r']).map(move |row| (line, row))) {
            let row = parse_row(text, rows.len(), &mut unit).map_err(|diagnostic| diagnostic.in_row(line))?;
            match rows.first() {
                _ if row.is_empty() => {}
                _ if row.len() > SIDE_MAX || rows.len() == SIDE_MAX => return Err(too_large().in_row(line)),
                Some(first) if first.len() != row.len() => {
                    let (number, tiles, expected) = (rows.len() + 1, row.len(), first.len());
                    let cause = format!("the zone is ragged: row {number} has {tiles} tiles, and row 1 has {expected}");
                    return Err(Diagnostic::new(cause)
                        .advise("fill each row to the same length with `.`")
                        .in_row(line));
                }
                _ => rows.push(row),
            }
        }
        if unit.is_none() && !rows.is_empty() {
            let advice = "mark its tile with `*`, or with `@` if that tile can be attacked too";
            return Err(Diagnostic::new("the zone does not show where the unit stands").advise(advice));
        }
        Ok(Self::Drawn { rows, unit: unit.unwrap_or_default() })
    }

    pub(crate) fn contains(&self, offset: Tile) -> bool {
        match self {
            Self::Ring(distances) => distances.contains(&offset.manhattan()),
            Self::Drawn { rows, unit } => {
                let Tile { x, y } = *unit + offset;
                rows.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true)
            }
        }
    }

    /// The reach of its farthest tile, if it has any.
    pub(crate) fn reach(&self) -> Option<u32> {
        match self {
            Self::Ring(distances) => Some(*distances.end()),
            Self::Drawn { rows, unit } => {
                let tiles = rows.iter().zip(0..).flat_map(|(row, y)| {
                    row.iter().zip(0..).filter(|(aimed, _)| **aimed).map(move |(_, x)| Tile::new(x, y))
                });
                tiles.map(|tile| (tile - *unit).reach()).max()
            }
        }
    }
}

fn parse_row(text: &str, y: usize, unit: &mut Option<Tile>) -> Result<Vec<bool>, Diagnostic> {
    let mut row = Vec::new();
    // A spreadsheet turns three dots into an ellipsis.
    for mark in text.replace('…', "...").chars().filter(|mark| !mark.is_whitespace()) {
        if matches!(mark, '*' | '@') && unit.replace(Tile::new(row.len() as i32, y as i32)).is_some() {
            return Err(Diagnostic::new("the zone shows the unit twice").advise("keep one `*` or `@`"));
        }
        row.push(match mark {
            'o' | 'O' | '@' => true,
            '.' | '*' => false,
            _ => {
                let advice = "draw with `o` (can be attacked), `.` (cannot) and one `*` or `@` for the unit";
                return Err(Diagnostic::new(format!("`{mark}` has no meaning in a zone")).advise(advice));
            }
        });
    }
    Ok(row)
}
