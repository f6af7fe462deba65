//! One battle, with a typed API that allocates nothing once the battle is made.

mod bits;
mod field;
mod log;
mod turn;

use std::sync::Arc;

pub use field::{Ant, Bee, Place};
use field::{Counts, Field};
pub use log::{Blow, Happening, Insect, Log, Refusal};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::{Stream, mix};
use serde::Serialize;
use turn::Turn;

use crate::{Arrival, Order, Spot, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Won,
    Lost,
    /// The turn limit came first.
    Unfinished,
}

/// A turn is [`open_turn`](Self::open_turn), any number of [`deploy`](Self::deploy), then
/// [`finish_turn`](Self::finish_turn). The last two open the turn if that has not been done.
#[derive(Clone, Debug)]
pub struct Battle {
    stage: Arc<Stage>,
    field: Field,
}

impl Battle {
    pub fn new(stage: Arc<Stage>, seed: u64) -> Self {
        Self { field: Field::new(&stage, seed), stage }
    }

    pub fn restart(&mut self, seed: u64) {
        self.field.restart(&self.stage, seed);
    }

    /// Becomes a copy of `other`. It allocates nothing if both have the same stage.
    pub fn copy_from(&mut self, other: &Self) {
        if Arc::ptr_eq(&self.stage, &other.stage) {
            self.field.copy_from(&other.field);
        } else {
            *self = other.clone();
        }
    }

    /// Replaces the random streams, and leaves the position as it is.
    pub fn reseed(&mut self, seed: u64) {
        self.field.counts.tunnels = Stream::from_state(mix(seed));
        self.field.counts.targets = Stream::from_state(mix(!seed));
    }

    /// Lets this turn's waves in, so that the player sees them before deploying.
    #[inline]
    pub fn open_turn(&mut self, log: &mut impl Log) {
        if !self.field.counts.is_open && self.end().is_none() {
            self.field.counts.is_open = true;
            Turn { stage: &self.stage, field: &mut self.field, log }.waves_enter();
        }
    }

    /// Whether the rules allow a deployment now.
    #[inline]
    pub fn check(&self, order: Order) -> Result<(), Refusal> {
        turn::check(&self.stage, &self.field, order)
    }

    pub fn deploy(&mut self, order: Order, log: &mut impl Log) -> Result<(), Refusal> {
        self.open_turn(log);
        self.check(order).inspect_err(|&refusal| log.note(|| Happening::Refused(order, refusal)))?;
        if (Turn { stage: &self.stage, field: &mut self.field, log }).deploy(order).is_err() {
            self.close_turn(Some(End::Lost));
        }
        Ok(())
    }

    /// The ants act, then the bees.
    pub fn finish_turn(&mut self, log: &mut impl Log) {
        if self.end().is_some() {
            return;
        }
        self.open_turn(log);
        let mut turn = Turn { stage: &self.stage, field: &mut self.field, log };
        let end = match turn.ants_act().and_then(|()| turn.bees_act()) {
            Err(turn::Lost) => Some(End::Lost),
            Ok(()) if self.field.counts.flying == 0 && self.hive().is_empty() => Some(End::Won),
            Ok(()) => (self.turn() + 1 >= self.stage.max_turns).then_some(End::Unfinished),
        };
        self.close_turn(end);
    }

    fn close_turn(&mut self, end: Option<End>) {
        let counts = &mut self.field.counts;
        (counts.turn, counts.is_open, counts.end) = (counts.turn + 1, false, end);
    }

    #[inline]
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// How many turns have been played, including a turn in which the ants lost.
    #[inline]
    pub fn turn(&self) -> u32 {
        self.field.counts.turn
    }

    /// Whether this turn's waves have entered.
    pub fn is_open(&self) -> bool {
        self.field.counts.is_open
    }

    #[inline]
    pub fn food(&self) -> u64 {
        self.field.counts.food
    }

    #[inline]
    pub fn end(&self) -> Option<End> {
        self.field.counts.end
    }

    pub fn had_royal(&self) -> bool {
        self.field.counts.had_royal
    }

    /// The places of a tunnel, from step 0 up.
    #[inline]
    pub fn tunnel(&self, tunnel: u32) -> &[Place] {
        let length = self.stage.board.length as usize;
        &self.field.places[tunnel as usize * length..][..length]
    }

    #[inline]
    pub fn place(&self, at: Spot) -> &Place {
        &self.tunnel(at.tunnel)[at.step as usize]
    }

    /// The bees of a place, from the front.
    pub fn queue(&self, at: Spot) -> impl Iterator<Item = &Bee> {
        self.field.queue(self.stage.board.index(at))
    }

    /// The first place with bees from `from` towards the hive.
    #[inline]
    pub fn nearest_bees(&self, from: Spot) -> Option<Spot> {
        let start = self.stage.board.index(Spot { step: 0, ..from });
        let index = self.field.with_bees.first(start + from.step as usize, start + self.stage.board.length as usize)?;
        Some(Spot { step: (index - start) as u32, ..from })
    }

    /// Every ant, ordered by tunnel and then by step. A container comes before the ant inside it.
    pub fn ants(&self) -> impl Iterator<Item = (Spot, &Ant)> {
        let ants_at =
            move |index: usize| self.field.places[index].ants().map(move |ant| (self.stage.board.spot(index), ant));
        self.field.with_ants.iter().flat_map(ants_at)
    }

    /// The living bees outside the hive, by tunnel, then step, then queue.
    pub fn bees(&self) -> impl Iterator<Item = &Bee> {
        self.field.with_bees.iter().flat_map(|index| self.field.queue(index))
    }

    /// The bees still to come.
    #[inline]
    pub fn hive(&self) -> &[Arrival] {
        &self.stage.arrivals[self.field.counts.entered..]
    }

    /// The food that the ants add each turn.
    pub fn income(&self) -> u64 {
        let ants = self.field.with_ants.iter().flat_map(|index| self.field.places[index].ants());
        ants.map(|ant| u64::from(self.stage.kind(ant.kind).harvest)).sum()
    }

    pub fn kills(&self) -> usize {
        self.field.bees[..self.field.counts.entered].iter().filter(|bee| !bee.is_alive()).count()
    }

    /// The health that the bees have lost. Damage beyond a bee's last health is not counted.
    pub fn damage_dealt(&self) -> f64 {
        let entered = self.field.bees[..self.field.counts.entered].iter().zip(&self.stage.arrivals);
        entered.fold(0.0, |sum, (bee, arrival)| sum + (arrival.health - bee.health.max(0.0)))
    }

    pub fn state_hash(&self) -> u64 {
        let Counts { turn, food, is_open, end, had_royal, deployed, entered, flying, tunnels, targets } =
            &self.field.counts;
        let mut hasher = StateHasher::default();
        hasher.number(*turn).number(*food).number(*is_open).number(end.map_or(0, |end| end as u8 + 1));
        hasher.number(*had_royal).number(*deployed).number(*entered as u64).number(*flying as u64);
        hasher.number(tunnels.state()).number(targets.state());
        for (at, ant) in self.ants() {
            hasher.number(ant.id).text(&self.stage.kind(ant.kind).name).number(at.tunnel).number(at.step);
            hasher.number(ant.health.to_bits()).number(ant.damage.to_bits());
            hasher.number(ant.chewing).number(ant.beam_hits).number(ant.boosted);
        }
        for bee in self.bees() {
            hasher.number(bee.id).number(bee.at.tunnel).number(bee.at.step).number(bee.health.to_bits());
            hasher.number(bee.slow).number(bee.fear).number(bee.was_scared);
        }
        hasher.finish()
    }
}
