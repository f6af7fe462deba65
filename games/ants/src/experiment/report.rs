//! What `matchups` shows.

use std::collections::BTreeMap;

use sandtable_core::Sort;
use sandtable_core::experiment::{Measured, MetricId, MetricKind, Results};
use sandtable_core::report::{Body, Card, Cell, Report, Section, Shade, Table, counted, format_value, listed};
use serde_json::{Value, json};

use super::studies::{Defence, Experiment, StudyKind, Worth};
use super::trial::Trial;
use crate::{Bot, Kind, KindId, Stage};

/// A study with what was measured.
struct Entry<'a, T> {
    study: usize,
    subject: &'a T,
    measured: &'a Measured,
}

impl Entry<'_, Worth> {
    fn worth(&self) -> Option<f64> {
        self.measured.mean(self.subject.damage)
    }
}

impl Entry<'_, Defence> {
    fn wins(&self) -> Option<f64> {
        self.measured.mean(self.subject.win)
    }
}

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let (mut trials, mut defences) = (Vec::new(), Vec::new());
    for (study, (kind, measured)) in experiment.study_kinds.iter().zip(&results.studies).enumerate() {
        match kind {
            StudyKind::Worth(subject) => trials.push(Entry { study, subject, measured }),
            StudyKind::Defence(subject) => defences.push(Entry { study, subject, measured }),
        }
    }
    let stage = experiment.scenario.stage();
    let ants: Vec<_> = trials.chunk_by(|a, b| a.subject.trial.ant == b.subject.trial.ant).collect();
    let games: Vec<_> = defences.chunk_by(|a, b| a.subject.preset == b.subject.preset).collect();
    let method = format!(
        "One {} defends step 0 of a dry tunnel while bees of the column's kind arrive ever faster. Each attack is \
         played twice: with the row's ant added at its best step, and without it. A cell is the extra damage divided \
         by the ant's cost in food, over {}. The food that an ant earns is not counted.",
        experiment.scenario.file.rules.escort,
        counted(trials.iter().map(|trial| trial.measured.battles()).min().unwrap_or(0), "attack"),
    );
    let delay_note = "In the same attacks, the extra turns before the bees break through, divided by the ant's cost.";
    let sections = vec![
        Section::new("Worth: damage added for each food", method, worth_table(stage, &ants, |worth| worth.damage)),
        Section::new("Wins of each bot", wins_note(&games), wins_table(&games)),
        Section::new("Delay: turns added for each food", delay_note, worth_table(stage, &ants, |worth| worth.delay))
            .page_only(),
        Section::new("The insects", "", Body::Cards(stage.kinds.iter().map(card).collect())).page_only(),
    ];
    let json = json!({
        "worth": trials.iter().map(|trial| worth_json(stage, trial)).collect::<Value>(),
        "bots": defences.iter().map(defence_json).collect::<Value>(),
    });
    let findings = [worth_findings(stage, &ants), win_findings(&games)].concat();
    Report { title: "Ants: what each ant is worth, and who wins".into(), findings, sections, json, ..Report::default() }
}

fn worth_json(stage: &Stage, Entry { subject, measured, .. }: &Entry<Worth>) -> Value {
    let Trial { ant, bee, bee_health, .. } = subject.trial;
    json!({
        "ant": stage.kind(ant).name, "bee": stage.kind(bee).name, "cost": stage.kind(ant).cost,
        "bee_health": bee_health, "step": subject.trial.step(stage), "battles": measured.battles(),
        "worth": measured.estimate(subject.damage), "delay": measured.estimate(subject.delay),
    })
}

fn defence_json(Entry { subject, measured, .. }: &Entry<Defence>) -> Value {
    let (plan, layout) = preset_names(subject).unzip();
    let [win, kills, turns] = [subject.win, subject.kills, subject.turns].map(|metric| measured.estimate(metric));
    json!({
        "bot": subject.bot, "plan": plan, "layout": layout, "battles": measured.battles(),
        "win": win, "kills": kills, "turns": turns,
    })
}

fn worth_table(stage: &Stage, ants: &[&[Entry<Worth>]], metric: fn(&Worth) -> MetricId) -> Table {
    let estimate = |entry: &Entry<Worth>| entry.measured.estimate(metric(entry.subject));
    let most = ants.iter().copied().flatten().filter_map(estimate).map(|it| it.mean).fold(f64::EPSILON, f64::max);
    let cell = |entry: &Entry<Worth>| Cell {
        shade: estimate(entry).map(|estimate| Shade::Amount((estimate.mean / most).clamp(0.0, 1.0))),
        detail: format!(
            "{} at step {}, against bees of {} health",
            Cell::interval(MetricKind::Amount, estimate(entry)).text,
            entry.subject.trial.step(stage),
            entry.subject.trial.bee_health,
        ),
        study: Some(entry.study),
        ..Cell::mean(MetricKind::Amount, estimate(entry))
    };
    let rows = ants.iter().map(|entries| {
        let ant = stage.kind(entries[0].subject.trial.ant);
        let heading = [Cell::text(&ant.name), Cell::number(ant.cost.into(), ant.cost.to_string())];
        heading.into_iter().chain(entries.iter().map(cell))
    });
    let bees = ants.iter().take(1).copied().flatten().map(|entry| stage.kind(entry.subject.trial.bee).name.as_str());
    Table::new(["ant", "cost"].into_iter().chain(bees), rows)
}

