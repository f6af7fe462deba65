//! The rules of a turn.

use super::field::{Ant, Bee, Field, NOBODY, Slot};
use super::log::{Blow, Happening, Insect, Log, Refusal};
use crate::{Kind, Order, Pick, Spot, Stage, Tool};

/// The ants have lost, and nothing more happens.
pub(super) struct Lost;

pub(super) struct Turn<'a, L> {
    pub stage: &'a Stage,
    pub field: &'a mut Field,
    pub log: &'a mut L,
}

impl Ant {
    fn insect(&self, at: Spot) -> Insect {
        Insect { id: self.id, kind: self.kind, at }
    }
}

impl Bee {
    fn insect(&self) -> Insect {
        Insect { id: self.id, kind: self.kind, at: self.at }
    }
}

fn slot_for(kind: &Kind) -> Slot {
    if kind.container { Slot::Container } else { Slot::Inner }
}

#[inline]
pub(super) fn check(stage: &Stage, field: &Field, order: Order) -> Result<(), Refusal> {
    if field.counts.end.is_some() {
        return Err(Refusal::GameOver);
    }
    if !stage.board.contains(order.at) {
        return Err(Refusal::OffMap);
    }
    let place = &field.places[stage.board.index(order.at)];
    let Tool::Ant(kind) = order.tool else {
        let outer = place.outer().ok_or(Refusal::NothingToRemove)?;
        return if stage.kind(outer.kind).royal { Err(Refusal::RoyalStays) } else { Ok(()) };
    };
    let (kind, food) = (stage.kind(kind), field.counts.food);
    match if kind.container { &place.container } else { &place.inner } {
        _ if kind.royal && field.counts.had_royal => Err(Refusal::SecondRoyal),
        Some(ant) => Err(Refusal::Occupied(ant.kind)),
        None if u64::from(kind.cost) > food => Err(Refusal::ShortOfFood { cost: kind.cost, food }),
        None => Ok(()),
    }
}

