//! A frame as a picture, and as text.

use std::fmt::Write;
use std::sync::Arc;

use sandtable_core::Ending;
use sandtable_core::names::printable;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece, Point};

use super::words;
use crate::Scenario;
use crate::engine::{End, Event, UnitId};
use crate::rules::Space;
use crate::session::{FRAME_MS, Session};

/// With no field, a frame is a whole round of blows.
const ROUND_MS: u32 = 700;
/// With no field, the armies are drawn this many tiles apart.
const DRAWN_GAP: usize = 5;

/// A character for each kind: for those in the battle, the first letter of its name that no other has taken.
pub(crate) fn symbols(scenario: &Scenario, present: impl Iterator<Item = usize>) -> Arc<[char]> {
    let mut symbols = vec!['?'; scenario.rules.kinds().len()];
    for kind in present {
        let name = &scenario.rules.kinds()[kind];
        let initials = name.split('_').filter_map(|word| word.chars().next());
        let mut letters = initials.chain(name.chars()).chain('a'..='z').filter(char::is_ascii_alphabetic);
        if symbols[kind] == '?' {
            symbols[kind] = letters
                .find(|letter| !symbols.contains(&letter.to_ascii_uppercase()))
                .unwrap_or('?')
                .to_ascii_uppercase();
        }
    }
    symbols.into()
}

impl Session {
    /// The field's size. With no field, it is that of two blocks that face each other.
    fn board_size(&self) -> [usize; 2] {
        if self.scenario.rules.has_field() {
            return self.battle.size();
        }
        let (files, ranks) = self.drawn_blocks();
        [2 * ranks + DRAWN_GAP + 2, files + 2]
    }

    fn drawn_blocks(&self) -> (usize, usize) {
        let largest = self.battle.army(0).len().max(self.battle.army(1).len()).max(1);
        let files = (2 * largest).isqrt();
        (files, largest.div_ceil(files))
    }

    fn point(&self, id: UnitId) -> Point {
        let unit = self.battle.unit(id);
        if self.scenario.rules.has_field() {
            return [unit.tile.x.into(), unit.tile.y.into()];
        }
        let ((files, ranks), place) = (self.drawn_blocks(), usize::from(id - self.battle.army(unit.army()).start));
        let x = if unit.army() == 0 { ranks - place / files } else { ranks + DRAWN_GAP + 1 + place / files };
        [x as i32, (1 + place % files) as i32]
    }

    fn walls(&self) -> impl Iterator<Item = Point> {
        let walls = if let Space::Map(map) = &self.scenario.rules.space { &map.walls[..] } else { &[] };
        walls.iter().map(|wall| [wall.x.into(), wall.y.into()])
    }

    pub(super) fn as_picture(&self) -> Picture {
        let mark = |event: &Event| match *event {
            Event::Hit { by, target, .. } => Some(Mark::line([self.point(by), self.point(target)], Ink::Attack)),
            Event::Healed { by, target, .. } if by != target => {
                Some(Mark::line([self.point(by), self.point(target)], Ink::Goal))
            }
            _ => None,
        };
        let mut status = vec![("time".to_owned(), format!("{:.1} s", self.seconds()))];
        status.extend((0..2).map(|army| {
            let units = self.battle.army(army);
            let living = units.clone().filter(|&id| self.battle.unit(id).is_alive()).count();
            (format!("army {}", army + 1), format!("{living} of {}", units.len()))
        }));
        status.extend(self.battle.end().map(|end| ("result".to_owned(), words::verdict(end))));
        let [width, height] = self.board_size();
        Picture {
            layout: Layout::Tiles,
            width: width as u32,
            height: height as u32,
            ground: self.walls().map(|wall| Mark::tile(wall, Ink::Wall)).collect(),
            pieces: self.living().map(|id| self.piece(id)).collect(),
            marks: self.events.iter().filter_map(mark).collect(),
            status,
            frame_ms: if self.scenario.rules.has_field() { FRAME_MS } else { ROUND_MS },
            ..Picture::default()
        }
    }

    fn piece(&self, id: UnitId) -> Piece {
        let unit = self.battle.unit(id);
        Piece {
            id: id.into(),
            name: self.name(id),
            kind: self.scenario.label(unit.kind()).to_owned(),
            symbol: self.symbols[unit.kind()].into(),
            ink: Ink::Side(unit.army() as u8),
            at: self.point(id),
            size: [1, 1],
            hp: Some([unit.hp_at(self.battle.now()), unit.full_hp].map(words::shown_points)),
            note: self.note(id),
        }
    }

    pub(super) fn announce(&self, end: End) -> Ending {
        match end {
            End::Win(army) => {
                let units = self.units().map(|id| self.battle.unit(id));
                let units = units.map(|unit| (self.scenario.label(unit.kind()), unit.army() == army));
                Ending::of_side(Ink::Side(army as u8), &format!("Army {}", army + 1), units)
            }
            End::Draw => Ending::undecided("A draw: both armies have fallen."),
            End::Stalemate => Ending::undecided("Nobody wins: neither army can do any more harm."),
            End::Limit => Ending::undecided("Nobody wins: time runs out."),
        }
    }

    pub(super) fn inspection(&self, id: UnitId) -> Inspection {
        let (unit, at) = (self.battle.unit(id), self.point(id));
        let arms =
            self.scenario.rules.side(unit.army()).arms[unit.kind()].iter().filter(|_| self.scenario.rules.has_field());
        let mut marks = Vec::from_iter(arms.map(|arm| Mark::circle(at, arm.reach.tiles() as u32, Ink::Zone)));
        let target = unit.target.filter(|&target| self.battle.unit(target).is_alive());
        marks.extend(target.map(|target| Mark::line([at, self.point(target)], Ink::Attack)));
        Inspection { lines: self.explanation(id, target), marks }
    }

    /// The board with one character for each tile, the first army in capitals, and then a line for each army.
    pub(super) fn as_text(&self) -> String {
        let [width, height] = self.board_size();
        let mut tiles = vec!['.'; width * height];
        let index = |[x, y]: Point| y as usize * width + x as usize;
        let symbol = |army: usize, kind: usize| {
            if army == 0 { self.symbols[kind] } else { self.symbols[kind].to_ascii_lowercase() }
        };
        self.walls().for_each(|wall| tiles[index(wall)] = '#');
        for id in self.living() {
            tiles[index(self.point(id))] = symbol(self.battle.unit(id).army(), self.battle.unit(id).kind());
        }
        let mut text = format!("frame {}, {:.2} s\n", self.frame, self.seconds());
        tiles.chunks(width).for_each(|row| text.extend(row.iter().chain(&['\n'])));
        for (army, standing) in self.battle.outcome().armies.iter().enumerate() {
            let squad = |kind: usize| {
                let units = self.living().map(|id| self.battle.unit(id));
                let count = units.filter(|unit| (unit.army(), unit.kind()) == (army, kind)).count();
                format!("{count} {} ({}), ", printable(self.scenario.label(kind)), symbol(army, kind))
            };
            let squads: String = self.stances(army).into_iter().map(|order| squad(order.kind)).collect();
            _ = writeln!(text, "army {}: {squads}{:.0}% of its hit points", army + 1, standing.hp * 100.0);
        }
        text + "\n"
    }
}
