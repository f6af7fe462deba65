//! Effects, such as poison, a slow or a stun.

use sandtable_core::hash::StateHasher;

use super::strike::Landing;
use super::{Battle, Event, UnitId};
use crate::rules::{Rules, milliseconds, thousandths_up};

const TICK_MS: u32 = 1000;

/// One effect on one unit. The default is one that has never been applied.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Affliction {
    since: u32,
    until: u32,
    /// The unit that applied it last, whose stats its damage reads.
    source: UnitId,
    /// When its next damage is due. A tick that lands at any other time belongs to an earlier application, and is
    /// ignored.
    next_tick: Option<u32>,
    speed: f64,
    reload: f64,
    stuns: bool,
}

impl Affliction {
    /// An effect takes hold after the instant in which it is applied, so that simultaneous blows stay simultaneous.
    #[inline]
    pub(super) fn holds_at(&self, now: u32) -> bool {
        self.since < now && now < self.until
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.number(self.since).number(self.until).number(self.source).number(self.stuns);
        hasher.number(self.speed.to_bits()).number(self.reload.to_bits());
    }
}

impl Battle {
    fn affliction_index(rules: &Rules, id: UnitId, effect: usize) -> usize {
        usize::from(id) * rules.model.effects.len() + effect
    }

    pub(super) fn affliction(&self, rules: &Rules, id: UnitId, effect: usize) -> &Affliction {
        &self.afflictions[Self::affliction_index(rules, id, effect)]
    }

    #[inline]
    fn holding(&self, rules: &Rules, id: UnitId) -> impl Iterator<Item = &Affliction> {
        let own = match rules.model.effects.len() {
            0 => &[],
            effects => &self.afflictions[Self::affliction_index(rules, id, 0)..][..effects],
        };
        own.iter().filter(|affliction| affliction.holds_at(self.now))
    }

    /// The effects that a unit bears, for a viewer.
    pub(crate) fn effects_on(&self, id: UnitId) -> impl Iterator<Item = usize> {
        (0..self.rules.model.effects.len())
            .filter(move |&effect| self.now < self.affliction(&self.rules, id, effect).until)
    }

    #[inline]
    pub(super) fn stunned_until(&self, rules: &Rules, id: UnitId) -> Option<u32> {
        self.holding(rules, id).filter(|affliction| affliction.stuns).map(|affliction| affliction.until).max()
    }

    #[inline]
    pub(super) fn speed_factor(&self, rules: &Rules, id: UnitId) -> f64 {
        self.holding(rules, id).map(|affliction| affliction.speed).product()
    }

    #[inline]
    pub(super) fn reload_factor(&self, rules: &Rules, id: UnitId) -> f64 {
        self.holding(rules, id).map(|affliction| affliction.reload).product()
    }

    /// Applying an effect again restarts its duration, but not its once-a-second damage. Otherwise quick hits would put
    /// that damage off for ever.
    pub(super) fn afflict(&mut self, rules: &Rules, by: UnitId, target: UnitId, effect: usize) {
        let model = &rules.model.effects[effect];
        let [seconds, speed, reload, stuns] = [model.seconds, model.speed, model.reload, model.stuns]
            .map(|formula| self.amount(rules, formula, by, target));
        let (now, duration_ms) = (self.now, milliseconds(seconds));
        if duration_ms == 0 {
            return;
        }
        let (source, kind) = (self.unit(by), self.unit(target).kind());
        let hurts = rules.side(source.army()).entry(model.damage, source.kind(), kind).can_be_positive;
        let affliction = &mut self.afflictions[Self::affliction_index(rules, target, effect)];
        let is_unbroken = |tick: &u32| now < affliction.until || (now == affliction.until && *tick == now);
        let kept_tick = affliction.next_tick.filter(is_unbroken);
        let starts_ticking = hurts && kept_tick.is_none() && duration_ms >= TICK_MS;
        *affliction = Affliction {
            since: if now < affliction.until { affliction.since } else { now },
            until: now + duration_ms,
            source: by,
            next_tick: kept_tick.or(starts_ticking.then_some(now + TICK_MS)),
            speed: speed.max(0.0),
            reload: reload.max(0.0),
            stuns: stuns > 0.0,
        };
        if starts_ticking {
            self.launch(TICK_MS, Landing::Tick { bearer: target, effect: effect as u8 });
        }
        self.emit(Event::Afflicted { by, target, effect });
    }

    /// The damage that an effect does once a second, its last moment included.
    pub(super) fn tick(&mut self, rules: &Rules, bearer: UnitId, effect: usize) {
        let index = Self::affliction_index(rules, bearer, effect);
        let Affliction { until, source, next_tick, .. } = self.afflictions[index];
        if next_tick != Some(self.now) || self.now > until || !self.unit(bearer).is_alive() {
            return;
        }
        let amount = thousandths_up(self.amount(rules, rules.model.effects[effect].damage, source, bearer));
        self.emit(Event::Suffered { target: bearer, effect, amount });
        self.hurt(rules, bearer, amount);
        // A tick is scheduled even if the effect would be over by then, since a new hit may extend it.
        self.afflictions[index].next_tick = (self.now < until).then_some(self.now + TICK_MS);
        if self.now < until {
            self.launch(TICK_MS, Landing::Tick { bearer, effect: effect as u8 });
        }
    }
}