impl<L: Log> Turn<'_, L> {
    pub(super) fn waves_enter(&mut self) {
        let (board, field) = (self.stage.board, &mut *self.field);
        while let Some(arrival) = self.stage.arrivals.get(field.counts.entered)
            && arrival.turn <= field.counts.turn
        {
            let tunnel = arrival.tunnel.unwrap_or_else(|| match self.stage.pick {
                Pick::First => 0,
                Pick::Random => field.counts.tunnels.below(board.tunnels.into()) as u32,
            });
            let (id, at) =
                (field.counts.entered as u32, Spot { tunnel, step: arrival.step.unwrap_or(board.length - 1) });
            let bee = Bee { id, kind: arrival.kind, at, health: arrival.health, ..Bee::default() };
            field.bees[field.counts.entered] = bee;
            field.flying[field.counts.flying] = id;
            field.counts.entered += 1;
            field.counts.flying += 1;
            field.join_queue(id, board.index(at));
            self.log.note(|| Happening::Entered(bee.insect()));
        }
    }

    /// Carries out an order that has passed [`check`].
    pub(super) fn deploy(&mut self, Order { tool, at }: Order) -> Result<(), Lost> {
        let index = self.stage.board.index(at);
        let Tool::Ant(kind_id) = tool else {
            if let Some(ant) = self.field.take_ant(index, self.field.places[index].outer_slot()) {
                self.log.note(|| Happening::Removed(ant.insect(at)));
            }
            return Ok(());
        };
        let (kind, counts) = (self.stage.kind(kind_id), &mut self.field.counts);
        let ant = Ant {
            id: counts.deployed.wrapping_add(self.stage.arrivals.len() as u32),
            kind: kind_id,
            health: kind.ant_health(),
            damage: kind.damage,
            chewing: 0,
            beam_hits: 0,
            boosted: false,
            misses_turn: false,
        };
        counts.food -= u64::from(kind.cost);
        counts.had_royal |= kind.royal;
        counts.deployed = counts.deployed.wrapping_add(1);
        *self.field.places[index].slot(slot_for(kind)) = Some(ant);
        self.field.with_ants.insert(index);
        self.log.note(|| Happening::Deployed(ant.insect(at)));
        if !kind.waterproof && self.stage.board.is_water(at.step) {
            self.hurt_ant(at, slot_for(kind), ant.health, ant.insect(at), Blow::Water)?;
        }
        Ok(())
    }

    pub(super) fn ants_act(&mut self) -> Result<(), Lost> {
        let length = self.stage.board.length as usize;
        for tunnel in 0..self.stage.board.tunnels {
            let start = tunnel as usize * length;
            let mut from = start;
            while let Some(index) = self.field.with_ants.first(from, start + length) {
                let at = Spot { tunnel, step: (index - start) as u32 };
                if self.field.places[index].container.is_some() {
                    self.ant_acts(at, index, Slot::Container)?;
                }
                self.ant_acts(at, index, Slot::Inner)?;
                from = index + 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn ant_acts(&mut self, at: Spot, index: usize, slot: Slot) -> Result<(), Lost> {
        let Some(ant) = self.field.places[index].slot(slot) else { return Ok(()) };
        if ant.misses_turn {
            ant.misses_turn = false;
            return Ok(());
        }
        let (kind, me, damage) = (self.stage.kind(ant.kind), ant.insect(at), ant.damage);
        self.field.counts.food += u64::from(kind.harvest);
        if kind.sweeps {
            self.hurt_queue(index, damage, me, Blow::Sweep);
        }
        if kind.bites {
            self.bite(me, index, slot);
        }
        if kind.throws {
            self.throw(me, index, kind, damage);
        }
        if kind.beam {
            self.beam(me, index, slot)?;
        }
        if kind.boost > 1.0 {
            self.boost(me, index, kind.boost);
        }
        Ok(())
    }

    /// Chooses one of the bees in a place, which must have some.
    #[inline]
    fn pick(&mut self, index: usize) -> u32 {
        let place = &self.field.places[index];
        let mut id = place.front;
        if place.queued > 1 && self.stage.pick == Pick::Random {
            for _ in 0..self.field.counts.targets.below(place.queued.into()) {
                id = self.field.bees[id as usize].after;
            }
        }
        id
    }

    #[inline]
    fn throw(&mut self, me: Insect, index: usize, kind: &Kind, damage: f64) {
        let reach = (self.stage.board.length - 1 - me.at.step).min(kind.max_range.unwrap_or(u32::MAX)) as usize;
        let Some(nearest) = self.field.with_bees.first(index + kind.min_range as usize, index + reach + 1) else {
            return;
        };
        let id = self.pick(nearest);
        let bee = &mut self.field.bees[id as usize];
        if kind.slows > 0 {
            bee.slow = bee.slow.saturating_add(kind.slows);
            self.log.note(|| Happening::Slowed { by: me, target: bee.insect() });
        }
        if kind.scares > 0 && !bee.was_scared {
            (bee.fear, bee.was_scared) = (kind.scares, true);
            self.log.note(|| Happening::Scared { by: me, target: bee.insect() });
        }
        self.hurt_bee(id, damage, me, Blow::Throw);
    }

    fn bite(&mut self, me: Insect, index: usize, slot: Slot) {
        let place = &mut self.field.places[index];
        let has_bees = place.has_bees();
        let Some(ant) = place.slot(slot) else { return };
        if ant.chewing > 0 {
            ant.chewing -= 1;
        } else if has_bees {
            ant.chewing = self.stage.kind(me.kind).chew_turns;
            let id = self.pick(index);
            self.hurt_bee(id, self.field.bees[id as usize].health, me, Blow::Bite);
        }
    }

    /// Fires a beam. It walks the queues as it goes, which is safe because a hit can kill only its target or bees that
    /// the beam has already passed.
    fn beam(&mut self, me: Insect, index: usize, own_slot: Slot) -> Result<(), Lost> {
        let Some(Ant { damage, beam_hits: mut hits, .. }) = *self.field.places[index].slot(own_slot) else {
            return Ok(());
        };
        let kind = self.stage.kind(me.kind);
        for distance in 0..self.stage.board.length - me.at.step {
            let strength = |hits: u32| damage - f64::from(distance) * kind.beam_fade - f64::from(hits) * kind.beam_wear;
            if strength(hits) <= 0.0 {
                break;
            }
            let (at, there) = (Spot { step: me.at.step + distance, ..me.at }, index + distance as usize);
            let mut id = self.field.places[there].front;
            while id != NOBODY && strength(hits) > 0.0 {
                let after = self.field.bees[id as usize].after;
                self.hurt_bee(id, strength(hits), me, Blow::Beam);
                (id, hits) = (after, hits.saturating_add(1));
            }
            for slot in [Slot::Container, Slot::Inner] {
                let is_me = distance == 0 && slot == own_slot;
                if is_me || self.field.places[there].slot(slot).is_none() || strength(hits) <= 0.0 {
                    continue;
                }
                self.hurt_ant(at, slot, strength(hits), me, Blow::Beam)?;
                hits = hits.saturating_add(1);
                let place = &mut self.field.places[there];
                if let (Slot::Container, None, Some(inner)) = (slot, &place.container, &mut place.inner) {
                    inner.misses_turn = distance > 0;
                }
            }
        }
        if let Some(ant) = self.field.places[index].slot(own_slot) {
            ant.beam_hits = hits;
        }
        Ok(())
    }

    fn boost(&mut self, me: Insect, index: usize, factor: f64) {
        for (step, place) in (0..).zip(&mut self.field.places[index - me.at.step as usize..index]) {
            for ant in place.container.iter_mut().chain(&mut place.inner).filter(|ant| !ant.boosted) {
                (ant.damage, ant.boosted) = (ant.damage * factor, true);
                self.log.note(|| Happening::Boosted { by: me, target: ant.insect(Spot { step, ..me.at }) });
            }
        }
    }

    pub(super) fn bees_act(&mut self) -> Result<(), Lost> {
        let (mut kept, flying) = (0, self.field.counts.flying);
        for position in 0..flying {
            let id = self.field.flying[position];
            if let Err(lost) = self.bee_takes_turn(id) {
                self.field.flying.copy_within(position..flying, kept);
                self.field.counts.flying = kept + flying - position;
                return Err(lost);
            }
            self.field.flying[kept] = id;
            kept += usize::from(self.field.bees[id as usize].is_alive());
        }
        self.field.counts.flying = kept;
        Ok(())
    }

    #[inline]
    fn bee_takes_turn(&mut self, id: u32) -> Result<(), Lost> {
        let kind = self.stage.kind(self.field.bees[id as usize].kind);
        for _ in 0..kind.actions {
            let bee = &mut self.field.bees[id as usize];
            if !bee.is_alive() {
                break;
            }
            let (me, waits) = (bee.insect(), bee.slow > 0 && self.field.counts.turn % 2 == 1);
            bee.slow = bee.slow.saturating_sub(1);
            if waits {
                continue;
            }
            let place = &self.field.places[self.stage.board.index(me.at)];
            if !kind.unblockable && place.outer().is_some_and(|ant| self.stage.kind(ant.kind).blocks) {
                self.hurt_ant(me.at, place.outer_slot(), kind.damage, me, Blow::Sting)?;
            } else if bee.fear > 0 {
                bee.fear -= 1;
                if me.at.step + 1 < self.stage.board.length {
                    self.fly(me, me.at.step + 1);
                }
            } else if me.at.step > 0 {
                self.fly(me, me.at.step - 1);
            } else {
                self.log.note(|| Happening::ReachedBase(me));
                return Err(Lost);
            }
        }
        Ok(())
    }

    #[inline]
    fn fly(&mut self, bee: Insect, step: u32) {
        let at = Spot { step, ..bee.at };
        self.field.leave_queue(bee.id, self.stage.board.index(bee.at));
        self.field.bees[bee.id as usize].at = at;
        self.field.join_queue(bee.id, self.stage.board.index(at));
    }

    #[inline]
    fn hurt_bee(&mut self, id: u32, amount: f64, by: Insect, blow: Blow) {
        if amount <= 0.0 {
            return;
        }
        let bee = &mut self.field.bees[id as usize];
        let amount = self.stage.kind(bee.kind).hit_cap.map_or(amount, |cap| amount * cap / (cap + amount));
        bee.health -= amount;
        let target = bee.insect();
        self.log.note(|| Happening::Hurt { by, target, blow, amount });
        if !bee.is_alive() {
            self.field.leave_queue(id, self.stage.board.index(target.at));
            self.log.note(|| Happening::Died(target));
        }
    }

    fn hurt_queue(&mut self, index: usize, amount: f64, by: Insect, blow: Blow) {
        let mut id = self.field.places[index].front;
        while id != NOBODY {
            let after = self.field.bees[id as usize].after;
            self.hurt_bee(id, amount, by, blow);
            id = after;
        }
    }

    fn hurt_ant(&mut self, at: Spot, slot: Slot, amount: f64, by: Insect, blow: Blow) -> Result<(), Lost> {
        let index = self.stage.board.index(at);
        let Some(ant) = self.field.places[index].slot(slot).as_mut().filter(|_| amount > 0.0) else { return Ok(()) };
        ant.health -= amount;
        let (target, kind, mut burn) = (ant.insect(at), self.stage.kind(ant.kind), amount);
        self.log.note(|| Happening::Hurt { by, target, blow, amount });
        if ant.health <= 0.0 {
            burn += ant.damage;
            self.field.take_ant(index, slot);
            self.log.note(|| Happening::Died(target));
            if kind.royal {
                return Err(Lost);
            }
        }
        if kind.burns {
            self.hurt_queue(index, burn, target, Blow::Burn);
        }
        Ok(())
    }
}
