//! One battle. Time runs from one action to the next, and all that happens at one time is an *instant*.
//!
//! The rules are written once. The tuned engine and the plain one differ only in how they answer three questions,
//! which [`search`] holds: who acts next, who is in range, and which way is shortest.

mod amounts;
mod deploy;
mod effects;
mod movement;
mod routine;
mod search;
mod strike;
mod targeting;
mod turn;
mod unit;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use sandtable_core::hash::StateHasher;
use sandtable_core::random::mix;

pub(crate) use self::deploy::MAX_GAP;
use self::effects::Affliction;
pub use self::search::Search;
use self::search::{Group, GroupId, Index};
use self::strike::Landing;
use self::unit::Squad;
pub(crate) use self::unit::{Unit, UnitId};
use crate::rules::{Rules, Stance, Use};

/// An army: how many units of which kind, in the order that gives each unit its place.
pub(crate) type Lineup = Vec<(usize, u32)>;

/// What a player can tell an army. The units do all else by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// The army, 0 or 1.
    pub army: usize,
    pub kind: usize,
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// This army, 0 or 1, is the only one with living units.
    Win(usize),
    Draw,
    Stalemate,
    Limit,
}

/// How a battle stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub end: Option<End>,
    pub milliseconds: u32,
    pub armies: [Standing; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// Its share of full hit points left.
    pub hp: f64,
    pub lost: u32,
    pub cost_lost: f64,
}

impl Outcome {
    pub fn is_won_by(&self, army: usize) -> bool {
        self.end == Some(End::Win(army))
    }

    /// An army's share of hit points left, minus the enemy's.
    pub fn margin(&self, army: usize) -> f64 {
        self.armies[army].hp - self.armies[1 - army].hp
    }
}

/// Something that a viewer may show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Missed {
        by: UnitId,
        target: UnitId,
    },
    /// `amount` is in thousandths, shield included.
    Hit {
        by: UnitId,
        target: UnitId,
        amount: i64,
    },
    Healed {
        by: UnitId,
        target: UnitId,
        amount: i64,
    },
    Afflicted {
        by: UnitId,
        target: UnitId,
        effect: usize,
    },
    /// The damage of an effect.
    Suffered {
        target: UnitId,
        effect: usize,
        amount: i64,
    },
    Died(UnitId),
}

#[derive(Clone)]
pub struct Battle {
    rules: Arc<Rules>,
    now: u32,
    end: Option<End>,
    /// The units of the first army, and then those of the second.
    units: Vec<Unit>,
    /// Where the second army starts in `units`.
    split: usize,
    squads: Vec<Squad>,
    living: [u32; 2],
    has_flyers: bool,
    /// The field's width and height.
    size: [usize; 2],
    /// By unit and weapon: the attacks left. It is empty if no weapon has `ammo`.
    ammo: Vec<u32>,
    /// By unit and effect.
    afflictions: Vec<Affliction>,
    /// Strikes in flight and the next damage of effects, by their time and then by the order that they began in.
    landings: BinaryHeap<Reverse<(u32, u64, Landing)>>,
    /// How many times something has moved, attacked or landed.
    changes: u64,
    /// How many living units have found nothing to do since the last change.
    idle: u32,
    /// Set after a death or an empty weapon, either of which may have left nobody able to do harm.
    may_be_harmless: bool,
    /// How many times a unit has acted or looked round. It measures the work that the battle took.
    actions: u64,
    groups: Vec<Group>,
    /// By army: the units that had an enemy to attack when the battle began.
    fighters: [Option<GroupId>; 2],
    /// What the tuned engine keeps to answer searches quickly. The plain engine has none.
    index: Option<Index>,
    /// The units that are due in this instant.
    due: Vec<UnitId>,
    /// A buffer for sorting them.
    draws: Vec<u64>,
    /// The result of the last search for units.
    found: Vec<UnitId>,
    /// The events so far, or `None` if nobody is watching.
    events: Option<Vec<Event>>,
}

impl Battle {
    pub fn play_out(&mut self) -> Outcome {
        self.play_until(u32::MAX);
        self.outcome()
    }

    /// Plays every instant up to and including this time.
    pub fn play_until(&mut self, last_ms: u32) {
        let rules = Arc::clone(&self.rules);
        if let Some(index) = &self.index {
            return self.play_tuned(index.level, &rules, last_ms);
        }
        while self.begin_instant(&rules, last_ms) {
            self.find_due();
            self.land_and_order(&rules);
            self.actions += self.due.len() as u64;
            for place in 0..self.due.len() {
                self.act(&rules, self.due[place]);
            }
            self.check_end(&rules);
        }
    }

    /// Moves the clock to the next instant, unless the battle is over or that comes after `last_ms`.
    #[inline(always)]
    fn begin_instant(&mut self, rules: &Rules, last_ms: u32) -> bool {
        let time = self.next_instant();
        if self.end.is_some() {
            return false;
        } else if time <= last_ms.min(rules.time_limit_ms) {
            self.now = time;
            return true;
        } else if last_ms >= rules.time_limit_ms {
            (self.now, self.end) = (rules.time_limit_ms, Some(End::Limit));
        }
        false
    }

    #[inline(always)]
    pub(crate) fn next_instant(&self) -> u32 {
        let next_action = self.next_action();
        self.landings.peek().map_or(next_action, |Reverse((next_landing, ..))| next_action.min(*next_landing))
    }

