//! The rules in the form that the crowd kernel reads.

use std::ops::RangeInclusive;

use super::block::trait_bit;
use super::sight::Ratings;
use crate::{Kind, Rules, Targeting};

#[derive(Clone, Debug)]
pub(super) struct CrowdRules {
    /// The bottom right tile.
    pub last: [i16; 2],
    pub friendly_fire: bool,
    pub ring_every: u32,
    pub ring_damage: u16,
    /// Some kind leads its targets, so each unit's last move is part of the state.
    pub keeps_moves: bool,
    pub kinds: Vec<CrowdKind>,
}

#[derive(Clone, Debug)]
pub(super) struct CrowdKind {
    pub stats: Kind,
    /// Its [`trait_bit`]s.
    pub traits: i16,
    /// The [`trait_bit`]s of the layers that it hits, and of those in which it sees.
    pub hits: i16,
    pub sees: i16,
    /// These two are cut to the board.
    pub vision: i16,
    pub aoe: i16,
    /// What it sees decides what it does.
    pub watches: bool,
    pub zone: Zone,
    /// There are none if its choice of a target takes more than a table.
    pub ratings: Option<Ratings>,
}

#[derive(Clone, Debug)]
pub(super) enum Zone {
    /// A square of `2 * reach + 1` tiles a side, row by row.
    Drawn {
        reach: i16,
        tiles: Vec<bool>,
    },
    Range(RangeInclusive<u32>),
}

/// What the ring leaves open in one frame.
#[derive(Clone, Copy)]
pub(super) struct Area {
    /// Its top left and bottom right tiles. Once every ring has closed, they are those of the innermost.
    pub first: [i16; 2],
    pub last: [i16; 2],
    /// Some ring has closed, or every ring has.
    pub hurts: bool,
    pub is_gone: bool,
}

impl CrowdRules {
    pub(super) fn new(rules: &Rules) -> Self {
        let span = rules.width.max(rules.height) - 1;
        Self {
            last: [rules.width, rules.height].map(|tiles| tiles as i16 - 1),
            friendly_fire: rules.friendly_fire,
            ring_every: rules.ring_every,
            ring_damage: rules.ring_damage,
            keeps_moves: rules.kinds.iter().any(|kind| kind.leads),
            kinds: rules.kinds.iter().map(|kind| CrowdKind::new(kind, span)).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn open_area(&self, frame: u64) -> Area {
        let closed = frame.checked_div(self.ring_every.into()).unwrap_or(0);
        let innermost = self.last[0].min(self.last[1]) as u64 / 2;
        let margin = closed.min(innermost) as i16;
        let last = [self.last[0] - margin, self.last[1] - margin];
        Area { first: [margin; 2], last, hurts: closed > 0, is_gone: closed > innermost }
    }

    /// 0 if the board is longer from west to east, and 1 if not.
    #[inline(always)]
    pub(super) fn long_axis(&self) -> usize {
        usize::from(self.last[1] >= self.last[0])
    }
}

impl CrowdKind {
    fn new(kind: &Kind, span: u32) -> Self {
        let bit = |is_set: bool, bit: i16| if is_set { bit } else { 0 };
        let layer = if kind.flies { trait_bit::AIR } else { trait_bit::GROUND };
        let hits = bit(kind.hits_ground, trait_bit::GROUND) | bit(kind.hits_air, trait_bit::AIR);
        let moves = kind.chases || kind.patrols || kind.returns_home;
        let traits = layer
            | bit(!kind.hidden, layer << trait_bit::SEEN_SHIFT)
            | bit(kind.chases, trait_bit::CHASES)
            | bit(kind.patrols, trait_bit::PATROLS)
            | bit(kind.returns_home, trait_bit::RETURNS_HOME)
            | bit(kind.sieges, trait_bit::SIEGES)
            | bit(kind.annihilates, trait_bit::ANNIHILATES)
            | bit(moves, trait_bit::MOVES);
        let steady_hp = if moves { kind.steady_hp } else { 0 };
        let aims = kind.range.is_some() || !kind.zone.is_empty();
        let (vision, zone) = (kind.vision.min(span) as i16, Zone::new(kind));
        let is_plain =
            matches!(kind.targeting, Targeting::Weakest | Targeting::Strongest) && !kind.leads && !kind.ambushes;
        Self {
            traits,
            hits,
            sees: hits << trait_bit::SEEN_SHIFT,
            vision,
            aoe: if kind.annihilates { span as i16 } else { kind.damage.len() as i16 - 1 },
            watches: hits != 0 && (aims || kind.chases || kind.sieges || kind.detects || steady_hp > 0),
            ratings: is_plain.then(|| Ratings::new(kind, vision, &zone)).flatten(),
            zone,
            stats: Kind { steady_hp, ..kind.clone() },
        }
    }

    /// Its power to hurt a unit of another kind.
    #[inline(always)]
    pub(super) fn threat_to(&self, victim: &Self) -> u32 {
        if self.hits & victim.traits != 0 { self.stats.threat } else { 0 }
    }
}

impl Zone {
    fn new(kind: &Kind) -> Self {
        if let Some(range) = &kind.range {
            return Self::Range(range.clone());
        }
        let reach = kind.zone.iter().map(|(dx, dy)| dx.abs().max(dy.abs())).max().unwrap_or(0);
        let side = 2 * reach + 1;
        let mut tiles = vec![false; (side * side) as usize];
        kind.zone.iter().for_each(|(dx, dy)| tiles[((dy + reach) * side + dx + reach) as usize] = true);
        Self::Drawn { reach: reach as i16, tiles }
    }

    #[inline(always)]
    pub(super) fn contains(&self, [dx, dy]: [i16; 2]) -> bool {
        match self {
            Self::Range(distances) => distances.contains(&((dx.abs() + dy.abs()) as u32)),
            Self::Drawn { reach, .. } if dx.abs().max(dy.abs()) > *reach => false,
            Self::Drawn { reach, tiles } => {
                tiles[(dy + reach) as usize * (2 * *reach as usize + 1) + (dx + reach) as usize]
            }
        }
    }
}
