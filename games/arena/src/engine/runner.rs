//! Plays many battles on either engine, with the same results.

use std::sync::Arc;

use sandtable_arena_simd::{self as simd, CrowdKernel, LaneKernel, MAX_UNITS};
pub use sandtable_arena_simd::{Isa, Job};
use sandtable_core::experiment::Engine;

use crate::engine::{Battle, End, Event, Placement};
use crate::file::{GlobalRules, Targeting};
use crate::rules::zone::Zone;
use crate::rules::{Kind, Rules};

/// A battle at its end. Each slice has an entry for each unit, in spawn order.
#[derive(Clone, Copy, Debug)]
pub struct Ending<'a> {
    pub battle: u64,
    pub kinds: &'a [u8],
    pub hp: &'a [u16],
    /// The damage that it dealt to other sides, each hit capped at its victim's HP. It needs [`Job::attribution`].
    pub dealt: &'a [u32],
    /// How many units of other sides it hurt in the frame in which they died. Counted only with [`Job::attribution`].
    pub kills: &'a [u32],
    /// The last frame in which a unit lost HP or exploded, or 0.
    pub last_damage_frame: u64,
    /// Whether it was played to its end, and stopped at the frame limit.
    pub at_limit: bool,
}

/// The largest numbers in any battle of a job, which decide whether the lane kernel can take it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    pub units: usize,
    /// The greatest `steps` or `detect`.
    pub count: u32,
}

#[derive(Clone)]
pub struct Runner {
    rules: Arc<Rules>,
    kernel: Kernel,
    isa: Isa,
}

#[derive(Clone)]
enum Kernel {
    Reference,
    Lanes(LaneKernel),
    Crowd(Box<CrowdKernel>),
}

impl Runner {
    /// `rules` should hold only the kinds that take part, since the quickest kernel has room for few. A kind with a
    /// behaviour of its own needs the reference engine, whichever is asked for.
    pub fn new(rules: Rules, demand: Demand, engine: Engine, isa: Isa) -> Self {
        let kernel = if engine == Engine::Reference || rules.kinds.iter().any(|kind| kind.behaviour.is_some()) {
            Kernel::Reference
        } else {
            let (rules, is_small) = (vector_rules(&rules), demand.units <= MAX_UNITS && demand.count <= u8::MAX.into());
            let lanes = is_small.then(|| LaneKernel::new(&rules, isa)).flatten();
            lanes.map_or_else(|| Kernel::Crowd(Box::new(CrowdKernel::new(&rules, isa))), Kernel::Lanes)
        };
        Self { rules: Arc::new(rules), kernel, isa }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn is_fast(&self) -> bool {
        !matches!(self.kernel, Kernel::Reference)
    }

    pub fn name(&self) -> &'static str {
        if self.is_fast() { self.isa.name() } else { "reference" }
    }

    /// Gives `finish` each battle once, in any order. A battle's teams must be numbered from 0 with no gap.
    pub fn play<Units: Iterator<Item = Placement>>(
        &self,
        job: &Job,
        lineup: impl Fn(u64) -> Units,
        mut finish: impl FnMut(&Ending<'_>),
    ) {
        let mut reference = ReferenceRunner::new(&self.rules);
        let mut play_plainly = |battle, finish: &mut dyn FnMut(&Ending<'_>)| {
            finish(&reference.play(job, battle, &mut lineup(battle)));
        };
        let mut feeder = Feeder {
            rules: &self.rules,
            lineup: &lineup,
            finish: &mut finish,
            teams: job.teams,
            unfinished: Vec::new(),
        };
        match &self.kernel {
            Kernel::Reference => return job.battles.clone().for_each(|battle| play_plainly(battle, &mut finish)),
            Kernel::Lanes(kernel) => kernel.play(job, &mut feeder),
            Kernel::Crowd(kernel) => kernel.play(job, &mut feeder),
        }
        // The vector engine needs a few periods to notice a stalemate, so at the frame limit it may have missed one.
        for battle in feeder.unfinished {
            play_plainly(battle, &mut finish);
        }
    }
}

fn vector_rules(rules: &Rules) -> simd::Rules {
    let GlobalRules { width, height, friendly_fire, ring_damage, .. } = rules.board;
    let kinds = rules.kinds.iter().map(|kind| vector_kind(kind, rules.board.span())).collect();
    simd::Rules { width, height, friendly_fire, ring_every: rules.board.ring_frames(), ring_damage, kinds }
}

fn vector_kind(kind: &Kind, span: u32) -> simd::Kind {
    let stats = &kind.stats;
    let (zone, range) = match &kind.zone {
        Zone::Ring(distances) => (Vec::new(), Some(distances.clone())),
        Zone::Drawn { .. } => {
            (kind.zone_within(span.min(stats.vision + 1)).map(|offset| (offset.x, offset.y)).collect(), None)
        }
    };
    simd::Kind {
        hp: stats.hp,
        vision: stats.vision,
        damage: kind.damage.clone(),
        zone,
        range,
        armor: stats.armor,
        cooldown: stats.cooldown.into(),
        move_every: stats.move_every.into(),
        flies: stats.flies,
        hits_ground: stats.hits_ground,
        hits_air: stats.hits_air,
        prefers_air: stats.prefers_air,
        chases: stats.chases,
        patrols: stats.patrols,
        returns_home: stats.returns_home,
        sieges: stats.sieges,
        shield: stats.shield,
        hidden: stats.hidden,
        triggered: stats.triggered,
        detects: stats.detects,
        annihilates: stats.annihilates,
        impervious: stats.impervious,
        targeting: match stats.targeting {
            Targeting::Weakest => simd::Targeting::Weakest,
            Targeting::Strongest => simd::Targeting::Strongest,
            Targeting::Threat => simd::Targeting::Threat,
            Targeting::Harmless => simd::Targeting::Harmless,
        },
        leads: stats.leads,
        ambushes: stats.ambushes,
        steady_hp: kind.steady_hp,
        threat: kind.threat,
    }
}

/// Hands battles to the vector engine and takes them back. It runs once a battle, so it allocates nothing.
struct Feeder<'a, Lineup, Finish> {
    rules: &'a Rules,
    lineup: Lineup,
    finish: Finish,
    teams: bool,
    unfinished: Vec<u64>,
}