    /// Strikes in flight and effects land first. Then the units that are due get a seeded order, which favours neither
    /// army.
    #[inline(never)]
    fn land_and_order(&mut self, rules: &Rules) {
        while let Some(landing) = self.take_landing() {
            self.land(rules, landing);
        }
        // Each unit draws its own number, so a change to one unit leaves the order of the others alone.
        let (units, now) = (&self.units, u64::from(self.now));
        let draw = |&id: &UnitId| mix(units[usize::from(id)].key ^ now) << UnitId::BITS | u64::from(id);
        if let [first, second] = &mut self.due[..] {
            // Two due units is the most common case, and they can be sorted with no branch.
            let draws = [draw(first), draw(second)];
            (*first, *second) = (draws[0].min(draws[1]) as UnitId, draws[0].max(draws[1]) as UnitId);
            return;
        }
        self.draws.clear();
        self.draws.extend(self.due.iter().map(draw));
        self.draws.sort_unstable();
        self.due.iter_mut().zip(&self.draws).for_each(|(id, draw)| *id = *draw as UnitId);
    }

    #[inline]
    fn take_landing(&mut self) -> Option<Landing> {
        self.landings.peek().filter(|Reverse((time, ..))| *time == self.now)?;
        self.landings.pop().map(|Reverse((.., landing))| landing)
    }

    #[inline(always)]
    fn check_end(&mut self, rules: &Rules) {
        if self.living.contains(&0) {
            self.finish(rules);
        } else if self.landings.is_empty() {
            let is_harmless = std::mem::take(&mut self.may_be_harmless) && !self.can_anybody_harm(rules);
            if is_harmless || self.idle == self.living[0] + self.living[1] {
                self.end = Some(End::Stalemate);
            }
        }
    }

    /// Ends the battle once one army is gone. Its strikes in flight still land.
    #[inline(never)]
    fn finish(&mut self, rules: &Rules) {
        while let Some(Reverse((time, _, landing))) = self.landings.pop() {
            if matches!(landing, Landing::Strike { target, .. } if self.unit(target).is_alive())
                && time <= rules.time_limit_ms
            {
                self.now = time;
                self.land(rules, landing);
            }
        }
        self.end = Some(self.living.iter().position(|&living| living > 0).map_or(End::Draw, End::Win));
    }

    #[inline(never)]
    fn can_anybody_harm(&self, rules: &Rules) -> bool {
        let living = || self.squads.iter().filter(|squad| squad.living > 0);
        living().any(|squad| {
            rules.side(squad.army).arms[squad.kind].iter().any(|arm| {
                living().any(|enemy| enemy.army != squad.army && arm.uses[enemy.kind] == Use::Harms)
                    && squad.members.clone().any(|id| self.unit(id).is_alive() && self.has_ammo(rules, id, arm))
            })
        })
    }

    /// Notes that something has changed, so that no unit counts as idle until it has looked round again.
    #[inline]
    fn note_change(&mut self) {
        self.changes += 1;
        self.idle = 0;
    }

    #[inline]
    fn emit(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    /// Gives the stance to every unit of that kind in that army, from its next action on.
    pub fn order(&mut self, order: Order) {
        let squads = self.squads.iter_mut().filter(|squad| (squad.army, squad.kind) == (order.army, order.kind));
        squads.for_each(|squad| squad.stance = order.stance);
        self.find_routines(&Arc::clone(&self.rules));
        self.note_change();
    }

    pub fn outcome(&self) -> Outcome {
        let standing = |army: usize| {
            let (mut standing, mut left, mut full) = (Standing::default(), 0, 0);
            for unit in self.army(army).map(|id| self.unit(id)) {
                (left, full) = (left + unit.hp_at(self.now), full + unit.full_hp);
                if !unit.is_alive() {
                    standing.lost += 1;
                    standing.cost_lost += unit.cost;
                }
            }
            Standing { hp: left as f64 / full.max(1) as f64, ..standing }
        };
        Outcome { end: self.end, milliseconds: self.now, armies: [standing(0), standing(1)] }
    }

    /// The units that each entry of the two armies has lost.
    pub(crate) fn losses(&self) -> impl Iterator<Item = u32> {
        self.squads.iter().map(|squad| squad.members.len() as u32 - squad.living)
    }

    pub fn end(&self) -> Option<End> {
        self.end
    }

    pub fn actions(&self) -> u64 {
        self.actions
    }

    pub(crate) fn now(&self) -> u32 {
        self.now
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.size
    }

    #[inline]
    pub(crate) fn unit(&self, id: UnitId) -> &Unit {
        &self.units[usize::from(id)]
    }

    #[inline]
    fn unit_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.units[usize::from(id)]
    }

    /// An army's units, including the dead.
    #[inline]
    pub(crate) fn army(&self, army: usize) -> Range<UnitId> {
        if army == 0 { 0..self.split as UnitId } else { self.split as UnitId..self.units.len() as UnitId }
    }

    pub(crate) fn stance(&self, id: UnitId) -> Stance {
        self.squad(id).stance
    }

    #[inline]
    fn squad(&self, id: UnitId) -> &Squad {
        &self.squads[usize::from(self.unit(id).squad)]
    }

    /// Starts to keep events, and hands over those so far.
    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        self.events.replace(Vec::new()).unwrap_or_default()
    }

    /// A hash of all that decides the rest of the battle. Replays store it.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.number(self.now).number(self.end.is_some());
        self.units.iter().for_each(|unit| unit.hash(&mut hasher));
        self.squads.iter().for_each(|squad| _ = hasher.number(squad.stance as u8));
        self.ammo.iter().for_each(|&left| _ = hasher.number(left));
        self.afflictions.iter().for_each(|affliction| affliction.hash(&mut hasher));
        for Reverse((time, _, landing)) in self.landings.clone().into_sorted_vec() {
            landing.hash(hasher.number(time));
        }
        hasher.finish()
    }
}
