//! The map format of the Moving AI pathfinding benchmarks, in which maps of Brood War and other games are published.
//!
//! ```text
//! type octile
//! height 2
//! width 4
//! map
//! @..T
//! @.S.
//! ```
//!
//! `.` and `G` are ground, and `S` is swamp, which can be entered from ground. `@` and `O` are out of bounds, `T` is
//! trees, and `W` is water, which cannot be entered from ground.

use super::{Cell, Grid, SIDE, too_large};
use crate::Diagnostic;
use crate::report::counted;

/// A text that starts as such a map does.
pub struct MovingAi<'a>(&'a str);

impl<'a> MovingAi<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        let map = Self(text.trim_start_matches('\u{feff}'));
        let (_, first) = map.lines().next()?;
        value(first, "type").is_some_and(|name| name.starts_with("octile") || name == "tile").then_some(map)
    }

    /// The lines that hold anything, each with its number from 0.
    fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        self.0.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty())
    }

    /// The map with `.` for each tile that can be walked on, and `#` for each other one.
    pub fn grid(&self) -> Result<Grid<'a>, Diagnostic> {
        let header = Vec::from_iter(self.lines().take(4));
        let (height, width) = Diagnostic::both(side(&header, "height"), side(&header, "width"))?;
        let last = header.last().map_or(0, |&(line, _)| line);
        if header.get(3).is_none_or(|(_, text)| !text.eq_ignore_ascii_case("map")) {
            let diagnostic = Diagnostic::new("the header does not end with the line `map`");
            return Err(diagnostic.advise("write it below the height and the width").in_row(last));
        }
        let rows = self.lines().skip(header.len());
        let strips = Diagnostic::collect(rows.take(height).map(|(line, text)| row(line, text, width)));
        let count = self.lines().count() - header.len();
        let cause = format!("the map has {}, but its header gives a height of {height}", counted(count as u64, "row"));
        let miscount = Diagnostic::new(cause).advise("make the two agree").in_row(last);
        let (strips, ()) = Diagnostic::both(strips, if count == height { Ok(()) } else { Err(miscount) })?;
        Ok(Grid { strips, by_column: false })
    }

    /// A warning for a map with swamp or water, since no game here has either.
    pub fn warning(&self) -> Option<Diagnostic> {
        let (line, _) = self.lines().skip(4).find(|(_, row)| row.contains(['S', 'W']))?;
        Some(Diagnostic::new("swamp, `S`, is read as open ground, and water, `W`, as a wall").in_row(line))
    }
}

/// What follows `key` on a line of the header.
fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (word, value) = line.split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case(key).then(|| value.trim())
}

fn side(header: &[(usize, &str)], key: &str) -> Result<usize, Diagnostic> {
    let found = header.iter().find_map(|&(line, text)| Some((line, value(text, key)?.parse().ok())));
    match found.unwrap_or_default() {
        (_, Some(tiles @ 1..=SIDE)) => Ok(tiles),
        (line, Some(1..)) => Err(too_large(line)),
        (line, _) => {
            let diagnostic = Diagnostic::new(format!("the header gives no {key} of 1 or more"));
            Err(diagnostic.advise(format!("write a line such as `{key} 64`")).in_row(line))
        }
    }
}

fn row(line: usize, text: &str, width: usize) -> Result<Vec<Cell<'static>>, Diagnostic> {
    let length = text.chars().count();
    if length != width {
        let cause = format!("this row has {}, but the header gives a width of {width}", counted(length as u64, "tile"));
        return Err(Diagnostic::new(cause).advise("make the two agree").in_row(line));
    }
    let tile = |symbol| match symbol {
        '.' | 'G' | 'S' => Ok(Cell { text: ".".into(), line }),
        '@' | 'O' | 'T' | 'W' => Ok(Cell { text: "#".into(), line }),
        _ => {
            let diagnostic = Diagnostic::new(format!("`{symbol}` is no tile of a Moving AI map"));
            Err(diagnostic.advise("write . G or S for open ground, and @ O T or W for a wall").in_row(line))
        }
    };
    text.chars().map(tile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, Diagnostic> {
        let grid = MovingAi::find(text).unwrap().grid()?;
        Ok(grid.strips.iter().flatten().map(|cell| &*cell.text).collect())
    }

    #[test]
    fn each_of_the_seven_tiles_is_ground_or_wall() {
        assert_eq!(read("type octile\r\nheight 1\r\nwidth 7\r\nmap\r\n.G@OTSW\r\n\r\n").unwrap(), "..###.#");
    }

    #[test]
    fn a_map_must_agree_with_its_header() {
        for (text, line, cause) in [
            ("height 2\nwidth 2\nmap\n..", 3, "has 1 row,"),
            ("height 1\nwidth 2\nmap\n..\n..", 3, "has 2 rows"),
            ("height 2\nwidth 2\nmap\n..\n.", 5, "has 1 tile,"),
            ("height 1\nwidth 2\nmap\n.x", 4, "`x` is no tile"),
            ("height 0\nwidth 2\nmap", 1, "no height"),
            ("height 1\nwidth 1025\nmap", 2, "over the limit"),
            ("height 1\nwidth 2\n..", 3, "the line `map`"),
        ] {
            let error = read(&format!("type octile\n{text}")).unwrap_err();
            assert!(error.row == Some(line) && error.cause.contains(cause), "{text}: {error:?}");
        }
    }
}
