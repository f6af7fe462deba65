//! Many games: the difficulty of each stage, and what each item is worth.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sandtable_core::document::kinds::merge;
use sandtable_core::experiment::{Engine, ExperimentOptions, Metric, MetricKind, Purpose, Results, Study};
use sandtable_core::random::battle_seed;
use sandtable_core::report::Report;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Events};
use serde_json::{Value, json};

use crate::{Battle, Bot, Item, Plan, Position, Rules, Scenario};

pub(crate) const GAMES: usize = 0;
pub(crate) const ITEMS: usize = 1;
/// What a chance of 1 is recorded as.
const CERTAIN: u64 = 1_000_000_000;
/// The metrics that each stage has, in the order of their samples.
const STAGE_METRICS: [(&str, MetricKind, u64, &str); 5] = [
    (
        "clear",
        MetricKind::Share,
        CERTAIN,
        "The solver's chance of clearing the stage in one try, with the items carried in",
    ),
    ("first_try", MetricKind::Share, 1, "The share of games in which the bot cleared the stage at its first try"),
    ("turns", MetricKind::Amount, 1, "The turns that the bot spent on the stage, over all its tries"),
    ("deaths", MetricKind::Amount, 1, "The times that the bot died on the stage"),
    ("exact", MetricKind::Share, 1, "The share of games in which the stage's chance is exact and not an estimate"),
];

pub(crate) struct Experiment {
    pub(crate) scenario: Arc<Scenario>,
    studies: Vec<Study>,
    /// A scenario's own map is the same in every game, so it is solved once.
    map_plan: OnceLock<Arc<Plan>>,
}

impl Experiment {
    pub(crate) fn new(scenario: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        let unused = [
            ("--units", options.units.is_some()),
            ("--kinds", !options.kinds.is_empty()),
            ("--army", !options.armies.is_empty()),
            ("--engine fast", options.engine == Engine::Fast),
        ];
        if let Some((flag, _)) = unused.iter().find(|(_, is_given)| *is_given) {
            return Err(Diagnostic::new(format!("the dungeon has no use for {flag}")).advise("leave it out"));
        }
        let has_map = scenario.map.is_some();
        let games = options.battles.unwrap_or(match (options.purpose, has_map) {
            (Purpose::Matchups, true) => 10_000,
            (Purpose::Matchups, false) | (Purpose::Lab, true) => 1_000,
            (Purpose::Lab, false) => 100,
        });
        let studies = vec![games_study(scenario, games), items_study(scenario, games)];
        Ok(Self { scenario: Arc::new(Scenario { keys: None, ..scenario.clone() }), studies, map_plan: OnceLock::new() })
    }

    pub(crate) fn map_plan(&self) -> Option<&Arc<Plan>> {
        self.scenario.map.as_ref()?;
        Some(self.map_plan.get_or_init(|| Arc::new(Battle::new(self.scenario.clone(), 0).plan())))
    }

    fn play_game(&self, seed: u64) -> Vec<Sample> {
        let mut dungeon = Battle::new(self.scenario.clone(), seed);
        let mut bot = self.map_plan().map_or_else(Bot::default, |plan| Bot::with_plan(dungeon.stage(), plan.clone()));
        let mut samples = Vec::new();
        for stage in self.scenario.stages() {
            if dungeon.stage() != stage {
                samples.extend([Sample::NONE; STAGE_METRICS.len()]);
                continue;
            }
            let chance = bot.stage_plan(&dungeon).chance(dungeon.maze(), dungeon.rules());
            let (turns, deaths) = (dungeon.turns(), dungeon.deaths());
            while dungeon.stage() == stage
                && let Some(key) = bot.key(&dungeon)
            {
                dungeon.press(key, &mut Events::default());
            }
            let (turns, deaths) = (dungeon.turns() - turns, dungeon.deaths() - deaths);
            let first_try = deaths == 0 && (dungeon.is_won() || dungeon.stage() > stage);
            let values = [scaled(chance.value), first_try.into(), turns as i64, deaths as i64, chance.is_exact.into()];
            samples.extend(values.map(Sample::once));
        }
        samples.extend([dungeon.is_won(), dungeon.is_won() && dungeon.deaths() == 0].map(Sample::once));
        samples
    }

