//! What a battle tells of itself.

use sandtable_arena::engine;

use super::Tile;

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// One unit or team is left.
    Win,
    /// Nobody is left.
    Draw,
    /// A state has recurred, so nothing will ever change. It cannot be proved while a unit with a
    /// [`Behaviour`](super::Behaviour) lives.
    Stalemate,
    /// A million frames have passed.
    Limit,
}

impl End {
    pub(super) fn of(end: engine::End) -> Self {
        match end {
            engine::End::Win => Self::Win,
            engine::End::Draw => Self::Draw,
            engine::End::Stalemate => Self::Stalemate,
            engine::End::Limit => Self::Limit,
        }
    }
}

/// An attack that the next frame will bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttackIntent {
    /// The attacker.
    pub unit: usize,
    /// The tile that it lands on. An annihilator names its own.
    pub at: Tile,
    /// Whether it removes the attacker.
    pub explosion: bool,
    /// Its damage on that tile, before the victim's armor and mode. An annihilator's is more than any HP.
    pub damage: u32,
    /// How many tiles from that one it still hits, ever more weakly.
    pub aoe: u32,
}

impl AttackIntent {
    pub(super) fn of(attack: &engine::Attack, battle: &engine::Battle) -> Self {
        let stats = &battle.kind_of(attack.by).stats;
        let (damage, aoe) = match stats.annihilates {
            true => (engine::LETHAL, battle.rules().board.span()),
            false => (stats.ap.into(), stats.aoe),
        };
        Self { unit: attack.by, at: attack.at.into(), explosion: attack.explosion, damage, aoe }
    }
}

/// Something that happened to `unit` in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It entered or left siege mode.
    #[non_exhaustive]
    ChangedMode {
        /// The unit's number.
        unit: usize,
        /// Whether it is now in siege mode.
        sieged: bool,
    },
    /// It changed its tile.
    #[non_exhaustive]
    Moved {
        /// The unit's number.
        unit: usize,
        /// The tile that it left.
        from: Tile,
        /// The tile that it reached.
        to: Tile,
    },
    /// Its attack landed on a tile.
    #[non_exhaustive]
    Attacked {
        /// The unit's number.
        unit: usize,
        /// That tile.
        at: Tile,
    },
    /// It exploded on its tile.
    #[non_exhaustive]
    Exploded {
        /// The unit's number.
        unit: usize,
        /// That tile.
        at: Tile,
    },
    /// Its attack or explosion hit nobody.
    #[non_exhaustive]
    Missed {
        /// The unit's number.
        unit: usize,
        /// The tile that it landed on.
        at: Tile,
    },
    /// It stood on a ring that has closed.
    #[non_exhaustive]
    Burned {
        /// The unit's number.
        unit: usize,
        /// The HP that it lost.
        amount: u32,
    },
    /// It was hit. `amount` is at most the HP that it began the frame with.
    #[non_exhaustive]
    Damaged {
        /// The unit's number.
        unit: usize,
        /// The number of the unit that struck.
        by: usize,
        /// The HP that it lost.
        amount: u32,
    },
    /// Its shield cancelled a hit.
    #[non_exhaustive]
    Shielded {
        /// The unit's number.
        unit: usize,
        /// The number of the unit that struck.
        by: usize,
    },
    /// It was removed.
    #[non_exhaustive]
    Died {
        /// The unit's number.
        unit: usize,
    },
}

impl Event {
    pub(super) fn of(event: engine::Event) -> Option<Self> {
        use engine::{Attack, Event as Inner};
        Some(match event {
            Inner::ChangedMode { unit, sieged } => Self::ChangedMode { unit, sieged },
            Inner::Moved { unit, from, to } => Self::Moved { unit, from: from.into(), to: to.into() },
            Inner::Attacked(Attack { by, at, explosion: false }) => Self::Attacked { unit: by, at: at.into() },
            Inner::Attacked(Attack { by, at, explosion: true }) => Self::Exploded { unit: by, at: at.into() },
            Inner::Missed(Attack { by, at, .. }) => Self::Missed { unit: by, at: at.into() },
            Inner::Burned { unit, amount } => Self::Burned { unit, amount: amount.into() },
            Inner::Damaged { unit, by, amount } => Self::Damaged { unit, by, amount: amount.into() },
            Inner::Shielded { unit, by } => Self::Shielded { unit, by },
            Inner::Died { unit } => Self::Died { unit },
            Inner::Killed { .. } => return None,
        })
    }
}
