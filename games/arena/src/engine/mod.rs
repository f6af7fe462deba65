//! The reference engine: the rules as plain code, which plays one battle frame by frame. A stalemate is proved by a
//! state that repeats.

mod area;
pub(crate) mod batch;
mod behaviour;
pub(crate) mod conduct;
mod decide;
pub mod runner;
mod sight;
mod spatial_index;
pub(crate) mod stalemate;
mod unit;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use area::OpenArea;
pub use behaviour::{Behaviour, Hit};
pub use decide::{Intent, Order, Reason, Scene};
use sandtable_core::hash::StateHasher;
pub use spatial_index::Search;
pub use unit::{Placement, Unit};
use world::World;
pub use world::{Attack, Event, LETHAL};

use crate::rules::{Kind, Rules};

/// A battle played to its end stops here at the latest. Patrols of many different speeds could otherwise take
/// longer than anyone can wait to repeat a state.
pub const FRAME_LIMIT: u64 = 1_000_000;
const _: () = assert!(FRAME_LIMIT == sandtable_arena_simd::FRAME_LIMIT);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Win,
    Draw,
    Stalemate,
    Limit,
}

impl End {
    /// A draw if no side is alive, a win if one is, and `None` if two or more are.
    pub(crate) fn by_sides(mut living: impl Iterator<Item = u32>) -> Option<Self> {
        match living.next() {
            None => Some(Self::Draw),
            Some(first) => living.all(|side| side == first).then_some(Self::Win),
        }
    }

    pub fn name(self) -> &'static str {
        ["win", "draw", "stalemate", "limit"][self as usize]
    }
}

#[derive(Clone)]
pub struct Battle {
    world: World,
    frame: u64,
    last_damage_frame: u64,
    /// The hash of each state since the last loss of HP, with its frame. A hash that comes again suggests a stalemate.
    history: BTreeMap<u64, u64>,
    period: Option<u64>,
}

