//! The events of a turn. If nobody listens, none of them is computed.

use crate::{KindId, Order, Spot};

/// An insect, as it was when something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Insect {
    pub id: u32,
    pub kind: KindId,
    pub at: Spot,
}

/// Why a deployment changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    OffMap,
    ShortOfFood {
        cost: u32,
        food: u64,
    },
    /// An ant of this kind is in the way.
    Occupied(KindId),
    SecondRoyal,
    NothingToRemove,
    RoyalStays,
    GameOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blow {
    Throw,
    Sweep,
    Bite,
    Burn,
    Beam,
    Sting,
    Water,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Happening {
    Entered(Insect),
    Deployed(Insect),
    Removed(Insect),
    Refused(Order, Refusal),
    Hurt { by: Insect, target: Insect, blow: Blow, amount: f64 },
    Died(Insect),
    Slowed { by: Insect, target: Insect },
    Scared { by: Insect, target: Insect },
    Boosted { by: Insect, target: Insect },
    ReachedBase(Insect),
}

pub trait Log {
    fn note(&mut self, happening: impl FnOnce() -> Happening);
}

impl Log for () {
    #[inline]
    fn note(&mut self, _: impl FnOnce() -> Happening) {}
}

impl Log for Vec<Happening> {
    fn note(&mut self, happening: impl FnOnce() -> Happening) {
        self.push(happening());
    }
}