    /// The battles of the item study take the stages in turn.
    fn item_stage(&self, battle: u64) -> u32 {
        self.scenario.rules.first_stage + (battle % self.scenario.stages().count() as u64) as u32
    }

    fn price_items(&self, seed: u64, stage: u32) -> Vec<Sample> {
        let (maze, rules) = (self.scenario.maze(seed, stage), &self.scenario.rules);
        let chance = |gift: Option<Item>| {
            let mut player = self.scenario.newcomer();
            gift.into_iter().for_each(|item| player.items[item] += 1);
            let entrance = Position::entering(&maze, player, rules.monster_hp_on(stage));
            Plan::new(&maze, rules, entrance, false).chance(&maze, rules)
        };
        let (plain, gifted) = (chance(None), Item::ALL.map(|item| chance(Some(item))));
        let gains = gifted.map(|chance| Sample::once(scaled(chance.value) - scaled(plain.value)));
        let by_stage = self.scenario.stages().flat_map(|other| if other == stage { gains } else { [Sample::NONE; 3] });
        let is_exact = plain.is_exact && gifted.iter().all(|chance| chance.is_exact);
        gains.into_iter().chain(by_stage).chain([Sample::once(is_exact)]).collect()
    }
}

fn scaled(chance: f64) -> i64 {
    (chance * CERTAIN as f64).round() as i64
}

fn games_study(scenario: &Scenario, battles: u64) -> Study {
    let of_stage = |stage| {
        STAGE_METRICS.map(|(family, unit, scale, about)| Metric {
            steer_by: (family == "first_try").then(|| format!("clear.{stage}")),
            ..Metric::new(format!("{family}.{stage}"), unit, about).scaled(scale)
        })
    };
    let whole_game = [
        Metric::new("won", MetricKind::Share, "The share of games that the bot won before it gave up"),
        Metric::new("flawless", MetricKind::Share, "The share of games that the bot won without dying"),
    ];
    let metrics = scenario.stages().flat_map(of_stage).chain(whole_game).collect();
    let batch = if scenario.map.is_some() { 200 } else { 5 };
    Study { name: "games".into(), battles, batch, metrics, ..Study::default() }
}

fn items_study(scenario: &Scenario, games: u64) -> Study {
    let worth = |suffix: String| {
        let about = "What one more of the item, held from the start, adds to the chance of clearing a stage";
        Item::ALL.map(|item| Metric {
            signed: true,
            ..Metric::new(format!("worth.{}{suffix}", item.letter()), MetricKind::Amount, about).scaled(CERTAIN)
        })
    };
    let suffixes = [String::new()].into_iter().chain(scenario.stages().map(|stage| format!(".{stage}")));
    let exact = Metric::new("exact.worth", MetricKind::Share, "The share of stages on which the items' worth is exact");
    let has_map = scenario.map.is_some();
    Study {
        name: "items".into(),
        battles: if has_map { 1 } else { games },
        exact: has_map,
        batch: 5,
        slow: true,
        metrics: suffixes.flat_map(worth).chain([exact]).collect(),
        counters: 0,
    }
}

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        for battle in battles {
            let seed = battle_seed(seed, battle);
            let samples =
                if study == GAMES { self.play_game(seed) } else { self.price_items(seed, self.item_stage(battle)) };
            tally.record(battle, &samples);
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let mut scenario = Scenario::clone(&self.scenario);
        if study == ITEMS {
            scenario.rules = Rules { first_stage: self.item_stage(battle), stages: 1, ..scenario.rules };
        }
        let mut file = json!({"game": "dungeon", "seed": battle_seed(seed, battle)});
        merge(&mut file, &scenario.to_document());
        file
    }

    fn report(&self, results: &Results) -> Report {
        crate::report::report(self, results)
    }
}