/// The plan and the layout, written with hyphens as in `extra-hard`.
fn preset_names(defence: &Defence) -> Option<(String, String)> {
    defence.preset.as_ref().map(|(plan, layout)| (plan.replace('_', "-"), layout.replace('_', "-")))
}

fn game_name(defence: &Defence) -> String {
    preset_names(defence).map_or("this scenario".into(), |(plan, layout)| format!("{plan}, {layout}"))
}

fn wins_note(games: &[&[Entry<Defence>]]) -> String {
    let count = |entry: &Entry<Defence>| {
        format!("the {} bot plays {}", entry.subject.bot.name(), counted(entry.measured.battles(), "game"))
    };
    format!(
        "How often each bot wins against each of the bees' plans of attack, on each layout of the tunnels. The 95% \
         interval is in brackets. In each row, {}.",
        listed(&Vec::from_iter(games[0].iter().map(count)))
    )
}

fn wins_table(games: &[&[Entry<Defence>]]) -> Table {
    let names = Vec::from_iter(games.iter().map(|game| game_name(game[0].subject)));
    let bots = Vec::from_iter(games[0].iter().map(|entry| entry.subject.bot.name()));
    Table::grid("plan, layout", &names, &bots, |game, bot| {
        let entry @ Entry { subject, measured, .. } = &games[game][bot];
        Cell {
            shade: entry.wins().map(|share| Shade::Balance(2.0 * share - 1.0)),
            detail: format!(
                "kills {} of the bees in {} turns",
                Cell::mean(MetricKind::Share, measured.estimate(subject.kills)).text,
                Cell::mean(MetricKind::Amount, measured.estimate(subject.turns)).text,
            ),
            study: Some(entry.study),
            ..Cell::interval(MetricKind::Share, measured.estimate(subject.win))
        }
    })
}

fn worth_findings(stage: &Stage, ants: &[&[Entry<Worth>]]) -> Vec<String> {
    let average = |trials: &&[Entry<Worth>]| {
        let total: f64 = trials.iter().map(Entry::worth).sum::<Option<f64>>()?;
        Some((stage.kind(trials[0].subject.trial.ant), total / trials.len() as f64))
    };
    let mut fighters: Vec<(&Kind, f64)> = ants.iter().filter_map(average).filter(|(ant, _)| ant.harvest == 0).collect();
    fighters.order_by(|a, b| b.1.total_cmp(&a.1));
    let [(best, most), .., (worst, least)] = fighters[..] else { return Vec::new() };
    let (most, least) = (format_value(MetricKind::Amount, most), format_value(MetricKind::Amount, least));
    let mut answers = BTreeMap::<KindId, Vec<String>>::new();
    for column in 0..ants[0].len() {
        let measured = ants.iter().filter_map(|trials| Some((&trials[column].subject.trial, trials[column].worth()?)));
        if let Some((trial, _)) = measured.min_by(|a, b| b.1.total_cmp(&a.1)) {
            answers.entry(trial.ant).or_default().push(stage.kind(trial.bee).name.clone());
        }
    }
    let answer = |(&ant, bees): (&KindId, &Vec<String>)| format!("{} against {}", stage.kind(ant).name, listed(bees));
    let answers: Vec<String> = answers.iter().map(answer).collect();
    vec![
        format!(
            "Averaged over all bees, the {} ant is the best buy: it adds {most} damage for each food that it costs. \
             The {} ant is the worst, at {least}.",
            best.name, worst.name
        ),
        format!("For each kind of bee, the best buy is {}.", answers.join("; ")),
    ]
}

fn win_findings(games: &[&[Entry<Defence>]]) -> Vec<String> {
    let finding = |bot: Bot| {
        let entries = games.iter().copied().flatten().filter(|entry| entry.subject.bot == bot);
        let shares = entries.map(|entry| Some((entry.subject, entry.wins()?))).collect::<Option<Vec<_>>>()?;
        let (&(_, own), presets) = shares.split_first()?;
        let &(hardest, least) = presets.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let elsewhere = match least {
            1.0 => "wins every game of every plan".into(),
            _ => format!(
                "does worst on \"{}\", where it wins {}",
                game_name(hardest),
                format_value(MetricKind::Share, least)
            ),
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
