//! The dungeon's two studies: whole games played by the bot, and single stages solved with one more of each item.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use sandtable_core::experiment::{
    Capabilities, ExperimentOptions, Metric, MetricId, MetricKind, Purpose, Stop, Study, Support,
};
use sandtable_core::tally::{Sample, Samples};
use sandtable_core::{Diagnostic, Events};

use crate::{Battle, Bot, Item, Plan, Position, Scenario};

/// The indices of the two studies.
pub(super) const GAMES: usize = 0;
pub(super) const ITEMS: usize = 1;
/// What a chance of 1 is recorded as.
const CERTAIN: u64 = 1_000_000_000;
/// The numbers of lives, beyond one, on which the share of wins is measured.
pub(super) const LIVES: [u64; 4] = [2, 3, 5, 10];
const CAPABILITIES: Capabilities = Capabilities {
    game: "the dungeon",
    armies: Support::Refused,
    units: Support::Refused,
    kinds: Support::Refused,
    fast_engine: Support::Refused,
};

pub(crate) struct Experiment {
    pub(super) scenario: Arc<Scenario>,
    pub(super) studies: [Study; 2],
    pub(super) games: GameMetrics,
    pub(super) items: ItemMetrics,
    /// A scenario's own map is the same in every game, so it is solved once.
    map_plan: OnceLock<Arc<Plan>>,
}

pub(super) struct GameMetrics {
    pub stages: Vec<StageMetrics>,
    pub won: MetricId,
    pub flawless: MetricId,
    /// One for each of [`LIVES`].
    pub lives: [MetricId; LIVES.len()],
}

pub(super) struct StageMetrics {
    pub stage: u32,
    pub clear: MetricId,
    pub first_try: MetricId,
    pub turns: MetricId,
    pub deaths: MetricId,
    pub exact: MetricId,
}

/// The worth of each of [`Item::ALL`].
pub(super) type Worths = [MetricId; Item::ALL.len()];

pub(super) struct ItemMetrics {
    pub overall: Worths,
    pub by_stage: BTreeMap<u32, Worths>,
    pub exact: MetricId,
}

impl Experiment {
    pub(crate) fn new(scenario: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        CAPABILITIES.check(options)?;
        let battles = options.battles.unwrap_or(match (options.purpose, scenario.map.is_some()) {
            (Purpose::Matchups, true) => 10_000,
            (Purpose::Matchups, false) | (Purpose::Lab, true) => 1_000,
            (Purpose::Lab, false) => 100,
        });
        let (game_study, games) = game_study(scenario, battles);
        let (item_study, items) = item_study(scenario, battles);
        let scenario = Arc::new(Scenario { keys: None, ..scenario.clone() });
        Ok(Self { scenario, studies: [game_study, item_study], games, items, map_plan: OnceLock::new() })
    }

    pub(super) fn map_plan(&self) -> Option<&Arc<Plan>> {
        self.scenario.map.as_ref()?;
        Some(self.map_plan.get_or_init(|| Arc::new(Battle::new(self.scenario.clone(), 0).plan())))
    }

    pub(super) fn play_game(&self, seed: u64, samples: &mut Samples, stop: &Stop) {
        let mut dungeon = Battle::new(self.scenario.clone(), seed);
        let mut bot = self.map_plan().map_or_else(Bot::default, |plan| Bot::with_plan(dungeon.stage(), plan.clone()));
        for metrics in &self.games.stages {
            let stage = metrics.stage;
            // The bot gave up on an earlier stage, or the game is no longer wanted.
            if dungeon.stage() != stage || stop.is_raised() {
                break;
            }
            let chance = bot.stage_plan(&dungeon).chance(dungeon.maze(), dungeon.rules());
            let (turns, deaths) = (dungeon.turns(), dungeon.deaths());
            while dungeon.stage() == stage
                && let Some(key) = bot.key(&dungeon)
            {
                dungeon.press(key, &mut Events::default());
            }
            let (turns, deaths) = (dungeon.turns() - turns, dungeon.deaths() - deaths);
            samples[metrics.clear] = Sample::once(scaled(chance.value));
            samples[metrics.first_try] = Sample::once(deaths == 0 && (dungeon.is_won() || dungeon.stage() > stage));
            samples[metrics.turns] = Sample::once(turns as i64);
            samples[metrics.deaths] = Sample::once(deaths as i64);
            samples[metrics.exact] = Sample::once(chance.is_exact);
        }
        samples[self.games.won] = Sample::once(dungeon.is_won());
        samples[self.games.flawless] = Sample::once(dungeon.is_won() && dungeon.deaths() == 0);
        for (metric, lives) in self.games.lives.into_iter().zip(LIVES) {
            samples[metric] = Sample::once(dungeon.is_won() && dungeon.deaths() < lives);
        }
    }

