//! What every game must do for the page: a cell of its report plays a battle that was tallied for that cell.

use sandtable::cli::GAMES;
use sandtable_core::experiment::{CellBattles, Estimate, ExperimentOptions, Measured, Metric, Results, Study};
use sandtable_core::game::{Until, play_out};
use sandtable_core::report::{Body, Cell};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Document, Experiment, GameType, document};
use serde_json::{Value, json};

const SEED: u64 = 11;

/// The number and the scenario file of each battle that a cell plays.
type Choose<'a> = &'a dyn Fn(&dyn Experiment, &CellBattles) -> Vec<(u64, Value)>;

/// A run of `matchups` that was stopped early, so that a battle can be planned and yet not played.
struct Run {
    game: &'static dyn GameType,
    experiment: Box<dyn Experiment>,
    results: Results,
}

/// Small runs that between them have every table of a game.
fn runs(game: &'static dyn GameType) -> Vec<Run> {
    let run = |file: Value, kinds: &[&str], armies: &[&str], played: u64| {
        let options = ExperimentOptions {
            battles: Some(100),
            units: (game.name() == "arena" && armies.is_empty()).then_some(2),
            kinds: kinds.iter().map(|&kind| kind.into()).collect(),
            armies: armies.iter().map(|army| army.parse().unwrap()).collect(),
            ..ExperimentOptions::default()
        };
        Run::new(game, file, &options, played)
    };
    let small = || json!({"rules": {"width": 4, "height": 2}});
    let starter = || document::builtin(game.starter());
    match game.name() {
        "roster" => vec![run(starter(), &[], &[], 6), run(starter(), &[], &["6 lancer", "12 slinger"], 6)],
        "arena" => {
            vec![run(small(), &["marine", "tank", "wraith"], &[], 4), run(small(), &[], &["3 marine", "2 tank"], 6)]
        }
        "ants" => vec![run(json!({"plan": "test"}), &["harvester", "slow", "wasp"], &[], 1)],
        "artillery" => vec![run(starter(), &["rookie", "veteran", "ace"], &[], 12)],
        "rts" => vec![
            run(json!({"rules": {"duel_budget": 260}}), &["marine", "zealot", "vulture"], &[], 3),
            run(json!({}), &[], &["2 zealot", "2 zealot"], 3),
            run(starter(), &[], &[], 1),
        ],
        "dungeon" => {
            vec![run(json!({"rules": {"stages": 2, "first_stage": 4, "width": 11, "height": 9}}), &[], &[], 4)]
        }
        other => panic!("give {other} some runs here, and say in `Played::sample` what its battles tally"),
    }
}

impl Run {
    fn new(game: &'static dyn GameType, file: Value, options: &ExperimentOptions, played: u64) -> Self {
        let experiment = Document::new(game, file).unwrap().load().unwrap().experiment(options).unwrap();
        let measure = |(index, study): (usize, &Study)| {
            // A file that places units has a table of all the kinds too, which another run has in small.
            let is_skipped = study.slow && study.name.starts_with("duel.");
            let battles = if study.exact { study.battles } else { played * u64::from(!is_skipped) };
            let mut tally = Tally::with_rows(study);
            experiment.play(index, SEED, 0..battles, &mut tally);
            let estimates = tally.sums.iter().zip(&study.metrics).map(|(sums, metric)| {
                (sums.weight > 0).then(|| Estimate::exact(sums.value as f64 / sums.weight as f64 / metric.scale as f64))
            });
            Measured { estimates: estimates.collect(), tally }
        };
        let studies = experiment.studies().iter().enumerate().map(measure).collect();
        let results = Results { seed: SEED, partial: true, studies, rounds: Vec::new(), precision: None };
        Self { game, experiment, results }
    }

