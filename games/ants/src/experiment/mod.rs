//! The studies: what each ant is worth against each bee, and how often each bot wins each plan.

mod report;
mod trial;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sandtable_core::document::kinds::merge;
use sandtable_core::experiment::{ExperimentOptions, Metric, MetricKind, NotableBattle, Purpose, Results, Study};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::report::Report;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Scenario as _, names};
use serde_json::{Value, json};
use trial::Trial;

use crate::{Battle, Bot, Defender, End, KindId, Scenario, Side, Stage};

const MATCHUPS_BATTLES: u64 = 1000;
const LAB_BATTLES: u64 = 200;
/// The planner plays this many games a study, or one for every so many of the other bots' if that is more.
const PLANNER_BATTLES: u64 = 100;
/// Damage is recorded in thousandths.
const SCALE: u64 = 1000;
/// The battles that are searched for one of each ending.
const HIGHLIGHT_BATTLES: u64 = 8;

enum StudyKind {
    Worth(Trial),
    Defence(Defence),
}

/// One bot in one game.
struct Defence {
    bot: Bot,
    /// A plan and a layout; `None` for the file's own scenario.
    usual: Option<(String, String)>,
    stage: Arc<Stage>,
}

pub(crate) struct Experiment {
    scenario: Scenario,
    studies: Vec<Study>,
    subjects: Vec<StudyKind>,
}

impl Experiment {
    pub(crate) fn new(scenario: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        if !options.armies.is_empty() {
            return Err(Diagnostic::new("ants has no armies").advise("leave out --army, and list ants under `deploy`"));
        }
        if options.units.is_some() {
            return Err(Diagnostic::new("ants takes its bees from plans and waves").advise("leave out --units"));
        }
        let usual_battles = if options.purpose == Purpose::Lab { LAB_BATTLES } else { MATCHUPS_BATTLES };
        let battles = options.battles.unwrap_or(usual_battles);
        let mut survey = Self { scenario: scenario.clone(), studies: Vec::new(), subjects: Vec::new() };
        let stage = scenario.stage();

        let escort = stage.find_kind(Side::Ant, &scenario.file.rules.escort)?;
        let bees = chosen(stage, Side::Bee, &options.kinds)?;
        let bees: Vec<_> = bees.into_iter().map(|bee| (bee, bee_health(scenario, bee))).collect();
        for ant in chosen(stage, Side::Ant, &options.kinds)? {
            for &(bee, bee_health) in &bees {
                survey.add_trial(Trial { ant, bee, escort, bee_health, best_step: OnceLock::new() }, battles);
            }
        }

        let mut games = Vec::new();
        for plan in scenario.file.plans.keys() {
            for layout in scenario.file.layouts.keys() {
                let stage = scenario.usual_stage(plan, layout);
                games.extend(stage.map(|stage| (Some((plan.clone(), layout.clone())), Arc::new(stage))));
            }
        }
        games.sort_by(|a, b| hive_health(&a.1).total_cmp(&hive_health(&b.1)));
        games.insert(0, (None, Arc::clone(stage)));
        for (usual, stage) in games {
            let bots = [Bot::Script, Bot::Simple, Bot::Planner].into_iter();
            for bot in bots.filter(|&bot| bot != Bot::Script || !stage.script.is_empty()) {
                // A script made for one game would only hamper the other bots in another.
                let alone = || Arc::new(Stage { script: Vec::new(), ..Stage::clone(&stage) });
                let keeps_script = bot == Bot::Script || usual.is_none() || stage.script.is_empty();
                let stage = if keeps_script { Arc::clone(&stage) } else { alone() };
                survey.add_defence(Defence { bot, usual: usual.clone(), stage }, battles);
            }
        }
        Ok(survey)
    }

    fn add_trial(&mut self, trial: Trial, battles: u64) {
        let stage = self.scenario.stage();
        let (ant, bee) = (&stage.kind(trial.ant).name, &stage.kind(trial.bee).name);
        let metric = |family: &str, about| Metric {
            signed: true,
            ..Metric::new(format!("{family}.{ant}.{bee}"), MetricKind::Amount, about).of(ant)
        };
        let metrics = vec![
            metric("worth", "The damage that the ant adds against a stream of the bee, for each food").scaled(SCALE),
            metric("delay", "The turns that the ant adds before that stream breaks through, for each food"),
        ];
        self.studies.push(Study { name: format!("{ant}.{bee}"), battles, batch: 2000, metrics, ..Study::default() });
        self.subjects.push(StudyKind::Worth(trial));
    }

