//! The studies: what each ant is worth against each bee, and how often each bot wins each plan.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sandtable_core::document::kinds::merge;
use sandtable_core::experiment::{
    Capabilities, CounterId, ExperimentOptions, Metric, MetricId, MetricKind, Purpose, Study, Support,
};
use sandtable_core::random::battle_seed;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Sort, names};
use serde_json::{Value, json};

use super::trial::Trial;
use crate::{Battle, Bot, Defender, End, KindId, Scenario, Side, Stage};

const CAPABILITIES: Capabilities = Capabilities {
    armies: Support::Instead("list ants under `deploy`"),
    units: Support::Instead("choose the bees with `plan` or `waves`"),
    // It has one engine, but has always accepted a request for the fast one.
    ..Capabilities::all("ants")
};
const MATCHUPS_BATTLES: u64 = 1000;
const LAB_BATTLES: u64 = 200;
/// In a long run, the planner plays one battle for this many of each other bot.
const PLANNER_SLOWDOWN: u64 = 100;
/// The planner is slow, so it plays at most this many games, or one for every 100 of another bot's if that is more.
const PLANNER_BATTLES: u64 = 100;
/// Now and then an ant lets a tunnel hold out for about this many more bees and turns, which a small sample may miss.
const LUCKY_BEES: f64 = 4.0;
const LUCKY_TURNS: u64 = 10;
/// Damage is recorded in thousandths.
const SCALE: u64 = 1000;

pub(crate) struct Experiment {
    pub(super) scenario: Scenario,
    pub(super) studies: Vec<Study>,
    /// One for each study.
    pub(super) study_kinds: Vec<StudyKind>,
}

pub(super) enum StudyKind {
    Worth(Worth),
    Defence(Defence),
}

/// The study of one ant against one kind of bee. Its metrics are what the ant adds for each food that it costs.
pub(super) struct Worth {
    pub trial: Trial,
    pub damage: MetricId,
    pub delay: MetricId,
    /// Only an ant that harvests has it.
    pub food: Option<MetricId>,
}

/// The study of one bot that defends one colony against one plan of attack.
pub(super) struct Defence {
    pub bot: Bot,
    /// The names of a plan and a layout, or `None` for the file's own scenario.
    pub preset: Option<(String, String)>,
    stage: Arc<Stage>,
    pub win: MetricId,
    pub kills: MetricId,
    pub turns: MetricId,
    /// The games that reach the turn limit, which nobody wins.
    pub unfinished: CounterId,
}

impl Experiment {
    pub(crate) fn new(scenario: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        CAPABILITIES.check(options)?;
        let usual_battles = if options.purpose == Purpose::Lab { LAB_BATTLES } else { MATCHUPS_BATTLES };
        let battles = options.battles.unwrap_or(usual_battles);
        let mut experiment = Self { scenario: scenario.clone(), studies: Vec::new(), study_kinds: Vec::new() };
        let stage = scenario.stage();

        let escort = stage.find_kind(Side::Ant, &scenario.file.rules.escort)?;
        let bees = chosen(stage, Side::Bee, &options.kinds)?;
        let bees: Vec<_> = bees.into_iter().map(|bee| (bee, bee_health(scenario, bee))).collect();
        for ant in chosen(stage, Side::Ant, &options.kinds)? {
            for &(bee, bee_health) in &bees {
                experiment.add_worth(Trial { ant, bee, escort, bee_health, best_step: OnceLock::new() }, battles);
            }
        }

        let mut games = Vec::new();
        for plan in scenario.file.plans.keys() {
            for layout in scenario.file.layouts.keys() {
                let stage = scenario.usual_stage(plan, layout);
                games.extend(stage.map(|stage| (Some((plan.clone(), layout.clone())), Arc::new(stage))));
            }
        }
        games.order_by(|a, b| hive_health(&a.1).total_cmp(&hive_health(&b.1)));
        games.insert(0, (None, Arc::clone(stage)));
        for (preset, stage) in games {
            let bots = [Bot::Script, Bot::Simple, Bot::Planner].into_iter();
            for bot in bots.filter(|&bot| bot != Bot::Script || !stage.script.is_empty()) {
                // A script made for one game would only hamper the other bots in another.
                let alone = || Arc::new(Stage { script: Vec::new(), ..Stage::clone(&stage) });
                let keeps_script = bot == Bot::Script || preset.is_none() || stage.script.is_empty();
                let stage = if keeps_script { Arc::clone(&stage) } else { alone() };
                experiment.add_defence(bot, preset.clone(), stage, battles);
            }
        }
        Ok(experiment)
    }

    fn add_worth(&mut self, trial: Trial, battles: u64) {
        let stage = self.scenario.stage();
        let (ant, bee) = (&stage.kind(trial.ant).name, &stage.kind(trial.bee).name);
        let name = format!("{ant}.{bee}");
        let mut study = Study { name, battles, chunk_battles: 2000, pilot_battles: 2000, ..Study::default() };
        let lucky_damage = (LUCKY_BEES * trial.bee_health * SCALE as f64) as u64;
        let metric = |family, about| Metric::new(family, MetricKind::Amount, about).of(ant).part(bee).signed();
        let about =
            "The extra damage that the ant brings to a tunnel that this kind of bee attacks, divided by its cost";
        let damage = study.add_metric(metric("worth", about).scaled(SCALE).in_events_of(lucky_damage));
        let about = "The extra turns for which the ant lets that tunnel hold out, divided by its cost";
        let delay = study.add_metric(metric("delay", about).in_events_of(LUCKY_TURNS));
        let about = "The food that the ant earns until it falls or the attack ends, divided by its cost";
        let food = Metric { signed: false, ..metric("food", about).in_events_of(LUCKY_TURNS) };
        let food = (stage.kind(trial.ant).harvest > 0).then(|| study.add_metric(food));
        self.studies.push(study);
        self.study_kinds.push(StudyKind::Worth(Worth { trial, damage, delay, food }));
    }

