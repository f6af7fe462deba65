//! The start of a battle: the units, the field, and who stands where.

use std::collections::BinaryHeap;
use std::sync::Arc;

use sandtable_core::random::{Stream, mix};

use super::effects::Affliction;
use super::movement::step_times;
use super::search::{GroupId, Index};
use super::strike::ammo_index;
use super::turn::WAIT_MS;
use super::unit::{NEVER, NOBODY, Snapshot, Squad};
use super::{Battle, Lineup, Search, Unit, UnitId};
use crate::geometry::{MAX_SIDE, Tile};
use crate::rules::{MAX_UNITS, Map, Rules, Space, milliseconds, thousandths};

/// The widest gap between two armies on open ground, in tiles.
pub(crate) const MAX_GAP: usize = 120;
/// The open ground beside and behind each army, in tiles.
const MARGIN: usize = 6;
/// On a field, a unit first acts at a seeded time below this.
const START_SPREAD_MS: u64 = 500;

const _: () = assert!(MAX_GAP + 2 * (MARGIN + MAX_UNITS.isqrt()) <= MAX_SIDE);

impl Battle {
    /// # Panics
    /// If an army has more units than [`Rules::max_units`].
    pub(crate) fn new(rules: &Arc<Rules>, armies: [&Lineup; 2], seed: u64, search: Search) -> Self {
        let sizes = armies.map(|army| army.iter().map(|(_, count)| count).sum::<u32>());
        assert!(sizes.iter().all(|&size| size as usize <= rules.max_units()), "an army has no room");
        let total = (sizes[0] + sizes[1]) as usize;
        let mut battle = Self {
            rules: Arc::clone(rules),
            now: 0,
            end: None,
            units: Vec::with_capacity(total),
            split: sizes[0] as usize,
            squads: Vec::with_capacity(armies[0].len() + armies[1].len()),
            living: sizes,
            has_flyers: false,
            size: [1, 1],
            ammo: vec![u32::MAX; if rules.model.has_ammo { total * rules.model.weapons.len() } else { 0 }],
            afflictions: vec![Affliction::default(); total * rules.model.effects.len()],
            landings: BinaryHeap::new(),
            changes: 1,
            idle: 0,
            may_be_harmless: true,
            actions: 0,
            groups: Vec::new(),
            fighters: [None; 2],
            index: None,
            due: Vec::with_capacity(total),
            draws: Vec::new(),
            found: Vec::with_capacity(total),
            events: None,
        };
        for (army, lineup) in armies.into_iter().enumerate() {
            battle.enlist(rules, army, lineup, seed);
        }
        battle.has_flyers = battle.units.iter().any(|unit| unit.flies);
        battle.find_targets(rules);
        match &rules.space {
            Space::None => {}
            Space::Open => battle.form_blocks(rules),
            Space::Map(map) => battle.take_marked_tiles(rules, map, seed),
        }
        if let Search::Tuned(isa) = search {
            battle.index = Some(Index::new(isa, &battle.units, battle.split, battle.size, &rules.space));
            battle.find_routines(rules);
        }
        battle.check_end(rules);
        battle
    }

    fn enlist(&mut self, rules: &Rules, army: usize, lineup: &Lineup, seed: u64) {
        let army_key = mix(mix(seed).wrapping_add(army as u64));
        let first_of_army = self.units.len();
        for &(kind, count) in lineup.iter().filter(|(_, count)| *count > 0) {
            let first = self.units.len();
            let is_rolled = |formula| rules.side(army).entry(formula, kind, kind).formula.is_some();
            let are_alike = !rules.model.unit.formulas().any(is_rolled);
            for id in first..first + count as usize {
                let key = mix(army_key.wrapping_add((id - first_of_army) as u64));
                let (rolls, ties) = (Stream::from_state(mix(key ^ 1)), Stream::from_state(mix(key ^ 2)));
                if are_alike && id > first {
                    self.units.push(Unit { key, rolls, ties, ..self.units[first] });
                } else {
                    self.units.push(Unit { key, rolls, ties, ..blank(kind, army, self.squads.len()) });
                    self.equip(rules, id as UnitId);
                }
                self.load_weapons(rules, id as UnitId);
                if rules.model.unit.start.is_none() && rules.has_field() {
                    self.units[id].due = self.units[id].ties.below(START_SPREAD_MS) as u32;
                }
            }
            let (members, stance) = (first as UnitId..self.units.len() as UnitId, rules.tactics[kind].stance);
            self.squads.push(Squad {
                army,
                kind,
                members,
                living: count,
                stance,
                targets: Vec::new(),
                outranged: None,
            });
        }
    }

