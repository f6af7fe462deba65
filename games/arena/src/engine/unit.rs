//! A unit as it is placed, and as the battle changes it.

use sandtable_core::hash::StateHasher;

use crate::geometry::{Direction, Tile};
use crate::rules::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// An index into [`Rules::kinds`](crate::rules::Rules::kinds).
    pub kind: usize,
    pub at: Tile,
    /// What it starts with, from 1 to its kind's hit points. `None` is all of them.
    pub hp: Option<u16>,
    pub steps: u32,
    pub detect: u32,
    /// It must be below 2^31, since the numbers above stand for units with no team.
    pub team: Option<u32>,
}

impl Placement {
    pub fn new(kind: usize, at: Tile) -> Self {
        Self { kind, at, hp: None, steps: 1, detect: 1, team: None }
    }

    /// Its team. A unit with no team gets a number that no team and no other unit has.
    pub(crate) fn side(&self, id: usize) -> u32 {
        self.team.unwrap_or(!(id as u32))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub placed: Placement,
    pub side: u32,
    pub at: Tile,
    pub hp: u16,
    /// How often it has been stepped on.
    pub count: u32,
    /// Frames until it may attack.
    pub reload_frames: u16,
    /// Frames until it may move.
    pub rest_frames: u16,
    pub heading: Direction,
    /// How it moved in the last frame. It is kept only if some kind `leads`, since it would put off a stalemate.
    pub last_move: Tile,
    pub sieged: bool,
    /// Whether it still has its shield.
    pub shielded: bool,
}

impl Unit {
    pub(super) fn new(id: usize, placed: Placement, kind: &Kind) -> Self {
        Self {
            placed,
            side: placed.side(id),
            at: placed.at,
            hp: placed.hp.unwrap_or(kind.stats.hp),
            count: 0,
            reload_frames: 0,
            rest_frames: 0,
            heading: Direction::East,
            last_move: Tile::default(),
            sieged: false,
            shielded: kind.stats.shield,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// Hashes all that a frame can change. Replays store the result, so the packing must never change.
    pub(super) fn hash(&self, id: usize, hasher: &mut StateHasher) {
        let flags = (self.heading as u64) << 2 | u64::from(self.sieged) << 1 | u64::from(self.shielded);
        let place = (self.at.x as u64) << 12 | self.at.y as u64;
        let timers = u64::from(self.reload_frames) << 16 | u64::from(self.rest_frames);
        hasher.number((id as u64) << 44 | place << 20 | flags << 16 | u64::from(self.hp));
        hasher.number(u64::from(self.count) << 32 | timers);
        if self.last_move != Tile::default() {
            hasher.number(u64::from(self.last_move.x as u32) << 32 | u64::from(self.last_move.y as u32));
        }
    }
}