    fn add_defence(&mut self, bot: Bot, preset: Option<(String, String)>, stage: Arc<Stage>, battles: u64) {
        let name =
            preset.as_ref().map_or(bot.name().into(), |(plan, layout)| format!("{}.{plan}.{layout}", bot.name()));
        let slow = bot == Bot::Planner;
        let battles = if slow { battles.min(PLANNER_BATTLES).max(battles / PLANNER_SLOWDOWN) } else { battles };
        let (chunk_battles, pilot_battles) = if slow { (2, 2) } else { (1000, 1000) };
        let mut study = Study { name, battles, chunk_battles, pilot_battles, slow, ..Study::default() };
        let metric = |family, kind, about| {
            let metric = Metric::new(family, kind, about).of(bot.name());
            if let Some((plan, layout)) = &preset { metric.part(plan).part(layout) } else { metric }
        };
        let kills = metric("kills", MetricKind::Share, "The share of the bees that the bot kills");
        let win = metric("win", MetricKind::Share, "The share of games that the bot wins").steered_by(&kills);
        let turns = metric("turns", MetricKind::Amount, "How many turns the bot's games last");
        let [win, kills, turns] = [win, kills, turns].map(|metric| study.add_metric(metric));
        let unfinished = study.add_counter();
        self.studies.push(study);
        self.study_kinds.push(StudyKind::Defence(Defence { bot, preset, stage, win, kills, turns, unfinished }));
    }
}

/// The kinds of one side that were asked for, or all if none was.
fn chosen(stage: &Stage, side: Side, wanted: &[String]) -> Result<Vec<KindId>, Diagnostic> {
    let all = stage.kinds.iter().map(|kind| kind.name.as_str());
    let wanted = wanted.iter().map(|name| names::find("kind", name, all.clone())).collect::<Result<Vec<_>, _>>()?;
    let of_side = stage.kinds_of(side).map(|(id, _)| id);
    let named: Vec<KindId> = of_side.clone().filter(|&id| wanted.contains(&id.into())).collect();
    Ok(if named.is_empty() { of_side.collect() } else { named })
}

/// The health of this kind of bee in the scenario. If the scenario has no such bee, it is the kind's own health, or
/// else the least that any plan gives it.
fn bee_health(scenario: &Scenario, bee: KindId) -> f64 {
    let kind = scenario.stage().kind(bee);
    let in_scenario =
        scenario.stage().arrivals.iter().find(|arrival| arrival.kind == bee).map(|arrival| arrival.health);
    let in_plans = scenario.file.plans.values().filter_map(|plan| Some(plan.health_of.get(&kind.name)?.0));
    in_scenario.or(kind.health).or(in_plans.reduce(f64::min)).unwrap_or(scenario.file.rules.bee_health)
}

/// The health of all the bees together, by which the plans are sorted from easy to hard.
fn hive_health(stage: &Stage) -> f64 {
    stage.arrivals.iter().map(|arrival| arrival.health).sum()
}

impl Worth {
    pub(super) fn record(&self, rules: &Stage, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let weight = rules.kind(self.trial.ant).cost.max(1).into();
        let mut samples = tally.samples();
        let stop = tally.stop.clone();
        for number in battles.take_while(|_| !stop.is_raised()) {
            if let Some(gain) = self.trial.play(rules, battle_seed(seed, number)) {
                samples[self.damage] = Sample { value: (gain.damage * SCALE as f64).round() as i64, weight };
                samples[self.delay] = Sample { value: gain.turns, weight };
                if let Some(food) = self.food {
                    samples[food] = Sample { value: gain.food, weight };
                }
            }
            tally.record(number, &mut samples);
        }
    }
}

impl Defence {
    pub(super) fn record(&self, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let defender = Defender::new(self.bot, &self.stage);
        let (mut battle, mut samples) = (Battle::new(Arc::clone(&self.stage), seed), tally.samples());
        for number in battles {
            battle.restart(battle_seed(seed, number));
            let end = loop {
                match battle.end() {
                    Some(end) => break end,
                    None if tally.stop.is_raised() => return,
                    None => defender.play_turn(&mut battle),
                }
            };
            samples[self.win] = Sample::once(end == End::Won);
            samples[self.kills] = Sample { value: battle.kills() as i64, weight: self.stage.arrivals.len() as i64 };
            samples[self.turns] = Sample::once(battle.turn());
            tally[self.unfinished] += u64::from(end == End::Unfinished);
            tally.record(number, &mut samples);
        }
    }

    /// The fields in which its scenario differs from the file's.
    pub(super) fn fields(&self) -> Value {
        let mut fields = json!({"bot": self.bot, "layout": self.stage.board, "max_turns": self.stage.max_turns});
        if let Some((plan, layout)) = &self.preset {
            merge(&mut fields, &json!({"plan": plan, "layout": {"like": layout}, "waves": []}));
        }
        if self.stage.script.is_empty() {
            fields["deploy"] = json!([]);
        }
        fields
    }
}
