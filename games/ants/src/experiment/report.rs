//! What `matchups` shows.

use std::collections::BTreeMap;

use sandtable_core::experiment::{Estimate, MetricKind, Results};
use sandtable_core::report::{Body, Card, Cell, Report, Section, Shade, Table, format_value, listed, thousands};
use serde_json::{Value, json};

use super::trial::Trial;
use super::{Defence, Experiment, StudyKind};
use crate::{Bot, Kind, KindId, Stage};

/// The order of a trial's metrics.
const WORTH: usize = 0;
const DELAY: usize = 1;
/// The order of a defence's.
const WIN: usize = 0;
const KILLS: usize = 1;
const TURNS: usize = 2;

/// A study with what was measured.
struct Entry<'a, T> {
    study: usize,
    subject: &'a T,
    results: &'a Results,
}

impl<T> Entry<'_, T> {
    fn estimate(&self, metric: usize) -> Option<Estimate> {
        self.results.studies[self.study].estimates[metric].1
    }

    fn mean(&self, metric: usize) -> Option<f64> {
        self.estimate(metric).map(|estimate| estimate.mean)
    }

    fn battles(&self) -> u64 {
        self.results.studies[self.study].tally.battles
    }
}

pub(super) fn write(survey: &Experiment, results: &Results) -> Report {
    let (mut trials, mut defences) = (Vec::new(), Vec::new());
    for (study, subject) in survey.subjects.iter().enumerate() {
        match subject {
            StudyKind::Worth(subject) => trials.push(Entry { study, subject, results }),
            StudyKind::Defence(subject) => defences.push(Entry { study, subject, results }),
        }
    }
    let stage = survey.scenario.stage();
    let ants: Vec<_> = trials.chunk_by(|a, b| a.subject.ant == b.subject.ant).collect();
    let games: Vec<_> = defences.chunk_by(|a, b| a.subject.usual == b.subject.usual).collect();
    let method = format!(
        "One {} holds step 0 of a dry tunnel against a thickening stream of one kind of bee. Each stream is played \
         with and without the ant, at its best step; {} streams a cell. The food that an ant earns is not counted.",
        survey.scenario.file.rules.escort,
        thousands(trials.iter().map(Entry::battles).min().unwrap_or(0)),
    );
    let sections = vec![
        Section::new("Worth: damage added for each food", method, worth_table(stage, &ants, WORTH)),
        Section::new("Wins of each bot", wins_note(&games), wins_table(&games)),
        Section::new("Delay: turns added for each food", "On the same streams.", worth_table(stage, &ants, DELAY))
            .page_only(),
        Section::new("The insects", "", Body::Cards(stage.kinds.iter().map(card).collect())).page_only(),
    ];
    let json = json!({
        "worth": trials.iter().map(|trial| trial_json(stage, trial)).collect::<Value>(),
        "bots": defences.iter().map(defence_json).collect::<Value>(),
    });
    let findings = [worth_findings(stage, &ants), win_findings(&games)].concat();
    Report { title: "Ants: what each ant is worth, and who wins".into(), findings, sections, json, ..Report::default() }
}

fn trial_json(stage: &Stage, trial: &Entry<Trial>) -> Value {
    let Trial { ant, bee, bee_health, .. } = *trial.subject;
    json!({
        "ant": stage.kind(ant).name, "bee": stage.kind(bee).name, "cost": stage.kind(ant).cost,
        "bee_health": bee_health, "step": trial.subject.step(stage), "battles": trial.battles(),
        "worth": trial.estimate(WORTH), "delay": trial.estimate(DELAY),
    })
}

fn defence_json(defence: &Entry<Defence>) -> Value {
    let (plan, layout) = usual_names(defence.subject).unzip();
    json!({
        "bot": defence.subject.bot, "plan": plan, "layout": layout, "battles": defence.battles(),
        "win": defence.estimate(WIN), "kills": defence.estimate(KILLS), "turns": defence.estimate(TURNS),
    })
}

fn worth_table(stage: &Stage, ants: &[&[Entry<Trial>]], metric: usize) -> Body {
    let most = ants.iter().copied().flatten().filter_map(|trial| trial.mean(metric)).fold(f64::EPSILON, f64::max);
    let cell = |trial: &Entry<Trial>| Cell {
        shade: trial.mean(metric).map(|mean| Shade::Amount((mean / most).clamp(0.0, 1.0))),
        detail: format!(
            "{} at step {}, against bees of {} health",
            Cell::interval(MetricKind::Amount, trial.estimate(metric)).text,
            trial.subject.step(stage),
            trial.subject.bee_health,
        ),
        study: Some(trial.study),
        ..Cell::mean(MetricKind::Amount, trial.estimate(metric))
    };
    let row = |trials: &&[Entry<Trial>]| {
        let ant = stage.kind(trials[0].subject.ant);
        let heading = [Cell::text(&ant.name), Cell::number(ant.cost.into(), ant.cost.to_string())];
        heading.into_iter().chain(trials.iter().map(cell)).collect()
    };
    let bees = ants.iter().take(1).copied().flatten().map(|trial| stage.kind(trial.subject.bee).name.clone());
    let columns = ["ant".into(), "cost".into()].into_iter().chain(bees).collect();
    Body::Table(Table { columns, rows: ants.iter().map(row).collect() })
}