impl<Lineup, Units, Finish> simd::Battles for Feeder<'_, Lineup, Finish>
where
    Lineup: Fn(u64) -> Units,
    Units: Iterator<Item = Placement>,
    Finish: FnMut(&Ending<'_>),
{
    fn spawn(&mut self, battle: u64, units: &mut [simd::Unit; MAX_UNITS]) -> Option<usize> {
        // Teams count up from 0 and lone units down from the top. There are never more sides than units.
        let (mut count, mut lone_side) = (0, MAX_UNITS as u8);
        for (slot, Placement { kind, at, hp, steps, detect, team }) in units.iter_mut().zip((self.lineup)(battle)) {
            lone_side -= u8::from(self.teams && team.is_none());
            let side = team.map_or(lone_side, |team| team as u8) % MAX_UNITS as u8;
            let (kind, x, y) = (kind as u8, at.x as u8, at.y as u8);
            *slot = simd::Unit { kind, x, y, steps: steps as u8, detect: detect as u8, side, hp: hp.unwrap_or(0) };
            count += 1;
        }
        Some(count)
    }

    fn finish(&mut self, finished: &simd::Finished<'_>) {
        let &simd::Finished { battle, units, hp, last_damage_frame, dealt, kills: narrow_kills, unfinished } = finished;
        if unfinished {
            return self.unfinished.push(battle);
        }
        let (mut kinds, mut kills) = ([0; MAX_UNITS], [0; MAX_UNITS]);
        for ((kind, kills), (unit, &narrow)) in kinds.iter_mut().zip(&mut kills).zip(units.iter().zip(narrow_kills)) {
            (*kind, *kills) = (unit.kind, narrow.into());
        }
        let (kinds, kills) = (&kinds[..units.len()], &kills[..units.len()]);
        (self.finish)(&Ending { battle, kinds, hp, dealt, kills, last_damage_frame, at_limit: false });
    }
}

impl<Lineup, Units, Finish> simd::Crowds for Feeder<'_, Lineup, Finish>
where
    Lineup: Fn(u64) -> Units,
    Units: Iterator<Item = Placement>,
    Finish: FnMut(&Ending<'_>),
{
    fn spawn(&mut self, battle: u64, units: &mut Vec<simd::Recruit>) {
        units.extend((self.lineup)(battle).map(|Placement { kind, at, hp, steps, detect, team }| {
            let hp = hp.unwrap_or(self.rules.kinds[kind].stats.hp);
            simd::Recruit { kind: kind as u8, x: at.x as u16, y: at.y as u16, hp, steps, detect, team }
        }));
    }

    fn finish(&mut self, battle: u64, outcome: &simd::Outcome) {
        let &simd::Outcome { ref kinds, ref hp, ref dealt, ref kills, last_damage_frame, unfinished } = outcome;
        if unfinished {
            return self.unfinished.push(battle);
        }
        (self.finish)(&Ending { battle, kinds, hp, dealt, kills, last_damage_frame, at_limit: false });
    }
}

/// Plays battles on the reference engine, reusing its buffers from one to the next.
struct ReferenceRunner {
    battle: Battle,
    sides: Vec<u32>,
    kinds: Vec<u8>,
    hp: Vec<u16>,
    dealt: Vec<u32>,
    kills: Vec<u32>,
}

impl ReferenceRunner {
    fn new(rules: &Arc<Rules>) -> Self {
        let battle = Battle::new(rules.clone());
        Self { battle, sides: Vec::new(), kinds: Vec::new(), hp: Vec::new(), dealt: Vec::new(), kills: Vec::new() }
    }

    fn play(&mut self, job: &Job, number: u64, units: &mut dyn Iterator<Item = Placement>) -> Ending<'_> {
        let Self { battle, sides, kinds, hp, dealt, kills } = self;
        battle.restart(units);
        refill(sides, battle.units().iter().map(|unit| unit.side));
        refill(kinds, battle.units().iter().map(|unit| unit.placed.kind as u8));
        refill(dealt, sides.iter().map(|_| 0));
        refill(kills, sides.iter().map(|_| 0));
        let earns = |by: usize, unit: usize| job.attribution && sides[by] != sides[unit];
        battle.play(job.frames, &mut |event| match event {
            Event::Damaged { unit, by, amount } if earns(by, unit) => {
                dealt[by] = dealt[by].saturating_add(amount.into());
            }
            Event::Killed { unit, by } if earns(by, unit) => kills[by] += 1,
            _ => {}
        });
        refill(hp, battle.units().iter().map(|unit| unit.hp));
        let at_limit = job.frames.is_none() && battle.end() == Some(End::Limit);
        Ending { battle: number, kinds, hp, dealt, kills, last_damage_frame: battle.last_damage_frame(), at_limit }
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