    /// Returns how many battles it checked.
    fn check(&self, choose: Choose) -> Result<usize, String> {
        let mut checked = 0;
        for section in self.experiment.report(&self.results).sections {
            let Body::Table(table) = &section.body else { continue };
            for (row, cell) in table.rows.iter().flat_map(|row| row.iter().map(move |cell| (&row[0].text, cell))) {
                let Some(study) = cell.study else { continue };
                let place = format!("{}, {}, {row}, {}", self.game.name(), section.title, cell.text);
                let tally = &self.results.studies[study].tally;
                let battles = choose(&*self.experiment, &CellBattles { study, seed: SEED, tally, metric: cell.metric });
                if battles.is_empty() {
                    return Err(format!("{place}: it has no battle"));
                }
                for (battle, file) in battles {
                    self.check_battle(row, cell, battle, file)
                        .map_err(|fault| format!("{place}: battle {battle} {fault}"))?;
                    checked += 1;
                }
            }
        }
        Ok(checked)
    }

    fn check_battle(&self, row: &str, cell: &Cell, battle: u64, file: Value) -> Result<(), String> {
        let study = cell.study.unwrap();
        let (metrics, measured) = (&self.experiment.studies()[study].metrics, &self.results.studies[study]);
        let tallied = measured.tally.rows.iter().flatten().find(|(number, _)| *number == battle);
        let Some((_, samples)) = tallied else { return Err("was not played".into()) };

        // A cell shows one of the study's metrics, or else sums up the kind of its row.
        let shows = |&index: &usize| measured.estimates[index].is_some_and(|it| Some(it.mean) == cell.number);
        let mut shown = Vec::from_iter((0..metrics.len()).filter(shows));
        if shown.is_empty() {
            shown.extend((0..metrics.len()).filter(|&index| metrics[index].subject.as_deref() == Some(row)));
        }
        if cell.number.is_some() && !shown.is_empty() && shown.iter().all(|&index| samples[index] == Sample::NONE) {
            return Err("has no bearing on the cell".into());
        }

        let played = Played::new(self.game, file);
        let counted = metrics.iter().zip(samples).filter(|(_, sample)| sample.weight > 0);
        let compared =
            Vec::from_iter(counted.filter_map(|(metric, sample)| Some((metric, sample, played.sample(metric)?))));
        match compared.iter().find(|(_, sample, alone)| sample.value != *alone) {
            Some((metric, sample, alone)) => Err(format!("gives {alone} for {}, not {}", metric.name, sample.value)),
            None if compared.is_empty() && cell.number.is_some() => Err("gives nothing that was tallied".into()),
            None => Ok(()),
        }
    }
}

/// A scenario file that was played alone, as the page plays it.
struct Played {
    game: &'static dyn GameType,
    file: Value,
    outcome: Value,
    frames: u64,
}

impl Played {
    fn new(game: &'static dyn GameType, file: Value) -> Self {
        let document = Document::new(game, file.clone()).unwrap();
        let mut battle = document.load().unwrap().start(document.seed(), Controller::Bots).unwrap();
        let outcome = play_out(&mut *battle, Until::End).unwrap();
        Self { game, file, outcome, frames: battle.frame() }
    }

    /// The value that a study must have tallied for a metric, if the battle alone shows it.
    fn sample(&self, metric: &Metric) -> Option<i64> {
        let Self { file, outcome, .. } = self;
        let (subject, last) = (metric.subject.as_deref().unwrap_or(""), metric.name.rsplit('.').next()?);
        let number = || last.parse::<u64>().ok();
        let winner = outcome["winner"].as_u64().map(|winner| winner as usize);
        let won = match (self.game.name(), &*metric.family) {
            ("roster", "duel") => {
                winner.is_some_and(|army| file["armies"][army - 1].as_str().unwrap().ends_with(subject))
            }
            ("roster", "army") => outcome["winner"] == number()?,
            ("arena", "duel") if subject == last => outcome["end"] == "win" && outcome["hp"][0] != 0,
            ("arena", "duel") => outcome["end"] == "win" && self.survivor()["kind"] == subject,
            ("arena", "army") => outcome["end"] == "win" && self.survivor()["team"] == number()?,
            ("arena", "stalemates") => outcome["end"] == "stalemate",
            ("arena", "worth") => return (file["units"][0]["kind"] == subject).then(|| self.arena_worth()),
            ("ants", "win") => outcome["end"] == "won",
            ("ants", "delay") => return Some(self.ants_delay()),
            ("artillery", "duel" | "wins") => winner.is_some_and(|tank| file["tanks"][tank]["kind"] == subject),
            ("artillery", "tank") => outcome["winner"] == number()?,
            ("artillery", "turns") => return outcome["turns"].as_i64(),
            ("rts", "duel") => {
                let leads = |unit: &Value| unit["team"] == outcome["winner"] && unit["kind"] == subject;
                file["units"].as_array()?.iter().any(leads)
            }
            ("rts", "army") => outcome["winner"] == number()? - 1,
            ("rts", "win") => outcome["winner"] == number()?,
            ("rts", "versus" | "kite") => winner == Some(0),
            ("rts", "frames") => return outcome["frame"].as_i64(),
            ("dungeon", "flawless") => outcome["end"] == "cleared" && outcome["deaths"] == 0,
            ("dungeon", "lives") => outcome["end"] == "cleared" && outcome["deaths"].as_u64() < number(),
            ("dungeon", "worth") => return self.dungeon_worth(metric),
            _ => return None,
        };
        Some(won.into())
    }

