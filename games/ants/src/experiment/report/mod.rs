//! What `matchups` shows.

mod worth;

use sandtable_core::experiment::{Estimate, Measured, MetricKind, Ranking, Results, place_words};
use sandtable_core::report::{Body, Card, Cell, Report, Section, Shade, Table, counted_each, format_value, listed};
use serde_json::{Value, json};

use self::worth::Worths;
use super::studies::{Defence, Experiment, StudyKind};
use crate::{Bot, Kind};

/// A study with what was measured.
struct Entry<'a, T> {
    study: usize,
    subject: &'a T,
    measured: &'a Measured,
}

impl Entry<'_, Defence> {
    fn wins(&self) -> Option<Estimate> {
        self.measured.estimate(self.subject.win)
    }

    /// The share of its games that reach the turn limit.
    fn draws(&self) -> f64 {
        self.measured.tally[self.subject.unfinished] as f64 / self.measured.battles().max(1) as f64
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
    let worths = Worths::new(experiment, &trials);
    let games: Vec<_> = defences.chunk_by(|a, b| a.subject.preset == b.subject.preset).collect();
    let sections = [
        worths.damage_section(),
        worths.food_section(),
        Some(Section::new("Wins of each bot", wins_note(&games), wins_table(&games))),
        Some(worths.delay_section().page_only()),
        Some(Section::new("The insects", "", Body::Cards(stage.kinds.iter().map(card).collect())).page_only()),
    ];
    Report {
        title: "Ants: what each ant is worth, and who wins".into(),
        findings: [worths.findings(), win_findings(&games)].concat(),
        sections: sections.into_iter().flatten().collect(),
        json: json!({"worth": worths.json(), "bots": defences.iter().map(defence_json).collect::<Value>()}),
        ..Report::default()
    }
}

fn defence_json(Entry { subject, measured, .. }: &Entry<Defence>) -> Value {
    let (plan, layout) = preset_names(subject).unzip();
    let [win, kills, turns] = [subject.win, subject.kills, subject.turns].map(|metric| measured.estimate(metric));
    json!({
        "bot": subject.bot, "plan": plan, "layout": layout, "battles": measured.battles(),
        "win": win, "kills": kills, "turns": turns, "unfinished": measured.tally[subject.unfinished],
    })
}

/// The plan and the layout, written with hyphens as in `extra-hard`.
fn preset_names(defence: &Defence) -> Option<(String, String)> {
    defence.preset.as_ref().map(|(plan, layout)| (plan.replace('_', "-"), layout.replace('_', "-")))
}

fn game_name(defence: &Defence) -> String {
    preset_names(defence).map_or("this scenario".into(), |(plan, layout)| format!("{plan}, {layout}"))
}

fn wins_note(games: &[&[Entry<Defence>]]) -> String {
    let count = |(column, entry): (usize, &Entry<Defence>)| {
        let played = counted_each(games.iter().map(|game| game[column].measured.battles()), "game");
        format!("the {} bot plays {played}", entry.subject.bot.name())
    };
    format!(
        "How often each bot wins against each of the bees' plans of attack, on each layout of the tunnels. The 95% \
         interval is in brackets. A game that reaches the turn limit is a draw, and any other is lost. In each row, \
         {}.",
        listed(&Vec::from_iter(games[0].iter().enumerate().map(count)))
    )
}

fn wins_table(games: &[&[Entry<Defence>]]) -> Table {
    let names = Vec::from_iter(games.iter().map(|game| game_name(game[0].subject)));
    let bots = Vec::from_iter(games[0].iter().map(|entry| entry.subject.bot.name()));
    Table::grid("plan, layout", &names, &bots, |game, bot| {
        let entry @ Entry { subject, measured, .. } = &games[game][bot];
        let mut cell = Cell::interval(MetricKind::Share, entry.wins());
        if entry.draws() > 0.0 {
            cell.text += &format!(", draws {}", share(entry.draws()));
        }
        Cell {
            shade: entry.wins().map(|wins| Shade::Balance(2.0 * wins.mean + entry.draws() - 1.0)),
            detail: format!(
                "kills {} of the bees in {} turns",
                Cell::mean(MetricKind::Share, measured.estimate(subject.kills)).text,
                Cell::mean(MetricKind::Amount, measured.estimate(subject.turns)).text,
            ),
            study: entry.wins().map(|_| entry.study),
            ..cell
        }
    })
}

fn win_findings(games: &[&[Entry<Defence>]]) -> Vec<String> {
    let finding = |bot: Bot| {
        let entries = Vec::from_iter(games.iter().copied().flatten().filter(|entry| entry.subject.bot == bot));
        let (own, presets) = entries.split_first().filter(|(own, _)| own.subject.preset.is_none())?;
        let mut finding = format!("The {} bot wins {} of this scenario's games", bot.name(), share(own.wins()?.mean));
        if own.draws() > 0.0 {
            finding += &format!(", and {} end in a draw at the turn limit", share(own.draws()));
        }
        let wins = |entry: &&Entry<Defence>| Some((format!("\"{}\"", game_name(entry.subject)), entry.wins()?));
        let plans = presets.iter().map(wins).collect::<Option<Ranking<_>>>();
        let elsewhere = match plans.as_ref().map(Ranking::worst).as_deref() {
            None | Some([]) => String::new(),
            Some([(_, least), ..]) if least.mean == 1.0 => " It won every game of every plan.".into(),
            Some(worst) => format!(" The plan that it wins least is {}.", place_words(worst, MetricKind::Share)),
        };
        Some(format!("{finding}.{elsewhere}"))
    };
    [Bot::Script, Bot::Simple, Bot::Planner].into_iter().filter_map(finding).collect()
}

fn share(value: f64) -> String {
    format_value(MetricKind::Share, value)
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
