//! The rules as byte-shuffle tables, and the checks that they fit.

mod compass;
mod damage;

pub(crate) use compass::{Compass, Zones};
pub(crate) use damage::Damage;

use crate::vector::Page;
use crate::{Kind, Rules, Targeting};

/// A byte for each kind.
pub(crate) type ByKind = [Page; 8];
const MAX_KINDS: u32 = 128;
/// An offset between two tiles must fit a signed byte, with one to spare.
const MAX_SIDE: u32 = 127;
/// The largest vision or AoE. With this limit, any distance in range is less than the lowest [`layer`] bit, and a
/// Manhattan distance fits the six bits that a candidate's key has for it.
const MAX_DISTANCE: u32 = 30;
const _: () = assert!(MAX_DISTANCE + 1 < layer::ABSENT as u32 && 2 * MAX_DISTANCE < 64);

/// A unit's layer, and the layers that an attacker spares. If the two share a bit, that bit is or-ed into the distance
/// between the units, which puts the unit out of range with no further test.
pub(crate) mod layer {
    pub(crate) const GROUND: u8 = 0x80;
    pub(crate) const AIR: u8 = 0x40;
    /// Dead or unseen. Every attacker spares it.
    pub(crate) const ABSENT: u8 = 0x20;
}

/// The bits of [`Tables::trait_bits`].
pub(crate) mod trait_bit {
    pub(crate) const CHASES: u8 = 1;
    pub(crate) const PATROLS: u8 = 2;
    pub(crate) const RETURNS_HOME: u8 = 4;
    pub(crate) const SIEGES: u8 = 8;
    pub(crate) const TRIGGERED: u8 = 16;
    pub(crate) const DETECTS: u8 = 32;
    pub(crate) const ANNIHILATES: u8 = 64;
    pub(crate) const IMPERVIOUS: u8 = 128;
}

/// The bits of [`Tables::role`]: which loops of a frame a kind needs.
pub(crate) mod role {
    /// It can be seen, or it chooses what to do.
    pub(crate) const ACTOR: u8 = 1;
    /// It can explode.
    pub(crate) const TRAP: u8 = 2;
}

/// The priority of a candidate, indexed by the watcher's [`Tables::target_layers`] or-ed with the candidate's
/// [`Tables::own_layer`]. It is 0 for the first choice, 0x40 for the second, and 0xff if the watcher ignores it.
pub(crate) const PRIORITY: Page = [0xff, 0xff, 0xff, 0xff, 0, 0xff, 0, 0x40, 0xff, 0, 0, 0, 0xff, 0xff, 0xff, 0xff];

#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub(crate) width: u8,
    /// How many pages of a [`ByKind`] are in use.
    pub(crate) kind_pages: usize,
    pub(crate) friendly_fire: bool,
    /// HP or damage needs two bytes.
    pub(crate) wide: bool,
    /// Some kind has a cooldown, or rests between moves.
    pub(crate) timers: bool,
    /// Some kind has armor, is impervious or annihilates.
    pub(crate) armored: bool,
    pub(crate) hp: [ByKind; 2],
    pub(crate) armor: [ByKind; 2],
    /// As a signed byte: -1 for a kind that hits no layer, and so sees nobody.
    pub(crate) vision: ByKind,
    /// The layers that it attacks: ground (0), air (1), both (2), or both with air first (3).
    pub(crate) target_layers: ByKind,
    /// Its layer as a watcher sees it: unseen (0), ground (4) or air (8).
    pub(crate) own_layer: ByKind,
    /// Its [`layer`] bit.
    pub(crate) layer: ByKind,
    /// The [`layer`] bits that its attacks do not hurt.
    pub(crate) spares: ByKind,
    pub(crate) trait_bits: ByKind,
    pub(crate) role: ByKind,
    /// A mask of the kinds that start with a shield.
    pub(crate) shield: ByKind,
    pub(crate) cooldown: ByKind,
    pub(crate) rest: ByKind,
    pub(crate) compass: Compass,
    pub(crate) zones: Zones,
    pub(crate) damage: Damage,
}