impl Battle {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { world: World::new(rules), frame: 0, last_damage_frame: 0, history: BTreeMap::new(), period: None }
    }

    /// Chooses how neighbours are found, which changes no result.
    #[must_use]
    pub fn searching(mut self, search: Search) -> Self {
        self.world.index.search = search;
        self
    }

    /// Starts another battle with these units, reusing the buffers of this one.
    pub fn restart(&mut self, units: impl IntoIterator<Item = Placement>) {
        self.world.units.clear();
        self.world.attacks.clear();
        (self.frame, self.last_damage_frame) = (0, 0);
        self.forget();
        for unit in units {
            self.spawn(unit);
        }
    }

    /// Adds a unit of a known kind on a tile of the board, and returns its number.
    pub fn spawn(&mut self, placement: Placement) -> usize {
        let id = self.world.units.len();
        self.world.units.push(Unit::new(id, placement, &self.world.rules.kinds[placement.kind]));
        if let Some(own) = self.kind_of(id).behaviour.clone() {
            // The index stays empty, since to fill it for each of n units would take n² steps.
            let (at, hp) = own.on_spawn(&self.scene(&spatial_index::SpatialIndex::default()), id);
            let (at, hp) = (self.rules().board.clamp(at), Some(hp.clamp(1, self.kind_of(id).stats.hp)));
            self.world.units[id] = Unit::new(id, Placement { at, hp, ..placement }, self.kind_of(id));
        }
        self.forget();
        id
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.world.rules
    }

    /// All the units in spawn order, including the dead.
    pub fn units(&self) -> &[Unit] {
        &self.world.units
    }

    pub fn living(&self) -> impl Iterator<Item = (usize, &Unit)> {
        self.units().iter().enumerate().filter(|(_, unit)| unit.is_alive())
    }

    pub fn kind_of(&self, unit: usize) -> &Kind {
        &self.rules().kinds[self.units()[unit].placed.kind]
    }

    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The last frame in which a unit lost HP or exploded, or 0.
    pub fn last_damage_frame(&self) -> u64 {
        self.last_damage_frame
    }

    /// The attacks and explosions of the last frame.
    pub fn attacks(&self) -> &[Attack] {
        &self.world.attacks
    }

    /// In a stalemate, the number of frames after which the state repeats.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// A win or a draw, if the battle has come to one.
    pub fn decision(&self) -> Option<End> {
        End::by_sides(self.living().map(|(_, unit)| unit.side))
    }

    pub fn end(&self) -> Option<End> {
        let limit = (self.frame >= FRAME_LIMIT).then_some(End::Limit);
        self.decision().or(self.period.map(|_| End::Stalemate)).or(limit)
    }

    /// Looks at the board as the units will when they next decide.
    pub fn survey<T>(&self, look: impl FnOnce(&Scene<'_>) -> T) -> T {
        let mut index = spatial_index::SpatialIndex::default();
        index.gather(self.rules(), self.units());
        look(&self.scene(&index))
    }

    fn scene<'a>(&'a self, index: &'a spatial_index::SpatialIndex) -> Scene<'a> {
        let area = OpenArea::in_frame(self.rules().board, self.frame + 1);
        Scene { rules: self.rules(), units: self.units(), area, index }
    }

    /// Whether the rules let this unit do that in the next frame, and if not, why.
    #[inline]
    pub fn check(&self, unit: usize, order: Order) -> Result<(), &'static str> {
        order.check(self.rules(), &self.units()[unit])
    }

    /// Plays one frame. `orders` replace what those units would decide, and must have passed [`Self::check`].
    pub fn step_unchecked(&mut self, orders: &[(usize, Order)], events: &mut dyn FnMut(Event)) {
        let was_ordered = !orders.is_empty() || self.has_custom_unit();
        // A ring that closes will hurt everyone in the end, so under it only an empty board stays as it is.
        let can_repeat = !self.rules().board.has_ring() || self.living().next().is_none();
        let open = self.period.is_none() && self.frame < FRAME_LIMIT && can_repeat;
        if open && !was_ordered && self.history.is_empty() {
            self.history.insert(self.hash_units(), self.frame);
        }
        self.frame += 1;
        let did_harm = self.world.play_frame(self.frame, orders, events);
        if did_harm {
            self.last_damage_frame = self.frame;
        }
        // HP never comes back, so no earlier state can recur after a loss of HP. And orders from outside may differ
        // next time, so after one of those a repeated state would prove nothing.
        if did_harm || was_ordered {
            self.forget();
        } else if open && let Some(earlier) = self.history.insert(self.hash_units(), self.frame) {
            self.period = Some(self.frame - earlier).filter(|&period| self.repeats_after(period));
        }
    }

    /// Plays up to frame `frames`, even past a win, or to the end if that is `None`. It stops early at a stalemate,
    /// after which no HP can change.
    pub fn play(&mut self, frames: Option<u64>, events: &mut dyn FnMut(Event)) {
        while frames.map_or_else(|| self.end().is_none(), |last| self.frame < last && self.period.is_none()) {
            self.step_unchecked(&[], events);
        }
    }

    pub fn state_hash(&self) -> u64 {
        StateHasher::default().number(self.frame).number(self.hash_units()).finish()
    }

    fn has_custom_unit(&self) -> bool {
        let is_custom = |kind: &Kind| kind.behaviour.is_some();
        self.rules().kinds.iter().any(is_custom) && self.living().any(|(id, _)| is_custom(self.kind_of(id)))
    }

    fn hash_units(&self) -> u64 {
        let mut hasher = StateHasher::default();
        self.living().for_each(|(id, unit)| unit.hash(id, &mut hasher));
        hasher.finish()
    }

    /// Plays `period` frames on a copy and compares the states, since equal hashes alone could be a collision.
    fn repeats_after(&self, period: u64) -> bool {
        let mut future = self.world.clone();
        for frame in self.frame + 1..=self.frame + period {
            future.play_frame(frame, &[], &mut |_| {});
        }
        future.units == self.world.units
    }

    fn forget(&mut self) {
        self.history.clear();
        self.period = None;
    }
}
