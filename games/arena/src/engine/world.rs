//! The six phases of a frame: deciding, moving, stepping on mines, attacking, taking damage and dying. Every unit
//! finishes one phase before the next starts.

use std::sync::Arc;

use super::sight::Sight;
use super::spatial_index::{Body, SpatialIndex};
use super::{Behaviour, Hit, OpenArea, Order, Scene, Unit};
use crate::geometry::Tile;
use crate::rules::Rules;

/// More than any unit's HP.
pub const LETHAL: u32 = u16::MAX as u32 + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    pub by: usize,
    pub at: Tile,
    pub explosion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    ChangedMode {
        unit: usize,
        sieged: bool,
    },
    Moved {
        unit: usize,
        from: Tile,
        to: Tile,
    },
    Attacked(Attack),
    /// The attack hit nobody.
    Missed(Attack),
    /// It ended the frame on a closed ring, and lost that much HP.
    Burned {
        unit: usize,
        amount: u16,
    },
    /// `amount` is at most the HP that `unit` began the frame with.
    Damaged {
        unit: usize,
        by: usize,
        amount: u16,
    },
    /// Its shield cancelled this hit.
    Shielded {
        unit: usize,
        by: usize,
    },
    /// `by` hurt it in the frame in which it died of damage. Several units may share a kill.
    Killed {
        unit: usize,
        by: usize,
    },
    Died {
        unit: usize,
    },
}

/// What a unit has decided to do in this frame.
#[derive(Clone, Copy, Default)]
struct Pending {
    order: Order,
    destination: Tile,
}

#[derive(Clone)]
pub(super) struct World {
    pub(super) rules: Arc<Rules>,
    pub(super) units: Vec<Unit>,
    pub(super) attacks: Vec<Attack>,
    pub(super) index: SpatialIndex,
    area: OpenArea,
    keeps_moves: bool,
    sights: Vec<Sight>,
    pending: Vec<Pending>,
    /// What a caller has told each unit to do in this frame. It stays empty if there are no orders.
    ordered: Vec<Option<Order>>,
    /// Each attacker with the tile that it hits.
    strikes: Vec<(Body, Tile)>,
    /// The sum of the hits on each unit.
    damage: Vec<u32>,
}