    fn add_defence(&mut self, defence: Defence, battles: u64) {
        let bot = defence.bot.name();
        let name = defence.usual.as_ref().map_or(bot.into(), |(plan, layout)| format!("{bot}.{plan}.{layout}"));
        let metric = |family: &str, unit, about| Metric::new(format!("{family}.{name}"), unit, about).of(bot);
        let kills = metric("kills", MetricKind::Share, "The share of the bees that the bot kills");
        let win = metric("win", MetricKind::Share, "The share of games that the bot wins");
        let metrics = vec![
            Metric { steer_by: Some(kills.name.clone()), ..win },
            kills,
            metric("turns", MetricKind::Amount, "The turns that the bot's games last"),
        ];
        let slow = defence.bot == Bot::Planner;
        let (battles, batch) =
            if slow { (battles.min(PLANNER_BATTLES).max(battles / PLANNER_BATTLES), 2) } else { (battles, 1000) };
        self.studies.push(Study { name, battles, batch, slow, metrics, ..Study::default() });
        self.subjects.push(StudyKind::Defence(defence));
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

/// As the scenario has it; for a bee that it lacks, its kind's, or the least that a plan names for it.
fn bee_health(scenario: &Scenario, bee: KindId) -> f64 {
    let kind = scenario.stage().kind(bee);
    let in_scenario =
        scenario.stage().arrivals.iter().find(|arrival| arrival.kind == bee).map(|arrival| arrival.health);
    let in_plans = scenario.file.plans.values().filter_map(|plan| Some(plan.health_of.get(&kind.name)?.0));
    in_scenario.or(kind.health).or(in_plans.reduce(f64::min)).unwrap_or(scenario.file.rules.bee_health)
}

fn hive_health(stage: &Stage) -> f64 {
    stage.arrivals.iter().map(|arrival| arrival.health).sum()
}

impl Defence {
    fn play(&self, seed: u64, numbers: Range<u64>) -> impl Iterator<Item = (u64, [Sample; 3])> {
        let defender = Defender::new(self.bot, &self.stage);
        let mut battle = Battle::new(Arc::clone(&self.stage), seed);
        numbers.map(move |number| {
            battle.restart(battle_seed(seed, number));
            let won = defender.play_out(&mut battle) == End::Won;
            let kills = Sample { value: battle.kills() as i64, weight: self.stage.arrivals.len() as i64 };
            (number, [Sample::once(won), kills, Sample::once(battle.turn())])
        })
    }

    fn fields(&self) -> Value {
        let mut fields = json!({"bot": self.bot, "layout": self.stage.board, "max_turns": self.stage.max_turns});
        if let Some((plan, layout)) = &self.usual {
            merge(&mut fields, &json!({"plan": plan, "layout": {"like": layout}, "waves": []}));
        }
        if self.stage.script.is_empty() {
            fields["deploy"] = json!([]);
        }
        fields
    }
}

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        match &self.subjects[study] {
            StudyKind::Defence(defence) => {
                defence.play(seed, battles).for_each(|(number, samples)| tally.record(number, &samples));
            }
            StudyKind::Worth(trial) => {
                let rules = self.scenario.stage();
                let weight = rules.kind(trial.ant).cost.max(1).into();
                for number in battles {
                    let samples = trial.play(rules, battle_seed(seed, number)).map_or([Sample::NONE; 2], |gain| {
                        [(gain.damage * SCALE as f64).round() as i64, gain.turns].map(|value| Sample { value, weight })
                    });
                    tally.record(number, &samples);
                }
            }
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let seed = battle_seed(seed, battle);
        let fields = match &self.subjects[study] {
            StudyKind::Worth(trial) => trial.fields(self.scenario.stage(), seed),
            StudyKind::Defence(defence) => defence.fields(),
        };
        let mut file = json!({"game": "ants", "seed": seed});
        merge(&mut file, &self.scenario.document());
        merge(&mut file, &fields);
        file
    }

    fn highlights(&self, study: usize, seed: u64) -> Vec<NotableBattle> {
        let StudyKind::Defence(defence) = &self.subjects[study] else {
            return vec![NotableBattle { label: "First battle".into(), battle: 0 }];
        };
        let (wins, losses): (Vec<_>, Vec<_>) =
            defence.play(seed, 0..HIGHLIGHT_BATTLES).partition(|(_, [win, ..])| win.value == 1);
        let mut endings = [("A win", wins), ("No win", losses)];
        endings.sort_by_key(|(_, battles)| std::cmp::Reverse(battles.len()));
        let firsts = endings.iter().filter_map(|(label, battles)| Some((*label, battles.first()?.0)));
        firsts.map(|(label, battle)| NotableBattle { label: label.into(), battle }).collect()
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let StudyKind::Worth(trial) = &self.subjects[study] else { return None };
        let stage = self.scenario.stage();
        let kinds = [trial.ant, trial.bee, trial.escort].map(|kind| stage.kind(kind));
        let decisive = json!([kinds, trial.bee_health, stage.board.length, stage.pick]);
        Some(StateHasher::default().text(&decisive.to_string()).finish())
    }

    fn report(&self, results: &Results) -> Report {
        report::write(self, results)
    }
}