impl Tables {
    pub(crate) fn new(rules: &Rules) -> Option<Self> {
        at_most(rules.width.max(rules.height), MAX_SIDE)?;
        at_most(rules.kinds.len() as u32, MAX_KINDS)?;
        let has_tactics =
            |kind: &Kind| kind.targeting != Targeting::Weakest || kind.leads || kind.ambushes || kind.steady_hp > 0;
        if rules.ring_every > 0 || rules.kinds.iter().any(has_tactics) {
            return None;
        }
        let kinds = &rules.kinds.iter().map(|kind| cut_to_board(kind, rules)).collect::<Vec<_>>()[..];
        for kind in kinds {
            at_most(kind.vision, MAX_DISTANCE)?;
            at_most(kind.damage.len().saturating_sub(1) as u32, MAX_DISTANCE)?;
            at_most(kind.cooldown, 255)?;
            at_most(kind.move_every, 256)?;
        }
        let any = |test: fn(&Kind) -> bool| kinds.iter().any(test);
        // A hit over 255 can be cut to one byte, since it still kills. That fails only if armor is then subtracted.
        let heavy_hits = any(|kind| kind.damage.iter().any(|&damage| damage > 255));
        let wide = any(|kind| kind.hp > 255) || (heavy_hits && any(|kind| kind.armor > 0));
        let amounts =
            |field: fn(&Kind) -> u16| [0, 1].map(|byte| by_kind(kinds, |kind| split(field(kind), wide)[byte]));
        let compass = Compass::new(kinds)?;
        Some(Self {
            width: rules.width as u8,
            kind_pages: kinds.len().div_ceil(16),
            friendly_fire: rules.friendly_fire,
            wide,
            timers: any(|kind| kind.cooldown > 0 || kind.move_every > 1),
            armored: any(|kind| kind.armor > 0 || kind.impervious || kind.annihilates),
            hp: amounts(|kind| kind.hp),
            armor: amounts(|kind| kind.armor),
            vision: by_kind(kinds, |kind| if kind.hits_ground || kind.hits_air { kind.vision as u8 } else { 0xff }),
            target_layers: by_kind(kinds, target_layers),
            own_layer: by_kind(kinds, |kind| bit(!kind.hidden, if kind.flies { 8 } else { 4 })),
            layer: by_kind(kinds, |kind| if kind.flies { layer::AIR } else { layer::GROUND }),
            spares: by_kind(kinds, |kind| {
                layer::ABSENT | bit(!kind.hits_ground, layer::GROUND) | bit(!kind.hits_air, layer::AIR)
            }),
            trait_bits: by_kind(kinds, trait_bits),
            role: by_kind(kinds, role),
            shield: by_kind(kinds, |kind| bit(kind.shield, 0xff)),
            cooldown: by_kind(kinds, |kind| kind.cooldown as u8),
            rest: by_kind(kinds, |kind| kind.move_every.saturating_sub(1) as u8),
            zones: Zones::new(kinds, &compass)?,
            compass,
            damage: Damage::new(kinds, wide)?,
        })
    }
}

/// The same kind without the vision, AoE and zone that can never matter on this board.
fn cut_to_board(kind: &Kind, rules: &Rules) -> Kind {
    let side = rules.width.max(rules.height);
    let mut kind = kind.clone();
    kind.vision = kind.vision.min(side.saturating_sub(1));
    kind.damage.truncate(side as usize);
    let vision = kind.vision;
    if let Some(range) = kind.range.take() {
        // A greater vision is refused anyway.
        let reach = vision.min(*range.end()).min(MAX_DISTANCE) as i32;
        let square = (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy)));
        kind.zone = square.filter(|(dx, dy)| range.contains(&(dx.unsigned_abs() + dy.unsigned_abs()))).collect();
    }
    kind.zone.retain(|(dx, dy)| {
        let (across, down) = (dx.unsigned_abs(), dy.unsigned_abs());
        across.max(down) <= vision && across < rules.width && down < rules.height
    });
    kind.zone.sort_unstable();
    kind.zone.dedup();
    kind
}

fn at_most(value: u32, most: u32) -> Option<()> {
    (value <= most).then_some(())
}

fn by_kind(kinds: &[Kind], field: impl Fn(&Kind) -> u8) -> ByKind {
    std::array::from_fn(|page| std::array::from_fn(|index| kinds.get(16 * page + index).map_or(0, &field)))
}

fn split(amount: u16, wide: bool) -> [u8; 2] {
    if wide { amount } else { amount.min(255) }.to_le_bytes()
}

fn bit(set: bool, bit: u8) -> u8 {
    if set { bit } else { 0 }
}

fn target_layers(kind: &Kind) -> u8 {
    match (kind.hits_ground, kind.hits_air) {
        (_, false) => 0,
        (false, true) => 1,
        (true, true) => 2 + u8::from(kind.prefers_air),
    }
}

fn trait_bits(kind: &Kind) -> u8 {
    bit(kind.chases, trait_bit::CHASES)
        | bit(kind.patrols, trait_bit::PATROLS)
        | bit(kind.returns_home, trait_bit::RETURNS_HOME)
        | bit(kind.sieges, trait_bit::SIEGES)
        | bit(kind.triggered, trait_bit::TRIGGERED)
        | bit(kind.detects, trait_bit::DETECTS)
        | bit(kind.annihilates, trait_bit::ANNIHILATES)
        | bit(kind.impervious, trait_bit::IMPERVIOUS)
}

fn role(kind: &Kind) -> u8 {
    // `returns_home` alone never moves a unit: it starts at home.
    let chooses = !kind.zone.is_empty() || kind.chases || kind.patrols || kind.sieges || kind.annihilates;
    bit(chooses || !kind.hidden, role::ACTOR) | bit(kind.triggered || kind.detects, role::TRAP)
}