impl World {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self {
            area: OpenArea::in_frame(rules.board, 0),
            keeps_moves: rules.kinds.iter().any(|kind| kind.stats.leads),
            rules,
            units: Vec::new(),
            attacks: Vec::new(),
            index: SpatialIndex::default(),
            sights: Vec::new(),
            pending: Vec::new(),
            ordered: Vec::new(),
            strikes: Vec::new(),
            damage: Vec::new(),
        }
    }

    /// Returns whether a unit lost HP or exploded.
    pub(super) fn play_frame(&mut self, frame: u64, orders: &[(usize, Order)], events: &mut dyn FnMut(Event)) -> bool {
        self.area = OpenArea::in_frame(self.rules.board, frame);
        self.decide(orders);
        self.move_units(events);
        self.step_on_mines();
        self.attack(events);
        self.take_damage(events)
    }

    fn decide(&mut self, orders: &[(usize, Order)]) {
        self.index.gather(&self.rules, &self.units);
        self.pending.resize(self.units.len(), Pending::default());
        let scene = Scene { rules: &self.rules, units: &self.units, area: self.area, index: &self.index };
        self.sights.resize(self.units.len(), Sight::default());
        self.ordered.clear();
        self.ordered.resize(if orders.is_empty() { 0 } else { self.units.len() }, None);
        for &(id, order) in orders {
            self.ordered[id] = Some(order);
        }
        let ordered = |id: usize| self.ordered.get(id).copied().flatten();
        for body in self.index.by_place().iter().filter(|body| ordered(body.id as usize).is_none()) {
            self.sights[body.id as usize] = scene.look(body);
        }
        for id in ids(&self.index) {
            let order = ordered(id).unwrap_or_else(|| scene.intent_given(id, &self.sights[id]).order);
            self.pending[id] = Pending { order, destination: self.units[id].at };
        }
    }

    fn move_units(&mut self, events: &mut dyn FnMut(Event)) {
        let board = self.rules.board;
        for id in ids(&self.index) {
            let unit = &mut self.units[id];
            let way = match self.pending[id].order {
                Order::Step(way) => way,
                Order::Patrol if !self.area.blocks(unit.at, unit.heading) => unit.heading,
                Order::Patrol => {
                    unit.heading = unit.heading.reversed();
                    unit.heading
                }
                _ => continue,
            };
            let is_hemmed_in = self.pending[id].order == Order::Patrol && self.area.blocks(unit.at, way);
            let to = if is_hemmed_in { unit.at } else { unit.at + way.offset() };
            let scene = Scene { rules: &self.rules, units: &self.units, area: self.area, index: &self.index };
            let own = scene.kind_of(id).behaviour.as_ref();
            self.pending[id].destination = own.map_or(to, |own| board.clamp(own.travel(&scene, id, to)));
        }
        self.index.relocate(board, |body| {
            let id = body.id as usize;
            let (unit, Pending { order, destination: to }) = (&mut self.units[id], self.pending[id]);
            unit.reload_frames = unit.reload_frames.saturating_sub(1);
            unit.rest_frames = unit.rest_frames.saturating_sub(1);
            if self.keeps_moves {
                unit.last_move = to - unit.at;
            }
            if order == Order::ChangeMode {
                unit.sieged = !unit.sieged;
                events(Event::ChangedMode { unit: id, sieged: unit.sieged });
            } else if to != unit.at {
                events(Event::Moved { unit: id, from: unit.at, to });
                unit.at = to;
                unit.rest_frames = self.rules.kinds[unit.placed.kind].stats.move_every - 1;
            }
            (body.at, body.sieged) = (unit.at, unit.sieged);
        });
    }

    fn step_on_mines(&mut self) {
        for body in self.index.by_place() {
            let (id, kind) = (body.id as usize, &self.rules.kinds[usize::from(body.kind)]);
            let mut steps = 0;
            if kind.stats.triggered {
                let steps_on_it = |other: &Body| other.side != body.side && kind.hits_layer(other.flies);
                self.index.each_near(body.at, 0, |other| steps += u32::from(steps_on_it(other)));
            }
            if steps > 0 {
                let mine = &mut self.units[id];
                mine.count = mine.count.saturating_add(steps);
                if mine.count >= mine.placed.steps {
                    self.pending[id].order = Order::Explode;
                }
            }
            if let Some(own) = &kind.behaviour {
                let scene = Scene { rules: &self.rules, units: &self.units, area: self.area, index: &self.index };
                let others = scene.beside(id);
                if !others.is_empty() && own.collide(&scene, id, &others) {
                    self.pending[id].order = Order::Explode;
                }
            }
        }
    }

    fn attack(&mut self, events: &mut dyn FnMut(Event)) {
        self.attacks.clear();
        self.strikes.clear();
        for &body in self.index.bodies() {
            let by = body.id as usize;
            let unit = &mut self.units[by];
            let attack = match self.pending[by].order {
                Order::Attack(at) => Attack { by, at, explosion: false },
                Order::Explode => Attack { by, at: unit.at, explosion: true },
                _ => continue,
            };
            unit.reload_frames = self.rules.kinds[unit.placed.kind].stats.cooldown;
            self.attacks.push(attack);
            self.strikes.push((body, attack.at));
            events(Event::Attacked(attack));
        }
        if self.index.is_gridded() {
            // The order of strikes changes no result. Taken row by row, they find their victims already in the cache.
            self.strikes.sort_by_key(|(_, at)| at.y);
        }
    }

    /// Phases 5 and 6. All attacks count, including those of units that die in this frame.
    fn take_damage(&mut self, events: &mut dyn FnMut(Event)) -> bool {
        self.damage.clear();
        self.damage.resize(self.units.len(), 0);
        let is_killed = |victim: &Body, damage: u32| !victim.shielded && damage >= victim.hp.into();
        let scene = Scene { rules: &self.rules, units: &self.units, area: self.area, index: &self.index };
        let mut any_killed = false;
        for (attacker, at) in &self.strikes {
            let mut has_hit = false;
            each_hit(&scene, attacker, *at, |victim, damage| {
                has_hit = true;
                let (unit, by) = (victim.id as usize, attacker.id as usize);
                self.damage[unit] = self.damage[unit].saturating_add(damage);
                any_killed |= is_killed(victim, self.damage[unit]);
                events(match victim.shielded {
                    true => Event::Shielded { unit, by },
                    false => Event::Damaged { unit, by, amount: damage.min(victim.hp.into()) as u16 },
                });
            });
            if !has_hit {
                let by = attacker.id as usize;
                events(Event::Missed(Attack { by, at: *at, explosion: self.pending[by].order == Order::Explode }));
            }
        }
        // The hits are worked out again instead of stored, since n units on one tile can make n² of them.
        for (attacker, at) in self.strikes.iter().filter(|_| any_killed) {
            each_hit(&scene, attacker, *at, |victim, _| {
                if is_killed(victim, self.damage[victim.id as usize]) {
                    events(Event::Killed { unit: victim.id as usize, by: attacker.id as usize });
                }
            });
        }
        let mut did_harm = false;
        for id in ids(&self.index) {
            let unit = &mut self.units[id];
            let hp_before = unit.hp;
            match (self.pending[id].order, self.damage[id]) {
                (Order::Explode, _) => unit.hp = 0,
                (_, 0) => {}
                _ if unit.shielded => unit.shielded = false,
                (_, damage) => unit.hp = u32::from(unit.hp).saturating_sub(damage) as u16,
            }
            if unit.is_alive() && self.area.hurts(unit.at) {
                let amount = self.rules.board.ring_damage.min(unit.hp);
                unit.hp -= amount;
                events(Event::Burned { unit: id, amount });
            }
            did_harm |= unit.hp < hp_before;
            if !unit.is_alive() {
                events(Event::Died { unit: id });
            }
        }
        did_harm
    }
}

