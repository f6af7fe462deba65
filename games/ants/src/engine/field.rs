//! The part of a battle that changes. All of it is allocated at the start.

use sandtable_core::random::Stream;

use super::End;
use super::bits::Bits;
use crate::{KindId, Spot, Stage};

/// Marks the end of a queue.
pub(super) const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ant {
    /// Its number. Ants are numbered after all the bees, in the order of deployment.
    pub id: u32,
    pub kind: KindId,
    pub health: f64,
    pub damage: f64,
    pub chewing: u32,
    pub beam_hits: u32,
    pub boosted: bool,
    /// Set if its container died in this turn before acting, which costs it the turn. It is never set between turns.
    pub(super) misses_turn: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bee {
    /// Its index in [`Stage::arrivals`].
    pub id: u32,
    pub kind: KindId,
    pub at: Spot,
    pub health: f64,
    pub slow: u32,
    pub fear: u32,
    pub was_scared: bool,
    /// Its neighbours in the queue of its place.
    pub(super) before: u32,
    pub(super) after: u32,
}

impl Bee {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }
}

/// Where in a place an ant stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Container,
    Inner,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub container: Option<Ant>,
    /// The ant that is not a container, covered or not.
    pub inner: Option<Ant>,
    pub(super) front: u32,
    pub(super) back: u32,
    pub(super) queued: u32,
}

impl Place {
    const EMPTY: Self = Self { container: None, inner: None, front: NOBODY, back: NOBODY, queued: 0 };

    #[inline]
    pub fn outer(&self) -> Option<&Ant> {
        self.container.as_ref().or(self.inner.as_ref())
    }

    #[inline]
    pub fn has_bees(&self) -> bool {
        self.queued > 0
    }

    /// The ants in this place, the container first.
    pub fn ants(&self) -> impl Iterator<Item = &Ant> {
        self.container.iter().chain(&self.inner)
    }

    #[inline]
    pub(super) fn outer_slot(&self) -> Slot {
        if self.container.is_some() { Slot::Container } else { Slot::Inner }
    }

    #[inline]
    pub(super) fn slot(&mut self, slot: Slot) -> &mut Option<Ant> {
        match slot {
            Slot::Container => &mut self.container,
            Slot::Inner => &mut self.inner,
        }
    }
}

/// The parts of a field that are single values, and so are cheap to copy.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    pub turn: u32,
    pub food: u64,
    /// Whether this turn's waves have entered.
    pub is_open: bool,
    pub end: Option<End>,
    pub had_royal: bool,
    pub deployed: u32,
    /// The bees that have left the hive.
    pub entered: usize,
    /// How much of `Field::flying` is in use.
    pub flying: usize,
    /// Tunnels and targets have separate random streams, so that a change to the ants leaves the bees' tunnels alone.
    pub tunnels: Stream,
    pub targets: Stream,
}

impl Counts {
    fn new(stage: &Stage, seed: u64) -> Self {
        Self {
            turn: 0,
            food: stage.food.into(),
            is_open: false,
            end: (stage.max_turns == 0).then_some(End::Unfinished),
            had_royal: false,
            deployed: 0,
            entered: 0,
            flying: 0,
            tunnels: Stream::new(seed, "tunnels"),
            targets: Stream::new(seed, "targets"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub counts: Counts,
    pub places: Box<[Place]>,
    pub with_ants: Bits,
    pub with_bees: Bits,
    /// Every bee, by id. Only the first `counts.entered` are in use.
    pub bees: Box<[Bee]>,
    /// The ids of the bees that have entered, in that order. A dead bee stays listed until the list is next tidied.
    pub flying: Box<[u32]>,
}

impl Field {
    pub(super) fn new(stage: &Stage, seed: u64) -> Self {
        let (places, bees) = (stage.board.places(), stage.arrivals.len());
        Self {
            counts: Counts::new(stage, seed),
            places: vec![Place::EMPTY; places].into(),
            with_ants: Bits::new(places),
            with_bees: Bits::new(places),
            bees: vec![Bee::default(); bees].into(),
            flying: vec![0; bees].into(),
        }
    }

    pub(super) fn restart(&mut self, stage: &Stage, seed: u64) {
        self.counts = Counts::new(stage, seed);
        self.places.fill(Place::EMPTY);
        self.with_ants.clear();
        self.with_bees.clear();
    }

    /// Becomes a copy of `other` without allocating. Both must belong to the same stage.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let Counts { entered, flying, .. } = other.counts;
        self.counts = other.counts.clone();
        self.places.copy_from_slice(&other.places);
        self.with_ants.copy_from(&other.with_ants);
        self.with_bees.copy_from(&other.with_bees);
        self.bees[..entered].copy_from_slice(&other.bees[..entered]);
        self.flying[..flying].copy_from_slice(&other.flying[..flying]);
    }

    pub(super) fn queue(&self, place: usize) -> impl Iterator<Item = &Bee> {
        let bee = |id: u32| self.bees.get(id as usize);
        std::iter::successors(bee(self.places[place].front), move |ahead| bee(ahead.after))
    }

    #[inline]
    pub(super) fn join_queue(&mut self, id: u32, index: usize) {
        let place = &mut self.places[index];
        let before = std::mem::replace(&mut place.back, id);
        place.queued += 1;
        match self.bees.get_mut(before as usize) {
            Some(ahead) => ahead.after = id,
            None => place.front = id,
        }
        let bee = &mut self.bees[id as usize];
        (bee.before, bee.after) = (before, NOBODY);
        self.with_bees.insert(index);
    }

    #[inline]
    pub(super) fn leave_queue(&mut self, id: u32, index: usize) {
        let Bee { before, after, .. } = self.bees[id as usize];
        let place = &mut self.places[index];
        match self.bees.get_mut(before as usize) {
            Some(ahead) => ahead.after = after,
            None => place.front = after,
        }
        match self.bees.get_mut(after as usize) {
            Some(behind) => behind.before = before,
            None => place.back = before,
        }
        place.queued -= 1;
        if place.queued == 0 {
            self.with_bees.remove(index);
        }
    }

    pub(super) fn take_ant(&mut self, index: usize, slot: Slot) -> Option<Ant> {
        let place = &mut self.places[index];
        let ant = place.slot(slot).take();
        if place.outer().is_none() {
            self.with_ants.remove(index);
        }
        ant
    }
}
