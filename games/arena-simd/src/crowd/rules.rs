//! The rules in the form that the crowd kernel reads.

use std::ops::RangeInclusive;

use super::block::{stance, trait_bit};
use super::ratings::{self, Ratings};
use crate::{Kind, Rules};

#[derive(Clone, Debug)]
pub(super) struct CrowdRules {
    /// The bottom right tile.
    pub last: [i16; 2],
    pub friendly_fire: bool,
    pub ring_every: u32,
    pub ring_damage: u16,
    /// Some kind leads its targets, so each unit's last move is part of the state.
    pub keeps_moves: bool,
    pub has_ambushes: bool,
    pub has_scouts: bool,
    pub kinds: Vec<CrowdKind>,
    /// These two have an entry for each kind.
    pub ratings: Vec<Ratings>,
    pub standings: Box<[u64; 256]>,
    pub offsets: &'static [[i16; 2]; 1024],
    /// The greatest vision of a kind that picks its target from a table.
    pub tabled_vision: i16,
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
    /// It picks its target from a table, or it sees too far for one. With neither, nothing that it sees matters.
    pub is_tabled: bool,
    pub is_far_sighted: bool,
    /// It may decide on something other than waiting.
    pub acts: bool,
    pub zone: Zone,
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
        let kinds = Vec::from_iter(rules.kinds.iter().map(|kind| CrowdKind::new(kind, span)));
        let standing = |index| if index < kinds.len() { ratings::standing_of_kind(index, &rules.kinds) } else { 0 };
        Self {
            last: [rules.width, rules.height].map(|tiles| tiles as i16 - 1),
            friendly_fire: rules.friendly_fire,
            ring_every: rules.ring_every,
            ring_damage: rules.ring_damage,
            keeps_moves: rules.kinds.iter().any(|kind| kind.leads),
            has_ambushes: rules.kinds.iter().any(|kind| kind.ambushes),
            has_scouts: kinds.iter().any(CrowdKind::scouts),
            ratings: kinds.iter().map(|kind| Ratings::new(&kind.stats, &kind.zone)).collect(),
            standings: Box::new(std::array::from_fn(standing)),
            offsets: ratings::offsets(),
            tabled_vision: kinds.iter().filter(|kind| kind.is_tabled).map(|kind| kind.vision).max().unwrap_or(0),
            kinds,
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
        let watches = hits != 0 && (aims || kind.chases || kind.sieges || kind.detects);
        Self {
            traits,
            hits,
            sees: hits << trait_bit::SEEN_SHIFT,
            vision,
            aoe: if kind.annihilates { span as i16 } else { kind.damage.len() as i16 - 1 },
            is_tabled: watches && ratings::fits_table(kind, span),
            is_far_sighted: watches && !ratings::fits_table(kind, span),
            acts: watches || moves || kind.annihilates,
            zone,
            stats: Kind { steady_hp, ..kind.clone() },
        }
    }

    /// Whether its units may have to look around one at a time.
    pub(super) fn scouts(&self) -> bool {
        self.is_far_sighted || self.stats.steady_hp > 0
    }

    /// The stance and the goal of an ambusher whose pick is an enemy at that offset, and is not in its zone. It is
    /// `None` if that enemy will not come. Of two ambushers, the eastern one waits.
    #[inline(always)]
    pub(super) fn ambush(&self, enemy: &Self, [dx, dy]: [i16; 2]) -> Option<(i16, [i16; 2])> {
        let is_seen = enemy.sees & self.traits != 0 && dx.abs().max(dy.abs()) <= enemy.vision;
        let will_come = is_seen && enemy.stats.chases && (!enemy.stats.ambushes || (dx, -dy) < (0, 0));
        let arrival = if dy == 0 { [dx - dx.signum(), 0] } else { [dx, dy - dy.signum()] };
        let stance = if self.zone.contains(arrival) { stance::IN_ZONE } else { stance::AMBUSHES };
        (self.stats.ambushes && will_come).then_some((stance::SEES | stance, arrival))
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