    /// The battles of the item study take the stages in turn.
    pub(super) fn item_stage(&self, battle: u64) -> u32 {
        self.scenario.rules.first_stage + (battle % self.scenario.stages().count() as u64) as u32
    }

    /// Solves a stage with the starting inventory, and again with one more of each item.
    pub(super) fn measure_items(&self, seed: u64, stage: u32, samples: &mut Samples) {
        let (maze, rules) = (self.scenario.maze(seed, stage), &self.scenario.rules);
        let chance = |gift: Option<Item>| {
            let mut player = self.scenario.newcomer();
            gift.into_iter().for_each(|item| player.items[item] += 1);
            let entrance = Position::entering(&maze, player, rules.monster_hp_on(stage));
            Plan::new(&maze, rules, entrance, false).chance(&maze, rules)
        };
        let (plain, gifted) = (chance(None), Item::ALL.map(|item| chance(Some(item))));
        for worths in [self.items.overall, self.items.by_stage[&stage]] {
            for (worth, chance) in worths.into_iter().zip(&gifted) {
                samples[worth] = Sample::once(scaled(chance.value) - scaled(plain.value));
            }
        }
        samples[self.items.exact] = Sample::once(plain.is_exact && gifted.iter().all(|chance| chance.is_exact));
    }
}

fn scaled(chance: f64) -> i64 {
    (chance * CERTAIN as f64).round() as i64
}

fn share(family: &'static str, about: &'static str) -> Metric {
    Metric::new(family, MetricKind::Share, about)
}

fn game_study(scenario: &Scenario, battles: u64) -> (Study, GameMetrics) {
    let (chunk_battles, pilot_battles) = if scenario.map.is_some() { (200, 200) } else { (5, 5) };
    let mut study = Study { name: "games".into(), battles, chunk_battles, pilot_battles, ..Study::default() };
    let metrics = GameMetrics {
        stages: scenario.stages().map(|stage| stage_metrics(&mut study, stage)).collect(),
        won: study.add_metric(share("won", "The share of games that the bot wins before it gives up")),
        flawless: study.add_metric(share("flawless", "The share of games that the bot wins without dying")),
        lives: LIVES.map(|lives| {
            let about = "The share of games that the bot would win if it had only this many lives for the whole game";
            study.add_metric(share("lives", about).part(lives))
        }),
    };
    (study, metrics)
}

fn stage_metrics(study: &mut Study, stage: u32) -> StageMetrics {
    let amount = |family, about| Metric::new(family, MetricKind::Amount, about).part(stage);
    let about = "The chance of clearing the stage in one try with best play, given the items that the bot arrives with";
    let clear = share("clear", about).part(stage).scaled(CERTAIN);
    let about = "The share of games in which the bot clears the stage at its first try";
    let first_try = share("first_try", about).part(stage).steered_by(&clear);
    let about = "The share of games in which the chance of clearing the stage is exact, and not an estimate";
    let exact = share("exact", about).part(stage);
    StageMetrics {
        stage,
        clear: study.add_metric(clear),
        first_try: study.add_metric(first_try),
        turns: study.add_metric(amount("turns", "The turns that the bot spends on the stage, over all its tries")),
        deaths: study.add_metric(amount("deaths", "How many times the bot dies on the stage")),
        exact: study.add_metric(exact),
    }
}

fn item_study(scenario: &Scenario, games: u64) -> (Study, ItemMetrics) {
    let has_map = scenario.map.is_some();
    let mut study = Study {
        name: "items".into(),
        battles: if has_map { 1 } else { games },
        exact: has_map,
        chunk_battles: 5,
        pilot_battles: 5,
        slow: true,
        ..Study::default()
    };
    let about = "How much the chance of clearing a stage rises if the player starts with one more of the item";
    // On an easy stage an item matters only in the odd maze, where it adds about a twentieth.
    let worth = Metric::new("worth", MetricKind::Amount, about).scaled(CERTAIN).signed().in_events_of(CERTAIN / 20);
    let worth = |item: Item| worth.clone().part(item.letter());
    let overall = Item::ALL.map(|item| study.add_metric(worth(item)));
    let of_stage = |stage| (stage, Item::ALL.map(|item| study.add_metric(worth(item).part(stage))));
    let by_stage = scenario.stages().map(of_stage).collect();
    let about = "The share of stages on which the items' worth is exact, and not an estimate";
    let exact = study.add_metric(share("exact", about).part("worth"));
    (study, ItemMetrics { overall, by_stage, exact })
}