    /// Evaluates the `[unit]` formulas.
    fn equip(&mut self, rules: &Rules, id: UnitId) {
        let model = &rules.model.unit;
        let mut amount = |formula| self.amount(rules, formula, id, id).max(0.0);
        let full_hp = thousandths(amount(model.hp)).max(1);
        let hp = model.start_hp.map_or(full_hp, |formula| thousandths(amount(formula)).clamp(1, full_hp));
        let [shield, cost, speed, flies] = [model.shield, model.cost, model.speed, model.flies].map(&mut amount);
        let [regen, shield_regen, shield_delay] =
            [model.regen, model.shield_regen, model.shield_delay].map(&mut amount);
        let due = model.start.map_or(0, |formula| milliseconds(amount(formula)));
        let unit = self.unit_mut(id);
        *unit = Unit {
            hp,
            full_hp,
            shield: thousandths(shield),
            full_shield: thousandths(shield),
            regen,
            shield_regen,
            shield_delay_ms: milliseconds(shield_delay),
            speed,
            step_ms: step_times(speed),
            flies: flies > 0.0,
            cost,
            due,
            ..unit.clone()
        };
    }

    fn load_weapons(&mut self, rules: &Rules, id: UnitId) {
        for arm in self.arms(rules, id) {
            if let Some(ammo) = rules.model.weapons[arm.weapon].ammo {
                self.ammo[ammo_index(rules, id, arm.weapon)] =
                    crate::formula::floor(self.amount(rules, ammo, id, id)) as u32;
            }
        }
    }

    /// Works out whom each weapon can be used on in this battle.
    fn find_targets(&mut self, rules: &Rules) {
        self.add_whole_armies();
        for index in 0..self.squads.len() {
            let (army, kind) = (self.squads[index].army, self.squads[index].kind);
            let arms = rules.side(army).arms[kind].iter();
            let targets =
                arms.map(|arm| self.group_of(if arm.heals { army } else { 1 - army }, |other| arm.suits(other.kind)));
            self.squads[index].targets = targets.collect();
            let mut prey = None;
            for (place, id) in self.squads[index].members.clone().enumerate() {
                if place == 0 || rules.model.has_ammo {
                    prey = self.prey_of(rules, id);
                }
                self.unit_mut(id).prey = prey;
            }
        }
        self.fighters = [0, 1].map(|army| {
            let arms = &rules.side(army).arms;
            self.group_of(army, |squad| {
                arms[squad.kind].iter().zip(&squad.targets).any(|(arm, group)| !arm.heals && group.is_some())
            })
        });
    }

    /// The enemies that a unit has a weapon for, with ammo left.
    pub(super) fn prey_of(&mut self, rules: &Rules, id: UnitId) -> Option<GroupId> {
        let arms = self.arms(rules, id);
        if let [arm] = arms {
            return self.squad(id).targets[0].filter(|_| !arm.heals && self.has_ammo(rules, id, arm));
        }
        let loaded = Vec::from_iter(arms.iter().filter(|arm| self.has_ammo(rules, id, arm)));
        self.group_of(1 - self.unit(id).army(), |enemy| loaded.iter().any(|arm| arm.attacks(enemy.kind)))
    }

