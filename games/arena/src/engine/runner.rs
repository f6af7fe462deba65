//! Plays many battles on either engine, with the same results.

use std::sync::Arc;

use sandtable_arena_simd::{self as simd, MAX_UNITS, Unsupported};
pub use sandtable_arena_simd::{Isa, Job};
use sandtable_core::Diagnostic;
use sandtable_core::experiment::Engine;

use crate::engine::{Battle, End, Event, Placement};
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

/// The largest numbers in any battle of a job, which decide whether the vector engine can take it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    pub units: usize,
    /// The greatest `steps` or `detect`.
    pub count: u32,
}

#[derive(Clone)]
pub struct Runner {
    rules: Arc<Rules>,
    fast: Option<simd::Engine>,
}

impl Runner {
    /// `rules` should hold only the kinds that take part, since the vector engine has room for few.
    pub fn new(rules: Rules, demand: Demand, engine: Engine, isa: Isa) -> Result<Self, Diagnostic> {
        let fast = match engine {
            Engine::Reference => None,
            Engine::Auto => vector_engine(&rules, demand, isa).ok(),
            Engine::Fast => Some(vector_engine(&rules, demand, isa).map_err(|Unsupported(what)| {
                Diagnostic::new(format!("the fast engine cannot take {what}"))
                    .advise("choose the engine `auto` or `reference`")
                    .see("engine")
            })?),
        };
        Ok(Self { rules: Arc::new(rules), fast })
    }

    /// As [`Self::new`], but falls back on the reference engine if the vector engine cannot take the battles.
    pub(crate) fn lenient(rules: Rules, demand: Demand, engine: Engine) -> Self {
        let fast = (engine != Engine::Reference).then(|| vector_engine(&rules, demand, Isa::best()).ok());
        Self { rules: Arc::new(rules), fast: fast.flatten() }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn is_fast(&self) -> bool {
        self.fast.is_some()
    }

    /// Whether the vector engine could take these battles, whichever engine was asked for.
    pub(crate) fn could_be_fast(&self, demand: Demand) -> bool {
        self.is_fast() || vector_engine(&self.rules, demand, Isa::best()).is_ok()
    }

    pub fn name(&self) -> &'static str {
        self.fast.as_ref().map_or("reference", |engine| engine.isa().name())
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
        let Some(engine) = &self.fast else {
            return job.battles.clone().for_each(|battle| play_plainly(battle, &mut finish));
        };
        let mut feeder = Feeder { lineup: &lineup, finish: &mut finish, teams: job.teams, unfinished: Vec::new() };
        engine.play(job, &mut feeder);
        // The vector engine needs a few periods to notice a stalemate, so at the frame limit it may have missed one.
        for battle in feeder.unfinished {
            play_plainly(battle, &mut finish);
        }
    }
}

fn vector_engine(rules: &Rules, demand: Demand, isa: Isa) -> Result<simd::Engine, Unsupported> {
    let sizes = [
        ("units", demand.units, MAX_UNITS),
        ("kinds", rules.kinds.len(), simd::MAX_KINDS),
        ("as `steps` or `detect`", demand.count as usize, u8::MAX.into()),
    ];
    if let Some((what, size, most)) = sizes.into_iter().find(|(_, size, most)| size > most) {
        return Err(Unsupported(format!("{size} {what} (the most is {most})")));
    }
    if rules.kinds.iter().any(|kind| kind.behaviour.is_some()) {
        return Err(Unsupported("a kind with a behaviour of its own".into()));
    }
    let board = rules.board;
    // The vector engine refuses any board wider than this, so there is no need to list more of a vast zone.
    let span = board.span().min(i8::MAX as u32);
    let kinds = rules.kinds.iter().map(|kind| vector_kind(kind, span)).collect();
    let rules = simd::Rules { width: board.width, height: board.height, friendly_fire: board.friendly_fire, kinds };
    simd::Engine::new(&rules, isa)
}

fn vector_kind(kind: &Kind, span: u32) -> simd::Kind {
    let stats = &kind.stats;
    simd::Kind {
        hp: stats.hp,
        vision: stats.vision,
        damage: kind.damage.clone(),
        zone: kind.zone_within(stats.vision.min(span)).map(|offset| (offset.x, offset.y)).collect(),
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
    }
}

/// Hands battles to the vector engine and takes them back. It runs once a battle, so it allocates nothing.
struct Feeder<Lineup, Finish> {
    lineup: Lineup,
    finish: Finish,
    teams: bool,
    unfinished: Vec<u64>,
}

impl<Lineup, Units, Finish> simd::Battles for Feeder<Lineup, Finish>
where
    Lineup: Fn(u64) -> Units,
    Units: Iterator<Item = Placement>,
    Finish: FnMut(&Ending<'_>),
{
    fn spawn(&mut self, battle: u64, units: &mut [simd::Unit; MAX_UNITS]) -> usize {
        // Teams count up from 0 and lone units down from the top. There are never more sides than units.
        let (mut count, mut lone_side) = (0, MAX_UNITS as u8);
        for (slot, Placement { kind, at, hp, steps, detect, team }) in units.iter_mut().zip((self.lineup)(battle)) {
            lone_side -= u8::from(self.teams && team.is_none());
            let side = team.map_or(lone_side, |team| team as u8) % MAX_UNITS as u8;
            let (kind, x, y) = (kind as u8, at.x as u8, at.y as u8);
            *slot = simd::Unit { kind, x, y, steps: steps as u8, detect: detect as u8, side, hp: hp.unwrap_or(0) };
            count += 1;
        }
        count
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
