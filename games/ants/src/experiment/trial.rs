//! What one ant adds to a tunnel's defence against one kind of bee.
//!
//! Another ant, the *escort*, holds step 0 against a stream of bees that come ever faster until they break through.
//! The same stream is played with and without the ant, so a wall or a queen is credited with what it lets the escort
//! do.

use std::sync::{Arc, OnceLock};

use sandtable_core::random::{Stream, battle_seed};
use serde_json::{Value, json};

use crate::scenario::ample_turns;
use crate::{Arrival, Battle, Board, End, KindId, Order, Spot, Stage, Tool};

const STREAM_BEES: u32 = 32;
/// The most turns between the first bees. It falls by one with every four bees.
const FIRST_GAP: u32 = 7;
/// A longer tunnel is cut to this, since each of its steps is tried.
const LONGEST_TUNNEL: u32 = 32;
/// How many streams are played to choose the ant's step. They have their own seed, so that the choice does not bias
/// the battles that are measured.
const PLACING_STREAMS: u64 = 24;
const PLACING_SEED: u64 = u64::MAX;

pub(super) struct Trial {
    pub ant: KindId,
    pub bee: KindId,
    pub escort: KindId,
    pub bee_health: f64,
    pub best_step: OnceLock<u32>,
}

/// What a defence did in one battle, or what the ant added to it.
pub(super) struct Score {
    pub damage: f64,
    pub turns: i64,
    /// The food that was earned.
    pub food: i64,
}

impl Trial {
    /// The step at which the ant adds the most damage.
    pub(super) fn step(&self, rules: &Stage) -> u32 {
        *self.best_step.get_or_init(|| {
            let mut totals = vec![0.0; rules.board.length.min(LONGEST_TUNNEL) as usize];
            for number in 0..PLACING_STREAMS {
                let seed = battle_seed(PLACING_SEED, number);
                let mut battle = Battle::new(Arc::new(self.stage(rules, seed)), seed);
                for (step, total) in (0..).zip(&mut totals) {
                    *total += self.hold(&mut battle, seed, Some(step)).map_or(f64::NEG_INFINITY, |held| held.damage);
                }
            }
            (0..).zip(totals).min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(step, _)| step)
        })
    }

    /// `None` if the tunnel has no room for the ant.
    pub(super) fn play(&self, rules: &Stage, seed: u64) -> Option<Score> {
        let mut battle = Battle::new(Arc::new(self.stage(rules, seed)), seed);
        let with = self.hold(&mut battle, seed, Some(self.step(rules)))?;
        let without = self.hold(&mut battle, seed, None)?;
        Some(Score {
            damage: with.damage - without.damage,
            turns: with.turns - without.turns,
            food: with.food - without.food,
        })
    }

    /// The fields of a scenario that plays the battle with the ant.
    pub(super) fn fields(&self, rules: &Stage, seed: u64) -> Value {
        let stage = self.stage(rules, seed);
        let name = |kind| &stage.kind(kind).name;
        let wave = |bee: &Arrival| json!({"turn": bee.turn, "bee": name(bee.kind), "health": bee.health});
        let deploy = |kind, step| json!({"turn": 0, "ant": name(kind), "tunnel": 0, "step": step});
        json!({
            "layout": stage.board,
            "food": stage.food,
            "max_turns": stage.max_turns,
            "plan": null,
            "bot": "script",
            "waves": stage.arrivals.iter().map(wave).collect::<Value>(),
            "deploy": [deploy(self.escort, 0), deploy(self.ant, self.step(rules))],
        })
    }

    fn stage(&self, rules: &Stage, seed: u64) -> Stage {
        let (mut gaps, mut turn) = (Stream::new(seed, "gaps"), 0);
        let arrival = |number: u32| {
            let arrival = Arrival { turn, kind: self.bee, health: self.bee_health, tunnel: None, step: None };
            turn += gaps.below(u64::from(FIRST_GAP - number / 4) + 1) as u32;
            arrival
        };
        let mut stage = Stage {
            kinds: Arc::clone(&rules.kinds),
            board: Board { tunnels: 1, length: rules.board.length.min(LONGEST_TUNNEL), water_every: 0 },
            food: rules.kind(self.escort).cost + rules.kind(self.ant).cost,
            pick: rules.pick,
            max_turns: 0,
            arrivals: (0..STREAM_BEES).map(arrival).collect(),
            script: Vec::new(),
        };
        stage.max_turns = ample_turns(&stage);
        stage
    }

    /// Plays the stream from its start, with the ant at a step or without it.
    fn hold(&self, battle: &mut Battle, seed: u64, step: Option<u32>) -> Option<Score> {
        battle.restart(seed);
        for (kind, step) in [(self.escort, 0)].into_iter().chain(step.map(|step| (self.ant, step))) {
            battle.deploy(Order { tool: Tool::Ant(kind), at: Spot { tunnel: 0, step } }, &mut ()).ok()?;
        }
        let unspent = battle.food();
        while battle.end().is_none() {
            battle.finish_turn(&mut ());
        }
        // A tunnel that kills every bee counts as having held until the turn limit.
        let turns = if battle.end() == Some(End::Won) { battle.stage().max_turns } else { battle.turn() };
        Some(Score { damage: battle.damage_dealt(), turns: turns.into(), food: (battle.food() - unspent) as i64 })
    }
}