    /// An army's units from its front to its back: short ranges first and the unarmed last. The seed breaks ties.
    fn marching_order(&self, rules: &Rules, army: usize) -> Vec<UnitId> {
        let mut keys = Vec::with_capacity(self.army(army).len());
        for squad in self.squads.iter().filter(|squad| squad.army == army) {
            let weapons = rules.side(army).arms[squad.kind].iter().filter(|arm| !arm.heals);
            let range = u64::from(weapons.map(|arm| arm.reach.max).max().unwrap_or(u16::MAX));
            keys.extend(squad.members.clone().map(|id| range << 48 | (self.unit(id).key >> 32) << 16 | u64::from(id)));
        }
        keys.sort_unstable();
        keys.into_iter().map(|key| key as UnitId).collect()
    }

    /// Open ground: two blocks face each other, each about twice as wide as it is deep.
    fn form_blocks(&mut self, rules: &Rules) {
        let counts = self.living.map(|count| count as usize);
        let files = counts.map(|count| (2 * count).isqrt().max(1));
        let ranks = [0, 1].map(|army| counts[army].div_ceil(files[army]));
        let arms = self.squads.iter().flat_map(|squad| &rules.side(squad.army).arms[squad.kind]);
        let longest_range = arms.filter(|arm| !arm.heals).map(|arm| arm.reach.tiles()).max().unwrap_or(1);
        let gap = (longest_range + 2).min(MAX_GAP);
        self.size = [2 * MARGIN + ranks[0] + gap - 1 + ranks[1], 2 * MARGIN + files[0].max(files[1])];
        let fronts = [MARGIN + ranks[0] - 1, MARGIN + ranks[0] - 1 + gap];
        for (army, files) in files.into_iter().enumerate() {
            for (rank, units) in self.marching_order(rules, army).chunks(files).enumerate() {
                let x = if army == 0 { fronts[0] - rank } else { fronts[1] + rank };
                let top = (self.size[1] - units.len()) / 2;
                units.iter().zip(top..).for_each(|(&id, y)| self.unit_mut(id).tile = Tile::new(x, y));
            }
        }
    }

    fn take_marked_tiles(&mut self, rules: &Rules, map: &Map, seed: u64) {
        self.size = [map.width, map.height];
        for army in 0..2 {
            let units = self.marching_order(rules, army);
            let mut stream = Stream::new(seed, ["tiles of army 1", "tiles of army 2"][army]);
            let mut tiles = Vec::new();
            for ring in &map.starts[army] {
                let first = tiles.len();
                if first >= units.len() {
                    break;
                }
                tiles.extend_from_slice(ring);
                stream.shuffle(&mut tiles[first..]);
            }
            tiles.truncate(units.len());
            let enemy = &map.starts[1 - army][0];
            tiles.sort_by_cached_key(|tile| enemy.iter().map(|mark| tile.exact_distance_squared(*mark)).min());
            units.into_iter().zip(tiles).for_each(|(id, tile)| self.unit_mut(id).tile = tile);
        }
    }
}

/// A unit before its formulas are evaluated.
fn blank(kind: usize, army: usize, squad: usize) -> Unit {
    Unit {
        kind: kind as u16,
        army: army as u8,
        squad: squad as u16,
        tile: Tile::default(),
        flies: false,
        due: 0,
        loaded_at: 0,
        still_until: 0,
        wait_ms: WAIT_MS,
        rests_on: NOBODY,
        target: None,
        prey: None,
        routine: None,
        idle_at: 0,
        hp: 0,
        shield: 0,
        settled_at: 0,
        shield_returns_at: 0,
        full_hp: 0,
        full_shield: 0,
        regen: 0.0,
        shield_regen: 0.0,
        shield_delay_ms: 0,
        speed: 0.0,
        step_ms: [0; 2],
        cost: 0.0,
        key: 0,
        rolls: Stream::from_state(0),
        ties: Stream::from_state(0),
        before: Snapshot { at: NEVER, hp: 0, shield: 0, tile: Tile::default() },
    }
}