/// The units that began the frame alive.
fn ids(index: &SpatialIndex) -> impl Iterator<Item = usize> {
    index.bodies().iter().map(|body| body.id as usize)
}

/// Visits each unit that an attack on the tile `at` hits, with the damage of the hit.
fn each_hit(scene: &Scene<'_>, attacker: &Body, at: Tile, mut visit: impl FnMut(&Body, u32)) {
    let (rules, by) = (scene.rules, attacker.id as usize);
    let kind = &rules.kinds[usize::from(attacker.kind)];
    let area = if kind.stats.annihilates { rules.board.span() } else { kind.stats.aoe };
    scene.index.each_near(at, area, |victim| {
        let spared = victim.id == attacker.id || (victim.side == attacker.side && !rules.board.friendly_fire);
        if spared || !kind.hits_layer(victim.flies) {
            return;
        }
        let defender = &rules.kinds[usize::from(victim.kind)];
        let power = if kind.stats.annihilates { LETHAL } else { kind.damage[(victim.at - at).reach() as usize].into() };
        let damage = match power {
            0 => return,
            _ if defender.stats.impervious => 1,
            LETHAL => LETHAL,
            _ => power.saturating_sub(defender.stats.armor.into()).max(1) << u32::from(victim.sieged),
        };
        let own_rule = |own: &Arc<dyn Behaviour>| own.on_attacked(scene, victim.id as usize, Hit { by, power, damage });
        match defender.behaviour.as_ref().map_or(damage, own_rule) {
            0 => {}
            damage => visit(victim, damage),
        }
    });
}