    fn survivor(&self) -> &Value {
        &self.file["units"][self.outcome["hp"].as_array().unwrap().iter().position(|hp| hp != 0).unwrap()]
    }

    /// In a royale of two, unit 0 dealt all the damage that unit 1 took.
    fn arena_worth(&self) -> i64 {
        let full = |kind: &str| self.file["kinds"][kind]["hp"].as_i64().unwrap();
        let left = self.outcome["hp"][1].as_i64().unwrap();
        let dealt = full(self.file["units"][1]["kind"].as_str().unwrap()) - left;
        3 * dealt + i64::from(left == 0) * ["marine", "tank", "wraith"].map(full).iter().sum::<i64>()
    }

    fn ants_delay(&self) -> i64 {
        let mut without = self.file.clone();
        without["deploy"].as_array_mut().unwrap().pop();
        self.frames as i64 - Self::new(self.game, without).frames as i64
    }

    /// What the file's one extra item adds to the chance, or that of any item if the file has none.
    fn dungeon_worth(&self, metric: &Metric) -> Option<i64> {
        let letter = metric.name.split('.').nth(1)?;
        let chance = |inventory: Value| {
            let mut file = self.file.clone();
            file["inventory"] = inventory;
            let document = Document::new(self.game, file).unwrap();
            let scenario = sandtable_dungeon::Scenario::load(document.body()).unwrap();
            let battle = sandtable_dungeon::Battle::new(scenario.into(), document.seed());
            (battle.plan().chance(battle.maze(), battle.rules()).value * metric.scale as f64).round() as i64
        };
        let inventory = &self.file["inventory"];
        let is_empty = inventory.as_object()?.values().all(|count| count == 0);
        let with = if is_empty { json!({letter: 1}) } else { inventory.clone() };
        (with[letter] == 1).then(|| chance(with) - chance(json!({})))
    }
}

fn as_the_page_does(experiment: &dyn Experiment, cell: &CellBattles) -> Vec<(u64, Value)> {
    let battles = experiment.highlights(cell).into_iter();
    battles
        .map(|it| (it.battle, it.variant.unwrap_or_else(|| experiment.battle(cell.study, SEED, it.battle))))
        .collect()
}

#[test]
fn a_cells_battle_is_one_that_was_tallied_for_that_cell() {
    for run in GAMES.iter().flat_map(|&game| runs(game)) {
        assert!(run.check(&as_the_page_does).unwrap() >= 2, "{}", run.game.name());
    }
}

#[test]
fn the_check_finds_a_battle_that_is_unplayed_or_unrelated_or_not_the_one_named() {
    let run = &runs(GAMES.iter().copied().find(|game| game.name() == "artillery").unwrap())[0];
    let fault = |number: u64, played: u64| {
        run.check(&|experiment, cell| vec![(number, experiment.battle(cell.study, SEED, played))]).unwrap_err()
    };
    assert!(fault(12, 12).ends_with("battle 12 was not played"));
    assert!(fault(0, 0).contains("Shots, ace") && fault(0, 0).ends_with("has no bearing on the cell"));
    assert!(fault(0, 5).contains("battle 0 gives"));
}
