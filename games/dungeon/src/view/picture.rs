//! What the dungeon looks like.

use sandtable_core::experiment::MetricKind;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece};
use sandtable_core::report::format_value;

use super::briefing::item_use;
use crate::engine::{PLAYER_PIECE, monster_piece};
use crate::{Battle, Item, Maze, Spot, Tile};

const FRAME_MS: u32 = 90;

impl Battle {
    /// The map in characters as it is now, with the player.
    pub(crate) fn board(&self) -> String {
        let (maze, now) = (self.maze(), self.position());
        maze.draw(|spot| match maze.tile(spot) {
            _ if spot == now.at => 'P',
            Tile::Monster if now.living_monster_at(maze, spot).is_none() => '.',
            Tile::Item(_) if now.lying_item_at(maze, spot).is_none() => '.',
            tile => tile.letter(),
        })
    }
}

pub(super) fn status(battle: &Battle) -> Vec<(String, String)> {
    let player = &battle.position().player;
    let items = Item::ALL.map(|item| format!("{}:{}", item.letter(), player.items[item]));
    let status = [
        ("stage", format!("{}/{}", battle.stage(), battle.scenario().stages().end())),
        ("HP", format!("{}/{}", player.hp, battle.rules().max_hp)),
        ("items", items.join(" ")),
        ("shield", player.shield.to_string()),
        ("damage", player.damage(battle.rules()).to_string()),
        ("deaths", battle.deaths().to_string()),
    ];
    status.map(|(label, value)| (label.to_owned(), value)).into()
}

fn item_piece(maze: &Maze, slot: usize) -> u32 {
    monster_piece(maze.monsters.len() + slot)
}

pub(super) fn picture(battle: &Battle) -> Picture {
    let (maze, rules, now) = (battle.maze(), battle.rules(), battle.position());
    let piece = |id, name: &str, symbol: char, ink, spot: Spot| Piece {
        id,
        name: name.into(),
        kind: name.into(),
        symbol: symbol.into(),
        ink,
        at: maze.point(spot),
        size: [1, 1],
        ..Piece::default()
    };
    let hp = Some([now.player.hp, rules.max_hp].map(f64::from));
    let mut pieces = vec![Piece { hp, ..piece(PLAYER_PIECE, "player", 'P', Ink::Side(0), now.at) }];
    for (monster, &spot) in maze.monsters.iter().enumerate().filter(|&(monster, _)| now.monster_hp[monster] > 0) {
        let hp = Some([now.monster_hp[monster], rules.monster_hp_on(battle.stage())].map(f64::from));
        pieces.push(Piece { hp, ..piece(monster_piece(monster), "monster", 'M', Ink::Side(1), spot) });
    }
    for (slot, &(spot, item)) in maze.items.iter().enumerate().filter(|&(slot, _)| !now.taken[slot]) {
        let note = ["heals", "absorbs a hit", "adds damage"][item as usize].into();
        pieces.push(Piece { note, ..piece(item_piece(maze, slot), item.name(), item.letter(), Ink::Prize, spot) });
    }
    if !battle.is_won() {
        pieces.push(piece(item_piece(maze, maze.items.len()), "exit", 'E', Ink::Goal, maze.exit));
    }
    Picture {
        layout: Layout::Tiles,
        width: maze.width() as u32,
        height: maze.height() as u32,
        ground: ground(maze),
        pieces,
        status: status(battle),
        frame_ms: FRAME_MS,
        ..Picture::default()
    }
}

/// A mark for each run of wall in a row.
fn ground(maze: &Maze) -> Vec<Mark> {
    let mut marks = vec![Mark::tile(maze.point(maze.exit), Ink::Goal)];
    for y in 0..maze.height() {
        let row: Vec<Spot> = (0..maze.width()).map(|x| maze.spot(x, y)).collect();
        let runs = row.split(|&spot| maze.tile(spot) != Tile::Wall).filter(|run| !run.is_empty());
        marks.extend(runs.map(|run| Mark::rect(maze.point(run[0]), [run.len() as u32, 1], Ink::Wall)));
    }
    marks
}

/// Explains any piece but the player.
pub(super) fn inspect(battle: &Battle, piece: u32) -> Option<Inspection> {
    let (maze, rules, now) = (battle.maze(), battle.rules(), battle.position());
    let index = piece.checked_sub(monster_piece(0))? as usize;
    if let Some(&spot) = maze.monsters.get(index) {
        now.living_monster_at(maze, spot)?;
        let zone = maze.around(spot).into_iter().filter(|&near| maze.tile(near) != Tile::Wall);
        let odds = format_value(MetricKind::Share, rules.attack_chance);
        let line = format!("attacks for {} HP on {odds} of the turns that end next to it", rules.monster_damage);
        let marks = zone.map(|near| Mark::tile(maze.point(near), Ink::Zone)).collect();
        return Some(Inspection { lines: vec![line], marks });
    }
    let slot = index - maze.monsters.len();
    let line = match maze.items.get(slot).map(|&(_, item)| item) {
        Some(item) => item_use(item, rules),
        None if slot == maze.items.len() => "ends the stage at once, before any attack".into(),
        None => return None,
    };
    Some(Inspection { lines: vec![line], marks: Vec::new() })
}