/// With hyphens, as in `extra-hard`.
fn usual_names(defence: &Defence) -> Option<(String, String)> {
    defence.usual.as_ref().map(|(plan, layout)| (plan.replace('_', "-"), layout.replace('_', "-")))
}

fn game_name(defence: &Defence) -> String {
    usual_names(defence).map_or("this scenario".into(), |(plan, layout)| format!("{plan}, {layout}"))
}

fn wins_note(games: &[&[Entry<Defence>]]) -> String {
    let counts =
        games[0].iter().map(|entry| format!("{} for {}", thousands(entry.battles()), entry.subject.bot.name()));
    format!("With 95% intervals. Games a row: {}.", listed(&counts.collect::<Vec<_>>()))
}

fn wins_table(games: &[&[Entry<Defence>]]) -> Body {
    let cell = |entry: &Entry<Defence>| Cell {
        shade: entry.mean(WIN).map(|share| Shade::Balance(2.0 * share - 1.0)),
        detail: format!(
            "kills {} of the bees in {} turns",
            Cell::mean(MetricKind::Share, entry.estimate(KILLS)).text,
            Cell::mean(MetricKind::Amount, entry.estimate(TURNS)).text,
        ),
        study: Some(entry.study),
        ..Cell::interval(MetricKind::Share, entry.estimate(WIN))
    };
    let row = |game: &&[Entry<Defence>]| {
        [Cell::text(game_name(game[0].subject))].into_iter().chain(game.iter().map(cell)).collect()
    };
    let bots = games[0].iter().map(|entry| entry.subject.bot.name().to_owned());
    let columns = ["plan, layout".into()].into_iter().chain(bots).collect();
    Body::Table(Table { columns, rows: games.iter().map(row).collect() })
}

fn worth_findings(stage: &Stage, ants: &[&[Entry<Trial>]]) -> Vec<String> {
    let average = |trials: &&[Entry<Trial>]| {
        let total: f64 = trials.iter().map(|trial| trial.mean(WORTH)).sum::<Option<f64>>()?;
        Some((stage.kind(trials[0].subject.ant), total / trials.len() as f64))
    };
    let mut fighters: Vec<(&Kind, f64)> = ants.iter().filter_map(average).filter(|(ant, _)| ant.harvest == 0).collect();
    fighters.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [(best, most), .., (worst, least)] = fighters[..] else { return Vec::new() };
    let (most, least) = (format_value(MetricKind::Amount, most), format_value(MetricKind::Amount, least));
    let mut answers = BTreeMap::<KindId, Vec<String>>::new();
    for column in 0..ants[0].len() {
        let measured = ants.iter().filter_map(|trials| Some((trials[column].subject, trials[column].mean(WORTH)?)));
        if let Some((trial, _)) = measured.min_by(|a, b| b.1.total_cmp(&a.1)) {
            answers.entry(trial.ant).or_default().push(stage.kind(trial.bee).name.clone());
        }
    }
    let answer = |(&ant, bees): (&KindId, &Vec<String>)| format!("{} against {}", stage.kind(ant).name, listed(bees));
    let answers: Vec<String> = answers.iter().map(answer).collect();
    vec![
        format!(
            "Over all bees, {} is the best buy, adding {most} damage for each food; {} is the worst, at {least}.",
            best.name, worst.name
        ),
        format!("Bee by bee, the best buy is {}.", answers.join("; ")),
    ]
}

fn win_findings(games: &[&[Entry<Defence>]]) -> Vec<String> {
    let finding = |bot: Bot| {
        let entries = games.iter().copied().flatten().filter(|entry| entry.subject.bot == bot);
        let shares = entries.map(|entry| Some((entry.subject, entry.mean(WIN)?))).collect::<Option<Vec<_>>>()?;
        let (&(_, own), usual) = shares.split_first()?;
        let &(hardest, least) = usual.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let elsewhere = match least {
            1.0 => "wins every game of every plan".into(),
            _ => format!("does worst on {} ({})", game_name(hardest), format_value(MetricKind::Share, least)),
        };
        let own = format_value(MetricKind::Share, own);
        Some(format!("The {} bot wins {own} of this scenario's games, and {elsewhere}.", bot.name()))
    };
    [Bot::Script, Bot::Simple, Bot::Planner].into_iter().filter_map(finding).collect()
}

fn card(kind: &Kind) -> Card {
    let ant_facts = [("cost", kind.cost.to_string()), ("health", kind.ant_health().to_string())];
    let facts = ant_facts.into_iter().filter(|_| kind.is_ant()).chain([("damage", kind.damage.to_string())]);
    Card {
        title: kind.name.clone(),
        symbol: kind.symbol.clone(),
        facts: facts.map(|(label, value)| (label.into(), value)).collect(),
        drawing: None,
        lines: vec![kind.effect()],
    }
}
