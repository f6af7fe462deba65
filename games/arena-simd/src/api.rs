//! What goes into the engine and what comes out.

use std::ops::{Range, RangeInclusive};

/// The most units that the lane kernel takes.
pub const MAX_UNITS: usize = 16;
/// The frame at which a battle is stopped if it has not ended by itself.
pub const FRAME_LIMIT: u64 = 1_000_000;

/// The numbers and traits of a kind. `docs/arena.md` says what each means.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub hp: u16,
    pub vision: u32,
    /// The damage at each distance from the aimed tile, from 0 to the AoE. It never rises with the distance.
    pub damage: Vec<u16>,
    /// The offsets that it can aim at. Those more than a tile beyond its vision may be left out.
    pub zone: Vec<(i32, i32)>,
    /// In place of `zone`, the Manhattan distances that it can aim at.
    pub range: Option<RangeInclusive<u32>>,
    pub armor: u16,
    pub cooldown: u32,
    pub move_every: u32,
    pub flies: bool,
    pub hits_ground: bool,
    pub hits_air: bool,
    pub prefers_air: bool,
    pub chases: bool,
    pub patrols: bool,
    pub returns_home: bool,
    pub sieges: bool,
    pub shield: bool,
    pub hidden: bool,
    pub triggered: bool,
    pub detects: bool,
    pub annihilates: bool,
    pub impervious: bool,
    pub targeting: Targeting,
    pub leads: bool,
    pub ambushes: bool,
    /// It flees while it has fewer hit points than this.
    pub steady_hp: u16,
    /// Its power to hurt the units that it hits, by which others rank it.
    pub threat: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Targeting {
    #[default]
    Weakest,
    Strongest,
    Threat,
    Harmless,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub width: u32,
    pub height: u32,
    pub friendly_fire: bool,
    pub ring_every: u32,
    pub ring_damage: u16,
    /// Only the kinds that take part, since the engine skips the work for any trait that none of them has.
    pub kinds: Vec<Kind>,
}

/// A unit as it is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    /// Its index in [`Rules::kinds`].
    pub kind: u8,
    pub x: u8,
    pub y: u8,
    pub steps: u8,
    pub detect: u8,
    /// Below [`MAX_UNITS`], and read only if [`Job::teams`] is set. A unit with no team needs a side of its own.
    pub side: u8,
    /// What it starts with, which is at most its kind's HP. 0 stands for all of those.
    pub hp: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    pub battles: Range<u64>,
    pub teams: bool,
    /// Play exactly this many frames, even past a win, in place of playing to the end.
    pub frames: Option<u64>,
    /// Fill in [`Finished::dealt`] and [`Finished::kills`], which takes a little longer.
    pub attribution: bool,
}

/// A battle at its end. Each slice has an entry for each unit, in spawn order.
#[derive(Clone, Copy, Debug)]
pub struct Finished<'a> {
    pub battle: u64,
    pub units: &'a [Unit],
    pub hp: &'a [u16],
    /// The last frame in which a unit lost HP or exploded, or 0.
    pub last_damage_frame: u64,
    /// The sum of its hits on other sides, each capped at the HP that its victim began the frame with.
    pub dealt: &'a [u32],
    /// The units of other sides that it hurt in the frame in which damage took their last HP.
    pub kills: &'a [u8],
    /// The battle reached [`FRAME_LIMIT`] with no winner and no proof of a stalemate. It may be in a cycle all the
    /// same, since this engine notices a cycle only after it has repeated a few times.
    pub unfinished: bool,
}

/// The battles of a [`Job`]: where they come from and where they go.
pub trait Battles {
    /// Places the units of a battle, and returns how many there are. With `None`, the battle needs no playing.
    fn spawn(&mut self, battle: u64, units: &mut [Unit; MAX_UNITS]) -> Option<usize>;

    /// The rest of the state of the battle that was spawned last, if it is already under way.
    fn progress(&self) -> Option<&Progress> {
        None
    }

    /// Called once for each battle, in any order.
    fn finish(&mut self, finished: &Finished<'_>);
}

/// What the first frames of a battle have changed, beyond that which a [`Unit`] holds. Each array is by unit.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub(crate) frames: u64,
    pub(crate) modes: [u8; MAX_UNITS],
    pub(crate) home_x: [u8; MAX_UNITS],
    pub(crate) home_y: [u8; MAX_UNITS],
    pub(crate) reload: [u8; MAX_UNITS],
    pub(crate) rest: [u8; MAX_UNITS],
}
